extends: null
format: 1
description: A multilingual transformer, fine-tuned on the given labels. Needs the
  encoder extra.
lang: en
random_seed: 0
word_files: []
tokenize: {name: tweet}
normalize:
  order: [unicode, lowercase]
  unicode: {name: unicode}
  lowercase: {name: lowercase}
score: {name: rules, negation_reach: 3, negated_positive: -0.8, negated_negative: -0.15,
  before_contrast: 0.5, after_contrast: 1.3, capitals: 1.3, stretched: 1.3, title_case: 0.4,
  exclamation: 1.3, question: 0.7, repeated: 0.3, negative_below: -0.7, positive_above: 0.7}
classes: [negative, neutral, positive]
trust:
  labels: {name: labels}
seed: null
seed_share: 1.0
expand: null
most_posts: 200000
label_weight: 1.0
pool_weight: null
start_from: null
features: {}
classify: {name: encoder, model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2,
  epochs: 1, rate: 8.0e-05, max_tokens: 96, balance: 1.0, c: 0.1, seed: 0}
monitor: null
