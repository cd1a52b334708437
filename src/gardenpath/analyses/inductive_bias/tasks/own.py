"""Dividing the sentences of a user's own task into its parts."""

import random
from collections import defaultdict

from gardenpath.analyses.inductive_bias.tasks.task import MAX_CHECK_SENTENCES, Amounts, Sentence, Task, round_to_pairs
from gardenpath.errors import GardenpathError
from gardenpath.prose import count_things

_CHECK_SHARE = 0.1  # of the ambiguous training sentences, if the test split has none


def divide_own_task(splits: dict[str, list[Sentence]], amounts: Amounts, place: str) -> Task:
    """Return the task, which by default uses all its sentences. Stop if a part would lack one of the labels."""
    ambiguous, inoculating = _separate_by_agreement(splits["train"])
    check, test = _separate_by_agreement(splits["test"])
    _require_both_labels(ambiguous, "training sentences on which the two rules agree", place)
    _require_both_labels(test, "test sentences on which the two rules conflict", place)

    if check:
        _require_both_labels(check, "test sentences on which the two rules agree", place)
    else:
        n_check = min(max(round_to_pairs(_CHECK_SHARE * len(ambiguous)), 2), MAX_CHECK_SENTENCES)
        check, ambiguous = ambiguous[:n_check], _shuffle_evenly(ambiguous[n_check:])
    n_held_out = amounts.count_held_out(len(ambiguous[: amounts.train]))
    held_out = ambiguous[:n_held_out]
    train = _shuffle_evenly(ambiguous[n_held_out:])[: amounts.train]
    _require_both_labels(train, "sentences that are left to train on, once some are set aside,", place)

    n_inoculating = amounts.count_most_inoculating(len(train))
    if n_inoculating > len(inoculating):
        raise GardenpathError(
            f"{place} has {len(inoculating):,} training sentences on which the two rules conflict, and the "
            f"inoculation needs {n_inoculating:,}. Add such sentences, or lower 'inoculation'."
        )
    n_repeats = sum(len(sentences) - len(set(sentences)) for sentences in splits.values())
    notes = []
    if n_repeats:
        notes.append(f"{place}: {count_things(n_repeats, 'row')} repeated an earlier row, and went unused.")
    if inoculating and not n_inoculating:
        notes.append(
            f"{place}: the two rules conflict on {count_things(len(inoculating), 'training sentence')}, which went "
            "unused. Set 'inoculation' to train on such sentences."
        )
    return Task(train, inoculating[:n_inoculating], held_out, check, test[: amounts.test], notes)


def _separate_by_agreement(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences on which the rules agree, and those on which they conflict, each in a random order."""
    distinct = dict.fromkeys(sentences)
    agreeing = [sentence for sentence in distinct if sentence.linguistic == sentence.surface]
    conflicting = [sentence for sentence in distinct if sentence.linguistic != sentence.surface]
    return _shuffle_evenly(agreeing), _shuffle_evenly(conflicting)


def _shuffle_evenly(sentences: list[Sentence]) -> list[Sentence]:
    """Return the sentences in an order in which each stretch has the labels in the proportion of the whole.

    The first two sentences have different labels, and the members of a pair stay together. How the rows of a sheet
    were sorted makes no difference.
    """
    rng = random.Random(1)
    if any(sentence.pair for sentence in sentences):
        pairs = [sentences[start : start + 2] for start in range(0, len(sentences), 2)]
        rng.shuffle(pairs)
        return [sentence for pair in pairs for sentence in pair]
    by_label: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in sorted(sentences):
        by_label[sentence.label].append(sentence)
    position: dict[Sentence, float] = {}
    for group in by_label.values():
        rng.shuffle(group)
        position |= {sentence: rank / len(group) for rank, sentence in enumerate(group)}
    return sorted(position, key=position.__getitem__)


def _require_both_labels(sentences: list[Sentence], description: str, place: str) -> None:
    for label in (1, 0):
        if not any(sentence.label == label for sentence in sentences):
            raise GardenpathError(
                f"{place}: none of the {description} has the linguistic label {label}. A task needs both labels "
                "there, so add such sentences."
            )
