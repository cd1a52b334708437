"""What users' programs and stored files rely on. The fixtures may gain lines and files, and never lose one."""

import inspect
import shutil
import typing

import numpy as np
import pytest
import typer
from builders import FIXTURES, read_table, settings_in

import gardenpath
from gardenpath.cli import app
from gardenpath.materials.simulation.settings import Truth
from gardenpath.materials.templates.grammar import Grammar
from gardenpath.models.ngram.scorer import NgramModel
from gardenpath.study import Study, load_study
from gardenpath.study.study import PUBLISHED_TABLES

STORED = FIXTURES / "format1"
SENTENCES = ["the rain stopped", "the sun fell"]


def public_surface():
    for name in gardenpath.__all__:
        yield f"python {name}"
        if inspect.isfunction(function := getattr(gardenpath, name)):
            for place, argument in enumerate(inspect.signature(function).parameters.values(), 1):
                positional = f" (argument {place})" if argument.kind == argument.POSITIONAL_OR_KEYWORD else ""
                yield f"python {name} {argument.name}{positional}"
                if typing.get_origin(argument.annotation) is typing.Unpack:
                    (options,) = typing.get_args(argument.annotation)
                    yield from (f"python {name} {option}" for option in options.__annotations__)
    for name, command in typer.main.get_command(app).commands.items():
        yield from (
            f"command {name} {flag}" for option in command.params for flag in option.opts + option.secondary_opts
        )
    for settings in {each for root in (Study, Grammar, Truth) for each in settings_in(root)}:
        yield from (
            f"key {settings.model_config.get('title', settings.__name__).lower()} {key}"
            for key in settings.model_fields
        )
    for contract in PUBLISHED_TABLES:
        yield f"table {contract.name}"
        yield from (f"table {contract.name} {column}" for column in contract.column_names)


def test_the_public_surface_is_exactly_the_pinned_one():
    assert sorted(set(public_surface())) == (FIXTURES / "public_surface.txt").read_text().splitlines()


def test_a_stored_study_means_what_it_did():
    study = load_study(STORED / "study.yaml")
    assert [model.name for model in study.models] == ["lstm", "grid-order1", "grid-order2"]
    assert study.human.rt_ms == (100, 5000) and study.design[0].critical == ["3"] and study.pairs[0].sample == 5


@pytest.mark.parametrize("kind", ["ngram", "lstm", "onlstm", "gpt", "babyberta"])
def test_a_stored_model_gives_the_values_that_it_gave(kind):
    options = {"method": "left-only"} if kind == "babyberta" else {}
    found = gardenpath.score_words(STORED / kind, SENTENCES, cache=False, **options)
    np.testing.assert_allclose(found["surprisal_bits"], read_table(STORED / "surprisal.csv")[kind], atol=1e-4)


def test_a_stored_cache_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path))
    shutil.copy(STORED / "scores-v1.sqlite", tmp_path)
    monkeypatch.delattr(NgramModel, "score")
    found = gardenpath.score_words(STORED / "ngram", SENTENCES)
    np.testing.assert_allclose(found["surprisal_bits"], read_table(STORED / "surprisal.csv")["ngram"], atol=1e-6)


def test_newer_formats_are_refused(cli, write):
    with pytest.raises(gardenpath.GardenpathError, match="upgrade"):
        gardenpath.load_model(write("model/model.json", '{"format": 2, "type": "lstm"}').parent)
    with pytest.raises(gardenpath.GardenpathError, match="Upgrade"):
        gardenpath.run_study("demo", out=write("out/.gardenpath-results", '{"format": 2}').parent)
    with pytest.raises(gardenpath.GardenpathError, match="Upgrade"):
        load_study(write("s.yaml", "format: 2\nnew_key: 1\n"))
