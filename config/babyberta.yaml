# A BabyBERTa-style model on a budget that two cores can afford. The published one saw about a hundred times as much.
title: A small masked model on Zorro
models:
  - {name: babyberta, type: babyberta, corpus: {source: wikitext-2, tokens: 500k}, epochs: 1, batch_tokens: 500}
pairs: [{source: zorro, sample: 200}]
