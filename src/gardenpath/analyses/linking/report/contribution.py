"""The linking analysis's part of the report, put together."""

from gardenpath.analyses.linking.report import finding, sections
from gardenpath.analyses.linking.report.methods import describe_method
from gardenpath.analyses.linking.report.numbers import count_human_data, list_key_numbers
from gardenpath.analyses.linking.report.view import LOG_SCALE_NOTICE, LinkingResults
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.io.datasets import load_registry
from gardenpath.io.sheets import fold_name
from gardenpath.report.results import Results
from gardenpath.report.sections import Contribution, Headline, Topic


def report_on_reading_times(study_results: Results[LinkingKeys]) -> Contribution:
    results = LinkingResults(**vars(study_results))
    everyone = results.show_all_models()
    return Contribution(
        rank=10,
        headline=Headline(
            finding.write_headline(results),
            sections.make_opening_chart(results),
            list(finding.explain_numbers(results)),
        ),
        statements={model: list(finding.state_result(results, model)) for model in results.models},
        remarks=[LOG_SCALE_NOTICE] if results.is_on_log_scale and results.has("effects") else [],
        sections=list(sections.write_sections(results)),
        claims=list(describe_method(results)),
        topic=Topic.HUMAN_DATA,
        numbers={model: list_key_numbers(everyone, model) for model in everyone.models},
        human_counts=count_human_data(results),
        provenance={"human_data": {**results.trials, **results.experiment}},
        public_settings=_hide_participants(results),
    )


def _hide_participants(results: LinkingResults) -> dict[str, object]:
    """Return the study's `human` and `design`, with counts in place of the names of files and of participants."""
    settings = (results.whole_study or results.study).model_dump(mode="json", include={"human", "design"})
    human, designs, files = settings["human"], settings["design"] or [], results.trials["files"]
    first_source, *other_sources = human["source"]
    is_public = first_source in load_registry() and not other_sources
    human["source"] = first_source if is_public else f"{len(files)} file(s), listed under human_data by checksum"
    human["exclude"]["participants"] = len(human["exclude"]["participants"])
    participant_columns = {fold_name(file["columns"].get("participant", "")) for file in files}
    for entry in (human, *(designs if isinstance(designs, list) else [designs])):
        for column, values in entry["where"].items():
            if fold_name(column) in participant_columns:
                entry["where"][column] = f"{len(values)} participant(s)"
    return settings
