"""The report credits each public dataset that a study used."""

from gardenpath.models.word_lm.settings import Lstm
from gardenpath.report.page.credits import find_credits


def list_credited(*models, checksums=()):
    settings = {"models": [model.model_dump(mode="json") for model in models]}
    return set(find_credits({"settings": settings, "models": {}, "sha256": dict.fromkeys(checksums, "")}, models))


def test_corpora_and_tags_are_credited_but_not_a_model_with_a_datasets_name():
    model = Lstm(name="zorro", corpus={"source": ["wikitext-2", "craft"]}, supertags="pmb-ccg")
    assert list_credited(model) == {"wikitext-2", "craft", "pmb-ccg"}


def test_a_dataset_that_a_task_reads_by_default_is_credited():
    files = ["copa/copa-dev.xml", "ud-ewt/en_ewt-ud-train.conllu", "subject_aux_inversion/train.tsv", "mine/train.tsv"]
    assert len(list_credited(checksums=files)) == 3
    assert {"copa", "ud-ewt"} < list_credited(checksums=files)


def test_the_treebank_of_an_erasure_is_credited():
    assert list_credited(Lstm(name="m", source="m.pt", erase={"task": "Number", "layer": 1})) == {"ud-ewt"}
