"""Removing what one layer of a model knows about a task's labels. A model entry asks for it with the key `erase`."""
