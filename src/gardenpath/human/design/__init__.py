"""An experiment's design: how a study describes it, and the mistakes that its labels may have."""
