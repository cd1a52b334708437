"""Fine-tuning a copy of a model on labelled examples."""
