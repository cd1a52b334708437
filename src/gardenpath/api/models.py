"""Loading a model once, to use it many times."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from gardenpath.errors import GardenpathError, log
from gardenpath.models import loading
from gardenpath.models.options import ModelOptions, WordBoundary
from gardenpath.models.protocol import ModelInfo, Scorer
from gardenpath.models.settings import ModelSettings


class LoadingOptions(ModelOptions, total=False):
    """The keyword arguments of `load_model`, which a scoring function takes too if it is given a model's name."""

    cache: bool
    served_model: str | None


class LoadedModelInfo(ModelInfo):
    word_boundary: WordBoundary


@dataclass(frozen=True)
class Model:
    """A loaded model with its settings. Get one from `load_model`, and use it as often as you like."""

    _settings: ModelSettings
    _scorer: Scorer

    @property
    def info(self) -> LoadedModelInfo:
        """A dictionary that says what was loaded (`content` is its revision or checksum), and how it scores."""
        return {**self._scorer.info, "word_boundary": self._settings.word_boundary}


def load_model(
    source: str | Path, *, cache: bool = True, served_model: str | None = None, **options: Unpack[ModelOptions]
) -> Model:
    """Load a language model.

    Args:
        source: A name on the Hugging Face Hub or a folder in its format, an n-gram model as an ARPA or KenLM file,
            an LSTM checkpoint, the folder of a model that gardenpath trained, or a server's address up to /v1.
        cache: Whether to reuse the scores of earlier calls and runs, and to keep new ones.
        served_model: The name under which a server offers the model, if it offers several.
        start_token: What precedes each sentence: "auto" (the model's own token), "none", or a token.
        word_boundary: Whether a space counts towards the next word ("plain") or towards the last one ("corrected").
        temperature: The number by which the model's logits are divided.
        entropy: Whether `score_words` also gives the entropy before each word.
        context_limit: What the model sees before a word, if not the whole text: its "sentence", or a number of words.
        device: Where to compute: "auto", "cpu", "cuda" or "mps".
        precision: "float32", "float64", "bfloat16" or "float16".
        revision: A branch, tag or commit of a model on the Hub, or a subfolder of a model's folder.
        trust_remote_code: Whether to run code that comes with the model.
        method: How to score a masked model: "pll", "pll-word", "holistic" or "left-only".
        vocabulary: The file with the word list of an LSTM checkpoint.
        erase: What to erase from one layer of a network, as in {"task": "Number", "layer": 3}.
        action_beam: How many parses an RNNG keeps after each action. The default is 100.
        word_beam: How many parses an RNNG keeps after each word. The default is 10.
        fast_track: How many parses, at least, an RNNG lets go on to the word after each action. The default is 5.

    Example:
        >>> model = gardenpath.load_model("distilbert/distilgpt2", word_boundary="corrected")
        >>> model.info["start_token"]
        '<|endoftext|>'
    """
    return open_model(source, {"cache": cache, "served_model": served_model, **options})


def open_model(
    model: Model | str | Path,
    options: Mapping[str, Any],
    default_method: str | None = None,
    entropy_where_given: bool = False,
) -> Model:
    """Load the model unless it is loaded already. A masked model is scored by `default_method` if none is given.

    With `entropy_where_given`, a network computes entropy unless the options turn it off, and other models never do.
    """
    if isinstance(model, Model):
        if options:
            raise GardenpathError(f"The model is loaded already. Give '{next(iter(options))}' to load_model.")
        return model
    model_options = {name: value for name, value in options.items() if name != "cache"}
    settings = loading.build_model_settings(model, default_method, **model_options)
    if entropy_where_given:
        wants_entropy = options.get("entropy") is not False
        settings = settings.model_copy(update={"entropy": wants_entropy and settings.gives_entropy})
    scorer = loading.load_scorer(settings, cache=options.get("cache", True))
    for key, reason in settings.find_idle_settings():
        log.warning(f"{settings.name}: '{key}' has no effect, since {reason}. Leave it out.")
    return Model(settings, scorer)
