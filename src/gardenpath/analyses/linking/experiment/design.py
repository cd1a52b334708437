"""The contrasts that an experiment tests, from its suites or from the study's own `design`.

`tables.CONTRASTS` declares the table that these functions return.
"""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from gardenpath.analyses.linking.experiment.tables import CONTRASTS
from gardenpath.errors import GardenpathError, log, quote_excerpt, suggest_spelling
from gardenpath.human.design.settings import Design
from gardenpath.stats.contrasts import CELL
from gardenpath.stimuli.formula.meaning import WHOLE_SENTENCE, Cell, Weights
from gardenpath.stimuli.formula.parsing import parse_formula
from gardenpath.stimuli.suites.contrast_labels import label_contrast
from gardenpath.stimuli.suites.suite import Suite, infer_circuit

HARDER, EASIER = "harder", "easier"

_ContrastRow = tuple[str, str, str, str, str, float]


def list_suite_contrasts(suites: Sequence[Suite], replacements: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Return the contrasts of the suites' predictions. `replacements` gives some suites other formulas to test."""
    names = [suite.name for suite in suites]
    unknown = [name for name in replacements if name not in names]
    if unknown:
        raise GardenpathError(
            f"'contrasts' names the suite '{unknown[0]}', which the study lacks. {suggest_spelling(unknown[0], names)}"
        )
    rows = []
    for suite in suites:
        has_other_comparisons = any(len(formula.contrasts) < len(formula.inequalities) for formula in suite.formulas)
        if has_other_comparisons and suite.name not in replacements:
            log.warning(
                f"A prediction of '{suite.name}' has a comparison that is no difference between conditions, so it "
                "gives no slowdown. To test one there, write it under 'contrasts'."
            )
        contrasts = suite.list_contrasts(replacements.get(suite.name))
        rows += _list_contrast_rows(suite.name, suite.circuit, contrasts, suite.region_names)
    return _build_contrast_table(rows)


def list_design_contrasts(design: Design, conditions: list[str], regions: list[str]) -> pd.DataFrame:
    """Return the contrasts of a study's own design. `conditions` and `regions` are those that the data have."""
    contrasts = []
    for text in design.contrasts:
        place = f"{design.place}, the contrast {quote_excerpt(text)}"
        if "%" in text:  # a formula as in a suite
            parsed = parse_formula(text, place).require_contrasts(place)
        else:
            parsed = _parse_comparison(text, place, design.critical, conditions)
        for weights in parsed:
            _check_cells_exist(weights, place, conditions, regions)
        contrasts += parsed
    region_names = {region: region for region in regions}
    return _build_contrast_table(_list_contrast_rows(design.name, infer_circuit(design.name), contrasts, region_names))


def _parse_comparison(text: str, place: str, critical_regions: list[str], conditions: list[str]) -> list[Weights]:
    """Return a contrast in each critical region, for `harder > easier`, `easier < harder` or `harder - easier`."""
    # A minus sign needs spaces around it, since the name of a condition may hold a hyphen.
    operator_pattern = r"\s*([<>])\s*" if re.search("[<>]", text) else r"\s+([-−–])\s+"
    parts = re.split(operator_pattern, text.strip())
    if len(parts) != 3 or not critical_regions:
        raise GardenpathError(f"{place}: write it as 'harder > easier', and name the 'critical' regions.")
    left, operator, right = parts
    harder, easier = (right, left) if operator == "<" else (left, right)
    if any(re.search(r"\s[-+−–]\s", side) and side not in conditions for side in (harder, easier)):
        region = critical_regions[0]
        raise GardenpathError(
            f"{place}: write sums and differences as a formula, such as ({region};%a%) + ({region};%b%) > "
            f"({region};%c%) + ({region};%d%)."
        )
    if harder == easier:
        raise GardenpathError(f"{place} compares a condition with itself. Name two.")
    return [{Cell(region, harder): 1.0, Cell(region, easier): -1.0} for region in critical_regions]


def _check_cells_exist(weights: Weights, place: str, conditions: list[str], regions: list[str]) -> None:
    for cell in weights:
        for name, valid in ((cell.condition, conditions), (cell.region, [*regions, WHOLE_SENTENCE])):
            if name not in valid:
                raise GardenpathError(f"{place}: the human data have no '{name}'. {suggest_spelling(name, valid)}")


def _list_contrast_rows(
    suite: str, circuit: str, contrasts: Sequence[Weights], region_names: dict[str, str]
) -> list[_ContrastRow]:
    labels = [label_contrast(weights, region_names) for weights in contrasts]
    rows = []
    for number, (label, weights) in enumerate(zip(labels, contrasts, strict=True), 1):
        unique_label = label if labels.count(label) == 1 else f"{label} #{number}"
        for cell, weight in weights.items():
            rows.append((suite, circuit, unique_label, cell.region, cell.condition, weight))
    return rows


def _build_contrast_table(rows: list[_ContrastRow]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=CONTRASTS.column_names).astype({"weight": float})


def list_predicted_cells(suites: Sequence[Suite]) -> pd.DataFrame:
    """Return the cells that any `<` or `>` of the suites' own predictions names."""
    cells = []
    for suite in suites:
        for formula in suite.formulas:
            for inequality in formula.inequalities:
                cells += [(suite.name, cell.condition, cell.region) for cell in inequality.weights()]
    return pd.DataFrame(cells, columns=CELL, dtype="str")


def find_sides(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Return, for each critical cell, the `side` that it is expected on: harder or easier.

    An interaction gives its easy baseline a positive weight. So only each suite's simplest contrasts decide, which
    are those with the fewest conditions.
    """
    n_conditions = contrasts.groupby(["suite", "contrast"])["condition"].transform("nunique")
    simplest = contrasts[n_conditions == n_conditions.groupby(contrasts["suite"]).transform("min")]
    total_weight = simplest.groupby(CELL)["weight"].sum().round(9)  # Thirds do not add up exactly.
    is_harder = total_weight[total_weight != 0] > 0
    return is_harder.map({True: HARDER, False: EASIER}).rename("side").reset_index()
