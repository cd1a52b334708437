"""The readers of treebanks, beside nltk and conllu, and on damaged files. The sentences are model-written."""

import gzip
import random
import re
from pathlib import Path

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gardenpath import GardenpathError
from gardenpath.corpora.treebanks.brackets import MAX_DEPTH, parse_brackets
from gardenpath.corpora.treebanks.formats import looks_like_treebank, read_treebank_file
from gardenpath.corpora.treebanks.sentences import Leaf, Tree
from gardenpath.corpora.treebanks.supertags import find_supertags

PENN = r"""*x*x*x*x*x*x*x*x*x*x*x*x*x*x*x*x*
*x*  A notice (of a made-up owner)  *x*

( (S (NP-SBJ-1 (DT The) (NN café))
     (VP (VBD was) (VP (VBN sold) (NP (-NONE- *-1))
       (SBAR (-NONE- 0) (S (-NONE- *T*-2)))
       (ADVP|PRT (RB off))))
     (. .)) )
((FRAG (`` ``) (NP=2 (CD
   1\/2)) (PRN#1004 (-LRB- -LRB-) (# #) (-RRB- -RRB-)) ('' '')))
(TOP (UH Oh))
(S1 (NP (NNS Owls)) (. !))
"""
CONLLU = """# sent_id = 1
# text = Zoë didn't go du jour.
1\tZoë\tZoë\tPROPN\tNNP\tNumber=Sing\t4\tnsubj\t_\t_
2-3\tdidn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdid\tdo\tAUX\tVBD\tMood=Ind|Tense=Past\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tgo\tgo\tVERB\tVB\t_\t0\troot\t_\t_
4.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t4:conj\t_
5-6\tdu\t_\t_\t_\t_\t_\t_\t_\t_
5\tde\tde\tADP\tFW\t_\t7\tcase\t_\t_
6\tle\tle\tDET\tFW\t_\t7\tdet\t_\t_
7\tjour\tjour\tNOUN\tFW\t_\t4\tobl:unmarked\t_\tSpaceAfter=No
8\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_

1\t#\t#\tSYM\tNN\t_\t0\troot\t_\t_
2\t10 000\t10 000\tNUM\tCD\t_\t1\tnummod\t_\t_
"""
TAGGED = {
    "columns": "Owls\tNP\nhunt\t(S\\NP)/NP\n#\tNP\n\nOh\tS\n",
    "piped": "# a comment\nOwls|NNS|NP hunt|VBP|(S\\NP)/NP #|NN|NP\nOh|UH|S\n",
    "ccgbank": "ID=a.1 PARSER=GOLD NUMPARSE=1\n(<T S 1 2> (<L NP NNS NNS Owls NP>) (<T S\\NP 0 2> "
    "(<L (S\\NP)/NP VBP VBP hunt (S\\NP_1)/NP_2>) (<L NP NN NN # NP>) ) ) \nID=a.2 PARSER=GOLD\n(<L S UH UH Oh S>)\n",
    "meaning bank": "### made up\n# tok:gold\tb\tc\td\te\tf\tg\nOwls\ta\tb\tc\tNP\tO\t[]\n"
    "hunt\ta\tb\tc\t(S\\NP)/NP\tO\t[]\n#\ta\tb\tc\tNP\tO\t[]\n\nOh\ta\tb\tc\tS\tO\t[]\n",
}
SAMPLES = {"penn": PENN, "conllu": CONLLU, **TAGGED}


def show(node):
    if isinstance(node, Leaf):
        return f"{node.word}/{node.part_of_speech}"
    return f"[{node.label} {' '.join(map(show, node.children))}]"


def test_trees_lose_function_tags_empty_elements_escapes_and_wrappers(write):
    assert [(sentence.line, show(sentence.tree)) for sentence in read_treebank_file(write("a", PENN))] == [
        (4, "[S [NP The/DT café/NN] [VP was/VBD [VP sold/VBN [ADVP off/RB]]] ./.]"),
        (9, """[FRAG "/`` [NP 1/2/CD] [PRN (/-LRB- #/# )/-RRB-] "/'']"""),
        (11, "[ROOT Oh/UH]"),
        (12, "[ROOT [NP Owls/NNS] !/.]"),
    ]


def test_trees_may_do_without_parts_of_speech(write):
    (sentence,) = read_treebank_file(write("a", "(S (NP the owl) (VP hunts))"))
    assert show(sentence.tree) == "[S [NP the/ owl/] [VP hunts/]]"


def test_the_german_tag_of_quotes_and_dashes_opens_no_bracket(write):
    (sentence,) = read_treebank_file(write("a", "(VROOT ($( -) (S (NN Bären) (VVFIN schlafen)) ($(-PUNC -) ($ $))"))
    assert show(sentence.tree) == "[ROOT -/$( [S Bären/NN schlafen/VVFIN] -/$(-PUNC $/$]"


def test_words_with_stars_are_not_taken_for_empty_elements(write):
    (sentence,) = read_treebank_file(write("a", "(S (SYM *) (RB *NOT*) (RB *so*) (NN ID) (CD 0))"))
    assert sentence.words == ("*", "*NOT*", "*so*", "ID", "0")


def test_a_tree_without_words_is_counted(write, notes):
    assert len(read_treebank_file(write("a", "(())\n(S (-NONE- *))\n(S (UH oh))"))) == 1
    assert "left out (2)" in notes[0]


LEAVES = st.builds(Leaf, st.text("aé#.;<|-", min_size=1, max_size=3), st.sampled_from(["NN", "PRP$", ","]))


def build_phrases(children):
    return st.builds(Tree, st.sampled_from(["S", "NP"]), st.lists(children, min_size=1, max_size=3).map(tuple))


@given(st.lists(build_phrases(st.recursive(LEAVES, build_phrases, max_leaves=6)), max_size=3), st.integers(5, 80))
def test_whatever_nltk_writes_is_read_back(trees, margin):
    import nltk

    def convert(node):
        if isinstance(node, Leaf):
            return nltk.Tree(node.part_of_speech, [node.word])
        return nltk.Tree(node.label, list(map(convert, node.children)))

    text = "\n".join(nltk.Tree("", [convert(tree)]).pformat(margin) for tree in trees)
    sentences = parse_brackets(text, Path("a"))
    assert [sentence.tree for sentence in sentences] == trees
    assert [list(sentence.words) for sentence in sentences] == [convert(tree).leaves() for tree in trees]


def test_dependencies_equal_those_of_conllu(write):
    sentences = read_treebank_file(write("a", CONLLU))
    for sentence, expected in zip(sentences, conllu.parse(CONLLU), strict=True):
        words = [word for word in expected if isinstance(word["id"], int)]
        columns = {"form": "words", "upos": "upos", "head": "heads", "deprel": "relations"}
        for theirs, ours in columns.items():
            assert list(getattr(sentence, ours)) == [word[theirs] for word in words]
        assert list(sentence.features) == [word["feats"] or {} for word in words]
    first, second = sentences
    assert (first.text, second.text, second.line) == (conllu.parse(CONLLU)[0].metadata["text"], "# 10 000", 15)
    assert " ".join(first.text[start:end] for start, end in first.spans) == "Zoë did n't go du du jour ."


@pytest.mark.parametrize("kind", TAGGED)
def test_each_format_of_tagged_text_gives_the_same_tags(write, kind):
    assert [(sentence.words, sentence.tags) for sentence in read_treebank_file(write("a", TAGGED[kind]))] == [
        (("Owls", "hunt", "#"), ("NP", "(S\\NP)/NP", "NP")),
        (("Oh",), ("S",)),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'Owls\tNP\t\n"\tQ\t\n\t\t\nOh\tS\t\n',
        ' Owls \t NP \n " \t Q \n \nOh\tS',
        'Owls\tNP\n""""\tQ\n\t\nOh\tS\n',
        '"Owls"\t"NP"\n"\\""\t"Q"\n""\t""\n"Oh"\t"S"\n',
        'Owls|NP  "|Q\t\nOh|S\n',
    ],
    ids=["trailing tabs", "padding", "from a spreadsheet", "from R", "spaces between piped words"],
)
def test_padding_and_quoting_do_not_turn_tagged_text_into_other_words(write, text):
    file = write("a.txt", text)
    assert looks_like_treebank(file)
    expected = [(("Owls", '"'), ("NP", "Q")), (("Oh",), ("S",))]
    assert [(sentence.words, sentence.tags) for sentence in read_treebank_file(file)] == expected


def test_an_underscore_is_no_tag(write):
    assert read_treebank_file(write("a", "Owls\tNP\nhunt\t_\n"))[0].tags == ("NP", None)


def test_a_name_of_several_words_is_tagged_at_its_end(write):
    (sentence,) = read_treebank_file(write("a", "New~York\ta\tb\tc\tn\tO\t[]\n"))
    assert (sentence.words, sentence.tags) == (("New", "York"), (None, "n"))


def test_supertags_are_derived_from_either_kind_of_tree(write):
    assert find_supertags(read_treebank_file(write("a", CONLLU))[0]) == (
        *("nsubj/R", "aux/R", "advmod/R", "root+nsubj/L"),
        *("case/R", "det/R", "obl:unmarked/L+L", "punct/L"),
    )
    expected = ("(S(NP DT", "NP NN", "(VP VBD", "(VP VBN", "(ADVP RB", "S .")
    assert find_supertags(read_treebank_file(write("b", PENN))[0]) == expected


@pytest.mark.parametrize("kind", SAMPLES)
def test_compression_encoding_and_line_ends_change_nothing(tmp_path, kind):
    text, file = SAMPLES[kind], tmp_path / "sample"
    contents = [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
    contents += [gzip.compress(text.encode()), text.replace("\n", "\r\n").encode(), text.replace("\n", "\r").encode()]
    results = []
    for content in contents:
        file.write_bytes(content)
        results.append(read_treebank_file(file))
        assert looks_like_treebank(file)
    assert results[0] and all(result == results[0] for result in results)


@pytest.mark.parametrize(
    "text",
    ["(Reuters) Owls hunt.\n", "( ( ) ) [ ]\n", "(a (b c))\n", "1\tOwls hunt.\n\n", "Home|News\nOwls hunt.\n", ""],
)
def test_plain_text_is_not_taken_for_a_treebank(write, text):
    assert not looks_like_treebank(write("corpus.txt", text))


GOOD = "(S (NN a))\n(S (NN a))\n"
ROW = "{}\ta\ta\tX\tX\t_\t{}\tdep\t_\t_\n".format


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (GOOD + "(S (NP (NN a))\n" + GOOD, "line 3: the tree that starts here is never closed"),
        ("(ROOT (S (NN a))\n(ROOT (S (NN a))))", "line 1: the tree that starts here is never closed"),
        ("(S1 (S (NN a))\n(S1 (S (NN a))))", "line 1: the tree that starts here is never closed"),
        ("(S (NP the owl)\n(VP fell (NP *-1)))", "line 2: '\\*-1' is an empty element"),
        *(
            (f"{GOOD}(S (NP {trace}) (VB fell))", f"line 3: '{re.escape(trace)}' is an empty element")
            for trace in ("*T*-1", "*T1*", "*ICH*-2", "*pro*", "*PRO*", "*con*", "*0*", "*-3")
        ),
        (GOOD + "( (IP-MAT (C 0) (VB fell))\n(ID OWLS,1.2))", "line 4: 'OWLS,1.2' is the name of a sentence"),
        (ROW(1, 0).replace("a", "_"), "line 1: most words of this file are written as _"),
        (GOOD + "(S (NN a)))", "line 3: '\\)' stands outside"),
        (GOOD + "<s> (S (NN a)) </s>", "line 3: '<s>' stands outside"),
        (GOOD + "(S\n(NNP New York))", "line 4: 'New' has no part of speech"),
        (GOOD + "(S (NN))", "line 3: '\\(NN\\)' lacks a word"),
        (GOOD + "(S ((NN a)))", "line 3: a bracket inside a tree has no label"),
        (GOOD + "(S " * (MAX_DEPTH + 1), "line 3: the tree is nested more than the limit"),
        ("(S " + "(NN a)" * 2001 + ")", "line 1: the tree has more than the limit"),
        (ROW(1, 0) + ROW(1, 0), "line 2: word 2 should come here"),
        (ROW(1, 0) + ROW(2, 3), "line 2: the head '3' is no word"),
        (ROW(1, 0) + ROW(2, 3) + ROW(3, 2), "line 2: following the heads"),
        (ROW(1, 0) + ROW("2-3", "_") + ROW(2, 1), "line 3: the sentence ends before word 3"),
        (ROW(1, 0) + ROW(2, 1).replace("\t", " "), "line 2: .* is not a line of CoNLL-U"),
        ("a\tN\n" * 2001, "line 1: the sentence has more than the limit"),
        ("a\tN\nb\n", "line 2: 'b' is not tagged text"),
        ("a|N b|N\nc|N d\n", "line 2: .* is not tagged text"),
        ("(<T S 1 2> (<L NP NN NN a NP>)\n", "line 1: .* whole CCG derivation"),
        ("\nOwls hunt.\n", "line 2: this is not the start of a treebank.*can serve only as a 'corpus'"),
    ],
    ids=lambda value: value[:12],
)
def test_a_fault_is_named_by_file_and_line(write, text, complaint):
    with pytest.raises(GardenpathError, match=f"faulty, {complaint}"):
        read_treebank_file(write("faulty", text))


def damage(text, rng):
    """Return the text with a few pieces dropped, doubled, swapped or replaced."""
    pieces = re.findall(r"\w+|\W", text)
    strangers = ["(", ")", "\t", "\n", "\n\n", " ", "_", "-", "|", "#", "~", "0", "9" * 5000, "²", "-NONE-", "\u2028"]
    for _ in range(rng.randint(1, 4)):
        place = rng.randrange(len(pieces))
        replacements = [[], [rng.choice(strangers)], [rng.choice(pieces)], pieces[place : place + 3] * 2]
        pieces[place : place + 1] = rng.choice(replacements)
    return "".join(pieces[: rng.choice([len(pieces), len(pieces), rng.randrange(len(pieces))])])


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_damaged_file_gives_whole_sentences_or_an_error_with_its_line(tmp_path, kind, rounds=150):
    rng, file, refused = random.Random(0), tmp_path / "damaged", 0
    for _ in range(rounds):
        file.write_text(damage(SAMPLES[kind], rng), "utf-8")
        looks_like_treebank(file)
        try:
            sentences = read_treebank_file(file)
        except GardenpathError as error:
            assert re.match(r".*damaged, line [1-9]", str(error))
            refused += 1
            continue
        for sentence in sentences:
            assert sentence.words and all(sentence.words) and len(find_supertags(sentence)) == len(sentence.words)
    assert 0 < refused < rounds
