extends: null
format: 1
description: Balahur and Tanev (RepLab 2012). Listed words become their roles; an
  SVM learns from unigrams and bigrams.
lang: en
random_seed: 0
word_files: []
tokenize: {name: tweet}
normalize:
  order: [unicode, lowercase, stretch, emoticons, affixes]
  unicode: {name: unicode}
  lowercase: {name: lowercase}
  stretch:
    name: stretch
    known: 3.0
    margin: 2.5
    double_bonus: 1.6
    doubles: bcdefglmnoprstz
    accent_is_stress: false
    interjections: [ah, aw, aye, eh, ew, ha, hm, mm, lmao, lmfao, lol, oh, omg, sh,
      ugh, uh, um, woo, yay]
    keep_unknown: true
  emoticons: {name: emoticons, style: word}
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
features:
  role_ngrams: {name: role_ngrams, min_count: 1, scale: 1.0}
classify: {name: svm, c: 0.01, balance: 1.0, calibrate: 0}
monitor: null
