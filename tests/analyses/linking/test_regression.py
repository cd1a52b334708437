"""The formulas that a study may give."""

import numpy as np
import pandas as pd
import pytest

from gardenpath.analyses.linking.estimates.design_matrix import build_design_matrix
from gardenpath.analyses.linking.regression import Regression


@pytest.mark.parametrize(
    "formula",
    [
        "surprisal_bits + open('x')",
        "surprisal_bits + I(length)",
        "surprisal_bits + {1}",
        "length",
        "(surprisal_bits",
        "surprisal_bits) + (length",
        "surprisal_bits + length^2",
        "surprisal_bits + 0 * length",
        "surprisal_bits + (1 | item) * length",
    ],
)
def test_a_formula_holds_only_names_and_operators(formula):
    with pytest.raises(ValueError, match="formula"):
        Regression.parse(f"rt_ms ~ {formula}")


def test_any_formula_is_refused_at_once_or_gives_its_columns():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(6, 3)), columns=["surprisal_bits", "length", "a b"]).assign(g=list("xyzxyz"))
    operands = ["length", "g", "`a b`", "0", "1", "(length + g)", "(length + g)^2", "(1 + length | g)", "(0 || g)"]
    operators = [*"+++-*:", "+ (", ") +", "^2 +", "|", "`", "~", "/", ""]
    n_expanded = 0
    for n_terms in rng.integers(1, 4, 300):
        text = " ".join(f"{rng.choice(operators)} {rng.choice(operands)}" for _ in range(n_terms))
        try:
            regression = Regression.parse(f"rt_ms ~ surprisal_bits {text}")
        except ValueError:
            continue
        design = build_design_matrix(rows, regression)
        assert design.matrix.shape == (len(rows), len(design.terms)) and np.isfinite(design.matrix).all()
        n_expanded += 1
    assert n_expanded > 30
