# Every published table: what a row is, the columns that identify one, and any column that means something
# special there. `always` tables are written even when the study gives them no rows. `human` tables get the
# column `simulated` when the times are simulated.
tables:
  surprisal:
    row: A word of a sentence, under one model.
    key: [model, sentence, word_index]
    always: [model, sentence, word_index, word, surprisal_bits, oov]
  regions:
    row: A region of a suite's sentence, under one model.
    key: [model, suite, item, condition, region]
    columns: {surprisal_bits: "The suite's metric (usually the sum) over the region's words."}
  sg_items:
    row: An item of a suite, under one model.
    key: [model, suite, item]
  sg_predictions:
    row: The accuracy of one prediction of a suite.
    key: [model, suite, prediction]
  sg_scores:
    row: The accuracy of a suite.
    key: [model, suite]
    always: [model, suite, circuit, n_items, accuracy, low, high]
  sg_circuits:
    row: The mean accuracy of a circuit's suites. The circuit All is the SG score.
    key: [model, circuit]
  coefficients:
    row: A term of a linking model.
    key: [model, fit, term]
    always: [model, fit, term, estimate, std_error, n]
    human: true
  fits:
    row: A linking model as a whole.
    key: [model, fit]
    human: true
    columns: {method: mixed or ols.}
  effects:
    row: Observed against predicted slowdown in a suite.
    key: [model, suite]
    always: [model, suite, observed_ms, predicted_ms, underprediction_ms, low, high]
    human: true
    columns: &effects
      low: Lower end of the interval of underprediction_ms.
      high: Upper end of the interval of underprediction_ms.
      std_error: Standard error of underprediction_ms.
      surprisal_bits: The same contrast, in the model's surprisal.
  effects_by_contrast:
    row: The same for one contrast of a suite.
    key: [model, suite, contrast]
    human: true
    columns: *effects
  effects_by_circuit:
    row: The same for a circuit, as the mean of its suites that have enough data. The circuit All is the overall result.
    key: [model, circuit]
    human: true
    columns: *effects
  effects_after:
    row: The same for a region that follows the critical one (self-paced reading, or any study with spillover).
    key: [model, regions_after, suite]
    human: true
    columns: *effects
  effects_by_item:
    row: One contrast in one item.
    key: [model, suite, contrast, item]
    human: true
    columns: *effects
  residuals:
    row: The residuals of the non-critical fit, inside or outside critical regions.
    key: [model, critical]
    always: [model, critical, n, mean_residual_ms, mean_abs_residual_ms]
    human: true
  residuals_by_side:
    row: The same residuals in the harder or the easier conditions' critical regions.
    key: [model, side]
    human: true
  consistency:
    row: The share of a suite's item contrasts above zero. The suite All is the mean of the suites.
    key: [model, suite]
    human: true
    columns: {correlation: "Pearson's r over suites between human_share and model_share."}
  item_correlations:
    row: How well a model knows which items of a suite are hard. The suite All pools them.
    key: [model, suite]
    human: true
  scalar:
    row: What would happen if the slope were some factor steeper.
    key: [model, factor]
    human: true
  robustness:
    row: The overall result with one choice changed.
    key: [model, choice]
    human: true
    columns: *effects
  model_fit:
    row: How much a model's surprisal improves the prediction of held-out reading times.
    key: [model]
    human: true
  model_comparisons:
    row: A paired test between two models.
    key: [model, other]
    human: true
    columns: {gain_nats: The gain of model less that of other.}
  rt_by_surprisal:
    row: Means in a bin of responses of like surprisal.
    key: [model, critical, surprisal_bits]
    human: true
  profiles:
    row: Means over items for a region in a condition.
    key: [model, suite, condition, region]
    human: true
    columns:
      observed_ms: Mean reading time.
      predicted_ms: Mean time that the non-critical fit predicts.
      std_error: Standard error of observed_ms over items.
  word_times:
    row: The mean time of a word or phrase.
    key: [sentence, word_index, word]
    human: true
  exclusions:
    row: A reason for leaving responses out. Each is counted under the first that applies.
    key: [reason]
    always: [reason, rows]
    human: true
  coverage:
    row: How many of the remaining responses a model's analysis could use.
    key: [model]
    human: true
  sentence_matches:
    row: A sentence of the human data, and the stimulus that it is or is nearest.
    key: [sentence, match, stimulus_place]
    human: true
  stimuli:
    row: A sentence of an item, as a suite has it or as people read it.
    key: [suite, item, condition, sentence]
  models:
    row: A model, as it was loaded.
    key: [model]
    columns: {content: "The Hub commit, or a checksum of the model's files."}
  pairs:
    row: A minimal pair under one model, or under the word-frequency baseline.
    key: [model, paradigm, compare, pair]
    columns: {oov: Whether either sentence has an out-of-vocabulary word.}
  pair_paradigms:
    row: The accuracy of a paradigm.
    key: [model, paradigm, compare, phenomenon]
  pair_phenomena:
    row: The mean accuracy of a phenomenon's paradigms. The phenomenon All is the benchmark's overall score.
    key: [model, benchmark, compare, phenomenon]
  grid_scores:
    row: One score of one model of a grid.
    key: [model, benchmark, phenomenon]
    human: true
    columns: &curves
      benchmark: suites, a benchmark of minimal pairs, perplexity, or reading_times.
      phenomenon: A circuit or phenomenon, or All.
  learning_curves:
    row: The mean over seeds of an architecture's score at one amount of text.
    key: [benchmark, phenomenon, architecture, train_tokens]
    human: true
    columns: *curves
  variance_shares:
    row: How the variance of a score (of the logarithm, for perplexity) over a grid splits.
    key: [benchmark, phenomenon]
    human: true
    columns: *curves
  size_steps:
    row: One step up in the amount of text or in a size of the network, with all else held.
    key: [benchmark, phenomenon, held, setting, smaller]
    human: true
    columns: *curves
  extrapolations:
    row: How much text an architecture would need to reach the target accuracy. Given three or more amounts.
    key: [benchmark, phenomenon, architecture]
    columns: *curves
  blimp_published:
    row: An accuracy published by Warstadt et al. (2020), on whole sentences.
    key: [phenomenon, model]

columns:
  accuracy: Share correct. Ties are not correct; what cannot be computed is not counted.
  analysed: Responses used.
  architecture: A grid's name, and the settings that vary in it besides the amount of text and the seed.
  architecture_share: Share of the variance that lies between architectures.
  bad: The unacceptable sentence, exactly as scored.
  bad_bits: The bad sentence's score, as for good_bits.
  bayes_factor: Evidence for a change against none, over seeds; empty without two seeds that differ.
  benchmark: blimp, zorro, clams, marvin-linzen, or own.
  ceiling: The correlation that a perfect model would reach with data this noisy.
  change: The mean score at the larger size less that at the smaller.
  choice: What was changed from the planned analysis.
  circuit: A family of suites.
  compare: sentence, one-prefix or two-prefix.
  condition: The condition.
  content: The region's text.
  contrast: The harder side minus the easier side. Cells that a formula adds up are averaged.
  converged: Whether the structure in formula converged. One that did not is named in note.
  correct: Whether it came out as predicted; empty if a value was missing.
  corrected_bits: Surprisal with the corrected word boundary, for subword models.
  correlation: Pearson's r between observed and predicted item contrasts, within each contrast.
  critical: Whether the word is in a critical region of any suite.
  data_share: Share of the variance that lies between amounts of text.
  df: Degrees of freedom of the intervals.
  entropy_bits: Entropy of the next token just before the word, if it was asked for.
  estimate: The coefficient, in units of the response per unit of the term.
  factor: The multiple of the fitted slope.
  factor_high: Upper end of the interval of scale_factor; empty if it is unbounded.
  factor_low: Lower end of the interval of scale_factor; empty if it is unbounded.
  factor_to_reach: The multiple of the slope that would reach the human interval; empty if none would.
  family: The model's type in the study.
  fit: all or non_critical, the words that the model was fitted on.
  folds: Cross-validation folds, each with its own items.
  formula: The regression that was fitted.
  gain_nats: Held-out log-likelihood per response, less that of the same regression without surprisal.
  good: The acceptable sentence, exactly as scored.
  good_bits: The good sentence's score, lower if more probable. It is a sum over tokens, or for the holistic method a mean.
  grid: The study entry that the model comes from.
  held: The grid, and the settings that stay the same in this step.
  high: Upper end of the interval.
  high_adjusted: As high, with Bonferroni's correction for the model's rows in this table.
  high_non_critical: As high, with the non-critical slope.
  highest: The highest score among the seeds.
  human_share: Share of item contrasts in which readers were slower on the harder side.
  in_sg_score: Whether the suite counts towards the SG score.
  interaction_share: Share of the variance due to architectures gaining unequally from more text.
  item: The item's own number or name.
  larger: The setting's value after the step.
  largest_tokens: The most text that was really trained on.
  log_likelihood: Log-likelihood of the fit.
  low: Lower end of the interval.
  low_adjusted: As low, with Bonferroni's correction for the model's rows in this table.
  low_non_critical: As low, with the non-critical slope.
  lowest: The lowest score among the seeds.
  match: exact, the difference that was forgiven, design columns, near match, or filler.
  mean_abs_residual_ms: Mean size of observed less predicted time.
  mean_residual_ms: Mean of observed less predicted time.
  method: How a masked model was scored; left-to-right for others.
  model: The model's name in the study.
  model_share: Share of item contrasts in which surprisal was higher on the harder side.
  n: Responses.
  n_contrasts: Item contrasts that have a response in every cell.
  n_items: Items.
  n_missing: Outcomes that could not be computed.
  n_models: Trained models.
  n_pairs: Pairs with an outcome.
  n_paradigms: Paradigms.
  n_participants: Participants.
  n_suites: Suites.
  no_surprisal: Responses to words for which the model has no surprisal.
  note: Anything that was simplified or could not be done.
  observed_high: Upper end of the interval of observed_ms.
  observed_low: Lower end of the interval of observed_ms.
  observed_ms: The readers' slowdown per word or phrase, always in raw times, even if the slope was fitted to log times.
  oov: Whether any token of the word is out of vocabulary.
  oov_share: Share of words (in models) or of pairs with something out of vocabulary.
  other: The model compared with.
  other_predictor_missing: Responses that lack a lag or covariate, or have no logarithm.
  p: Two-sided p-value.
  p_adjusted: p after Holm's correction, for the model's rows in this table or for all pairs of models.
  pair: The pair's place in its paradigm, from 1.
  paradigm: The paradigm.
  parameters: Weights of a network trained by gardenpath.
  phenomenon: A family of paradigms.
  plain_bits: Surprisal with the plain word boundary.
  position: The region's mean place among its sentence's regions, from 0.
  predicted_high: Upper end of the interval of predicted_ms.
  predicted_low: Lower end of the interval of predicted_ms.
  predicted_ms: The slowdown that the surprisal terms of the fit on all words predict, in raw times.
  predicted_non_critical_ms: The same with the slope fitted on non-critical words.
  predicted_share: predicted_ms / observed_ms.
  prediction: The prediction's place in its suite, from 1.
  reason: Why the responses were left out.
  region: The region's number or label.
  region_name: The region's name.
  regions_after: How many regions after the critical one.
  response: rt_ms or log(rt_ms).
  responses: Rows of the human data with this sentence.
  rows: Responses left out.
  rt_ms: Mean reading time.
  scale_factor: observed_ms / predicted_ms; empty if no slowdown at all is predicted.
  score: Accuracy; test perplexity; or for reading_times, gain_nats.
  sd: Standard deviation over seeds.
  seed: The training seed; empty for n-grams.
  seed_share: Share of the variance that lies between seeds.
  sentence: The exact string that was scored.
  setting: What grows in this step.
  sg_score: The model's SG score.
  share_high: Upper end of the interval of predicted_share; empty if it is unbounded.
  share_low: Lower end of the interval of predicted_share; empty if it is unbounded.
  share_reached: Share of suites whose scaled prediction is at least the lower end of the human interval.
  share_within: Share of suites whose scaled prediction lies within the human interval.
  side: harder or easier.
  sigma: Residual standard deviation.
  simulated: True, when the times are simulated.
  singular: Whether a random effect's variance was estimated as zero.
  smaller: The setting's value before the step.
  source: The model's Hub name or file name.
  split_half: Mean correlation between the item contrasts of random halves of the participants.
  standard_errors: How the standard errors of the coefficients were computed.
  start_token: What each sentence was conditioned on; empty for none.
  status: reached, EXTRAPOLATED, or no clear improvement.
  std_error: Standard error.
  stimulus: The suite's spelling of the sentence.
  stimulus_perplexity: Perplexity per word on these stimuli. Out-of-vocabulary words flatter a word-level model.
  stimulus_place: The suite, item and condition of that stimulus.
  suite: The suite, or the design's name.
  suites_underpredicted: Suites whose verdict is underpredicts.
  surprisal_bits: Surprisal, with the study's word boundary; empty if it cannot be computed.
  t: estimate / std_error.
  target: The study's target_accuracy.
  term: The predictor.
  test_perplexity: Perplexity per token on the corpus's test text, ends of sentences included.
  test_set: A digest of the vocabulary and test text. Perplexities compare where it is the same.
  test_tokens: Tokens of that text.
  tied: Whether two sides were equal, but for rounding.
  ties: Outcomes with a tie.
  tokens_needed: The least amount tried from which on the target is met, or else an EXTRAPOLATION by a power law.
  total_slope: The mean change in the response when a word, and each earlier word in the formula, gains one bit.
  total_slope_high: Upper end of the interval of total_slope.
  total_slope_low: Lower end of the interval of total_slope.
  train_tokens: Tokens trained on.
  underprediction_ms: observed_ms less predicted_ms.
  underprediction_non_critical_ms: observed_ms less predicted_non_critical_ms.
  verdict: underpredicts, overpredicts or no clear difference, by p_adjusted; too little data; or no positive slope, if the model predicts nothing.
  vocabulary_size: Words that the model knows.
  word: The word, spelled as given.
  word_boundary: plain or corrected.
  word_index: The word's place in its sentence, from 1.
