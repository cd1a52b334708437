"""Linear regression by least squares, with clustered standard errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gardenpath.stats.arrays import Codes, Floats, Mask


@dataclass(frozen=True)
class LinearFit:
    """A fitted linear model. `fitted` covers every row of the design, also the rows that were not fitted on."""

    beta: Floats
    covariance: Floats  # of beta
    fitted: Floats  # with the random effects, if there are any; in a logistic model, as log odds
    log_likelihood: float
    sigma: float  # the standard deviation of the residuals; missing in a logistic model
    singular: bool = False  # whether the variance of some random effect was estimated as zero
    theta: Floats | None = None  # the parameters of the random effects, as lme4 defines them


def find_independent_columns(design: Floats) -> Mask:
    """Mark the columns that are not linear combinations of earlier ones. The columns must be on similar scales."""
    triangle = np.asarray(np.linalg.qr(design, mode="r"))  # a small matrix whose columns depend on each other alike
    tolerance = 1e-7 * len(design) ** 0.5
    independent = np.zeros(design.shape[1], dtype=bool)
    for column in range(design.shape[1]):
        independent[column] = True
        if np.linalg.matrix_rank(triangle[:, independent], tol=tolerance) < independent.sum():
            independent[column] = False
    return independent


def fit_least_squares(design: Floats, response: Floats, fit_on: Mask, clusters: Sequence[Codes] = ()) -> LinearFit:
    """Fit on the rows that `fit_on` marks. `clusters` are up to two groupings of those rows, for the covariance."""
    from statsmodels.regression.linear_model import OLS  # slow to import

    result, covariance = fit_with_clusters(OLS(response[fit_on], design[fit_on]), clusters)
    return LinearFit(result.params, covariance, design @ result.params, result.llf, float(np.sqrt(result.scale)))


def fit_with_clusters(model: Any, clusters: Sequence[Codes], **options: object) -> tuple[Any, Floats]:
    """Fit one of statsmodels' models. Return its result, and the covariance of its coefficients."""
    if clusters:
        options |= {"cov_type": "cluster", "cov_kwds": {"groups": np.column_stack(clusters).squeeze()}}
    result = model.fit(**options)
    return result, _remove_negative_variances(result.cov_params(), model.exog)


def _remove_negative_variances(covariance: Floats, design: Floats) -> Floats:
    """Set negative eigenvalues to zero, which two-way clustering can give (Cameron, Gelbach & Miller 2011).

    With design = QR, they are those of R cov R', which belongs to the orthonormal columns Q. In the design's own
    columns, a slope's error would change when another predictor is centred or gets another reference level.
    """
    triangle = np.asarray(np.linalg.qr(design, mode="r"))
    eigenvalues, eigenvectors = np.linalg.eigh(triangle @ covariance @ triangle.T)
    directions = np.linalg.solve(triangle, eigenvectors)
    return np.asarray((directions * eigenvalues.clip(min=0)) @ directions.T)
