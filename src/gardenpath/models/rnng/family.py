"""The family of RNNGs: training one into a folder, and opening that folder."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from gardenpath.io.files import compute_checksum
from gardenpath.models.family import TrainableFamily, describe_network
from gardenpath.models.protocol import Scorer
from gardenpath.models.rnng.settings import Rnng
from gardenpath.prose import Claim
from gardenpath.text import Sentence

if TYPE_CHECKING:
    from gardenpath.corpora.corpus import Splits
    from gardenpath.corpora.vocabulary import Vocabulary
    from gardenpath.models.record import ModelRecord
    from gardenpath.models.stored import Manifest, TrainingResults

WEIGHTS = "weights.safetensors"
SYMBOLS = "symbols.json"


class RnngFamily(TrainableFamily[Rnng]):
    settings = Rnng
    recipe = 1
    stored_files = (WEIGHTS, SYMBOLS)
    caches_scores = True

    def read_training_data(self, settings: Rnng) -> Splits:
        from gardenpath.models.rnng.training import RnngSplits

        assert settings.corpus is not None
        return RnngSplits.load(settings.corpus, settings.test_trees)

    def check_texts(self, settings: Rnng, texts: Sequence[Sentence], splits: Splits | None) -> None:
        from gardenpath.models.rnng.scorer import MAX_SENTENCE_TOKENS, refuse_long_sentences
        from gardenpath.stimuli.excerpts import cut_excerpts

        if settings.context_limit:
            texts = [excerpt.sentence for text in texts for excerpt in cut_excerpts(text, settings.context_limit)]
        # A token has at least one character, so most texts need not be cut into tokens for this.
        long_texts = [text for text in texts if len(text.text) > MAX_SENTENCE_TOKENS]
        if long_texts:
            refuse_long_sentences(long_texts, self._find_vocabulary(settings, splits), settings.name)

    def _find_vocabulary(self, settings: Rnng, splits: Splits | None) -> Vocabulary:
        """Return the vocabulary that the model has, or will have once it is trained."""
        from gardenpath.corpora.vocabulary import Vocabulary
        from gardenpath.models.rnng.symbols import Symbols
        from gardenpath.models.rnng.training import RnngSplits
        from gardenpath.models.stored import read_manifest

        if settings.corpus:
            trees = cast(RnngSplits, splits)
            return Vocabulary(trees.symbols.id_of_word, settings.corpus.split_sentences, trees.treebank_hyphens)
        folder = Path(str(settings.source))
        symbols, manifest = Symbols.read(folder / SYMBOLS), read_manifest(folder)
        return Vocabulary(symbols.id_of_word, manifest["corpus"]["split_sentences"], manifest["treebank_hyphens"])

    def train(self, settings: Rnng, splits: Splits, folder: Path, checkpoint: Path | None) -> TrainingResults:
        import torch

        from gardenpath.models.rnng.network import RnngNetwork
        from gardenpath.models.rnng.training import RnngSplits, train_rnng
        from gardenpath.neural.weight_files import save_weights

        trees = cast(RnngSplits, splits)
        symbols = trees.symbols
        torch.manual_seed(settings.seed)
        network = RnngNetwork(
            symbols.vocabulary_size, len(symbols.labels), settings.hidden_size, settings.layers, settings.dropout
        )
        results = train_rnng(network, trees, settings, self.recipe, checkpoint)
        save_weights(network, folder / WEIGHTS)
        symbols.write(folder / SYMBOLS)
        return results

    def load_trained(self, settings: Rnng, folder: Path, manifest: Manifest) -> Scorer:
        from gardenpath.models.rnng.network import RnngNetwork
        from gardenpath.models.rnng.scorer import RnngScorer
        from gardenpath.models.rnng.symbols import Symbols
        from gardenpath.neural.weight_files import explain_incomplete_model, load_weights

        with explain_incomplete_model(folder):
            symbols = Symbols.read(folder / SYMBOLS)
            network = RnngNetwork(
                symbols.vocabulary_size, len(symbols.labels), manifest["hidden_size"], manifest["layers"], dropout=0
            )
            load_weights(network, folder / WEIGHTS)
        return RnngScorer(network, symbols, settings, manifest, content=f"sha256:{compute_checksum(folder)}")

    def describe(self, name: str, record: ModelRecord) -> Claim:
        assert record["training"] is not None
        return Claim(
            f"The model {name} was a stack-only recurrent neural network grammar "
            f"({describe_network(record['training'])}) with classes of unknown words by case and ending",
            ("dyer2016", "kuncoro2017"),
        )

    def describe_scoring(self, record: ModelRecord) -> Claim:
        action_beam, word_beam, fast_track = record["beams"]
        return Claim(
            f"scored by word-synchronous beam search (action beam {action_beam}, word beam {word_beam}, fast track "
            f"{fast_track})",
            ("stern2017", "hale2018"),
        )


RNNG = RnngFamily()
