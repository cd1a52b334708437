"""Comparing the words that could come next."""
