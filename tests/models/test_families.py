"""The list of families, and what the shared code does with a family that it has never heard of."""

import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from builders import FIXTURES

import gardenpath.models
from gardenpath import GardenpathError
from gardenpath.models import families, loading, surprisal
from gardenpath.models.description import describe_for_methods
from gardenpath.models.options import ModelOptions
from gardenpath.models.record import ModelRecord, record_model
from gardenpath.models.stored import Manifest
from gardenpath.report.references import read_references
from gardenpath.text import Sentence

STORED = FIXTURES / "format1"
TRAINING = "3 epochs, seed 1), trained on 80 tokens of weather.txt"
DESCRIPTIONS = {
    "ngram": (
        "a 5-gram model with modified Kneser-Ney smoothing, scored as in KenLM, trained on 80 tokens of "
        "weather.txt, given the start token <s>",
        ("heafield2013", "heafield2011"),
    ),
    "ngram/model.arpa": ("an n-gram model, scored as in KenLM, given the start token <s>", ("heafield2011",)),
    "lstm": (f"a word-level LSTM (1 layer of 8 units, {TRAINING}, given the start token </s>", ()),
    "onlstm": (
        f"a word-level ordered-neurons LSTM (1 layer of 8 units, {TRAINING}, given the start token </s>",
        ("shen2019",),
    ),
    "babyberta": (
        f"a BabyBERTa-style masked transformer (1 layer of 8 units, {TRAINING}, scored by the mean cross-entropy of "
        "one unmasked pass",
        ("huebner2021",),
    ),
}


@pytest.fixture
def word_length(monkeypatch):
    family = runpy.run_path(str(FIXTURES / "toys/word_length.py"))["WORD_LENGTH"]
    monkeypatch.setattr(families, "FAMILIES", [*families.FAMILIES, family])
    return family


def test_a_family_that_only_loads_is_checked_scored_and_described(word_length):
    settings = word_length.settings(name="toy", bits_per_character=0.5)
    loading.fetch_and_check_model(settings)
    model = loading.load_scorer(settings, both_boundaries=True, cache=True)
    table = surprisal.tabulate_surprisals(model, [Sentence.from_text("An owl hunts.")])
    assert table["surprisal_bits"].tolist() == [1, 1.5, 3]
    record, notes = record_model(settings, model)
    claim = describe_for_methods("toy", record)
    assert (claim.text, notes) == ("The model toy was of the type word_length (0.5 bits per character)", [])
    with pytest.raises(GardenpathError, match="cannot take 'temperature'"):
        loading.load_scorer(word_length.settings(name="toy", temperature=2))


@pytest.mark.parametrize("path", DESCRIPTIONS)
def test_a_stored_model_is_described_and_its_record_has_only_declared_keys(path):
    settings = loading.build_model_settings(STORED / path)
    record, _ = record_model(settings, loading.load_scorer(settings))
    text, keys = DESCRIPTIONS[path]
    assert describe_for_methods("m", record) == (f"The model m was {text}", keys)
    assert record.keys() <= ModelRecord.__annotations__.keys()
    assert set(record["training"] or ()) <= {*Manifest.__annotations__, *type(settings).model_fields}


def test_a_model_of_an_older_recipe_gets_a_note(monkeypatch):
    monkeypatch.setattr(families.get_family("lstm"), "recipe", 2)
    _, notes = record_model(loading.build_model_settings(STORED / "lstm"), SimpleNamespace(info={}))
    assert notes[-1] == "lstm: it was trained by an older recipe, and training now gives other results. It was kept."


@pytest.mark.parametrize("package", ["models", "corpora"])
def test_each_cited_work_has_an_entry_and_each_entry_is_cited(package):
    folder = Path(gardenpath.__file__).parent / package
    code = "".join(file.read_text("utf-8") for file in folder.rglob("*.py"))
    entries = "".join(file.read_text("utf-8") for file in folder.rglob("references.bib"))
    cited, own = set(re.findall(r'"([a-z]+(?:19|20)\d\d)"', code)), re.findall(r"@\w+\{(\w+),", entries)
    assert cited <= read_references().keys()
    assert len(own) == len(set(own)) and set(own) <= cited


def test_each_option_is_a_setting_of_some_family():
    keys = {key for family in families.FAMILIES for key in family.settings.model_fields}
    assert ModelOptions.__annotations__.keys() <= keys


def test_the_declarations_import_no_heavy_library():
    code = "import sys, gardenpath.models.description; print({'numpy', 'pandas', 'torch'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
