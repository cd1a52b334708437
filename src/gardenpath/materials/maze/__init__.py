"""From suites to a maze experiment. `building.py` lists the steps.

`distractors/` chooses the wrong words, and `experiment/` writes what participants see.
"""
