"""Asking a model which word belongs in a blank."""
