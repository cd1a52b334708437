# This study shows how a model's abilities grow with its training text. Everything is reduced to fit two cores, so the
# models are tiny and many scores are near chance. docs/fine_tuning.md gives the published settings.
title: Abilities against the amount of training text
models:
  - name: 3gram
    type: ngram
    order: 3
    corpus: &text {source: wikitext-2, tokens: [100k, 300k, 1M], vocabulary_size: 10000}
  - {name: lstm, type: lstm, corpus: *text, epochs: 2, batch_tokens: 1000, hidden_size: 128, embedding_size: 128}
acceptability: {source: cola, methods: [slor, wlpm, fine_tune], seeds: 1, learning_rate: 0.002}
inductive_bias:
  tasks: [reflexive, npi]
  train_sample: 4000
  test_sample: 500
  seeds: 1
  learning_rate: 0.002
understanding:
  tasks: [{task: wic, train_sample: 2000}, copa]
  epochs: 3
  seeds: 1
  learning_rate: 0.002
fill_in: [numersense, lama-conceptnet-sample]
pairs: [{source: blimp, sample: 20}]
suites: [hu2020]
contrasts:
  cleft: ["(6;%np_mismatch%) > (6;%np_match%)", "(6;%vp_mismatch%) > (6;%vp_match%)"]
human: # The comments in imaze.yaml explain these settings, and the contrasts above.
  source: wilcox2021
  task: maze
  where: {l_maze: true}
  rt_ms: [0, 8341]
  exclude: {mismatched_words: true}
analysis: {robustness: false}
