extends: null
format: 1
description: The defaults under every recipe. A pack's own defaults go on top of these.
lang: en
random_seed: 0
word_files: []
tokenize: {name: tweet}
normalize:
  order: [unicode, hashtags, lowercase, laughter, stretch, slang, rewrites, accents,
    affixes]
  unicode: {name: unicode}
  hashtags: {name: hashtags}
  lowercase: {name: lowercase}
  laughter:
    name: laughter
    forms: {ha: haha, he: hehe}
    longest: 14
    tidy: false
  stretch:
    name: stretch
    known: 3.0
    margin: 1.5
    double_bonus: 1.6
    doubles: bcdefglmnoprstz
    accent_is_stress: false
    interjections: []
    keep_unknown: false
  slang:
    name: slang
    clitics: []
    lowercase_only: []
    as_typed: []
  rewrites: {name: rewrites, known: 4.0, margin: 1.2, lowest: 3.0}
  accents: {name: accents, margin: 0.1, lookup_margin: 0.2, moving_margin: 2.0, ambiguous: ''}
  affixes: {name: affixes}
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
classify: null
monitor: null
