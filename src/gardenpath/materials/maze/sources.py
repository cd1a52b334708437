"""Reading what an experiment is made from: suites or a study, fillers and practice sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import resources
from pathlib import Path

from gardenpath.analyses.linking.experiment.design import list_design_contrasts
from gardenpath.errors import GardenpathError, log, quote_excerpt, suggest_spelling
from gardenpath.human.design.settings import Design
from gardenpath.io import datasets
from gardenpath.io.settings import validate_settings
from gardenpath.io.sheets import fold_name
from gardenpath.materials.maze.factor_columns import set_factors_apart
from gardenpath.materials.maze.items import Item, Role, list_items
from gardenpath.materials.maze.settings import NO_PRACTICE, MazeSettings
from gardenpath.materials.simulation.factorial.stimuli import take_stimuli_from_suites
from gardenpath.prose import count_things
from gardenpath.stimuli.sentence_files import read_paragraphs
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.study import Study

MAX_SENTENCES = 20_000
FILLERS, PRACTICE = "fillers", "practice"


@dataclass(frozen=True)
class Sources:
    """The materials, and what the study that analyses them needs to know.

    Attributes:
        items: The items, fillers and practice sentences.
        entries: An entry of `suites:` for each file of suites.
        fillers: The fillers that came from other files, as a suite.
        designs: The experiments that have factors or contrasts of their own. Each is tied to one suite.
        study: The study that named the suites, if one did.
    """

    items: list[Item]
    entries: list[SuiteSource]
    fillers: Suite | None = None
    designs: list[Design] = field(default_factory=list)
    study: Study | None = None


def read_sources(entries: Sequence[SuiteSource], study: Study | None, settings: MazeSettings) -> Sources:
    factors = settings.factors or [name for design in (study.design if study else ()) for name in design.factors]
    entries = [
        set_factors_apart(entry.model_copy(update={"source": str(path)}), list(dict.fromkeys(factors)))
        for entry in entries
        for path in datasets.expand_sources([entry.source], "suites")
    ]
    suites = read_suites(entries)
    contrasts = study.contrasts if study else {}
    named_regions = _find_named_regions(suites, settings.critical)
    designs = _plan_designs(suites, study, named_regions, settings)

    items = []
    for suite in suites:
        regions = named_regions[suite.name] | _find_tested_regions(suite, contrasts, designs)
        role = _choose_role(suite, regions)
        if role == "item" and not regions and settings.task == "maze" and settings.variant == "interpolated":
            log.warning(
                f"'{suite.name}' has no predictions, so no word is critical and its non-words stand anywhere. Name "
                f"the critical region with --critical. The regions are {', '.join(suite.region_names.values())}."
            )
        _warn_of_questions(suite)
        items += list_items(suite, role, regions)
    if all(item.role == "practice" for item in items):
        raise GardenpathError(f"{suites[0].place} holds only practice sentences. Name a file of items too.")

    fillers = _read_sentences(settings.fillers, FILLERS, "filler", suites)
    if fillers:
        items += _list_lone_sentences(fillers, "filler")
    if practice := _read_sentences(_choose_practice(items, settings), PRACTICE, "practice", suites):
        items += _list_lone_sentences(practice, "practice")
    if sum(len(item.sentences) for item in items) > MAX_SENTENCES:
        raise GardenpathError(f"There are more than the limit of {MAX_SENTENCES:,} sentences. Split the experiment.")
    return Sources(items, entries, fillers, designs, study)


def _choose_role(suite: Suite, critical_regions: set[str]) -> Role:
    if len(suite.conditions) > 1:
        return "item"
    if any(name.lower().startswith("practi") for name in (suite.name, suite.conditions[0])):
        return "practice"
    return "item" if critical_regions else "filler"


def _look_up_regions(suite: Suite, labels: Sequence[str]) -> set[str]:
    """Return the numbers of those regions that the suite has. A label is a region's name or number."""
    return {number for number, name in suite.region_names.items() if name in labels or number in labels}


def _find_named_regions(suites: Sequence[Suite], labels: Sequence[str]) -> dict[str, set[str]]:
    """Return each suite's regions that the user calls critical, by an option or by a column of critical words."""
    with_regions = [suite for suite in suites if len(suite.region_names) > 1]
    for label in labels:
        if not any(_look_up_regions(suite, [label]) for suite in with_regions):
            names = [name for suite in with_regions for name in suite.region_names.values()]
            remedy = suggest_spelling(label, names) if names else "Cut the sentences into regions."
            raise GardenpathError(f"No suite has the critical region '{label}'. {remedy}")
    regions: dict[str, set[str]] = {suite.name: set() for suite in suites}
    return regions | {suite.name: _look_up_regions(suite, labels or ["critical"]) for suite in with_regions}


def _find_tested_regions(suite: Suite, contrasts: Mapping[str, Sequence[str]], designs: Sequence[Design]) -> set[str]:
    if suite.name in contrasts:
        regions = {cell.region for weights in suite.list_contrasts(contrasts[suite.name]) for cell in weights}
    else:
        regions = {cell.region for formula in suite.formulas for cell in formula.cells}
    for design in designs:
        if design.suite == suite.name or design.where == {"suite": [suite.name]}:
            tested = list_design_contrasts(design, suite.conditions, list(suite.region_names.values()))["region"]
            regions |= _look_up_regions(suite, [*design.critical, *tested])
    return regions


def _plan_designs(
    suites: Sequence[Suite], study: Study | None, named_regions: dict[str, set[str]], settings: MazeSettings
) -> list[Design]:
    """Return the study's designs, or else one for each suite that has critical regions and no predictions."""
    experiments = [suite for suite in suites if len(suite.conditions) > 1]
    if study and study.design:
        if settings.factors:
            raise GardenpathError("The study has a 'design' already. Leave --factor out.")
        designs = [_tie_to_suite(design, experiments) for design in study.design]
    else:
        designs = []
        for suite in experiments:
            has_predictions = suite.predictions or (study and suite.name in study.contrasts)
            if named_regions[suite.name] and (settings.factors or not has_predictions):
                critical = [name for number, name in suite.region_names.items() if number in named_regions[suite.name]]
                name = f"{suite.name}_design" if len(experiments) > 1 else "experiment"
                entry: dict[str, object] = {
                    "name": name,
                    "factors": settings.factors or "condition",
                    "critical": critical,
                }
                if settings.task == "maze":  # An effect hardly spills over in a maze.
                    entry["regions_after"] = 0
                designs.append(_tie_to_suite(validate_settings(Design, entry, "The options"), [suite]))
        if settings.factors and not designs:
            raise GardenpathError(
                "--factor needs a critical region, in a suite with several conditions. Add --critical."
            )
    for design in designs:
        if design.factors:  # A mistake in the factors should show now, and not once the data are in.
            take_stimuli_from_suites(suites, design, designs, settings.task, "en")
    return designs


def _tie_to_suite(design: Design, suites: Sequence[Suite]) -> Design:
    """Return the design in the terms of the experiment's results, which name each row's suite and region."""
    if changed := design.find_changed(["where", "condition", "item", "region"]):
        raise GardenpathError(
            f"{design.place}: '{changed[0]}' is about the columns of other results files. Remove it, and give each "
            "experiment a suite of its own."
        )
    fitting = [
        suite
        for suite in suites
        if design.suite in (None, suite.name) and all(_look_up_regions(suite, [label]) for label in design.critical)
    ]
    if len(fitting) != 1:
        raise GardenpathError(
            f"{design.place}: {len(fitting)} suites have several conditions and its critical regions, and it needs "
            "just one. Check 'critical', and name the 'suite'."
        )
    suite = fitting[0]
    critical = [suite.region_names.get(label, label) for label in design.critical]
    tie = {"suite": suite.name} if design.factors else {"where": {"suite": [suite.name]}}
    return design.model_copy(update={"critical": critical, **tie})


def _choose_practice(items: Sequence[Item], settings: MazeSettings) -> list[str]:
    """Return the files of practice sentences. An English experiment that has none gets model-written ones."""
    if settings.practice == [NO_PRACTICE]:
        return []
    if settings.practice or any(item.role == "practice" for item in items):
        return settings.practice
    if settings.language == "en" and settings.word_list is None and settings.joiner:
        return [str(resources.files(__package__) / "practice_en.txt")]
    log.warning("The experiment has no practice sentences. Give some with --practice.")
    return []


def _read_sentences(sources: Sequence[str], name: str, condition: str, suites: Sequence[Suite]) -> Suite | None:
    """Return the sentences of some files as a suite with one condition."""
    if not sources:
        return None
    if any(suite.name == name for suite in suites):
        raise GardenpathError(f"A suite is named '{name}', which is the name kept for --{name}. Rename the suite.")
    paths: list[Path] = datasets.expand_sources(sources)
    texts = [sentence.text for path in paths for paragraph in read_paragraphs(path, " ") for sentence in paragraph]
    place, counts = ", ".join(map(str, paths)), Counter(texts)
    if n_repeats := len(texts) - len(counts):
        log.warning(
            f"{place}: each sentence is shown once, which leaves out {count_things(n_repeats, 'repeat')}, "
            f"as of {quote_excerpt(counts.most_common(1)[0][0])}."
        )
    items = {str(number): {condition: {"1": text}} for number, text in enumerate(counts, 1)}
    return Suite(name, place, {"1": "sentence"}, items)


def _list_lone_sentences(suite: Suite, role: Role) -> list[Item]:
    texts = [stimulus.sentence.text for stimulus in suite.stimuli]
    return [replace(item, identity=text) for item, text in zip(list_items(suite, role), texts, strict=True)]


def _warn_of_questions(suite: Suite) -> None:
    if any("question" in fold_name(column) for cells in suite.properties.values() for column in cells):
        log.warning(f"{suite.place} has comprehension questions, and the experiment does not ask them.")
