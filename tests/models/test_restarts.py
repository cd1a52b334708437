"""A model that was trained on single sentences says so when a stimulus has several. The texts are model-written."""

import json
import shutil

import pytest
from builders import FIXTURES

from gardenpath import load_model, score_words
from gardenpath.errors import collect_notes
from gardenpath.models.filling.blanks import Blank
from gardenpath.models.filling.opening import open_filler
from gardenpath.models.loading import build_model_settings

STORED = FIXTURES / "format1"
TWO_SENTENCES = '"Why?" Mary asked.'


def list_warnings(model, texts, **options):
    with collect_notes() as notes:
        score_words(model, texts, **options)
    return [note for note in notes if "starts afresh" in note]


@pytest.mark.parametrize("kind", ["ngram", "lstm", "gpt", "rnng"])
def test_the_warning_names_the_word_whether_or_not_the_scores_are_cached(kind):
    for _ in ("computed", "cached"):
        (warning,) = list_warnings(STORED / kind, ["Dr. Wren left.", TWO_SENTENCES, "It rains. We stay."])
        assert f"The {kind} model" in warning and f"at 'Mary' in {TWO_SENTENCES!r}" in warning


def test_a_loaded_model_warns_only_once():
    model = load_model(STORED / "ngram", context_limit=3)
    assert [len(list_warnings(model, [text])) for text in ("It rains.", TWO_SENTENCES, "Go. Now.")] == [0, 1, 0]


def test_there_is_no_warning_where_nothing_is_forgotten_unasked(tmp_path):
    assert not list_warnings(STORED / "lstm", ["Dr. Wren paid 3.50 at 9 a.m. today.", '"Why?" she asked.'])
    assert not list_warnings(STORED / "lstm", [TWO_SENTENCES], context_limit="sentence")
    folder = shutil.copytree(STORED / "lstm", tmp_path / "whole")
    manifest = json.loads((folder / "model.json").read_text())
    manifest["corpus"]["split_sentences"] = False
    (folder / "model.json").write_text(json.dumps(manifest))
    assert not list_warnings(folder, [TWO_SENTENCES])


def test_ranking_a_vocabulary_warns_too(notes):
    open_filler(build_model_settings(STORED / "ngram")).score_vocabulary([Blank("It rains. We need an ", ".")])
    assert "at 'We' in" in notes[0]
