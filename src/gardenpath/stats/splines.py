"""Natural cubic splines, which let a regression line bend."""

import numpy as np
import pandas as pd
from formulaic.transforms.cubic_spline import natural_cubic_spline

from gardenpath.stats.arrays import Floats

KNOT_QUANTILES = (0.05, 0.35, 0.65, 0.95)  # Harrell's (2015) choice for four knots


def build_spline_columns(x: pd.Series) -> list[Floats]:
    """Return the columns that turn a regression line in `x` into a natural cubic spline.

    There are two columns fewer than knots, since the line stays in the regression. Knots that coincide count once, so
    a predictor with many equal values gets one column, or none.
    """
    knots = np.unique(x.quantile(KNOT_QUANTILES))
    if len(knots) < 3:
        return []
    # This is formulaic's `cr()`. Its columns, weighted by values at the knots, give the spline through those values.
    basis = natural_cubic_spline(x.to_numpy(float), knots=knots[1:-1], lower_bound=knots[0], upper_bound=knots[-1])
    return list((np.column_stack(list(basis.values())) @ _compute_values_at_knots(knots)).T)


def _compute_values_at_knots(knots: Floats) -> Floats:
    """Return a (knots, columns) matrix for the non-linear columns of Hastie et al. (2009, equations 5.4 and 5.5).

    They are zero up to the first knot, so that a word without surprisal is predicted to take no time for it.
    """
    d = (knots[:, None] - knots[:-1]).clip(min=0) ** 3 / (knots[-1] - knots[:-1])
    return np.asarray(d[:, :-1] - d[:, -1:])
