"""The tables that the linking analysis publishes."""
