"""A quick search for the variances of uncorrelated random effects, from which `mixedlm` then starts.

`mixedlm` searches over theta, the relative standard deviations, and takes about 50 evaluations of the deviance. The
deviance is closer to a parabola in the variances v = theta², and its curvature there is roughly known. So Fisher
scoring (Jennrich & Sampson 1976) takes about 10. The curvature only chooses the steps: the deviance and its gradient
are `mixedlm`'s own, and so the minimum is too.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import nnls

from gardenpath.stats.arrays import Floats

_FIRST_VARIANCE = 0.01
_ALMOST_ZERO = 1e-14  # The gradient in v is that in theta divided by 2 theta, so theta must not be 0.
_PROBED_VARIANCE = 0.01
_MAX_EVALUATIONS = 30
_REMEMBERED_STEPS = 6
# These are changes in the deviance.
_CONVERGED = 1e-8
_ROUNDING = 1e-7
_NEAR_MINIMUM = 20


def search_for_theta(optimiser: Any, start: Floats | None) -> Floats | None:
    """Return the theta of the maximum likelihood, or None if this search cannot find it.

    `optimiser` is `mixedlm`'s `LMMOptimizer` of the model, and `start` is the theta of a similar model.
    """
    matrices = optimiser.matrices
    if any(term.correlated and term.n_terms > 1 for term in matrices.random_structures):
        return None
    n_variances = sum(term.n_terms for term in matrices.random_structures)
    first = np.full(n_variances, _FIRST_VARIANCE) if start is None else start**2
    try:
        minimum = _minimise_deviance(optimiser, _compute_cross_products(matrices), first)
    except (ValueError, RuntimeError, np.linalg.LinAlgError):
        return None
    if minimum is None or _has_better_point_inside(optimiser, minimum):
        return None
    return np.sqrt(minimum)


def _minimise_deviance(optimiser: Any, cross_products: Sequence[Floats], variances: Floats) -> Floats | None:
    # The library has no public way to its gradient. Its version is pinned.
    compute_deviance, compute_gradient = optimiser._optimization_functions("L-BFGS-B", use_analytic_gradient=True)

    def evaluate(variances: Floats) -> tuple[float, Floats]:
        theta = np.sqrt(variances.clip(min=_ALMOST_ZERO))
        return compute_deviance(theta), compute_gradient(theta) / (2 * theta)

    deviance, gradient = evaluate(variances)
    earlier_steps: list[tuple[Floats, Floats]] = []  # each with the change in the gradient that it brought
    share_of_step = 1.0
    for _ in range(_MAX_EVALUATIONS):
        curvature = _estimate_curvature(cross_products, variances, earlier_steps[-_REMEMBERED_STEPS:])
        target = _minimise_parabola(variances, gradient, curvature)
        expected_fall = gradient @ (variances - target)
        if expected_fall < _CONVERGED:
            return target
        step = share_of_step * (target - variances)
        new_deviance, new_gradient = evaluate(variances + step)
        if new_deviance <= deviance + _ROUNDING:
            if expected_fall < _NEAR_MINIMUM:
                earlier_steps.append((step, new_gradient - gradient))
            variances, deviance, gradient, share_of_step = variances + step, new_deviance, new_gradient, 1.0
        else:
            share_of_step /= 2
    return None


def _compute_cross_products(matrices: Any) -> list[Floats]:
    """Return, for each random term, Z'Z of each of its groups, as a (groups, effects, effects) array."""
    cross_products, end = [], 0
    for term in matrices.random_structures:
        start, end = end, end + term.n_levels * term.n_terms
        columns = matrices.Z[:, start:end]  # The effects of one group stand side by side.
        cross_products.append((columns.T @ columns).tobsr((term.n_terms, term.n_terms)).data)
    return cross_products


def _estimate_curvature(
    cross_products: Sequence[Floats], variances: Floats, earlier_steps: Sequence[tuple[Floats, Floats]]
) -> Floats:
    """Return the expected second derivatives of the deviance, as they would be if each random term were the only one.

        H[a, b] = Σ_groups W[a, b]²,  where W = Z'V⁻¹Z = (I + Z'Z diag(v))⁻¹ Z'Z

    The update of BFGS then corrects them by the earlier steps (Nocedal & Wright 2006, equation 6.19).
    """
    blocks, end = [], 0
    for products in cross_products:
        start, end = end, end + products.shape[1]
        w = np.linalg.solve(np.eye(end - start) + products * variances[start:end], products)
        blocks.append((w**2).sum(axis=0))
    curvature: Floats = block_diag(*blocks)
    for step, change in earlier_steps:
        if step @ change > 0:
            expected = curvature @ step
            curvature += np.outer(change, change) / (step @ change) - np.outer(expected, expected) / (step @ expected)
    return curvature


def _minimise_parabola(variances: Floats, gradient: Floats, curvature: Floats) -> Floats:
    """Return the x ≥ 0 that minimises g'(x − v) + (x − v)'H(x − v) / 2, which for H = LL' is |L'x − (L'v − L⁻¹g)|."""
    scale = np.sqrt(np.diag(curvature))
    root = np.linalg.cholesky(curvature / np.outer(scale, scale))
    scaled, _ = nnls(root.T, root.T @ (variances * scale) - np.linalg.solve(root, gradient / scale))
    return np.asarray(scaled / scale)


def _has_better_point_inside(optimiser: Any, variances: Floats) -> bool:
    """With little data, a variance of zero can be a local minimum only. `mixedlm` probes its own fits in this way."""
    deviance = optimiser.objective(np.sqrt(variances))
    for zero in np.flatnonzero(variances == 0):
        probe = variances.copy()
        probe[zero] = _PROBED_VARIANCE
        if optimiser.objective(np.sqrt(probe)) < deviance - _ROUNDING:
            return True
    return False
