"""Sentences with their syntax: bracketed trees, dependency trees and supertags. `reading.py` is the way in."""
