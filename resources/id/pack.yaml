name: Indonesian
wordfreq: id
mixes_in: [en]
labels:
  negative: [negatif]
  neutral: [netral, net]
  positive: [positif]
recipe:
  normalize:
    order: [unicode, hashtags, lowercase, laughter, stretch, slang, reduplication, rewrites, loanwords, vowels, spelling, affixes]
    laughter: {forms: {ha: haha, he: hehe, hi: hehe, wk: wkwk, wq: wkwk}}
    stretch: {doubles: ag}
    slang: {clitics: [nya, ku, mu, lah], lowercase_only: [d, n, r, w], as_typed: [btw, dm]}
    rewrites: {lowest: 3.5}
    reduplication: {prefixes: [ber, ter, di, se, meng, mem, men, me]}
    loanwords: {prefixes: [nge, di], suffixes: {nya: the}}
    spelling:
      confidence: 0.7
      sounds: {f: p, v: p, q: k, kh: k, z: s, sy: s, sh: s, x: ks, y: i, oe: u, dj: j, tj: c, ch: c, ph: p, th: t, dh: d}
      # Learned by tools/learn_spelling.py.
      weights: {keep: 0.41, own_frequency: 0.0, listed: 0.0, shortness: 3.25, odd_letters: -2.05,
        inflected: 2.0, scored_form: 0.38, two_words: 1.29, strange_neighbours: 0.29, frequency: 1.45,
        frequency_gain: 0.0, checked: 0.0, likeness: 0.72, same_sound: 2.22, only_accents: -0.2,
        lost_accent: -0.44, second_edit: -2.31, first_letter: -1.75, last_letter: -1.65, swapped: 2.64,
        doubled: -1.25, undoubled: -1.27, missing: 1.26, missing_vowel: 0.34, extra: -1.27, extra_vowel: -0.47,
        extra_near_key: -0.42, near_key: -0.66, other_vowel: 0.41, other_letter: -1.83}
      # For `method: thresholds`.
      slips: [swap, double, missing, extra, key]
      sure_length: 7
  score: {positive_above: 0.45}
