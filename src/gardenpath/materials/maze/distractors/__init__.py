"""Choosing the wrong word at each step of a maze."""
