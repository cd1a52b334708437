"""How well an RNNG parses and predicts held-out sentences, when it is not given their trees."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from gardenpath.corpora.treebanks.brackets import ROOT
from gardenpath.corpora.treebanks.sentences import BracketedSentence, Leaf, Tree
from gardenpath.models.rnng.actions import build_tree
from gardenpath.models.rnng.network import RnngNetwork
from gardenpath.models.rnng.search import Beams, search_sentences
from gardenpath.models.rnng.symbols import Symbols
from gardenpath.models.stored import BracketScores
from gardenpath.progress import ProgressBar
from gardenpath.ragged import Ragged

# These follow the usual settings of EVALB, which are those of Collins (1997).
_PUNCTUATION_TAGS = (",", ":", ".", "``", "''")
_SAME_LABELS = {"PRT": "ADVP"}
# German, Chinese, Arabic and French treebanks have these tags, to which they may add a function or features.
_OTHER_PUNCTUATION_TAG = re.compile(r"\$[.,(\[].*|(PU|PUNCT?|PONCT)([-#].*)?")

Bracket = tuple[str, int, int]  # This is a phrase's label, and the span of its words.


def evaluate_parser(
    network: RnngNetwork, symbols: Symbols, sentences: Sequence[BracketedSentence]
) -> tuple[float, BracketScores]:
    """Return the perplexity of the sentences, and how well their best parses match their trees.

    The beams are always the usual ones. A study's own beams may change without the model being trained again.
    """
    beams = Beams(action_beam=100, word_beam=10, fast_track=5, max_opens=symbols.max_opens)
    ids = Ragged.from_lists([list(map(symbols.find_id, sentence.words)) for sentence in sentences])
    perplexity, best_actions = _parse_sentences(network, beams, ids)
    parsed_trees = [
        build_tree(actions, symbols.labels, sentence.words)
        for actions, sentence in zip(best_actions, sentences, strict=True)
    ]
    return perplexity, compare_brackets([sentence.tree for sentence in sentences], parsed_trees)


def _parse_sentences(network: RnngNetwork, beams: Beams, ids: Ragged) -> tuple[float, list[list[int]]]:
    """Return the perplexity of the sentences with their ends, and the actions of the best tree of each.

    The search misses some trees, so the network's true perplexity is a little lower.
    """
    sentence_of_word = ids.find_rows()
    is_last = np.isin(np.arange(len(ids.values)), ids.stops - 1)
    nats = 0.0
    best_actions: list[list[int]] = [[] for _ in ids]
    with ProgressBar(len(ids.values), desc="Parsing held-out sentences", unit="word", delay=3) as progress_bar:
        for pack, searched in search_sentences(network, beams, ids):
            ends = is_last[pack.rows]
            end_nats, derivations = searched.end_sentences(pack.nodes[ends])
            nats += searched.nats[pack.nodes].sum() + end_nats.sum()
            for sentence, (best,) in zip(sentence_of_word[pack.rows[ends]], derivations, strict=True):
                best_actions[sentence] = best.actions
            progress_bar.update(len(pack.rows))
    return math.exp(nats / (len(ids.values) + len(ids))), best_actions


def compare_brackets(gold_trees: Sequence[Tree], parsed_trees: Sequence[Tree]) -> BracketScores:
    """Return labelled precision, recall and F1. A phrase is right if both its label and its words are."""
    gold_count = parsed_count = right_count = 0
    for gold_tree, parsed_tree in zip(gold_trees, parsed_trees, strict=True):
        places = np.cumsum([0, *(not _is_punctuation(leaf) for leaf in gold_tree.list_leaves())]).tolist()
        gold, parsed = (_count_brackets(tree, places) for tree in (gold_tree, parsed_tree))
        gold_count += gold.total()
        parsed_count += parsed.total()
        right_count += (gold & parsed).total()
    return {
        "trees": len(gold_trees),
        "precision": right_count / max(parsed_count, 1),
        "recall": right_count / max(gold_count, 1),
        "f1": 2 * right_count / max(gold_count + parsed_count, 1),
    }


def _is_punctuation(leaf: Leaf) -> bool:
    if leaf.part_of_speech:
        return leaf.part_of_speech in _PUNCTUATION_TAGS or bool(_OTHER_PUNCTUATION_TAG.fullmatch(leaf.part_of_speech))
    return all(unicodedata.category(character).startswith("P") for character in leaf.word)


def _count_brackets(tree: Tree, places: list[int]) -> Counter[Bracket]:
    """`places[i]` is the number of words before word i, without punctuation."""
    brackets: Counter[Bracket] = Counter()

    def add_brackets(phrase: Tree, start: int) -> int:
        end = start
        for child in phrase.children:
            end = end + 1 if isinstance(child, Leaf) else add_brackets(child, end)
        if phrase.label != ROOT and places[start] < places[end]:
            brackets[_SAME_LABELS.get(phrase.label, phrase.label), places[start], places[end]] += 1
        return end

    add_brackets(tree, 0)
    return brackets
