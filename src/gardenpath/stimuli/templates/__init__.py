"""Filling the slots of a sentence pattern with words from a vocabulary."""
