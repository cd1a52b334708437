"""A small probabilistic grammar in which a verb agrees with its subject across nouns of the other number.

The trees' labels do not show the number. The grammar is finite, so that its surprisals can be found by counting.
"""

import math
from collections import defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

NUMBERS = ("singular", "plural")
NOUNS = {"singular": {"owl": 0.5, "vole": 0.3, "fox": 0.2}, "plural": {"owls": 0.5, "voles": 0.3, "foxes": 0.2}}
VERBS = {"singular": {"sleeps": 0.7, "hides": 0.3}, "plural": {"sleep": 0.7, "hide": 0.3}}
TRANSITIVE_VERBS = {"singular": "sees", "plural": "see"}


class Phrase(NamedTuple):
    brackets: str
    words: tuple[str, ...]
    probability: float


def list_noun_phrases(number, depth):
    """A noun stands alone (0.4), before `near` and a phrase (0.4), or before an object relative clause (0.2)."""
    phrases = []
    for noun, probability in NOUNS[number].items():
        head, words = f"(NP (DT the) (NN {noun}))", ("the", noun)
        phrases.append(Phrase(head, words, probability * (0.4 if depth else 1)))
        for inner_number in NUMBERS if depth else ():
            verb = TRANSITIVE_VERBS[inner_number]
            for inner in list_noun_phrases(inner_number, depth - 1):
                brackets = f"(NP {head} (PP (IN near) {inner.brackets}))"
                phrases.append(Phrase(brackets, (*words, "near", *inner.words), probability * 0.2 * inner.probability))
            for inner in list_noun_phrases(inner_number, 0):
                brackets = f"(NP {head} (SBAR (IN that) (S {inner.brackets} (VP (VB {verb})))))"
                share = probability * 0.1 * inner.probability
                phrases.append(Phrase(brackets, (*words, "that", *inner.words, verb), share))
    return phrases


@cache
def list_sentences(depth):
    """Return every sentence with up to `depth` nouns between the subject and the verb, the last word but one."""
    return [
        Phrase(
            f"(S {subject.brackets} (VP (VB {verb})) (. .))", (*subject.words, verb, "."), subject.probability * p / 2
        )
        for number in NUMBERS
        for subject, (verb, p) in product(list_noun_phrases(number, depth), VERBS[number].items())
    ]


def write_treebank(path, count, depth=1, seed=0):
    sentences = list_sentences(depth)
    drawn = np.random.default_rng(seed).choice(
        len(sentences), count, p=[sentence.probability for sentence in sentences]
    )
    path.write_text("".join(f"{sentences[number].brackets}\n" for number in drawn))
    return path


def compute_verb_bits(depth):
    """Return the grammar's own surprisal at the verb of each sentence."""
    prefix_probabilities = defaultdict(float)
    for sentence in list_sentences(depth):
        for length in range(len(sentence.words)):
            prefix_probabilities[sentence.words[:length]] += sentence.probability
    return np.array(
        [
            math.log2(prefix_probabilities[words[:-2]] / prefix_probabilities[words[:-1]])
            for _, words, _ in list_sentences(depth)
        ]
    )
