"""A treebank's splits, and a treebank as a corpus."""

import pytest

from gardenpath import GardenpathError
from gardenpath.corpora.corpus import load_splits, split_into_sentences
from gardenpath.corpora.parsed_corpus import load_parsed_splits
from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.tagged_corpus import load_tagged_splits
from gardenpath.corpora.treebanks.reading import read_bracketed_treebank, read_dependency_treebank, read_treebank
from gardenpath.corpora.vocabulary import Vocabulary
from gardenpath.text import Sentence


def bracket(*sentences):
    return "".join(f"( (S {' '.join(f'(X {word})' for word in text.split())}) )\n" for text in sentences)


def tag(*sentences):
    return "".join("".join(f"{word}\tX\n" for word in text.split()) + "\n" for text in sentences)


def join(sentences):
    return [" ".join(sentence.words) for sentence in sentences]


def spell(ids, splits):
    return [" ".join(splits.vocabulary[id_] for id_ in each[:-1]) for each in split_into_sentences(ids)]


def test_the_penn_treebank_gets_its_standard_splits(write, tmp_path, notes):
    for section in range(25):
        write(f"mrg/wsj/{section:02}/WSJ_{section:02}01.MRG", bracket(f"section {section}"))
    write("mrg/readme.mrg", "Read me.")
    write("mrg/wsj/MERGE.LOG", "A log.")
    write("mrg/brown/cf/cf01.mrg", bracket("brown"))
    treebank = read_bracketed_treebank(tmp_path / "mrg")
    assert join(treebank.train) == [f"section {section}" for section in range(2, 22)]
    assert (join(treebank.valid), join(treebank.test)) == (["section 22"], ["section 23"])
    assert notes == ["cf01.mrg is not among the treebank's splits, and was not read."]
    splits = load_splits(Corpus(source=str(tmp_path / "mrg/wsj")))
    assert spell(splits.train, splits) == join(treebank.train)


def test_a_folder_of_universal_dependencies_is_split_by_its_names(write, tmp_path):
    for name in ("xx-ud-train", "xx-ud-dev", "xx-ud-test", "not-to-release/copy"):
        write(f"ud/{name}.conllu", f"1\t{name}\t_\t_\t_\t_\t0\troot\t_\t_\n")
    write("ud/stats.xml", "<stats/>")
    treebank = read_dependency_treebank(tmp_path / "ud")
    assert list(map(join, vars(treebank).values())) == [["xx-ud-train"], ["xx-ud-dev"], ["xx-ud-test"]]
    with pytest.raises(GardenpathError, match="train.conllu holds dependency trees, where bracketed trees should be"):
        read_bracketed_treebank(tmp_path / "ud")


@pytest.mark.parametrize("count", [200, 201])
def test_a_single_file_holds_out_the_same_sentences_as_a_treebank_and_as_a_corpus(write, count):
    file = write("trees.txt", bracket(*("a " * length for length in range(1, count + 1))))
    treebank, splits = read_treebank(file), load_splits(Corpus(source=str(file)))
    assert len(treebank.test) == (5 if count > 200 else 0)
    for split in ("train", "valid", "test"):
        assert spell(getattr(splits, split), splits) == join(getattr(treebank, split))


@pytest.mark.parametrize("options", [{}, {"tokens": 300, "presentation": "ordered", "lowercase": True}])
def test_the_trees_have_exactly_the_words_of_the_plain_corpus(write, options):
    odd = ["= A heading =", "Two . Sentences .", "`` -LRB- a -RRB- ''", "</s> 10\N{NO-BREAK SPACE}000"]
    files = [write(f"{name}.mrg", bracket(*odd, *(f"{name} {n % 7} {n % 9}" for n in range(230)))) for name in "AB"]
    corpus = Corpus(source=list(map(str, files)), test=str(write("held.mrg", bracket("A 1"))), **options)
    parsed, plain = load_parsed_splits(corpus), load_splits(corpus)
    assert (parsed.vocabulary, parsed.test_digest) == (plain.vocabulary, plain.test_digest)
    assert list(map(join, parsed.tree_parts)) == [spell(part, plain) for part in plain.parts]
    assert [join(parsed.valid_trees), join(parsed.test_trees)] == [spell(plain.valid, plain), spell(plain.test, plain)]
    if not options:
        assert spell(plain.train, plain)[:4] == [*odd[:2], '" ( a ) "', "<unk> 10_000"]


def test_the_format_can_be_stated_and_tokenized_cannot(write):
    file = str(write("trees.mrg", "(S (NN owl) )\n"))
    assert "(NN" in load_splits(Corpus(source=file, format="text")).vocabulary
    with pytest.raises(GardenpathError, match="Leave 'tokenized' out"):
        load_splits(Corpus(source=file, tokenized=False))


@pytest.mark.parametrize(
    ("hyphenated", "text", "tokens"),
    [
        ("well - known - -", "“It’s (well-known),” Mr. Li said.", "\" It 's ( well - known ) , \" Mr. Li said ."),
        ("well - known - -", "Li cannot e-mail, can't e-mail", "Li can not e-mail , ca n't e-mail"),
        ("well - known - -", "`` -LRB- Li -RRB- ''", '" ( Li ) "'),
        ("well known - well-known", "well-known, well-said", "well-known , <unk>"),
    ],
)
def test_stimuli_are_cut_as_the_treebank_is(write, hyphenated, text, tokens):
    trees = bracket("`` It 's -LRB- It's -RRB- , '' Mr. Li said .", "can not ca n't e-mail", hyphenated)
    splits = load_splits(Corpus(source=str(write("trees.mrg", trees))))
    sentence = Sentence.from_text(text)
    encoding = Vocabulary(splits.vocabulary, False, splits.treebank_hyphens).encode(sentence)
    assert encoding.sentences == [tokens.split()]
    assert "".join(text[start:end] for start, end in encoding.spans) == text.replace(" ", "")


@pytest.mark.parametrize("split_sentences", [True, False])
def test_neither_text_trains_on_what_the_other_holds_out(write, tmp_path, notes, split_sentences):
    write("text/train.txt", "Voles dig. The well-known owl didn't hunt.\nBats fly.\n")
    write("text/test.txt", "Newts swim.\n")
    write("tags/train.tsv", tag("Newts swim .", "Bats fly .", "Stoats run ."))
    write("tags/dev.tsv", tag("stoats run", "Herons wade ."))
    write("tags/test.tsv", tag("The well - known owl did n't hunt .", "Otters dive ."))
    corpus = Corpus(source=str(tmp_path / "text"), split_sentences=split_sentences)
    splits = load_tagged_splits(corpus, str(tmp_path / "tags"))
    expected = [["Bats fly .", "Stoats run ."], ["Herons wade ."], ["Otters dive ."]]
    assert (list(map(join, vars(splits.tagged).values())), splits.overlapping_sentences) == (expected, 2)
    assert "from 1 sentence that the corpus holds out" in notes[0] and "2 of the 4 held-out sentences" in notes[1]


def test_tags_add_no_text_that_the_amount_leaves_out(write):
    file = str(write("trees.mrg", bracket(*(f"owl number {number}" for number in range(300)))))
    splits = load_tagged_splits(Corpus(source=file, tokens=100), file)
    assert join(splits.tagged.train) == spell(splits.train, splits)
