"""The batched search and the batched loss, against a plain RNNG that keeps each stack as a list."""

import math
from typing import NamedTuple

import numpy as np
import pytest
import torch

from gardenpath.models.rnng import network as network_module
from gardenpath.models.rnng import search
from gardenpath.models.rnng.actions import FIRST_OPEN, GENERATE, REDUCE
from gardenpath.models.rnng.loss import EncodedTree, compute_tree_nats
from gardenpath.models.rnng.network import RnngNetwork
from gardenpath.models.rnng.search import Beams, search_sentences
from gardenpath.ragged import Ragged

WORDS, BAND, LABELS, SIZE = 7, 3, 2, 4


@pytest.fixture(autouse=True)
def small_bands_and_no_gradients(monkeypatch):
    monkeypatch.setattr(network_module, "_WORDS_PER_BAND", BAND)
    with torch.no_grad():
        yield


def build_network(seed=0, layers=2):
    torch.manual_seed(seed)
    network = RnngNetwork(WORDS, LABELS, SIZE, layers, dropout=0.5).double().eval()
    for weight in network.parameters():
        weight.normal_()
    return network


def standardise(vector):
    return (vector - vector.mean()) / math.sqrt(vector.var() + 1e-5)


class Hypothesis(NamedTuple):
    score: float = 0.0
    actions: tuple = ()
    stack: tuple = ()  # of (vector, whether it is the label of an open phrase)

    def count_open_phrases(self):
        return sum(is_open for _, is_open in self.stack)


class PlainRnng:
    """The same weights in NumPy. Each step reads the whole stack again."""

    def __init__(self, network):
        self.weights = {name: weight.numpy() for name, weight in network.state_dict().items()}
        self.layers = len(network.stack_lstm)

    def run_lstm(self, name, suffix, vectors):
        weight_ih, weight_hh, bias_ih, bias_hh = (
            self.weights[f"{name}.{part}{suffix}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        outputs, cell = [np.zeros(SIZE)], np.zeros(SIZE)
        for vector in vectors:
            gates = (weight_ih @ vector + weight_hh @ outputs[-1] + bias_ih + bias_hh).reshape(4, SIZE)
            admit, keep, _, show = 1 / (1 + np.exp(-gates))
            cell = keep * cell + admit * np.tanh(gates[2])
            outputs.append(show * np.tanh(cell))
        return outputs[1:]

    def compose(self, label, children):
        rightward = self.run_lstm("rightward_lstm", "_l0", [label, *children])[-1]
        leftward = self.run_lstm("leftward_lstm", "_l0", [label, *children[::-1]])[-1]
        both = np.append(rightward, leftward)
        return standardise(np.maximum(self.weights["composition.weight"] @ both + self.weights["composition.bias"], 0))

    def predict(self, stack):
        """Return the probabilities of the actions, and of the words."""
        vectors = [vector for vector, _ in stack]
        for layer in range(self.layers):
            vectors = self.run_lstm(f"stack_lstm.{layer}", "", vectors)
        output, weights = vectors[-1] if stack else np.zeros(SIZE), self.weights
        output = standardise(output) * weights["output_norm.weight"] + weights["output_norm.bias"]
        actions = np.exp(weights["action_layer.weight"] @ output + weights["action_layer.bias"])
        actions[GENERATE] *= bool(stack)
        actions[REDUCE] *= bool(stack) and not stack[-1][1]
        words = np.exp(weights["word_embedding.weight"] @ output + weights["word_bias"])
        bands = np.exp(weights["band_weight"] @ output + weights["band_bias"])
        first, *others = np.split(words, range(BAND, WORDS, BAND))
        rare = [share * band / band.sum() for share, band in zip(bands, others, strict=True)]
        return actions / actions.sum(), np.concatenate([first, *rare]) / (first.sum() + bands.sum())

    def extend(self, hypothesis, word):
        """Return the hypothesis after each action that has any probability."""
        score, actions, stack = hypothesis
        of_actions, of_words = self.predict(stack)
        extended = {}
        for action in np.flatnonzero(of_actions).tolist():
            probability = of_actions[action]
            if action == REDUCE:
                place = max(place for place, (_, is_open) in enumerate(stack) if is_open)
                label, *children = (vector for vector, _ in stack[place:])
                new_stack = (*stack[:place], (self.compose(label, children), False))
            elif action == GENERATE:
                probability *= of_words[word]
                new_stack = (*stack, (standardise(self.weights["word_embedding.weight"][word]), False))
            else:
                new_stack = (*stack, (standardise(self.weights["label_embedding.weight"][action - FIRST_OPEN]), True))
            extended[action] = Hypothesis(score + math.log(probability), (*actions, action), new_stack)
        return extended

    def list_successors(self, hypotheses, word, max_opens):
        successors = [each for hypothesis in hypotheses for each in self.extend(hypothesis, word).values()]
        allowed = [each for each in successors if each.count_open_phrases()]
        allowed = [each for each in allowed if len(each.actions) <= max_opens or not opens_too_many(each, max_opens)]
        return sorted(allowed, key=lambda each: -each.score)

    def enumerate_prefixes(self, words, max_opens):
        """Yield all the partial trees that end with each word."""
        finished = [Hypothesis()]
        for word in words:
            live, finished = finished, []
            while live:
                successors = self.list_successors(live, word, max_opens)
                finished += [each for each in successors if each.actions[-1] == GENERATE]
                live = [each for each in successors if each.actions[-1] != GENERATE]
            yield finished

    def search_prefixes(self, words, beams):
        """Yield the word beam after each word, as Stern et al. (2017) do, but never stop while the best is live."""
        finished = [Hypothesis()]
        for word in words:
            live, finished, count = finished, [], 0
            while live and (count < beams.action_beam or live[0].score > max(each.score for each in finished)):
                successors = self.list_successors(live, word, beams.max_opens)
                kept, cut = successors[: beams.action_beam], successors[beams.action_beam :]
                generating = [each for each in kept if each.actions[-1] == GENERATE]
                lacking = max(beams.fast_track - len(generating), 0)
                finished += generating + [each for each in cut if each.actions[-1] == GENERATE][:lacking]
                count += len(generating)
                live = [each for each in kept if each.actions[-1] != GENERATE]
            finished = sorted(finished, key=lambda each: -each.score)[: beams.word_beam]
            yield finished

    def close(self, hypothesis):
        while hypothesis.count_open_phrases():
            hypothesis = self.extend(hypothesis, 0)[REDUCE]
        return hypothesis


def opens_too_many(hypothesis, max_opens):
    return min(hypothesis.actions[-max_opens - 1 :]) >= FIRST_OPEN


def sum_probabilities(hypotheses):
    return sum(math.exp(hypothesis.score) for hypothesis in hypotheses)


def search_nats(network, beams, sentences):
    words = Ragged.from_lists(sentences)
    nats = np.full(len(words.values), np.nan)
    for pack, searched in search_sentences(network, beams, words):
        nats[pack.rows] = searched.nats[pack.nodes]
    return list(Ragged(nats, words.bounds))


def draw_sentences(count, seed):
    rng = np.random.default_rng(seed)
    beginning = rng.integers(WORDS, size=3).tolist()
    return [beginning[: rng.integers(4)] + rng.integers(WORDS, size=rng.integers(1, 5)).tolist() for _ in range(count)]


@pytest.mark.parametrize(("words", "max_opens"), [([6, 0, 4, 2], 1), ([1, 5, 3], 2)])
def test_a_very_wide_beam_equals_exhaustive_enumeration(words, max_opens):
    network = build_network()
    plain = PlainRnng(network)
    everything = list(plain.enumerate_prefixes(words, max_opens))
    assert 100 < len(everything[-1]) < 5000
    ((pack, searched),) = search_sentences(network, Beams(10_000, 5000, 1, max_opens), Ragged.from_lists([words]))
    # The words' surprisals add up to the probability of each prefix.
    np.testing.assert_allclose(np.exp(-searched.nats.cumsum()), list(map(sum_probabilities, everything)), rtol=1e-10)

    for hypotheses, found in zip(everything, searched.list_derivations(pack.nodes, 5000), strict=True):
        total = sum_probabilities(hypotheses)
        expected = {each.actions: math.exp(each.score) / total for each in hypotheses}
        assert {tuple(actions): share for actions, share in found} == pytest.approx(expected)

    trees = [plain.close(hypothesis) for hypothesis in everything[-1]]
    (end_nats,), ((best,),) = searched.end_sentences(pack.nodes[-1:])
    assert math.exp(-searched.nats.sum() - end_nats) == pytest.approx(sum_probabilities(trees), rel=1e-10)
    assert tuple(best.actions) == max(trees, key=lambda tree: tree.score).actions


@pytest.mark.parametrize("sizes", [(1, 1, 0), (1, 1, 1), (3, 2, 0), (6, 3, 1), (8, 5, 5), (20, 4, 2)])
def test_a_batch_of_narrow_beams_equals_the_plain_search_of_each_sentence(sizes):
    network, beams = build_network(seed=sizes[0], layers=1), Beams(*sizes, max_opens=3)
    sentences = draw_sentences(6, seed=sum(sizes))
    for words, nats in zip(sentences, search_nats(network, beams, sentences), strict=True):
        expected = [sum_probabilities(kept) for kept in PlainRnng(network).search_prefixes(words, beams)]
        np.testing.assert_allclose(nats.cumsum(), -np.log(expected), rtol=1e-10)


def test_values_depend_neither_on_the_batches_nor_on_later_words(monkeypatch):
    network, beams, sentences = build_network(), Beams(10, 4, 2, max_opens=2), draw_sentences(12, seed=1)
    together = search_nats(network, beams, sentences)
    monkeypatch.setitem(search._HYPOTHESES_AT_ONCE, "cpu", 1)
    monkeypatch.setitem(search._STORED_NUMBERS, "cpu", 1)
    apart = search_nats(network, beams, [[*words, 0] for words in sentences])
    np.testing.assert_allclose(np.concatenate(together), np.concatenate([nats[:-1] for nats in apart]), rtol=1e-10)


def test_a_shared_prefix_is_searched_once(monkeypatch):
    read, read_word = [], search.SearchedPrefixes._read_word
    monkeypatch.setattr(
        search.SearchedPrefixes, "_read_word", lambda *arguments: read.extend(arguments[2]) or read_word(*arguments)
    )
    search_nats(build_network(), Beams(5, 2, 1, max_opens=2), [[1, 2, 3, 4], [1, 2, 3, 5], [1, 2], [1, 6]])
    assert sorted(read) == [1, 2, 3, 4, 5, 6]


def test_no_more_than_a_hundred_phrases_are_open():
    network = build_network(layers=1)
    network.action_layer.bias[FIRST_OPEN:] += 50
    network.action_layer.bias[REDUCE] -= 50
    ((pack, searched),) = search_sentences(network, Beams(1, 1, 0, max_opens=8), Ragged.from_lists([[1] * 20]))
    (((actions, _),),) = searched.list_derivations(pack.nodes[-1:], 1)
    assert sum(action >= FIRST_OPEN for action in actions) == 100 and np.isfinite(searched.nats).all()


def test_all_next_words_and_the_end_share_the_whole_probability():
    network = build_network(layers=1)
    network.action_layer.bias[FIRST_OPEN:] -= 12  # Then the limit on opening phrases cuts off next to nothing.
    words = Ragged.from_lists([[2, 5, word] for word in range(WORDS)])
    ((pack, searched),) = search_sentences(network, Beams(200, 100, 100, max_opens=3), words)
    (end_nats,), _ = searched.end_sentences(np.flatnonzero(pack.depths == 1))
    assert np.exp(-searched.nats[pack.depths == 2]).sum() + math.exp(-end_nats) == pytest.approx(1, abs=1e-6)


def test_the_loss_of_a_batch_is_that_of_following_each_tree_action_by_action():
    network, rng = build_network(), np.random.default_rng(0)
    plain, trees, expected = PlainRnng(network), [], 0.0
    for length in (1, 2, 9, 14, 14, 30):
        words, hypothesis = rng.integers(WORDS, size=length), Hypothesis()
        while (place := hypothesis.actions.count(GENERATE)) < length:
            successors = plain.list_successors([hypothesis], words[place], max_opens=2)
            hypothesis = successors[rng.integers(len(successors))]
        hypothesis = plain.close(hypothesis)
        trees.append(EncodedTree(list(hypothesis.actions), words))
        expected -= hypothesis.score
    assert compute_tree_nats(network, trees).item() == pytest.approx(expected, rel=1e-10)
    only_word = EncodedTree([FIRST_OPEN, GENERATE, REDUCE], np.array([3]))
    opened = plain.extend(Hypothesis(), 3)[FIRST_OPEN]
    assert -compute_tree_nats(network, [only_word]) == pytest.approx(
        plain.close(plain.extend(opened, 3)[GENERATE]).score
    )
