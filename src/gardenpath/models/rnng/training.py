"""Training an RNNG on a treebank, through the one training loop."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from torch import Tensor

from gardenpath.corpora.corpus import END_ID, split_into_sentences
from gardenpath.corpora.parsed_corpus import ParsedSplits, load_parsed_splits
from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.treebanks.sentences import BracketedSentence
from gardenpath.errors import log
from gardenpath.models.rnng.actions import count_most_opens_in_a_row, list_actions, list_labels
from gardenpath.models.rnng.evaluation import evaluate_parser
from gardenpath.models.rnng.loss import EncodedTree, compute_tree_nats
from gardenpath.models.rnng.network import RnngNetwork
from gardenpath.models.rnng.settings import Rnng
from gardenpath.models.rnng.symbols import Symbols
from gardenpath.models.rnng.unknown_words import choose_classes
from gardenpath.models.stored import TrainingResults
from gardenpath.neural.devices import choose_device
from gardenpath.neural.training.batches import SHARE_SHOWN_AS_UNKNOWN, choose_batch_size
from gardenpath.neural.training.checkpoint import Checkpoint, Epoch
from gardenpath.neural.training.language_modelling import compute_checkpoint_key, create_schedule
from gardenpath.neural.training.loop import MAX_NATS_PER_TARGET, run_training
from gardenpath.neural.training.objective import Objective
from gardenpath.ragged import Indexes

_VALIDATION_BATCH_TOKENS = 2000

Batch = list[EncodedTree]


@dataclass(frozen=True, kw_only=True)
class RnngSplits(ParsedSplits):
    """The trees of a corpus, with just those test trees that are parsed after training."""

    @classmethod
    def load(cls, corpus: Corpus, test_count: int) -> "RnngSplits":
        """The test trees are spread evenly over the test text, and so over its documents."""
        splits = load_parsed_splits(corpus)
        total = len(splits.test_trees)
        chosen = np.linspace(0, total, min(test_count, total), endpoint=False).astype(int)
        sentences = split_into_sentences(splits.test)
        test = np.concatenate([splits.test[:0], *(sentences[index] for index in chosen)])
        return cls(**vars(replace(splits, test=test, test_trees=[splits.test_trees[index] for index in chosen])))

    @cached_property
    def symbols(self) -> Symbols:
        train = [sentence for part in self.tree_parts for sentence in part]
        return _collect_symbols(self.vocabulary[END_ID + 1 :], train)

    @property
    def test_digest(self) -> str:
        """An RNNG must also predict an unknown word's class, so its perplexity does not compare with an LSTM's."""
        return hashlib.sha256(" ".join([super().test_digest, *self.symbols.unknown_classes]).encode()).hexdigest()[:12]


def train_rnng(
    network: RnngNetwork, splits: RnngSplits, settings: Rnng, recipe: int, checkpoint_file: Path | None
) -> TrainingResults:
    """Train the network in place, leave it with the weights of its best epoch, and let it parse the test text."""
    device = choose_device(settings.device)
    objective = TreeModelling(splits.symbols, splits.tree_parts, splits.valid_trees, settings.batch_tokens)
    key = compute_checkpoint_key(splits, settings, recipe) + objective.digest_trees()
    checkpoint = Checkpoint(checkpoint_file, key, settings.checkpoint_seconds, device)
    history = run_training(network.to(device), objective, create_schedule(settings), checkpoint)
    results: TrainingResults = {
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "vocabulary_size": splits.symbols.vocabulary_size,
        "test_perplexity": None,
        "history": cast(list[Epoch], history),
    }
    if splits.test_trees:
        results["test_perplexity"], results["brackets"] = evaluate_parser(network, splits.symbols, splits.test_trees)
    return results


class _Example(NamedTuple):
    """A tree. `stand_ins` are its words once more, with a class in the place of each that may be shown as unknown."""

    tree: EncodedTree
    stand_ins: Indexes


class TreeModelling(Objective[RnngNetwork, Batch]):
    """The objective of predicting trees with their words. Sizes are numbers of tokens, with the end of each sentence.

    Its perplexities are per token too, but count the choice of the tree as well, unlike those of a language model.
    """

    criterion = "valid_perplexity"

    def __init__(
        self,
        symbols: Symbols,
        parts: Sequence[Sequence[BracketedSentence]],
        valid: Sequence[BracketedSentence],
        batch_tokens: int,
    ) -> None:
        """The `parts` of the training trees follow one another in each epoch."""
        train = [sentence for part in parts for sentence in part]
        rare_words = _find_rare_words(set(symbols.words), train)
        self.parts = [_encode_trees(symbols, part, rare_words) for part in parts if part]
        self.epoch_size = sum(len(sentence.words) + 1 for sentence in train)
        self.batch_size = choose_batch_size(batch_tokens, self.epoch_size)
        # A tree with a label that training never shows has no probability, and so cannot tell better from worse.
        possible = [sentence for sentence in valid if set(list_labels(sentence.tree)) <= set(symbols.labels)]
        if len(possible) < len(valid):
            log.info(f"{len(valid) - len(possible):,} validation trees have labels that are new, and were left out.")
        if not possible:
            log.warning("The treebank is too small to hold trees out: the model was validated on its training trees.")
        self.valid = [example.tree for example in _encode_trees(symbols, possible or train, set())]

    def digest_trees(self) -> str:
        """A checkpoint must not be resumed if the same words have been given other trees."""
        trees = [*(example.tree for part in self.parts for example in part), *self.valid]
        return hashlib.sha256(repr([tree.actions for tree in trees]).encode()).hexdigest()

    def draw_batches(self, rng: np.random.Generator) -> list[Batch]:
        batches = []
        for part in self.parts:
            trees = []
            for (actions, words), stand_ins in part:
                is_hidden = rng.random(len(words)) < SHARE_SHOWN_AS_UNKNOWN
                trees.append(EncodedTree(actions, np.where(is_hidden, stand_ins, words)))
            batches += _shuffle_into_batches(trees, self.batch_size, rng)
        return batches

    def measure_batch(self, batch: Batch) -> int:
        return sum(len(tree.words) + 1 for tree in batch)

    def compute_loss(self, network: RnngNetwork, batch: Batch) -> tuple[Tensor, int]:
        return compute_tree_nats(network, batch), self.measure_batch(batch)

    def validate(self, network: RnngNetwork, train_nats: float) -> dict[str, float]:
        batches = _shuffle_into_batches(self.valid, _VALIDATION_BATCH_TOKENS, np.random.default_rng(0))
        nats = sum(compute_tree_nats(network, batch).item() for batch in batches) / self.measure_batch(self.valid)
        return {"train_perplexity": math.exp(train_nats), "valid_perplexity": math.exp(min(nats, MAX_NATS_PER_TARGET))}


def _collect_symbols(words: list[str], train: Sequence[BracketedSentence]) -> Symbols:
    """Return the symbols of an RNNG that knows these words, and is trained on these trees."""
    labels = sorted({label for sentence in train for label in list_labels(sentence.tree)})
    number_of_label = {label: number for number, label in enumerate(labels)}
    max_opens = max(count_most_opens_in_a_row(list_actions(sentence.tree, number_of_label)) for sentence in train)
    return Symbols(labels, choose_classes(_find_rare_words(set(words), train)), words, max_opens)


def _find_rare_words(known_words: set[str], train: Sequence[BracketedSentence]) -> set[str]:
    """Return the words from which the classes are learned, by the rule that teaches an LSTM its <unk>.

    These are the words outside the vocabulary. If there are none, the words that occur only once stand in for them.
    """
    counts = Counter(word for sentence in train for word in sentence.words)
    return (counts.keys() - known_words) or {word for word, count in counts.items() if count == 1}


def _encode_trees(symbols: Symbols, sentences: Sequence[BracketedSentence], rare_words: set[str]) -> list[_Example]:
    number_of_label = {label: number for number, label in enumerate(symbols.labels)}
    examples = []
    for sentence in sentences:
        ids = [symbols.find_id(word) for word in sentence.words]
        stand_ins = [
            symbols.find_class_id(word) if word in rare_words else id_
            for word, id_ in zip(sentence.words, ids, strict=True)
        ]
        tree = EncodedTree(list_actions(sentence.tree, number_of_label), np.array(ids))
        examples.append(_Example(tree, np.array(stand_ins)))
    return examples


def _shuffle_into_batches(trees: Sequence[EncodedTree], batch_tokens: int, rng: np.random.Generator) -> list[Batch]:
    """Trees need no padding, so a batch may mix all lengths."""
    batches: list[Batch] = []
    room = 0
    for index in rng.permutation(len(trees)):
        size = len(trees[index].words) + 1
        if size > room:
            batches.append([])
            room = batch_tokens
        batches[-1].append(trees[index])
        room -= size
    return batches
