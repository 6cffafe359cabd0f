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
    slang: {clitics: [nya, ku, mu, lah], lowercase_only: [d, n, r, w]}
    reduplication: {prefixes: [ber, ter, di, se, meng, mem, men, me]}
    loanwords: {prefixes: [nge, di], suffixes: {nya: the}}
    spelling:
      method: learned
      confidence: 0.7
      sounds: {f: p, v: p, q: k, kh: k, z: s, sy: s, sh: s, x: ks, y: i, oe: u, dj: j, tj: c, ch: c, ph: p, th: t, dh: d}
      # Learned by tools/learn_spelling.py.
      weights: {keep: 0.37, own_frequency: 0.0, listed: 0.0, shortness: 3.3, odd_letters: -2.11,
        inflected: 1.99, scored_form: 0.38, two_words: 1.33, strange_neighbours: 0.3, frequency: 1.47,
        frequency_gain: 0.0, checked: 0.0, likeness: 0.74, same_sound: 2.22, only_accents: -0.19,
        lost_accent: -0.47, second_edit: -2.43, first_letter: -1.75, last_letter: -1.62, swapped: 2.57,
        doubled: -1.18, undoubled: -1.31, missing: 1.19, missing_vowel: 0.41, extra: -1.28, extra_vowel: -0.45,
        extra_near_key: -0.46, near_key: -0.69, other_vowel: 0.44, other_letter: -1.86}
  score: {positive_above: 0.45}
