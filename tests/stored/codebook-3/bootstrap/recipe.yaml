extends: null
format: 1
description: Any classes from a codebook's descriptions, as the shipped encoder reads
  them. The default with --codebook.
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
classes: [travel, food, other]
codebook:
  question: What is the post about?
  classes: {travel: 'flights, trains and buses', food: 'meals, coffee and restaurants',
    other: none of the other classes fits}
  examples: {}
  several: false
  catch_all: other
trust:
  labels: {name: labels}
seed:
  name: codebook
  encoder: {name: multilingual, base_weight: 0.4, sure_above: 1.0, few_words: 5, encoder: topics-1,
    head: post, c: 0.1, balance: 1.0}
  match: 0.5
  fits: 0.3
  stands_out: 0.18
  most_seeds: 30
  unrelated: ['good morning everyone, have a lovely day', happy birthday to my little
      sister!, 'so sleepy, off to bed', haha that is the funniest thing I have seen
      all week, I miss you so much, 'what a goal, we are top of the league', this
      song has been stuck in my head since Monday, watching a film with my mum tonight,
    making soup for dinner, it is finally sunny outside, my cat knocked the plant
      over again, 'ugh, I have an exam tomorrow and a headache', parliament votes
      on the budget next week, follow me and win a prize, 'just got a haircut, not
      sure about it', 'thanks, you are the best', back at the gym after a month off,
    my brother is getting married in spring, 'does anyone know a good book?', feeling
      a bit lonely lately, scientists have found a new kind of frog, 'bored at work,
      nothing to do', these new shoes are so cute, yeah I think so too]
  c: 0.5
  balance: 1.0
seed_share: 1.0
expand: {name: none}
label_rest: true
most_posts: 10000
label_weight: 4.0
pool_weight: null
choose: {name: random}
start_from: null
features:
  words: {name: words, saturation: 80, weighting: tfidf, min_count: 2, most: 300000,
    scale: 1.0, dictionary_only: false, negation: 3}
  meaning:
    name: meaning
    encoder: {name: multilingual, base_weight: 0.4, sure_above: 1.0, few_words: 5,
      encoder: topics-1, head: post, c: 0.1, balance: 1.0}
    scale: 3.0
classify: {name: maxent, c: 2.0, balance: 0.5, calibrate: 0, rounds: 200}
blend: null
monitor: null
