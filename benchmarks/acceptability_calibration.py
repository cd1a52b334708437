"""Count how often the interval of an MCC holds the truth, when its threshold comes from cross-validation.

python benchmarks/acceptability_calibration.py [STUDIES]

The scores are SIMULATED. They are normal, and higher by `separation` standard deviations for the 69% of the sentences
that are acceptable. The truth is the MCC that the threshold from all of a study's sentences has on endless new ones.
"""

import sys

import numpy as np
from scipy.stats import norm

from gardenpath.stats.classification import estimate_mcc
from gardenpath.stats.classification.mcc import compute_mcc_of_counts
from gardenpath.stats.classification.thresholds import (
    choose_threshold,
    deal_into_folds,
    measure_widening,
    predict_by_cross_validation,
)

SHARES = np.array([0.31, 0.69])


def simulate_study(n_sentences, separation, rng):
    """Return the true MCC, and whether it lies in the plain interval and in the widened one."""
    labels = rng.random(n_sentences) < SHARES[1]
    scores = separation * labels + rng.normal(size=n_sentences)
    fold = deal_into_folds(np.arange(n_sentences), labels, 10)
    plain = estimate_mcc(labels, predict_by_cross_validation(scores, labels, fold), 0.95)
    widened = plain.widen(measure_widening(scores, labels, fold), lowest=-1)
    rejected = SHARES * norm.cdf(choose_threshold(scores, labels), [0, separation])
    truth = compute_mcc_of_counts(1e6 * np.stack([rejected, SHARES - rejected], axis=1))
    return truth, plain.low <= truth <= plain.high, widened.low <= truth <= widened.high


if __name__ == "__main__":
    studies, rng = int(sys.argv[1]) if len(sys.argv) > 1 else 200, np.random.default_rng(0)
    print("sentences\ttrue_mcc\tplain_percent\twidened_percent")
    for n_sentences in (100, 1043):
        for separation in (0, 0.3, 0.7, 2):
            truth, plain, widened = np.mean([simulate_study(n_sentences, separation, rng) for _ in range(studies)], 0)
            print(f"{n_sentences}\t{truth:.2f}\t{100 * plain:.1f}\t{100 * widened:.1f}", flush=True)
