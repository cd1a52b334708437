import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import matthews_corrcoef

from gardenpath.stats.classification import compute_mcc, estimate_mcc, estimate_means_over_runs
from gardenpath.stats.classification.thresholds import (
    WIDENING_FOR_THRESHOLD,
    choose_threshold,
    deal_into_folds,
    predict_by_cross_validation,
)


@pytest.mark.filterwarnings("ignore:A single label")
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_mcc_equals_that_of_scikit_learn(n_classes):
    rng = np.random.default_rng(n_classes)
    for size in [*rng.integers(1, 6, 20), *rng.integers(20, 2000, 10)]:
        truth = rng.integers(n_classes, size=size)
        predicted = np.where(rng.random(size) < rng.random(), truth, rng.integers(n_classes, size=size))
        assert compute_mcc(truth, predicted) == pytest.approx(matthews_corrcoef(truth, predicted), abs=1e-12)
    assert compute_mcc([0, 1, 1], [1, 1, 1]) == 0


def test_the_interval_of_an_mcc_covers_the_true_value():
    """With equal classes and 80% of each predicted rightly, the true MCC is 0.6."""
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        truth = rng.random(200) < 0.5
        estimate = estimate_mcc(truth, truth ^ (rng.random(200) < 0.2), 0.9)
        covered.append(estimate.low <= 0.6 <= estimate.high)
    assert 0.85 <= np.mean(covered) <= 0.95


def test_a_few_right_answers_do_not_make_the_mcc_certain():
    truth = np.arange(10) < 5
    for estimate in (estimate_mcc(truth, truth, 0.95), estimate_means_over_runs(truth, truth[None], 0.95)[0]):
        assert estimate.value == estimate.high == 1
        assert estimate.low < 0.7  # Ten right answers are likely enough when 15% are wrong.


def test_the_mean_over_runs_agrees_with_a_plain_bootstrap():
    rng = np.random.default_rng(1)
    truth = rng.random(150) < 0.7
    runs = np.array([truth ^ (rng.random(150) < errors) for errors in (0.1, 0.2, 0.4)])
    # With three runs the distribution has gaps, and one lies at its 5% point, where no estimate is stable.
    mcc, accuracy = estimate_means_over_runs(truth, runs, 0.8)
    assert mcc.value == pytest.approx(np.mean([matthews_corrcoef(truth, run) for run in runs]))
    assert accuracy.value == pytest.approx((runs == truth).mean())
    means = []
    for _ in range(1000):
        drawn = rng.integers(150, size=150)
        means.append(np.mean([compute_mcc(truth[drawn], runs[run, drawn]) for run in rng.integers(3, size=3)]))
    assert [mcc.low, mcc.high] == pytest.approx(np.quantile(means, [0.1, 0.9]), abs=0.02)
    assert estimate_means_over_runs(truth, truth[None], 0.9)[1].low < 0.99


def test_the_threshold_is_the_best_of_all_cuts():
    rng = np.random.default_rng(2)
    for _ in range(20):
        labels = rng.random(40) < 0.6
        scores = (labels + rng.normal(size=40)).round(1)  # Some are tied.
        best = max(np.corrcoef(labels, scores > cut)[0, 1] for cut in np.unique(scores)[:-1])
        assert compute_mcc(labels, scores > choose_threshold(scores, labels)) == pytest.approx(best)
    assert choose_threshold(np.ones(3), np.array([True, False, True])) == -np.inf


def test_shuffled_labels_give_an_mcc_near_zero_only_because_the_threshold_is_cross_validated():
    rng, crossed, fitted = np.random.default_rng(3), [], []
    for _ in range(40):
        scores, labels = rng.normal(size=300), rng.permutation(np.arange(300) < 200)
        fold = deal_into_folds(np.arange(300), labels, 10)
        crossed.append(compute_mcc(labels, predict_by_cross_validation(scores, labels, fold)))
        fitted.append(compute_mcc(labels, scores > choose_threshold(scores, labels)))
    assert abs(np.mean(crossed)) < 0.03
    assert np.mean(fitted) > 0.07


def test_the_widened_interval_covers_the_mcc_of_a_cross_validated_threshold():
    """The truth is the MCC that the threshold from all the examples has on endless new ones."""
    rng, plain, widened = np.random.default_rng(4), [], []
    for _ in range(200):
        labels = rng.random(200) < 0.5
        scores = 0.5 * labels + rng.normal(size=200)
        predicted = predict_by_cross_validation(scores, labels, deal_into_folds(np.arange(200), labels, 10))
        false_alarms, hits = norm.sf(choose_threshold(scores, labels), [0, 0.5])
        truth = (hits - false_alarms) / np.sqrt((hits + false_alarms) * (2 - hits - false_alarms))
        estimate = estimate_mcc(labels, predicted, 0.95)
        for covered, (_, low, high) in ((plain, estimate), (widened, estimate.widen(WIDENING_FOR_THRESHOLD))):
            covered.append(low <= truth <= high)
    assert np.mean(plain) < 0.92 <= np.mean(widened) <= 0.98


def test_folds_keep_a_group_together_and_share_the_classes_out():
    group = np.arange(120) // 2
    fold = deal_into_folds(group, group < 20, 10)
    assert (fold[::2] == fold[1::2]).all()
    assert np.bincount(fold, group < 20).tolist() == [4] * 10
