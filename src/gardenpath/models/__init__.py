"""Language models behind one protocol: sentences in, token spans with bits out."""
