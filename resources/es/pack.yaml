name: Spanish
wordfreq: es
labels:
  negative: [negativo, negativa]
  neutral: [neutro, neutra]
  positive: [positivo, positiva]
recipe:
  normalize:
    order: [unicode, hashtags, lowercase, laughter, stretch, slang, compounds, accents, rewrites, vowels, spelling, affixes]
    laughter: {forms: {ja: ja, je: je, ji: je, ha: ja}, tidy: true}
    stretch: {known: 4.4, margin: 1.0, doubles: celnr, accent_is_stress: true}
    accents: {ambiguous: "[^i]ó$|^(?:más|aún|secretaría|pérdidas?|públicas?|críticas?|ánimo|término)$"}
    slang: {lowercase_only: [k, x, joe, ai, amos], as_typed: [q]}
    compounds: {prefixes: {pseudo: seudo, anti: anti, semi: semi, ultra: ultra, mega: mega, hiper: hiper}}
    spelling:
      method: learned
      confidence: 0.5
      sounds: {v: b, z: s, ce: se, ci: si, c: k, qu: k, q: k, ch: ch, h: '', ge: je, gi: ji, ll: i, y: i, x: s, mb: nb, mp: np, ph: f, th: t, tio: sio}
      # Learned by tools/learn_spelling.py.
      weights: {keep: -0.86, own_frequency: 1.77, listed: 2.37, shortness: 2.11, odd_letters: -1.51,
        inflected: 1.6, scored_form: 0.47, two_words: 0.56, strange_neighbours: 0.54, frequency: 1.59,
        frequency_gain: 1.09, checked: 0.35, likeness: 1.09, same_sound: 2.19, only_accents: 0.35,
        lost_accent: -1.65, second_edit: -2.28, first_letter: -1.38, last_letter: -2.12, swapped: 1.65,
        doubled: -1.53, undoubled: 0.89, missing: 1.19, missing_vowel: 1.38, extra: -1.55, extra_vowel: -1.23,
        extra_near_key: -1.08, near_key: -0.44, other_vowel: 0.83, other_letter: -1.88}
  score: {negative_below: -0.45, positive_above: 0.45}
