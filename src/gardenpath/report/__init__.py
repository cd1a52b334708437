"""Everything that a run publishes, made from tables alone."""
