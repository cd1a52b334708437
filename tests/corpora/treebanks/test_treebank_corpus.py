"""A treebank's splits, and a treebank as a corpus."""

import pytest

from gardenpath import GardenpathError
from gardenpath.corpora.corpus import load_splits, split_into_sentences
from gardenpath.corpora.parsed_corpus import load_parsed_splits
from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.tagged_corpus import load_tagged_splits
from gardenpath.corpora.treebanks.reading import read_treebank, require_kind
from gardenpath.corpora.treebanks.sentences import BracketedSentence
from gardenpath.corpora.vocabulary import Vocabulary
from gardenpath.text import Sentence


def bracket(*sentences):
    return "".join(f"( (S {' '.join(f'(X {word})' for word in text.strip().split(' '))}) )\n" for text in sentences)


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
    treebank = read_treebank(tmp_path / "mrg")
    assert join(treebank.train) == [f"section {section}" for section in range(2, 22)]
    assert (join(treebank.valid), join(treebank.test)) == (["section 22"], ["section 23"])
    assert notes == ["Files outside the treebank's splits were not read: cf01.mrg."]
    splits = load_splits(Corpus(source=str(tmp_path / "mrg/wsj")))
    assert spell(splits.train, splits) == join(treebank.train)


def test_bllip_is_read_from_its_top_folder_and_holds_out_the_usual_sections(write, tmp_path, notes):
    for section in ("1987/w7_001", "1987/w7_002", "1987/w7_003", "1989/w9_010", "1989/w9_011", "1989/w9_012"):
        tree = f"(S1 (S (NP-SBJ#7 (NN {section[5:]}))\r\n\t(VP (AUX is) (NP (-NONE- *T*-1)))))\r\n"
        write(f"bllip/{section}/{section[5:]}.000", tree)
    for name in ("0readme.txt", "index.html", "docs/file.tbl", "docs/notes.txt"):
        write(f"bllip/{name}", "Not trees.")
    expected = [["w7_003 is", "w9_012 is"], ["w7_001 is", "w9_010 is"], ["w7_002 is", "w9_011 is"]]
    assert list(map(join, vars(read_treebank(tmp_path / "bllip")).values())) == expected
    splits = load_splits(Corpus(source=str(tmp_path / "bllip")))
    assert (spell(splits.train, splits), notes) == (expected[0], [])
    assert join(read_treebank(tmp_path / "bllip/*/w?_0?[23]").train) == expected[0]


def test_joined_sections_of_the_penn_treebank_keep_their_splits(write, tmp_path):
    for name in ("02-21.10way.clean", "22.auto.clean", "23.auto.clean"):
        write(f"data/{name}", f"(TOP (NP (CD {name[:2]})))\n")
    assert list(map(join, vars(read_treebank(tmp_path / "data")).values())) == [["02"], ["22"], ["23"]]


def test_plain_text_with_trees_in_a_subfolder_stays_plain_text(write, tmp_path):
    write("corpus/childes.train", "owls hunt\n")
    write("corpus/parses/childes.mrg", bracket("voles dig"))
    splits = load_splits(Corpus(source=str(tmp_path / "corpus")))
    assert spell(splits.train, splits) == ["owls hunt"]


def test_a_folder_with_each_sentence_in_two_formats_is_refused(write, tmp_path):
    write("both/const/a.ptb", bracket("owls"))
    write("both/dep/a.conllu", "1\towls\t_\t_\t_\t_\t0\troot\t_\t_\n")
    with pytest.raises(GardenpathError, match="a.conllu holds dependency trees, where bracketed trees should be"):
        load_splits(Corpus(source=str(tmp_path / "both")))


def test_a_model_learns_the_words_that_a_stimulus_has_and_each_keeps_its_tag(write):
    rows = [
        *("1 L' 2 det", "2 ami 5 nsubj", "3-4 du _ _", "3 de 5 case", "4 le 5 det", "5 dit 0 root", "5.1 dit _ _"),
        *("6-7 darle _ _", "6 dar 5 xcomp", "7 le 6 obj", "8-9 didn’t _ _", "8 did 5 aux", "9 n’t 5 advmod"),
    ]
    file = str(write("a.conllu", "".join("{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_\n".format(*row.split()) for row in rows)))
    splits = load_tagged_splits(Corpus(source=file), file)
    (sentence,) = splits.tagged.train
    assert list(zip(sentence.words, sentence.tags, strict=True)) == [
        *(("L'", "det/R"), ("ami", "nsubj/R+L"), ("du", "case/R det/R"), ("dit", "root+L_R")),
        *(("darle", "xcomp/L+R obj/L"), ("did", "aux/L"), ("n't", "advmod/L")),
    ]
    assert spell(splits.train, splits) == join([sentence])
    vocabulary = Vocabulary(splits.vocabulary, False, splits.treebank_hyphens)
    encoding = vocabulary.encode(Sentence.from_text("L’ami du dit darle didn’t"))
    assert (encoding.sentences, encoding.spans[:2]) == ([list(sentence.words)], [(0, 2), (2, 5)])


def test_a_folder_of_universal_dependencies_is_split_by_its_names(write, tmp_path):
    for name in ("xx-ud-train", "xx-ud-dev", "xx-ud-test", "not-to-release/copy"):
        write(f"ud/{name}.conllu", f"1\t{name}\t_\t_\t_\t_\t0\troot\t_\t_\n")
    write("ud/stats.xml", "<stats/>")
    treebank = read_treebank(tmp_path / "ud")
    assert list(map(join, vars(treebank).values())) == [["xx-ud-train"], ["xx-ud-dev"], ["xx-ud-test"]]
    with pytest.raises(GardenpathError, match="train.conllu holds dependency trees, where bracketed trees should be"):
        require_kind(treebank.train, BracketedSentence)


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
        ("well - known - -", "“It’s (well-known),” Mr. Li said.", '" It \'s ( well - known ) , " Mr. Li said .'),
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
