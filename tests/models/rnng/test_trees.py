"""Trees as actions, the score of their brackets, and the classes of unknown words."""

from pathlib import Path

import pytest

from gardenpath.corpora.treebanks.brackets import parse_brackets
from gardenpath.models.rnng.actions import build_tree, count_most_opens_in_a_row, format_parse, list_actions
from gardenpath.models.rnng.evaluation import compare_brackets
from gardenpath.models.rnng.unknown_words import choose_classes, classify_word

LABELS = ["S", "NP", "VP"]


def read_trees(text):
    return [sentence.tree for sentence in parse_brackets(text, Path("trees.mrg"))]


def test_a_tree_comes_back_from_its_actions():
    text, words = "(S (NP (NP Barn owls) here) (VP hunt (NP voles)) .)", ["Barn", "owls", "here", "hunt", "voles", "."]
    (tree,) = read_trees(text)
    actions = list_actions(tree, {label: number for number, label in enumerate(LABELS)})
    assert build_tree(actions, LABELS, words) == tree and format_parse(actions, LABELS, words) == text
    assert format_parse(actions[:10], LABELS, words) == "(S (NP (NP Barn owls) here) (VP hunt"
    assert count_most_opens_in_a_row(actions) == 3


def test_brackets_are_scored_as_evalb_scores_them():
    gold = read_trees(
        "(S (NP (NP (NNS Owls))) (VP (VBP give) (PRT (RP up))) (. .))"  # S, NP twice, VP and PRT
        "(ROOT (NP (DT A) (NN vole)) (PRN (: --)) (NP (NN %)))"  # two NPs, since ROOT and mere punctuation do not count
    )
    parsed = read_trees(
        "(S (NP Owls) (VP give (ADVP up) .))"  # All four are right.
        "(S (NP A vole --) (VP %))"  # Only the NP is right.
    )
    assert compare_brackets(gold, parsed) == pytest.approx(
        {"trees": 2, "precision": 5 / 7, "recall": 5 / 7, "f1": 5 / 7}
    )
    assert compare_brackets(gold[:1], parsed[:1]) == pytest.approx(
        {"trees": 1, "precision": 1, "recall": 0.8, "f1": 8 / 9}
    )


@pytest.mark.parametrize("tag", ["$.", "$,", "$(", "$.-PUNC", "PU", "PUNC", "PUNCT", "PONCT", "PONCT##lem=.##"])
def test_the_punctuation_of_other_languages_is_ignored_too(tag):
    gold = read_trees(f"(S (NP (NN Eulen)) (VP (VVFIN jagen)) ({tag} .))")
    assert compare_brackets(gold, read_trees("(S (NP Eulen) (VP jagen .))"))["f1"] == 1


@pytest.mark.parametrize(("tag", "word"), [("$", "$"), ("HYPH", "-"), ("PUR", "um")])
def test_what_evalb_counts_as_a_word_is_one(tag, word):
    gold = read_trees(f"(S (NP (NN Owls)) (VP (VB hunt)) ({tag} {word}))")
    assert compare_brackets(gold, read_trees(f"(S (NP Owls) (VP hunt {word}))"))["f1"] == pytest.approx(2 / 3)


def test_the_classes_are_the_common_endings_of_the_rare_words():
    stems = ["hunt", "sleep", "climb", "hoot", "wander"]
    rare_words = [stem + ending for stem in stems for ending in ("ing", "ed", "s")] + [stem.title() for stem in stems]
    classes = choose_classes([*rare_words, "1984", "quietly"])
    assert set(classes) == {"<unk>", "<unk:lower:ing>", "<unk:lower:ed>", "<unk:lower:s>", "<unk:capital>"}
    found = [classify_word(word, classes) for word in ("digging", "rested", "Digging", "is", "NASA", "鯨", "")]
    assert found == ["<unk:lower:ing>", "<unk:lower:ed>", "<unk:capital>", *["<unk>"] * 4]
