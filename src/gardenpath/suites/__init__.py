"""Syntactic test suites: their formulas, their files and their outcomes."""
