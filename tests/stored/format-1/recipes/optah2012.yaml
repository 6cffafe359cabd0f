extends: null
format: 1
description: Balahur and Tanev (RepLab 2012). Their lexicon rules, and their reputation
  monitor. Needs no training.
lang: en
random_seed: 0
word_files: []
tokenize: {name: tweet}
normalize:
  order: [unicode, lowercase, stretch, emoticons, slang]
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
  slang:
    name: slang
    clitics: []
    lowercase_only: [d, n, r, ma, da, ty, ig, wen, dun, fer, ting, chu, mah, dam,
      min, sec, il, sum, ole, hy, iam]
    as_typed: []
score: {name: optah2012}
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
monitor:
  weighting: {name: llr, most_share: 0.2}
  clusterer: {name: agglomerative, threshold: 0.25, block: 2000}
  priority: {name: any_negative}
  sentiment: recipe
  fewest_keywords: 3
  by_language: {}
