"""Sentences that are labelled or rated for acceptability: CoLA, and users' own sheets."""
