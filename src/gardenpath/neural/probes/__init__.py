"""Small classifiers that read a network's hidden states, from files that may be larger than the memory."""
