"""Count how often the interval of an MCC holds the truth, when its threshold comes from cross-validation.

python benchmarks/acceptability_calibration.py [STUDIES]

The scores are SIMULATED. They are normal or skewed, and higher by `separation` for the acceptable sentences. The truth
is the MCC that the threshold from all of a study's sentences has on endless new ones.
"""

import sys
from itertools import product

import numpy as np
from scipy.stats import gumbel_l, norm

from gardenpath.stats.classification import estimate_mcc
from gardenpath.stats.classification.mcc import compute_mcc_of_counts
from gardenpath.stats.classification.thresholds import (
    WIDENING_FOR_THRESHOLD,
    choose_threshold,
    deal_into_folds,
    predict_by_cross_validation,
)

# Each design has its distribution of the scores, and its shares of unacceptable and acceptable sentences.
DESIGNS = {"normal": (norm, np.array([0.31, 0.69])), "skewed": (gumbel_l, np.array([0.5, 0.5]))}


def simulate_study(design, n_sentences, separation, rng):
    """Return the true MCC, and whether it lies in the plain interval and in the widened one."""
    distribution, shares = DESIGNS[design]
    labels = rng.random(n_sentences) < shares[1]
    scores = separation * labels + distribution.rvs(size=n_sentences, random_state=rng)
    fold = deal_into_folds(np.arange(n_sentences), labels, 10)
    plain = estimate_mcc(labels, predict_by_cross_validation(scores, labels, fold), 0.95)
    widened = plain.widen(WIDENING_FOR_THRESHOLD)
    rejected = shares * distribution.cdf(choose_threshold(scores, labels), [0, separation])
    truth = compute_mcc_of_counts(1e6 * np.stack([rejected, shares - rejected], axis=1))
    return truth, plain.low <= truth <= plain.high, widened.low <= truth <= widened.high


if __name__ == "__main__":
    studies, rng = int(sys.argv[1]) if len(sys.argv) > 1 else 300, np.random.default_rng(0)
    print("scores\tsentences\ttrue_mcc\tplain_percent\twidened_percent")
    for design, n_sentences, separation in product(DESIGNS, (100, 1043), (0, 0.3, 0.7, 2)):
        outcomes = [simulate_study(design, n_sentences, separation, rng) for _ in range(studies)]
        truth, plain, widened = np.mean(outcomes, 0)
        print(f"{design}\t{n_sentences}\t{truth:.2f}\t{100 * plain:.1f}\t{100 * widened:.1f}", flush=True)
