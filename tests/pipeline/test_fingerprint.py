"""Which jobs a change of code, of a library or of a file makes out of date."""

import os
import shutil
import time
from importlib import metadata

import pytest
from builders import ROOT

from gardenpath.analyses.interface import AnalysingStep, PreparingStep, ScoringStep
from gardenpath.io.settings import OneOrMore, Settings, Source, list_path_keys
from gardenpath.pipeline import fingerprint
from gardenpath.pipeline.plan import Plan
from gardenpath.study import load_study
from gardenpath.versions import find_installed_version

SCRIPTS = {PreparingStep: "prepare", ScoringStep: "score", AnalysingStep: "analyse"}


@pytest.fixture
def digest_rules(tmp_path):
    plan = Plan(load_study(ROOT / "config/demo.yaml"), tmp_path / "out", ROOT / "config")

    def digest():
        return {
            **{step.name: plan.digest_job_code(SCRIPTS[type(step)], step.function) for step in plan.steps},
            **{script: plan.digest_job_code(script) for script in ("list_sentences", "score_words", "tables")},
            "gather": plan.digest_job_code("gather", *(analysis.summarise for analysis in plan.study.analyses)),
            "report": plan.digest_job_code("report", *(analysis.report for analysis in plan.study.analyses)),
        }

    return digest


def test_an_edit_changes_the_fingerprints_of_the_jobs_that_run_it(digest_rules, tmp_path, monkeypatch):
    package = shutil.copytree(fingerprint.PACKAGE, tmp_path / "gardenpath")
    monkeypatch.setattr(fingerprint, "PACKAGE", package)
    digests = [digest_rules()]

    def changed_by(file, addition="X = 1\n"):
        (package / file).write_text((package / file).read_text() + addition)
        fingerprint._read_module.cache_clear()
        digests.append(digest_rules())
        return {rule for rule in digests[-1] if digests[-1][rule] != digests[-2][rule]}

    assert changed_by("report/figures.py") == {"report"}
    assert changed_by("analyses/linking/report/dot_charts.py") == {"report"}
    effects = changed_by("analyses/linking/estimates/effects.py")
    assert "analyse" in effects and effects.isdisjoint({"score_words", "score_pairs", "read_trials"})
    assert "analyse" in changed_by("analyses/linking/regression.py")
    assert "read_trials" in changed_by("human/readers/ibex/words.py")
    assert {"score_words", "score_pairs"} <= changed_by("neural/inference/engine.py")
    assert changed_by("neural/inference/engine.py", "# a comment\n") == set()


@pytest.mark.parametrize(
    ("library", "rule"),
    [
        ("transformers", "score_words"),
        ("tokenizers", "score_pairs"),
        ("kenlm", "score_words"),
        ("mixedlm", "analyse"),
        ("wordfreq", "gather"),
    ],
)
def test_another_version_of_a_library_reruns_what_it_decides(digest_rules, monkeypatch, library, rule):
    before, version = digest_rules(), metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "99" if name == library else version(name))
    find_installed_version.cache_clear()
    after = digest_rules()
    find_installed_version.cache_clear()
    assert after[rule] != before[rule] and after["read_suites"] == before["read_suites"]


def test_a_large_file_is_known_by_its_content(write, monkeypatch):
    monkeypatch.setattr("gardenpath.io.checksums._REMEMBERED_BYTES", 1)
    file = write("weights.bin", "first")
    first, dates = fingerprint.find_checksum(file), file.stat()
    time.sleep(0.02)  # a tick of the file system's clock
    file.write_text("other")
    os.utime(file, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    assert fingerprint.find_checksum(file) != first == fingerprint.find_checksum(write("copy.bin", "first"))


def test_a_file_is_tracked_whatever_the_key_that_names_it_is_called(write, tmp_path):
    class Norms(Settings):
        cloze: OneOrMore[Source] | None = None
        by_list: dict[str, Source]
        joiner: str = "/"

    class Keys(Settings):
        norms: Norms

    files = [write(f"{name}.csv", "first") for name in "ab"]
    settings = Keys(norms={"cloze": str(files[0]), "by_list": {"one": str(files[1])}}).model_dump(mode="json")
    digests = []
    for file in (write("unrelated.csv", ""), *files):
        file.write_text("edited")
        digests.append(fingerprint.replace_paths_by_digests(settings, list_path_keys(Keys), "norms", tmp_path))
    assert digests[0] != digests[1] != digests[2] and digests[0]["norms"]["joiner"] == "/"


@pytest.mark.parametrize("beside", [[], ["notice.doc"]])
def test_a_treebank_with_a_folder_for_each_section_is_digested_by_its_trees(write, tmp_path, beside):
    for name in beside:
        write(f"penn/{name}", "Not trees.")
    digests = []
    for word in ("owls", "voles"):
        write("penn/wsj/02/wsj_0201.mrg", f"( (S (NNS {word})) )\n")
        settings = {"source": str(tmp_path / "penn")}
        digests.append(fingerprint.replace_paths_by_digests(settings, ["source"], "models", tmp_path))
    assert digests[0] != digests[1]
