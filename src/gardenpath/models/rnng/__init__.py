"""Recurrent neural network grammars (RNNGs), which generate a sentence together with its phrase-structure tree."""
