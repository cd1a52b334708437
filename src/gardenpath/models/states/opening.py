"""From a model to its encoder."""

from gardenpath.errors import GardenpathError
from gardenpath.models.protocol import Scorer
from gardenpath.models.settings import ModelSettings
from gardenpath.models.states.encoder import Encoder
from gardenpath.models.states.word_networks import WordEncoder
from gardenpath.models.word_lm.scorer import WordModel


def open_encoder(spec: ModelSettings, scorer: Scorer) -> Encoder:
    """Return the encoder that shares the scorer's network. The scorer must have no cache or other wrapper."""
    if reason := spec.explain_lack_of_states():
        raise GardenpathError(f"The model {spec.name} cannot be looked into, since {reason}. Choose a neural model.")
    if isinstance(scorer, WordModel):
        return WordEncoder(scorer, spec.name)
    # Importing transformers takes seconds.
    from gardenpath.models.huggingface.masked import MaskedModel
    from gardenpath.models.huggingface.transformer import TransformerModel
    from gardenpath.models.states.huggingface import HuggingFaceEncoder

    assert isinstance(scorer, TransformerModel | MaskedModel)
    return HuggingFaceEncoder(scorer)
