"""The quick form of an ARPA file, with KenLM as the oracle. Here even the smallest file gets one."""

import errno
import gzip
import hashlib
import json
import os
import shutil
import zlib

import numpy as np
import pytest
from builders import FIXTURES

from gardenpath import GardenpathError, score_words
from gardenpath.corpora.settings import Corpus
from gardenpath.models.ngram import arpa, quick_form, scorer
from gardenpath.models.ngram.settings import Ngram
from gardenpath.models.settings import Scoring
from gardenpath.models.train import train
from gardenpath.text import Sentence

LMPLZ = FIXTURES.parent / "reference/lmplz"
FORMAT_1 = FIXTURES / "format1/ngram"
WORDS = ["<s>", "</s>", "<unk>", "a", "b", "naïve", '"', "no\u00a0break"]
SMALL = """\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-2\t<unk>
0\t<s>\t-0.5
-1\t</s>
-0.5\train\t-0.25
-0.75\tfell\t-0.125

\\2-grams:
-0.25\t<s> rain\t-0.5
-0.125\train fell

\\3-grams:
-0.0625\t<s> rain fell

\\end\\
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(quick_form, "_MIN_ARPA_BYTES", 0)
    monkeypatch.setattr(arpa, "_LINES_PER_READ", 97)
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/ngrams"


def score(path, text="rain fell rain hail fell"):
    return scorer.NgramModel(path, Scoring()).score([Sentence.from_text(text)])[0]["bits"].tolist()


def score_with_kenlm(path, text="rain fell rain hail fell"):
    return [-log10 * np.log2(10) for log10, _, _ in scorer.open_kenlm(path).full_scores(text, eos=False)]


def forbid_slow_ways(monkeypatch):
    monkeypatch.delattr(quick_form, "read_arpa")
    monkeypatch.delattr(scorer, "Kenlm")


def make_random_arpa(order, rng):
    """The n-grams are in any order, and some lack a backoff weight. Some lack their suffix, as after pruning."""
    sections = [[(word,) for word in WORDS]]
    for _ in range(1, order):
        shorter = set(sections[-1])
        longer = [(*context, word) for context in sections[-1] for word in WORDS[1:]]
        sections.append([ngram for ngram in longer if rng.random() < (0.7 if ngram[1:] in shorter else 0.01)])
    lines = ["\\data\\", *(f"ngram {n}={len(ngrams)}" for n, ngrams in enumerate(sections, 1))]
    for n, ngrams in enumerate(sections, 1):
        lines += ["", f"\\{n}-grams:"]
        for row in rng.permutation(len(ngrams)):
            backoff = f"\t{rng.uniform(-2, 0.1):.6e}" if n < order and rng.random() < 0.8 else ""
            lines.append(f"{rng.uniform(-5, -1)}\t{' '.join(ngrams[row])}{backoff}")
    return "\n".join([*lines, "", "\\end\\", ""])


@pytest.mark.parametrize("order", [1, 2, 3, 4, 5, 6])
def test_random_models_give_exactly_kenlms_values(write, order):
    rng = np.random.default_rng(order)
    path = write("m.arpa", make_random_arpa(order, rng))
    sentences = [rng.choice([*WORDS[1:], "unseen"], rng.integers(0, 12)).tolist() for _ in range(1500)]
    sentences += [["<s>", *words] for words in sentences]
    expected = scorer.Kenlm(path).query(sentences)
    for _ in ("as it is made", "as it is read back"):
        np.testing.assert_array_equal(quick_form.open_quick_form(path).query(sentences), expected)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda text: text.replace(b"\n", b"\r\n")])
def test_a_file_of_lmplz_gives_kenlms_values_and_is_read_only_once(tmp_path, monkeypatch, pack):
    text = " ".join((LMPLZ / "corpus.txt").read_text().split()[:200])
    words = text.split()
    sentences = [["<s>", *words], [*reversed(words), "unseen", *words]]
    path = tmp_path / "m.arpa"
    path.write_bytes(pack((LMPLZ / "order3.arpa").read_bytes()))
    expected = scorer.Kenlm(LMPLZ / "order3.arpa").query(sentences)
    quick_form.open_quick_form(path)
    forbid_slow_ways(monkeypatch)
    np.testing.assert_array_equal(quick_form.open_quick_form(path).query(sentences), expected)


@pytest.mark.parametrize("start_token", ["auto", "none", "fell"])
def test_a_model_scores_alike_and_has_the_same_cache_key_with_and_without_it(write, monkeypatch, start_token):
    path = write("m.arpa", SMALL)
    texts = [Sentence.from_text(text) for text in ("rain fell . Rain fell hail", "hail", "fell rain")]
    quick = scorer.NgramModel(path, Scoring(start_token=start_token), splits_sentences=True)
    tokens = quick.score(texts)
    monkeypatch.setattr(quick_form, "_MIN_ARPA_BYTES", 10**9)
    plain = scorer.NgramModel(path, Scoring(start_token=start_token), splits_sentences=True)
    assert tokens.values.tobytes() == plain.score(texts).values.tobytes()
    assert quick.info == plain.info and quick.info["content"] == f"sha256:{hashlib.sha256(SMALL.encode()).hexdigest()}"


def test_a_damaged_or_cut_off_quick_form_is_made_again(write, cache):
    path = write("m.arpa", SMALL)
    expected = score_with_kenlm(path)
    assert score(path) == expected
    (stored,) = cache.iterdir()
    whole = stored.read_bytes()
    flipped = [whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :] for place in range(0, len(whole), 13)]
    for damaged in [*flipped, b"", bytes(4), bytes(len(whole)), whole[:-1], whole[:-40], whole[:100], whole + b"\0"]:
        stored.unlink()
        stored.write_bytes(damaged)
        assert score(path) == expected
        assert stored.read_bytes() == whole


def test_a_file_with_a_right_crc_that_is_no_whole_quick_form_is_made_again(write, cache):
    path = write("m.arpa", SMALL)
    expected = score(path)
    (stored,) = cache.iterdir()
    whole = stored.read_bytes()
    for content in [b"some other file", *(whole[:end] for end in range(8, len(whole) - 12, 40))]:
        stored.unlink()
        stored.write_bytes(content + zlib.crc32(content).to_bytes(4, "little"))
        assert score(path) == expected
        assert stored.read_bytes() == whole


def test_a_quick_form_of_another_version_is_not_used(write, monkeypatch, cache):
    path = write("m.arpa", SMALL)
    with monkeypatch.context() as later:
        later.setattr(quick_form, "FORMAT", 2)
        quick_form.write_quick_form(path)
    assert score(path) == score_with_kenlm(path)
    assert len(list(cache.iterdir())) == 1


def test_a_full_cache_does_not_have_the_file_read_twice(write, monkeypatch, cache):
    def fill_disk(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = write("m.arpa", SMALL)
    expected = score_with_kenlm(path)
    monkeypatch.setattr(quick_form, "_save_model", fill_disk)
    monkeypatch.delattr(scorer, "Kenlm")
    assert score(path) == expected
    assert list(cache.iterdir()) == []


def test_the_quick_form_of_an_earlier_content_is_not_used(write):
    path = write("m.arpa", SMALL)
    quick_form.write_quick_form(path)
    earlier, dates = score(path), path.stat()
    path.write_text(SMALL.replace("-0.0625", "-0.9375"))
    os.utime(path, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    assert score(path) == score_with_kenlm(path) != earlier


def test_a_file_that_changes_while_it_is_read_leaves_no_quick_form(write, monkeypatch, cache):
    def change_and_read(path):
        path.write_text(SMALL.replace("-0.0625", "-0.9375"))
        return arpa.read_arpa(path)

    monkeypatch.setattr(quick_form, "read_arpa", change_and_read)
    assert quick_form.open_quick_form(write("m.arpa", SMALL)) is None
    assert list(cache.iterdir()) == []


def test_training_stores_it_with_the_model_and_gives_kenlms_perplexity(tmp_path, write, monkeypatch, cache):
    lines = (LMPLZ / "corpus.txt").read_text().splitlines()[:3]
    corpus = Corpus(source=str(LMPLZ / "corpus.txt"), test=str(write("test.txt", "\n".join(lines))))
    train(Ngram(name="n", order=4, corpus=corpus), tmp_path / "model")
    kenlm = scorer.open_kenlm(tmp_path / "model/model.arpa")
    manifest = json.loads((tmp_path / "model/model.json").read_text())
    n_tokens = sum(len(line.split()) + 1 for line in lines)
    assert manifest["test_perplexity"] == pytest.approx(10 ** (-sum(map(kenlm.score, lines)) / n_tokens), rel=1e-5)
    expected = score_with_kenlm(tmp_path / "model/model.arpa", lines[0])
    forbid_slow_ways(monkeypatch)
    moved = shutil.move(tmp_path / "model", tmp_path / "moved")
    assert score_words(moved, lines[:1])["surprisal_bits"].tolist() == pytest.approx(expected)
    assert not cache.exists()


def test_a_model_of_format_1_is_left_as_it_is(tmp_path, monkeypatch):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    date = folder.stat().st_mtime_ns
    expected = score_with_kenlm(folder / "model.arpa")
    assert score(folder / "model.arpa") == expected
    forbid_slow_ways(monkeypatch)
    assert score(folder / "model.arpa") == expected
    assert folder.stat().st_mtime_ns == date  # Nothing was written there, so the folder may be read-only.


def test_a_stored_quick_form_of_version_1_keeps_opening(tmp_path, monkeypatch):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    shutil.copy(FIXTURES / "ngram.quick-v1", folder / "model.quick-v1")
    expected = score_with_kenlm(folder / "model.arpa")
    forbid_slow_ways(monkeypatch)
    assert score(folder / "model.arpa") == expected


def test_without_a_cache_folder_kenlm_opens_the_file(write, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(write("no-folder", "")))
    monkeypatch.delattr(quick_form, "read_arpa")
    path = write("m.arpa", SMALL)
    assert score(path) == score_with_kenlm(path)


@pytest.mark.parametrize(
    ("old", "new"), [("<unk>", "<UNK>"), ("-2\t<unk>", "-2\tsnow"), ("-0.125\train", "-inf\train"), ("\\d", "# x\n\\d")]
)
def test_an_irregular_file_is_left_to_kenlm_and_tried_only_once(write, monkeypatch, old, new):
    path = write("m.arpa", SMALL.replace(old, new))
    assert quick_form.open_quick_form(path) is None
    monkeypatch.delattr(quick_form, "read_arpa")
    assert score(path) == score_with_kenlm(path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\\end\\\n", ""),
        ("\\end\\\n", "\\end\\\nmore\n"),
        ("ngram 2=2", "ngram 2=1"),
        ("ngram 2=2", "ngram 2=3"),
        ("-0.125\train", "0.125\train"),
        ("-0.125\train", "low\train"),
        ("\train fell", "\train hail"),
        ("\t<s> rain fell", "\tfell rain fell"),
        ("\t<s> rain fell", "\t<s> rain fell\t-1"),
        ("\t<s> rain fell", "\t<s> rain"),
    ],
)
def test_a_file_that_kenlm_refuses_is_still_refused(write, old, new):
    with pytest.raises(GardenpathError, match="cannot be read as an ARPA"):
        score(write("m.arpa", SMALL.replace(old, new)))
