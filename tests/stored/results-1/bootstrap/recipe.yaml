extends: null
format: 1
description: The best from word lists and the pool alone. It uses no shipped model.
lang: en
random_seed: 0
word_files: []
tokenize: {name: tweet}
normalize:
  order: [unicode, hashtags, lowercase, laughter, stretch, slang, rewrites, vowels,
    spelling, affixes]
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
    margin: 2.5
    double_bonus: 1.6
    doubles: bcdefglmnoprstz
    accent_is_stress: false
    interjections: [ah, aw, aye, eh, ew, ha, hm, mm, lmao, lmfao, lol, oh, omg, sh,
      ugh, uh, um, woo, yay]
    keep_unknown: true
  slang:
    name: slang
    clitics: []
    lowercase_only: [d, n, r, ma, da, ty, ig, wen, dun, fer, ting, chu, mah, dam,
      min, sec, il, sum, ole, hy, iam]
    as_typed: []
  rewrites: {name: rewrites, known: 4.2, margin: 0.5, lowest: 2.5}
  vowels: {name: vowels, lowest: 4.5, margin: 2.0, lead: 0.5, shortest: 4}
  spelling:
    name: spelling
    ranker: {name: kernel, length: 2, decay: 0.7, similarity_weight: 8.0}
    slips: [swap, double, missing, extra, key, sound, vowel]
    shortest: 5
    sure_length: 7
    known: 2.5
    lowest: 3.5
    margin: 1.5
    lead: 0.5
    unlisted: 1.5
  affixes: {name: affixes}
score: {name: rules, negation_reach: 3, negated_positive: -0.8, negated_negative: -0.15,
  before_contrast: 0.5, after_contrast: 1.3, capitals: 1.3, stretched: 1.3, title_case: 0.4,
  exclamation: 1.3, question: 0.7, repeated: 0.3, negative_below: -0.7, positive_above: 0.7}
classes: [negative, neutral, positive]
trust:
  labels: {name: labels}
seed:
  name: combine
  seeders:
  - {name: rules, threshold: 1.5, neutral: true, neutral_most: 0.0}
  - {name: emoticons, threshold: 1.5, emoji: true}
  conflict: abstain
seed_share: 1.0
expand:
  name: steady_em
  feature: {name: words, weighting: count, min_count: 3, most: 300000, scale: 1.0,
    dictionary_only: false, negation: 3}
  unlabelled_weight: 0.1
  smoothing: 10.0
  own_side: 1.35
  other_side: 0.15
  polarity: 0.55
  opinion: 0.23
  symbols: 0.45
  chattiness: 0.14
  neutral_bias: 1.2
  threshold: 0.0
  rounds: 8
  tolerance: 0.0001
most_posts: 200000
label_weight: 10.0
pool_weight: null
start_from: null
features:
  words: {name: words, weighting: tfidf, min_count: 3, most: 300000, scale: 1.0, dictionary_only: false,
    negation: 3}
  rules: {name: rules, scale: 1.0, flips: false}
classify: {name: maxent, c: 10.0, balance: 0.0, calibrate: 0, rounds: 200}
monitor: null
