"""From tables of surprisal and reaction times to fits, effects and comparisons."""
