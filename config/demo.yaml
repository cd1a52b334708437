# This study tests an n-gram model, an LSTM and a transformer on generated stimuli. The reading times are SIMULATED.
title: Demo on simulated reading times
models:
  - {name: 3gram, type: ngram, order: 3, corpus: demo/corpus.txt}
  - {name: lstm, type: lstm, corpus: demo/corpus.txt, embedding_size: 64, hidden_size: 64, epochs: 12}
  - {name: distilgpt2, type: transformer, source: distilbert/distilgpt2}
suites: [demo/suites]
pairs: [demo/pairs]
human:
  source: ../human_data/demo_simulated.tsv.gz
