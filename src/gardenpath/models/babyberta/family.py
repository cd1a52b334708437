"""The BabyBERTa family. Its trained folders are Hugging Face models, and are scored as any masked one is."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from gardenpath.models.babyberta.settings import Babyberta
from gardenpath.models.family import TrainableFamily, describe_network
from gardenpath.models.huggingface.family import MASKED
from gardenpath.models.protocol import Scorer
from gardenpath.prose import Claim

if TYPE_CHECKING:
    from gardenpath.corpora.corpus import Splits
    from gardenpath.models.record import ModelRecord
    from gardenpath.models.stored import Manifest, TrainingResults


class BabybertaFamily(TrainableFamily[Babyberta]):
    settings = Babyberta
    recipe = 1
    stored_files = ("model.safetensors", "tokenizer.json")
    caches_scores = True
    has_subwords = True

    def train(self, settings: Babyberta, splits: Splits, folder: Path, checkpoint: Path | None) -> TrainingResults:
        import torch
        import transformers

        from gardenpath.corpora.subwords import cut_into_subwords, learn_tokenizer
        from gardenpath.models.babyberta.network import BabybertaNetwork
        from gardenpath.neural.training.language_modelling import train_network

        torch.manual_seed(settings.seed)
        tokenizer = learn_tokenizer(splits, settings.subwords)
        size = len(tokenizer)
        network = BabybertaNetwork(size, settings.hidden_size, settings.layers, settings.heads, settings.dropout)
        results = train_network(network, cut_into_subwords(splits, tokenizer), settings, self.recipe, checkpoint)
        transformers.logging.disable_progress_bar()
        network.model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return {
            **results,  # type: ignore[typeddict-item]  # mypy asks that it rule out the optional keys
            # The perplexity of hidden subwords, given both sides, does not compare with that of a next word.
            "test_perplexity": None,
            "test_masked_perplexity": results["test_perplexity"],
            "vocabulary_size": size,
        }

    def load_trained(self, settings: Babyberta, folder: Path, manifest: Manifest) -> Scorer:
        return MASKED.load(settings.convert_to_masked())

    def fetch_and_check(self, settings: Babyberta) -> None:
        MASKED.fetch_and_check(settings.convert_to_masked())

    def find_library_versions(self) -> dict[str, str | None]:
        return MASKED.find_library_versions()

    def describe(self, name: str, record: ModelRecord) -> Claim:
        assert record["training"] is not None
        text = f"The model {name} was a BabyBERTa-style masked transformer ({describe_network(record['training'])})"
        return Claim(text, ("huebner2021",))

    def describe_scoring(self, record: ModelRecord) -> Claim | None:
        return MASKED.describe_scoring(record)


BABYBERTA = BabybertaFamily()
