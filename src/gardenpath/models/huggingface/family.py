"""The two families of Hugging Face models: causal transformers, and masked ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from gardenpath.models.family import Family, ModelRequest
from gardenpath.models.huggingface.settings import HuggingFaceSettings, Masked, Transformer
from gardenpath.models.protocol import Scorer
from gardenpath.prose import Claim
from gardenpath.versions import find_installed_version

if TYPE_CHECKING:
    from gardenpath.models.record import ModelRecord

SettingsT = TypeVar("SettingsT", bound=HuggingFaceSettings)

# A cache key names these libraries only if their versions differ from the following, so that older keys stay valid.
FORMAT_1_LIBRARIES = {"transformers": "5.27.1", "tokenizers": "0.23.3"}
_METHODS = {
    "pll": Claim("scored by pseudo-log-likelihood", ("salazar2020",)),
    "pll-word": Claim("scored by within-word pseudo-log-likelihood", ("kauf2023",)),
    "holistic": Claim("scored by the mean cross-entropy of one unmasked pass", ("huebner2021",)),
    "left-only": Claim("scored by masking each token with all that follows it removed", ("vanschijndel2019",)),
}


class HuggingFaceFamily(Family[SettingsT]):
    caches_scores = True
    has_subwords = True

    def fetch_and_check(self, settings: SettingsT) -> None:
        from gardenpath.models.huggingface import downloads, hub, placement

        placement.tell_if_too_large(settings)
        if settings.is_folder:
            hub.check_weight_files(settings)
        elif settings.keep_weights:
            downloads.download_into_cache(settings)

    def recognises(self, request: ModelRequest) -> bool:
        """Take a folder, or a name that may be on the Hub."""
        return not request.path.is_file()

    def find_library_versions(self) -> dict[str, str | None]:
        installed = {name: find_installed_version(name) for name in FORMAT_1_LIBRARIES}
        return {name: version for name, version in installed.items() if version != FORMAT_1_LIBRARIES[name]}

    def describe(self, name: str, record: ModelRecord) -> Claim:
        revision = record["content"].removeprefix("sha256:")[:10]
        return Claim(
            f"The model {name} was the pretrained transformer {record['source']} "
            f"(revision {revision}, {record['precision']})"
        )


class TransformerFamily(HuggingFaceFamily[Transformer]):
    settings = Transformer

    def load(self, settings: Transformer) -> Scorer:
        from gardenpath.models.huggingface.transformer import TransformerModel

        return TransformerModel(settings)

    def load_with_both_boundaries(self, settings: Transformer) -> Scorer:
        from gardenpath.models.huggingface.transformer import TransformerModel

        return TransformerModel(settings, both_boundaries=True)


class MaskedFamily(HuggingFaceFamily[Masked]):
    settings = Masked

    def load(self, settings: Masked) -> Scorer:
        from gardenpath.models.huggingface.masked import MaskedModel

        return MaskedModel(settings)

    def recognises(self, request: ModelRequest) -> bool:
        """Take a model for which the user names a method. If the command has a default, ask its configuration."""
        if not super().recognises(request):
            return False
        if "method" in request.options:
            return True
        if request.default_method is None:
            return False
        from gardenpath.models.huggingface import hub

        settings = Masked(
            name="model",
            source=str(request.path) if request.path.exists() else request.source,
            revision=request.options.get("revision"),
            trust_remote_code=request.options.get("trust_remote_code") or False,
        )
        return hub.is_masked(hub.read_config(settings))

    def describe_scoring(self, record: ModelRecord) -> Claim | None:
        """A model that was only fine-tuned or probed has no method."""
        return _METHODS[record["method"]] if "method" in record else None


TRANSFORMER = TransformerFamily()
MASKED = MaskedFamily()
