"""Opening a model of any family so that it fills blanks."""

from gardenpath.models import loading
from gardenpath.models.filling.blanks import Filler
from gardenpath.models.filling.causal import CausalFiller
from gardenpath.models.settings import ModelSettings


def open_filler(settings: ModelSettings) -> Filler:
    """A masked model always gets one mask in the blank, whichever `method` it has for scoring sentences."""
    model = loading.load_scorer(settings)
    if "method" not in model.info:
        return CausalFiller(model)
    from gardenpath.models.filling.masked import MaskedFiller  # These import PyTorch, which an n-gram does without.
    from gardenpath.models.huggingface.masked import MaskedModel

    assert isinstance(model, MaskedModel)
    return MaskedFiller(model)
