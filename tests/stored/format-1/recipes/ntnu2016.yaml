extends: null
format: 1
description: NTNUSentEval (SemEval 2016). Eight features, each with its own filters,
  and a linear SVM.
lang: en
random_seed: 0
word_files: []
tokenize: {name: tweet}
normalize:
  order: [unicode, lowercase, affixes]
  unicode: {name: unicode}
  lowercase: {name: lowercase}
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
  word_ngrams:
    name: word_ngrams
    filters: [no_mentions, no_rt, no_links, no_hash_signs, lowercase, limit_repeats,
      tokenize]
    scale: 1.0
    shortest: 1
    longest: 5
    use_idf: true
    min_count: 1
    max_df: 0.5
    negation: 4
    cues: [anit]
  char_ngrams:
    name: char_ngrams
    filters: [no_mentions, no_rt, no_links, no_hash_signs, lowercase, limit_repeats]
    scale: 1.0
    shortest: 3
    longest: 6
    use_idf: true
    min_count: 1
    max_df: 0.5
    negation: 0
    cues: []
  punctuation:
    name: punctuation
    filters: [no_emoticons, no_mentions, no_links]
    scale: 0.3
  emoticons:
    name: emoticons
    filters: [tokenize]
    scale: 0.3
  pos:
    name: pos
    filters: [no_emoticons, no_rt, no_links, no_hash_signs]
    scale: 0.1
    pipeline: null
    tags: fine
    weighting: count
  clusters:
    name: clusters
    filters: [no_mentions, no_rt, no_links, no_hash_signs, lowercase, limit_repeats,
      tokenize]
    scale: 0.1
    file: null
    pool_files: []
    count: 200
    min_count: 5
    seed: 0
  vader:
    name: vader
    filters: [no_mentions, no_rt, no_links, no_hash_signs]
    scale: 0.3
  lexicons:
    name: lexicons
    filters: [no_mentions, no_rt, no_links, lowercase, limit_repeats, tokenize]
    scale: 0.3
    negation: -1
    cues: [anit]
    pack: true
    files: []
    positive_files: []
    negative_files: []
    induce: true
    pool_files: []
    seeds: rules
    seed_score: 2.0
    min_count: 5
classify: {name: svm, c: 0.1, balance: 1.0, calibrate: 0}
monitor: null
