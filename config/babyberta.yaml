# A BabyBERTa-style model on a budget that two cores can afford. The published one saw 5M words many times.
title: A small masked model on Zorro
models:
  - {name: babyberta, type: babyberta, corpus: {source: wikitext-2, tokens: 300k}, epochs: 1, batch_tokens: 500}
pairs: [{source: zorro, sample: 200}]
