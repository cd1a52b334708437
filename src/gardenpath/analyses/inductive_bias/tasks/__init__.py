"""The sentences of each task: published, generated, or the user's own."""
