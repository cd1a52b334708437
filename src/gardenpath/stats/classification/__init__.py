"""How well predicted classes agree with the true ones."""

from gardenpath.stats.classification.mcc import compute_mcc, estimate_mcc, estimate_means_over_runs

__all__ = ["compute_mcc", "estimate_mcc", "estimate_means_over_runs"]
