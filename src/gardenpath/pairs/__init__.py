"""Minimal pairs: their files, their outcomes, and published results to compare with."""
