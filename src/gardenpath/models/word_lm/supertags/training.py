"""Training a language model and its tagger together."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from torch import Tensor
from torch.nn import functional

from gardenpath.corpora.corpus import UNKNOWN_ID
from gardenpath.corpora.tagged_corpus import TaggedSplits
from gardenpath.models.word_lm.networks.lstm import LstmNetwork
from gardenpath.models.word_lm.settings import Recurrent
from gardenpath.models.word_lm.supertags.accuracy import count_tagged_words, measure_most_frequent_tag, measure_tagger
from gardenpath.models.word_lm.supertags.tagger import Example, Tagger
from gardenpath.neural.devices import choose_device
from gardenpath.neural.training.batches import SHARE_SHOWN_AS_UNKNOWN, Batch
from gardenpath.neural.training.checkpoint import Checkpoint, Epoch
from gardenpath.neural.training.language_modelling import (
    LanguageModelling,
    compute_checkpoint_key,
    compute_perplexity,
    create_schedule,
)
from gardenpath.neural.training.loop import run_training
from gardenpath.neural.training.objective import Objective

if TYPE_CHECKING:
    from gardenpath.models.stored import TrainingResults


class Step(NamedTuple):
    text: Batch
    tagged: list[Example]


class TaggingAndPredicting(Objective[Tagger, Step]):
    """The loss is the corpus's nats plus `weight` times the tags' nats. An epoch goes once through both texts.

    Sizes are those of the corpus alone, and the best epoch is the best language model's, as they are without tags.
    """

    criterion = LanguageModelling.criterion

    def __init__(self, tagger: Tagger, splits: TaggedSplits, batch_tokens: int, weight: float) -> None:
        self.predicting = LanguageModelling(splits, batch_tokens)
        self.epoch_size, self.batch_size = self.predicting.epoch_size, self.predicting.batch_size
        self.weight = weight
        self.examples = [tagger.encode(sentence) for sentence in splits.tagged.train]
        self.valid = splits.tagged.valid
        # New words must be tagged too, so half of the words that come only once stand in for them.
        tagged_words, size = np.concatenate([example.words for example in self.examples]), len(tagger.id_of_word)
        counts = np.maximum(np.bincount(tagged_words, minlength=size), np.bincount(splits.train, minlength=size))
        self.may_stand_in = counts == 1

    def draw_batches(self, rng: np.random.Generator) -> list[Step]:
        texts = self.predicting.draw_batches(rng)  # These come first, and so are the batches of a model without tags.
        lengths = np.array([len(example.words) for example in self.examples])
        order = np.lexsort((rng.random(len(lengths)), lengths))  # This sorts by length, and breaks ties at random.
        # Each step gets an equal share of the tagged words, in sentences of similar length.
        share_of_sentence = (np.cumsum(lengths[order]) - 1) * len(texts) // lengths.sum()
        shares: list[list[Example]] = [[] for _ in texts]
        for index, share in zip(order, share_of_sentence, strict=True):
            words, tags = self.examples[index]
            stands_in = self.may_stand_in[words] & (rng.random(len(words)) < SHARE_SHOWN_AS_UNKNOWN)
            shares[share].append(Example(np.where(stands_in, np.int32(UNKNOWN_ID), words), tags))
        return [Step(text, shares[share]) for text, share in zip(texts, rng.permutation(len(texts)), strict=True)]

    def measure_batch(self, batch: Step) -> int:
        return self.predicting.measure_batch(batch.text)

    def compute_loss(self, network: Tagger, batch: Step) -> tuple[Tensor, int]:
        nats, word_count = self.predicting.compute_loss(network, batch.text)
        if batch.tagged:
            tag_nats = functional.cross_entropy(*network.compute_tag_logits(batch.tagged), reduction="sum")
            # This adds the tags' gradient but not their value, so that the training perplexity stays that of words.
            nats = nats + self.weight * (tag_nats - tag_nats.detach())
        return nats, word_count

    def validate(self, network: Tagger, train_nats: float) -> dict[str, float]:
        figures = self.predicting.validate(network, train_nats)
        if self.valid:
            figures["valid_tag_accuracy"] = measure_tagger(network, self.valid)
        return figures


def train_with_supertags(
    network: LstmNetwork,
    splits: TaggedSplits,
    settings: Recurrent,
    recipe: int,
    folder: Path,
    checkpoint_file: Path | None,
) -> "TrainingResults":
    """Train the network in place, and write its tagger into the folder."""
    train, test = splits.tagged.train, splits.tagged.test
    known = set(splits.vocabulary)
    extra_words = list(dict.fromkeys(word for sentence in train for word in sentence.words if word not in known))
    tags = sorted({tag for sentence in train for tag in sentence.tags if tag is not None})
    device = choose_device(settings.device)
    tagger = Tagger(network, splits.vocabulary, extra_words, tags).to(device)

    tagged_text = json.dumps([(sentence.words, sentence.tags) for sentence in (*train, *splits.tagged.valid)])
    key = compute_checkpoint_key(splits, settings, recipe) + hashlib.sha256(tagged_text.encode()).hexdigest()
    checkpoint = Checkpoint(checkpoint_file, key, settings.checkpoint_seconds, device)
    objective = TaggingAndPredicting(tagger, splits, settings.batch_tokens, settings.supertag_weight)
    history = run_training(tagger, objective, create_schedule(settings), checkpoint)

    tagger.write(folder)
    stored_tagger = Tagger.read(folder, network, splits.vocabulary).to(device)  # The accuracy is that of the files.
    return {
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "test_perplexity": compute_perplexity(network, splits.test) if len(splits.test) else None,
        "history": cast(list[Epoch], history),
        "tagging": {
            "tags": len(tags),
            "train_words": count_tagged_words(train),
            "test_words": count_tagged_words(test),
            "overlapping_sentences": splits.overlapping_sentences,
            "accuracy": measure_tagger(stored_tagger, test) if test else None,
            "baseline_accuracy": measure_most_frequent_tag(train, test) if test else None,
        },
    }
