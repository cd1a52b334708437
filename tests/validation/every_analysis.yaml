# Every analysis at once, on tiny models. The reading times are SIMULATED, and no score here means anything.
title: Every analysis, on simulated reading times
models:
  - {name: 3gram, type: ngram, order: 3, corpus: ../../config/demo/corpus.txt}
  - name: lstm
    type: lstm
    corpus: {source: ../../config/demo/corpus.txt, tokens: [10k, 30k]}
    embedding_size: 32
    hidden_size: 32
    epochs: 4
  - {name: no-number, type: lstm, source: ../fixtures/format1/lstm, erase: {task: Number, layer: 1, sentences: 200}}
  - {name: rnng, type: rnng, source: ../fixtures/format1/rnng, action_beam: 20, word_beam: 4, fast_track: 1}
suites: [../../config/demo/suites]
pairs: [../../config/demo/pairs]
human: {source: ../../human_data/demo_simulated.tsv.gz}
design:
  name: commas
  where: {suite: npz_comma}
  factors: [punctuation]
  levels: {comma: [present], no_comma: [absent]}
  reference: {punctuation: present}
  critical: 4
analysis: {robustness: false}
parses: {doubled_sentences: 10}
acceptability: {source: cola, methods: [slor, fine_tune], train_sample: 300, epochs: 1, seeds: 1}
inductive_bias: {tasks: [subject_aux_inversion], train_sample: 200, test_sample: 100, epochs: 1, seeds: 1}
understanding: {tasks: [copa], epochs: 1, seeds: 1}
fill_in: [numersense]
probing: {tasks: [upos], sentences: 200, models: lstm}
