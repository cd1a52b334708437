# A gardenpath study. Paths start at this file. Every key is described in docs/study.md.
#   gardenpath trials study.yaml    shows how your results files are read
#   gardenpath run study.yaml       writes results/study/report.html
title: My study

models:
  - {name: gpt2, type: transformer, source: openai-community/gpt2}
  # - {name: 5gram, type: ngram, order: 5, corpus: wikitext-2}
  # - {name: lstm, type: lstm, corpus: my_corpus.txt}
  # - {name: rnng, type: table, source: my_surprisals.csv, column: rnng, unit: nats}

human:
  source: human_data # a file, a folder or a glob: Ibex, PCIbex, jsPsych, magpie, or a row per word
  # rt_ms: [100, 5000]
  # where: {l_maze: true}
  # columns: {participant: Subj, rt_ms: RT_first}
  # exclude:
  #   min_accuracy: 0.8
  #   after_error: true
  #   rt_sd: 3
  #   repeats: true

# To compare conditions, give either a design or suites. With neither, every sentence is a filler, and
# the report says how well each model fits the reading times.

# design: # the results file's own columns
#   condition: condition
#   item: item
#   region: region # or word_index
#   critical: [verb]
#   contrasts: [ambiguous > unambiguous]

# suites:
#   - hu2020
#   - source: stimuli.xlsx # item, condition, then a column per region
#     predictions: ["(verb;%ambiguous%) > (verb;%unambiguous%)"]

# pairs:
#   - {source: blimp, sample: 100}

# analysis:
#   language: en # for word frequencies
#   method: mixed # or ols
#   spillover: 0 # the default is 0 for a maze, and 2 for self-paced reading
