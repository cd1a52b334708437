"""Tasks for probes: sentences in which words, spans or pairs of spans have labels. `reading.py` is the way in."""
