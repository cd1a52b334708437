"""The families of networks over whole words. They differ only in the network that they build."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from gardenpath.corpora.vocabulary import choose_start_token
from gardenpath.corpora.word_tokens import END
from gardenpath.io.files import compute_checksum, write_text
from gardenpath.models.family import ModelRequest, TrainableFamily, describe_network
from gardenpath.models.protocol import Scorer
from gardenpath.models.settings import Neural
from gardenpath.models.word_lm.settings import Gpt, Lstm, Onlstm, Recurrent
from gardenpath.prose import Claim

if TYPE_CHECKING:
    from gardenpath.corpora.corpus import Splits
    from gardenpath.models.record import ModelRecord
    from gardenpath.models.stored import Manifest, TrainingResults
    from gardenpath.models.word_lm.networks.word_network import WordNetwork

NeuralT = TypeVar("NeuralT", bound=Neural)
RecurrentT = TypeVar("RecurrentT", bound=Recurrent)
WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.txt"


class WordNetworkFamily(TrainableFamily[NeuralT]):
    stored_files = (WEIGHTS, VOCABULARY)
    caches_scores = True
    architecture: Claim
    """What a methods section calls the network."""

    @abstractmethod
    def build_network(self, vocabulary_size: int, settings: Mapping[str, Any]) -> WordNetwork:
        """Return an untrained network. `settings` holds the training settings, from a study or from a manifest."""

    def check_before_training(self, settings: NeuralT, splits: Splits) -> None:
        choose_start_token(settings.start_token, splits.vocabulary, END)

    def train(self, settings: NeuralT, splits: Splits, folder: Path, checkpoint: Path | None) -> TrainingResults:
        import torch

        from gardenpath.neural.weight_files import save_weights

        torch.manual_seed(settings.seed)
        network = self.build_network(len(splits.vocabulary), settings.dump_training_settings())
        results = self.train_network(network, splits, settings, folder, checkpoint)
        save_weights(network, folder / WEIGHTS)
        write_text(folder / VOCABULARY, "\n".join(splits.vocabulary) + "\n")
        return results

    def train_network(
        self, network: WordNetwork, splits: Splits, settings: NeuralT, folder: Path, checkpoint: Path | None
    ) -> TrainingResults:
        from gardenpath.neural.training.language_modelling import train_network

        return cast("TrainingResults", train_network(network, splits, settings, self.recipe, checkpoint))

    def load_trained(self, settings: NeuralT, folder: Path, manifest: Manifest) -> Scorer:
        from gardenpath.models.word_lm.scorer import WordModel
        from gardenpath.neural.weight_files import explain_incomplete_model, load_weights

        with explain_incomplete_model(folder):
            vocabulary = (folder / VOCABULARY).read_text("utf-8").split()
            network = self.build_network(len(vocabulary), manifest)
            load_weights(network, folder / WEIGHTS)
        return WordModel(
            network,
            vocabulary,
            settings,
            content=f"sha256:{compute_checksum(folder)}",
            separator=END,
            splits_sentences=manifest["corpus"]["split_sentences"],
            carries_state=False,
            treebank_hyphens=manifest.get("treebank_hyphens"),
        )

    def describe(self, name: str, record: ModelRecord) -> Claim:
        assert record["training"] is not None
        text = f"The model {name} was {self.architecture.text} ({describe_network(record['training'])})"
        return Claim(text, self.architecture.keys)


class RecurrentFamily(WordNetworkFamily[RecurrentT]):
    """A family that takes `supertags`. A model that has learned them is scored as one without them is."""

    def read_training_data(self, settings: RecurrentT) -> Splits:
        if settings.supertags is None:
            return super().read_training_data(settings)
        from gardenpath.corpora.tagged_corpus import load_tagged_splits

        assert settings.corpus is not None
        return load_tagged_splits(settings.corpus, settings.supertags)

    def train_network(
        self, network: WordNetwork, splits: Splits, settings: RecurrentT, folder: Path, checkpoint: Path | None
    ) -> TrainingResults:
        if settings.supertags is None:
            return super().train_network(network, splits, settings, folder, checkpoint)
        from gardenpath.corpora.tagged_corpus import TaggedSplits
        from gardenpath.models.word_lm.networks.lstm import LstmNetwork
        from gardenpath.models.word_lm.supertags.training import train_with_supertags

        assert isinstance(network, LstmNetwork) and isinstance(splits, TaggedSplits)
        return train_with_supertags(network, splits, settings, self.recipe, folder, checkpoint)


class LstmFamily(RecurrentFamily[Lstm]):
    """Beside its trained folders, this family opens checkpoint files such as that of Gulordava et al. (2018)."""

    settings = Lstm
    recipe = 1
    architecture = Claim("a word-level LSTM")
    file_suffixes = (".pt", ".pth", ".safetensors")

    def build_network(self, vocabulary_size: int, settings: Mapping[str, Any]) -> WordNetwork:
        from gardenpath.models.word_lm.networks.lstm import LstmNetwork

        sizes = _select_keys(settings, "embedding_size", "hidden_size", "layers", "dropout")
        return LstmNetwork(vocabulary_size, **sizes)

    def load(self, settings: Lstm) -> Scorer:
        from gardenpath.models.word_lm.gulordava import load_checkpoint

        return load_checkpoint(settings)

    def recognises(self, request: ModelRequest) -> bool:
        return super().recognises(request) or (request.path.is_file() and "vocabulary" in request.options)

    def describe(self, name: str, record: ModelRecord) -> Claim:
        if not record["training"]:
            return Claim(f"The model {name} was a pretrained word-level LSTM")
        return super().describe(name, record)


class OnlstmFamily(RecurrentFamily[Onlstm]):
    settings = Onlstm
    recipe = 1
    architecture = Claim("a word-level ordered-neurons LSTM", ("shen2019",))

    def build_network(self, vocabulary_size: int, settings: Mapping[str, Any]) -> WordNetwork:
        from gardenpath.models.word_lm.networks.lstm import LstmNetwork

        sizes = _select_keys(settings, "embedding_size", "hidden_size", "layers", "dropout", "chunk_size")
        return LstmNetwork(vocabulary_size, **sizes)


class GptFamily(WordNetworkFamily[Gpt]):
    settings = Gpt
    recipe = 1
    architecture = Claim("a word-level GPT-2-style transformer")

    def build_network(self, vocabulary_size: int, settings: Mapping[str, Any]) -> WordNetwork:
        from gardenpath.models.word_lm.networks.gpt import GptNetwork

        return GptNetwork(vocabulary_size, **_select_keys(settings, "hidden_size", "layers", "heads", "dropout"))


def _select_keys(settings: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: settings[key] for key in keys}


LSTM = LstmFamily()
ONLSTM = OnlstmFamily()
GPT = GptFamily()
