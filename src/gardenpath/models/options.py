"""The options with which a model is loaded by a command or a Python function."""

from pathlib import Path
from typing import Any, Literal, TypedDict

WordBoundary = Literal["plain", "corrected"]
Precision = Literal["float32", "float64", "bfloat16", "float16"]
MaskedMethod = Literal["pll", "pll-word", "holistic", "left-only"]
ContextLimit = Literal["sentence"] | int


class ModelOptions(TypedDict, total=False):
    """Each option may be left out or be None, and then takes its default."""

    start_token: str | None
    """The token that the model is given before the first word: `auto` (the default), `none`, or a token."""
    word_boundary: WordBoundary | None
    """`plain` (the default), or `corrected` as by Pimentel & Meister (2024), for models with subword tokens."""
    temperature: float | None
    """The number by which the logits are divided. The default is 1."""
    entropy: bool | None
    """Whether to compute the entropy of the distribution that predicts each word."""
    context_limit: ContextLimit | None
    """What the model sees before a word: its `sentence`, or so many words. By default it sees the whole text."""
    device: str | None
    """Where a network runs: `auto` (the default), `cpu`, `cuda` or `mps`."""
    precision: Precision | None
    """The type of the floating-point numbers in which a network computes. The default is float32."""
    revision: str | None
    """The branch, tag or commit of a model on the Hugging Face Hub, or a subfolder of a model's folder."""
    trust_remote_code: bool | None
    """Whether to run the code that comes with a Hugging Face model."""
    method: MaskedMethod | None
    """How a masked model is scored. Only `left-only` gives word surprisals."""
    vocabulary: str | Path | None
    """The word list of an LSTM checkpoint. The default is `vocab.txt` beside the checkpoint."""
    erase: dict[str, Any] | None
    """What to erase from one layer of a network, with the keys of `erase` in a study."""
    action_beam: int | None
    """How many parses an RNNG keeps after each action. The default is 100."""
    word_beam: int | None
    """How many parses an RNNG keeps after each word. The default is 10."""
    fast_track: int | None
    """How many parses, at least, an RNNG lets go on to the word after each action. The default is 5."""
