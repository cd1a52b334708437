"""What a study can say about hidden states. This module imports nothing slow."""

from typing import Literal

Pooling = Literal["mean", "first", "last"]
"""How the states of a word's tokens become the word's state."""
