"""Word surprisal, syntactic test suites, and how far models underpredict human reading times."""

__version__ = "0.1.0"
