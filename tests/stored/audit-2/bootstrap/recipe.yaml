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
  rewrites: {name: rewrites, known: 4.2, margin: 0.5, lowest: 3.0}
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
    method: learned
    confidence: 0.75
    sounds: {ph: f, ck: k, c: k, ce: se, ci: si, cy: si, sc: sk, sce: se, sci: si,
      ch: ch, q: k, x: ks, z: s, y: i, wh: w, wr: r, kn: n, gh: '', ea: e, ee: e,
      ie: e, ei: e, ou: o, tio: sho, sio: sho, ance: ense, ant: ent, able: ible}
    weights: {keep: -0.12, own_frequency: 1.29, listed: 2.3, shortness: 2.95, odd_letters: -0.57,
      inflected: 0.99, scored_form: -0.1, two_words: 1.64, strange_neighbours: 0.92,
      frequency: 1.37, frequency_gain: 1.13, checked: 1.05, likeness: 0.62, same_sound: 1.61,
      only_accents: -0.17, lost_accent: -0.25, second_edit: -1.16, first_letter: -1.67,
      last_letter: -1.63, swapped: 1.68, doubled: -1.95, undoubled: 0.58, missing: 1.78,
      missing_vowel: 1.93, extra: -1.59, extra_vowel: -1.25, extra_near_key: -0.56,
      near_key: -0.21, other_vowel: 0.73, other_letter: -2.01}
    confusions:
    - typed: b
      meant: be
      after: [to, '2', will, would, could, should, can, can't, must, might, may, won't,
        don't, i'll, it'll, you'll, we'll, they'll, i'd, never, always, not]
    - typed: '2'
      meant: to
      after: [going, want, wants, wanted, try, trying, able, due, listen, listening,
        forward, welcome, supposed, used, how, thanks]
      before: [be, b, do, get, go, see, hear, know, make, say, come, meet, take, give,
        find, keep, talk, sleep, eat, work, the, my, your, me, him, her, them, you]
    - typed: '4'
      meant: for
      after: [thanks, pray, praying, wait, waiting, looking, vote, sorry, ready]
      before: [the, a, my, your, me, him, her, us, them, you, being, following, sure,
        real]
    - typed: w
      meant: with
      before: [a, an, the, my, your, his, her, their, our, me, him, us, them, you,
        this, that, it]
    - typed: your
      meant: you're
      before: [a, an, the, not, so, such, too, in, at, gonna]
    - typed: ill
      meant: i'll
      before: [be, b, do, get, go, see, let, never, take, have, make, try, give, tell,
        stay, call]
    - typed: rt
      meant: retweet
      after: [please, a]
      before: [if, for, this, and, to]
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
  name: close_calls
  feature: {name: words, weighting: count, min_count: 3, most: 300000, scale: 1.0,
    dictionary_only: false, negation: 3}
  unlabelled_weight: 0.1
  smoothing: 20.0
  own_side: 0.38
  other_side: 0.0
  polarity: 0.75
  opinion: 0.0
  symbols: 0.44
  chattiness: 0.44
  neutral_bias: 0.84
  threshold: 0.0
  rounds: 8
  tolerance: 0.0001
  rule_total: 1.25
  negative_bias: 0.09
label_rest: false
most_posts: 200000
label_weight: 10.0
pool_weight: null
choose: {name: random}
start_from: null
features:
  words: {name: words, weighting: tfidf, min_count: 3, most: 300000, scale: 1.0, dictionary_only: false,
    negation: 3}
  rules: {name: rules, scale: 1.0, flips: false}
classify: {name: maxent, c: 10.0, balance: 0.0, calibrate: 0, rounds: 200}
blend: null
monitor: null
