"""The training loop: seeded, validated after each epoch, and stopped when that no longer improves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from tqdm.auto import tqdm

from gardenpath.errors import GardenpathError, log
from gardenpath.models.corpus import END_ID, UNKNOWN_ID, Ids, Splits, sentences_of
from gardenpath.models.lstm_network import PADDING, LstmNetwork
from gardenpath.study.models import Lstm

_WEIGHT_DECAY = 0.1
_MAX_GRADIENT_NORM = 1.0
_WARM_UP_SHARE = 0.02
_MIN_STEPS_PER_EPOCH = 50  # a small corpus gets smaller batches, or it would see too few updates


@dataclass(frozen=True)
class Epoch:
    epoch: int
    train_perplexity: float
    valid_perplexity: float


def fit(network: LstmNetwork, splits: Splits, spec: Lstm) -> list[Epoch]:
    """Train in place, and leave the network with the weights of its best epoch."""
    valid = splits.valid
    if not len(valid):
        log.warning("The corpus is too small to hold sentences out: the LSTM was validated on its training text.")
        valid = splits.train
    random = np.random.default_rng(spec.seed)
    device = network.word_bias.device
    batch_tokens = min(spec.batch_tokens, max(len(splits.train) // _MIN_STEPS_PER_EPOCH, 1))
    matrices = [weight for weight in network.parameters() if weight.ndim > 1]
    biases = [weight for weight in network.parameters() if weight.ndim == 1]
    groups = [{"params": matrices, "weight_decay": _WEIGHT_DECAY}, {"params": biases, "weight_decay": 0.0}]
    optimizer = torch.optim.AdamW(groups, fused=True)

    history: list[Epoch] = []
    best: dict[str, Tensor] = {}
    seen, budget = 0, spec.epochs * len(splits.train)
    with tqdm(total=budget, desc=f"Training {spec.name}", unit="word", unit_scale=True, mininterval=2) as bar:
        for epoch in range(1, spec.epochs + 1):
            network.train()
            nats = 0.0
            for inputs, targets in _batches(_with_unknowns(splits.train, random), batch_tokens, random):
                words = int((targets != PADDING).sum())
                seen += words
                for group in optimizer.param_groups:  # a short linear warm-up, then linear decay to zero
                    group["lr"] = spec.learning_rate * min(seen / budget / _WARM_UP_SHARE, 1 - seen / budget)
                loss = network.loss(inputs.to(device), targets.to(device))
                optimizer.zero_grad()
                (loss / batch_tokens).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
                optimizer.step()
                nats += loss.item()
                bar.update(words)
            if not nats / len(splits.train) < 100:
                raise GardenpathError(f"Training '{spec.name}' diverged. Lower its 'learning_rate'.")
            history.append(Epoch(epoch, math.exp(nats / len(splits.train)), perplexity(network, valid)))
            bar.set_postfix(epoch=epoch, valid_perplexity=f"{history[-1].valid_perplexity:.1f}")
            best_epoch = min(history, key=lambda past: past.valid_perplexity).epoch
            if best_epoch == epoch:
                best = {name: weight.clone() for name, weight in network.state_dict().items()}
            elif epoch - best_epoch >= spec.patience:
                break
    network.load_state_dict(best)
    return history


@torch.no_grad()
def perplexity(network: LstmNetwork, ids: Ids) -> float:
    """Per token, the end of each sentence included."""
    network.eval()
    device = network.word_bias.device
    batches = _batches(ids, 2000, np.random.default_rng(0))
    return math.exp(sum(network.loss(x.to(device), y.to(device)).item() for x, y in batches) / len(ids))


def _with_unknowns(ids: Ids, random: np.random.Generator) -> Ids:
    """A corpus without <unk> cannot teach its probability, so half of the words seen once stand in."""
    counts = np.bincount(ids)
    if counts[UNKNOWN_ID]:
        return ids
    hidden = (counts[ids] == 1) & (ids != END_ID) & (random.random(len(ids)) < 0.5)
    return np.where(hidden, np.int32(UNKNOWN_ID), ids)


def _batches(ids: Ids, tokens: int, random: np.random.Generator) -> Iterator[tuple[Tensor, Tensor]]:
    """Sentences of like length side by side, each starting afresh as a stimulus will."""
    sentences = sentences_of(ids)
    groups: list[list[Ids]] = [[]]
    for index in np.lexsort((random.random(len(sentences)), [len(sentence) for sentence in sentences])):
        if groups[-1] and (len(groups[-1]) + 1) * len(sentences[index]) > tokens:
            groups.append([])
        groups[-1].append(sentences[index])
    for number in random.permutation(len(groups)):
        columns = [torch.from_numpy(sentence).long() for sentence in groups[number]]
        targets = torch.nn.utils.rnn.pad_sequence(columns, padding_value=PADDING)
        yield torch.cat([torch.full_like(targets[:1], END_ID), targets[:-1].clamp(min=0)]), targets
