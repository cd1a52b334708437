"""Finding and reading the suites that a study or a command names."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gardenpath import datasets, sheets
from gardenpath.errors import GardenpathError, log
from gardenpath.files import parse_json
from gardenpath.study.materials import SuiteSource
from gardenpath.suites import spreadsheet, syntaxgym
from gardenpath.suites.formula import can_all_hold
from gardenpath.suites.suite import Suite, circuit_of

# How Hu et al. (2020) computed their published scores from these files.
_HU2020_UNSCORED = ("fgd-embed3", "fgd-embed4", "nn-nv-rpl")
_HU2020_FIRST_PREDICTION_ONLY = ("fgd_hierarchy",)


def read_suites(sources: Iterable[SuiteSource]) -> list[Suite]:
    suites: dict[str, Suite] = {}
    for settings in sources:
        for path in datasets.expand([settings.source], "suites"):
            suite = _read(path, settings)
            if suite.name in suites:
                raise GardenpathError(
                    f"{suites[suite.name].place} and {path} both hold a suite named '{suite.name}'. Rename one."
                )
            suite.check()
            if not can_all_hold(suite.formulas):
                log.warning(f"No item of '{suite.name}' can pass: its predictions conflict with each other.")
            suites[suite.name] = suite
    return list(suites.values())


def _read(path: Path, settings: SuiteSource) -> Suite:
    known = [name for names in spreadsheet.USUAL_NAMES.values() for name in names] + [*settings.columns.values()]
    content = sheets.read_content(path, known, settings.sheet)
    if isinstance(content, str) and (content.lstrip().startswith(("{", "[")) or path.suffix.lower() == ".json"):
        suite = syntaxgym.from_json(parse_json(content, path), path)
    else:
        sheet = sheets.from_text(content, path, known) if isinstance(content, str) else content
        suite = spreadsheet.from_sheet(sheet, settings)
    if Path(settings.source).name == "hu2020":
        suite.in_sg_score = suite.name not in _HU2020_UNSCORED
        if suite.name in _HU2020_FIRST_PREDICTION_ONLY:
            suite.predictions = suite.predictions[:1]
    if settings.name and circuit_of(suite.name) == suite.circuit:
        suite.circuit = circuit_of(settings.name)
    chosen = {"name", "circuit", "predictions", "metric", "attach_punctuation"}
    return replace(suite, **settings.model_dump(include=chosen, exclude_none=True))
