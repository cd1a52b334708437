"""New stimuli from a vocabulary with features, and templates whose slots must agree."""
