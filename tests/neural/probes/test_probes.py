"""All features here are SIMULATED."""

import math

import numpy as np
import pytest
import torch
from probing_tasks import simulate_classes, write_rows
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, log_loss

from gardenpath.neural.probes import layers, row_files
from gardenpath.neural.probes.code_length import compute_online_bits, find_block_ends
from gardenpath.neural.probes.edge import EdgeBatch, EdgeObjective, EdgeProbe
from gardenpath.neural.probes.linear import ProbeTrainer
from gardenpath.neural.probes.row_files import RowFile
from gardenpath.ragged import Ragged

# bert-base-uncased on dependency labels, from the notebooks of Tenney et al. (2019)
PUBLISHED_F1 = [85.20, 90.24, 91.30, 92.56, 93.66, 94.10, 94.65, 94.90, 95.17, 95.21, 95.10, 95.32, 95.22]


def test_a_file_of_rows_is_a_numpy_file_and_a_cut_off_one_is_noticed(tmp_path):
    rows = np.arange(40, dtype=np.float32).reshape(10, 4)
    file = RowFile.create(tmp_path / "rows.npy", 10, 4)
    file.write(6, rows[6:])
    file.write(0, rows[:6])
    np.testing.assert_array_equal(np.load(file.path), rows)
    np.testing.assert_array_equal(RowFile.open(file.path).read_rows(np.array([1, 2, 7, 9])), rows[[1, 2, 7, 9]])
    file.path.write_bytes(file.path.read_bytes()[:-4])
    with pytest.raises(ValueError, match="cut off"):
        RowFile.open(file.path)


def test_a_probe_that_validates_on_its_training_rows_is_scikit_learns(tmp_path, monkeypatch):
    monkeypatch.setattr(row_files, "_NUMBERS_PER_CHUNK", 2500)
    rows, labels = simulate_classes(1000, 8, 4, separation=0.5)
    features = write_rows(tmp_path / "rows.npy", np.hstack([rows, np.full((1000, 1), 0.1)]))
    probe = ProbeTrainer(features, range(1000), range(1000)).fit(labels, 4)
    standardised = (rows - rows.mean(0)) / rows.std(0)
    reference = LogisticRegression(C=np.inf, tol=1e-8).fit(standardised, labels)
    nats = probe.compute_bits(features, range(1000), labels).mean() * math.log(2)
    assert nats == pytest.approx(log_loss(labels, reference.predict_proba(standardised)), abs=1e-3)
    is_right = probe.check_labels(features, range(1000), labels)
    assert np.mean(is_right == (reference.predict(standardised) == labels)) > 0.99


@pytest.mark.parametrize("seed", range(4))
def test_a_probe_finds_a_label_that_lies_in_a_weak_direction_of_correlated_features(tmp_path, seed):
    rng = np.random.default_rng(seed)
    plain = rng.normal(size=(1500, 16))
    labels = (plain[:, -1] > 0).astype(np.intp)
    rows = (plain * np.geomspace(1, 0.02, 16)) @ np.linalg.qr(rng.normal(size=(16, 16))).Q
    features = write_rows(tmp_path / "rows.npy", rows.astype(np.float32))
    probe = ProbeTrainer(features, range(1000), range(1000, 1200)).fit(labels, 2)
    assert probe.check_labels(features, range(1200, 1500), labels).mean() > 0.95


def test_a_probe_that_could_learn_noise_by_heart_stops_at_the_majority_rate(tmp_path):
    rows, labels = simulate_classes(900, 200, 2, separation=0)
    features = write_rows(tmp_path / "rows.npy", rows)
    probe = ProbeTrainer(features, range(150), range(150, 400)).fit(labels, 2)
    assert probe.check_labels(features, range(400, 900), labels).mean() == pytest.approx(labels[400:].mean(), abs=0.02)


def test_pytorch_has_one_thread_only_while_a_probe_is_fitted(tmp_path, monkeypatch):
    rows, labels = simulate_classes(60, 4, 2, separation=1)
    trainer = ProbeTrainer(write_rows(tmp_path / "rows.npy", rows), range(40), range(40, 60))
    thread_counts, seen, read = [4], set(), RowFile.read
    monkeypatch.setattr(torch, "get_num_threads", lambda: thread_counts[-1])
    monkeypatch.setattr(torch, "set_num_threads", thread_counts.append)
    monkeypatch.setattr(RowFile, "read", lambda *arguments: seen.add(thread_counts[-1]) or read(*arguments))
    trainer.fit(labels, 2)
    assert seen == {1} and thread_counts[-1] == 4


def test_random_labels_do_not_compress_and_labels_that_the_features_give_away_do(tmp_path):
    rows, labels = simulate_classes(1300, 16, 4, separation=2)
    trainer = ProbeTrainer(write_rows(tmp_path / "rows.npy", rows), range(1000), range(1000, 1300))
    sentences = np.arange(1000) // 5
    of_random = compute_online_bits(trainer, np.random.default_rng(1).integers(4, size=1300), 4, sentences)
    assert 0.9 < 2 / of_random.mean() < 1.005
    of_task = compute_online_bits(trainer, labels, 4, sentences)
    assert 2 / of_task.mean() > 10
    assert list(of_task[:5]) == [2] * 5 and of_task[5] != 2


def test_each_block_is_sent_by_a_probe_that_has_not_seen_it(tmp_path):
    rows, labels = simulate_classes(300, 4, 2, separation=3)
    trainer = ProbeTrainer(write_rows(tmp_path / "rows.npy", rows), range(200), range(200, 300))
    labels[100:200] = 1 - labels[100:200]  # The last block follows the opposite rule.
    assert compute_online_bits(trainer, labels, 2, np.arange(200))[100:].mean() > 5


def test_blocks_double_and_hold_whole_sentences():
    assert find_block_ends(np.arange(4000) // 2) == [4, 8, 16, 32, 64, 128, 250, 500, 1000, 2000, 4000]
    assert find_block_ends(np.array([0, 0, 0, 4, 4, 9, 11])) == [3, 5, 7]


def test_the_published_scores_give_the_published_expected_layer():
    assert layers.compute_expected_layer(PUBLISHED_F1) == pytest.approx(2.52, abs=0.005)
    assert layers.compute_expected_layer([0.1, 0.1, 0.7]) == 2


@pytest.mark.parametrize("scores", [[0.5, 0.5, 0.5], [0.5, 0.6, 0.4], [0.5, 0.3, 0.51], [0.5]])
def test_there_is_no_expected_layer_without_a_gain_that_it_can_share_out(scores):
    assert math.isnan(layers.compute_expected_layer(scores))


def test_the_centre_and_the_concentration_of_a_mix():
    uniform, peaked = np.full(13, 1 / 13), [0, 0.5, 0, 0.5]
    assert (layers.compute_centre_of_gravity(uniform), layers.compute_concentration_bits(uniform)) == pytest.approx(
        (6, 0)
    )
    assert (layers.compute_centre_of_gravity(peaked), layers.compute_concentration_bits(peaked)) == pytest.approx(
        (2, 1)
    )


def test_the_edge_probe_equals_a_loop_over_spans_and_its_f1_is_scikit_learns():
    torch.manual_seed(0)
    probe = EdgeProbe(3, 6, 2, 3).eval()
    probe.mix_logits.data, probe.gamma.data = torch.tensor([0.1, -0.1, 0.0]), torch.tensor(2.0)
    spans = [Ragged.from_lists([range(n % 7, n % 7 + 1 + n % width) for n in range(30)]) for width in (3, 2)]
    batch = EdgeBatch(torch.randn(3, 9, 6), spans, np.arange(30) % 3)
    mixed = 2 * sum(weight * layer for weight, layer in zip(probe.mix_weights, batch.states, strict=True))

    def pool(pooler, tokens):
        projected = pooler.projection(mixed[tokens])
        return (pooler.attention(projected).softmax(0) * projected).sum(0)

    pooled = [torch.cat([pool(probe.poolers[n], spans[n][row]) for n in (0, 1)]) for row in range(30)]
    logits = probe.classifier(torch.stack(pooled))
    torch.testing.assert_close(probe(batch), logits)
    one = np.array([0])
    numerators, denominators = EdgeObjective(lambda _: batch, one, one).count_f1_parts(probe, one)
    expected = f1_score(np.eye(3)[batch.labels], logits.detach().numpy() > 0, average="micro")
    assert expected > 0 and numerators.sum() / denominators.sum() == pytest.approx(expected)
