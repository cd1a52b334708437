"""The n-gram family: models that gardenpath estimates, and ARPA or KenLM files from elsewhere."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from gardenpath.corpora.vocabulary import choose_start_token
from gardenpath.corpora.word_tokens import START
from gardenpath.models.family import ModelRequest, TrainableFamily
from gardenpath.models.ngram.placeholders import PlaceholdersAsMissing
from gardenpath.models.ngram.settings import Ngram
from gardenpath.models.protocol import Scorer
from gardenpath.prose import Claim

if TYPE_CHECKING:
    from gardenpath.corpora.corpus import Splits
    from gardenpath.models.record import ModelRecord
    from gardenpath.models.stored import Manifest, TrainingResults

ARPA = "model.arpa"


class NgramFamily(TrainableFamily[Ngram]):
    settings = Ngram
    recipe = 1
    stored_files = (ARPA,)
    file_suffixes = (".arpa", ".gz", ".bin", ".binary", ".klm")
    caches_scores = True
    equalises_prefixes = False  # The same words always get the same values, whatever else is in the batch.

    def check_before_training(self, settings: Ngram, splits: Splits) -> None:
        choose_start_token(settings.start_token, [START, *splits.vocabulary], START)

    def train(self, settings: Ngram, splits: Splits, folder: Path, checkpoint: Path | None) -> TrainingResults:
        from gardenpath.models.ngram import kneser_ney, quick_form, scorer

        kneser_ney.write_arpa(splits.train, splits.vocabulary, settings.order, folder / ARPA)
        sorted_ngrams = quick_form.write_quick_form(folder / ARPA)
        if len(splits.test) == 0:
            return {"test_perplexity": None}
        model = sorted_ngrams or scorer.Kenlm(folder / ARPA)
        return {"test_perplexity": scorer.compute_perplexity(model, splits.test, splits.vocabulary)}

    def load_trained(self, settings: Ngram, folder: Path, manifest: Manifest) -> Scorer:
        from gardenpath.models.ngram.scorer import NgramModel

        splits_sentences = manifest["corpus"]["split_sentences"]
        return NgramModel(folder / ARPA, settings, splits_sentences, manifest.get("treebank_hyphens"))

    def load(self, settings: Ngram) -> Scorer:
        from gardenpath.models.ngram.scorer import NgramModel

        return NgramModel(Path(str(settings.source)), settings)

    def postprocess_scores(self, scorer: Scorer, settings: Ngram) -> Scorer:
        return PlaceholdersAsMissing(scorer, settings.name)

    def recognises(self, request: ModelRequest) -> bool:
        """Take any file that no other family takes, since KenLM's files have no fixed ending."""
        return request.path.is_file()

    def describe(self, name: str, record: ModelRecord) -> Claim:
        if not record["training"]:
            return Claim(f"The model {name} was an n-gram model, scored as in KenLM", ("heafield2011",))
        order = record["training"]["order"]
        return Claim(
            f"The model {name} was a {order}-gram model with modified Kneser-Ney smoothing, scored as in KenLM",
            ("heafield2013", "heafield2011"),
        )


NGRAM = NgramFamily()
