"""Cutting a corpus into batches of sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from gardenpath.corpora.corpus import END_ID, UNKNOWN_ID, Ids, Splits, split_into_sentences

PADDING = -1
SHARE_SHOWN_AS_UNKNOWN = 0.5  # of the occurrences of the rare words from which a network learns about unknown ones
_MIN_STEPS_PER_EPOCH = 50

Batch = list[Ids]


def choose_batch_size(batch_tokens: int, epoch_tokens: int) -> int:
    """Return the number of tokens in a batch. A small corpus gets smaller batches, or it would see too few updates."""
    return min(batch_tokens, max(epoch_tokens // _MIN_STEPS_PER_EPOCH, 1))


def draw_epoch_batches(splits: Splits, batch_tokens: int, rng: np.random.Generator) -> list[Batch]:
    """Return one epoch's batches. The parts of the training text follow one another, each shuffled within itself."""
    # A corpus without <unk> cannot teach its probability, so half of the words that it has only once stand in.
    counts = np.bincount(splits.train)
    may_stand_in = (counts == 1) & (np.arange(len(counts)) != END_ID) & (counts[UNKNOWN_ID] == 0)
    parts = []
    for ids in splits.parts:
        stands_in = may_stand_in[ids] & (rng.random(len(ids)) < SHARE_SHOWN_AS_UNKNOWN)
        parts.append(np.where(stands_in, np.int32(UNKNOWN_ID), ids))
    return [batch for ids in parts for batch in draw_batches(ids, batch_tokens, rng)]


def draw_batches(ids: Ids, batch_tokens: int, rng: np.random.Generator) -> list[Batch]:
    """Return batches in random order. Each holds sentences of similar length, so that it needs little padding."""
    sentences = split_into_sentences(ids)
    lengths = np.array([len(sentence) for sentence in sentences])
    batches: list[Batch] = []
    for index in np.lexsort((rng.random(len(sentences)), lengths)):  # This sorts by length, and breaks ties at random.
        if not batches or (len(batches[-1]) + 1) * lengths[index] > batch_tokens:
            batches.append([])
        batches[-1].append(sentences[index])
    return [batches[index] for index in rng.permutation(len(batches))]


def pad_batch(sentences: Sequence[Ids], device: torch.device) -> Tensor:
    """Return the sentences as a (time, batch) tensor, with PADDING after the end of each shorter one."""
    columns = [torch.from_numpy(sentence).long() for sentence in sentences]
    return torch.nn.utils.rnn.pad_sequence(columns, padding_value=PADDING).to(device)
