# This study asks what syntactic supervision adds. Its three models learn from the same words, those of the GUM treebank,
# with the same width and the same schedule.
title: An RNNG, an LSTM and a supertag LSTM on the same text
models:
  - name: rnng
    type: rnng
    treebank: gum
    test_trees: 200
    hidden_size: 128
    dropout: 0.3
    epochs: 6
    batch_tokens: 700
    learning_rate: 0.01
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
contrasts:
  cleft: ["(6;%np_mismatch%) > (6;%np_match%)", "(6;%vp_mismatch%) > (6;%vp_match%)"]
human: # The comments in imaze.yaml explain these settings, and the contrasts above.
  source: wilcox2021
  task: maze
  where: {l_maze: true}
  rt_ms: [0, 8341]
  exclude: {mismatched_words: true}
analysis: {robustness: false}
