"""What a network holds inside, at each word and layer. `opening.py` is the way in."""
