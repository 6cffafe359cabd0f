extends: null
format: 1
description: Wicaksono and others (PACLIC 2014). Lexicon seeds, EM and a two-step
  classifier. Neutral posts need an author column.
lang: en
random_seed: 0
word_files: []
tokenize: {name: tweet}
normalize:
  order: [unicode, lowercase, drop, squeeze, slang]
  unicode: {name: unicode}
  lowercase: {name: lowercase}
  drop:
    name: drop
    kinds: [link, mention, rt, punctuation]
    words: []
  squeeze: {name: squeeze, most: 1}
  slang:
    name: slang
    clitics: []
    lowercase_only: [d, n, r, ma, da, ty, ig, wen, dun, fer, ting, chu, mah, dam,
      min, sec, il, sum, ole, hy, iam]
    as_typed: []
score: {name: rules, negation_reach: 3, negated_positive: -0.8, negated_negative: -0.15,
  before_contrast: 0.5, after_contrast: 1.3, capitals: 1.3, stretched: 1.3, title_case: 0.4,
  exclamation: 1.3, question: 0.7, repeated: 0.3, negative_below: -0.7, positive_above: 0.7}
classes: [negative, neutral, positive]
trust:
  labels: {name: labels}
  accounts:
    name: accounts
    accounts: []
    use_pack: true
seed: {name: lexicon}
seed_share: 0.2
expand:
  name: em
  feature: {name: joined_negation, weighting: count, min_count: 1, most: 300000, scale: 1.0,
    dictionary_only: false}
  epsilon: 0.98
  rounds: 100
  tolerance: 1.0e-06
most_posts: 200000
label_weight: 1.0
pool_weight: null
start_from: null
features:
  joined_negation: {name: joined_negation, weighting: count, min_count: 1, most: 300000,
    scale: 1.0, dictionary_only: false}
classify:
  name: two_step
  opinion: {name: maxent, c: 1.0, balance: 0.0, calibrate: 0, rounds: 200}
  polarity: {name: maxent, c: 1.0, balance: 0.0, calibrate: 0, rounds: 200}
  balanced_sample: true
  seed: 0
monitor: null
