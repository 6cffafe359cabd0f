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
    slang: {lowercase_only: [k, x, joe, ai, amos], as_typed: [q, k]}
    compounds: {prefixes: {pseudo: seudo, anti: anti, semi: semi, ultra: ultra, mega: mega, hiper: hiper}}
    spelling:
      confidence: 0.5
      sounds: {v: b, z: s, ce: se, ci: si, c: k, qu: k, q: k, ch: ch, h: '', ge: je, gi: ji, ll: i, y: i, x: s, mb: nb, mp: np, ph: f, th: t, tio: sio}
      # Learned by tools/learn_spelling.py.
      weights: {keep: -0.9, own_frequency: 1.71, listed: 2.43, shortness: 1.92, odd_letters: -1.27,
        inflected: 1.53, scored_form: 0.41, two_words: 0.66, strange_neighbours: 0.45, frequency: 1.48,
        frequency_gain: 1.1, checked: 0.28, likeness: 1.09, same_sound: 2.07, only_accents: 0.33,
        lost_accent: -1.39, second_edit: -1.88, first_letter: -1.37, last_letter: -2.08, swapped: 1.65,
        doubled: -1.55, undoubled: 0.92, missing: 1.36, missing_vowel: 1.52, extra: -1.61, extra_vowel: -1.15,
        extra_near_key: -1.12, near_key: -0.38, other_vowel: 0.87, other_letter: -1.82}
  score: {negative_below: -0.45, positive_above: 0.45}
