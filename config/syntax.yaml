# This study asks what syntactic supervision adds. Its three models learn from the same words, those of the GUM treebank,
# and have the same width. The RNNG gets fewer epochs, since each takes much longer.
title: An RNNG, an LSTM and a supertag LSTM on the same text
models:
  - name: rnng
    type: rnng
    treebank: gum
    test_trees: 100
    hidden_size: 128
    dropout: 0.3
    epochs: 4
    batch_tokens: 700
    learning_rate: 0.005
  - name: lstm
    type: lstm
    corpus: gum
    embedding_size: 128
    hidden_size: 128
    dropout: 0.3
    epochs: 6
    batch_tokens: 700
    learning_rate: 0.01
  - name: supertag-lstm
    type: lstm
    corpus: gum
    supertags: gum
    embedding_size: 128
    hidden_size: 128
    dropout: 0.3
    epochs: 6
    batch_tokens: 700
    learning_rate: 0.01
suites: [hu2020]
shards: 2 # Two cores then share the RNNG's search, which takes much of the time.
contrasts:
  cleft: ["(6;%np_mismatch%) > (6;%np_match%)", "(6;%vp_mismatch%) > (6;%vp_match%)"]
human: # The comments in imaze.yaml explain these settings, and the contrasts above.
  source: wilcox2021
  task: maze
  where: {l_maze: true}
  rt_ms: [0, 8341]
  exclude: {mismatched_words: true}
analysis: {robustness: false}
