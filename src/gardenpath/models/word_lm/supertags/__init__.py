"""Training an LSTM to tag each word as well as to predict the next one (Marvin & Linzen 2018)."""
