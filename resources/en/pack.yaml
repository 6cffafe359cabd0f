name: English
wordfreq: en
borrows: [vader]
labels:
  negative: [negative, neg, n, n+, very negative]
  neutral: [neutral, neu, neut, none, objective]
  positive: [positive, pos, p, p+, very positive]
recipe:
  normalize:
    order: [unicode, hashtags, lowercase, laughter, stretch, slang, rewrites, vowels, spelling, affixes]
    stretch:
      margin: 2.5
      keep_unknown: true
      interjections: [ah, aw, aye, eh, ew, ha, hm, mm, lmao, lmfao, lol, oh, omg, sh, ugh, uh, um, woo, yay]
    slang: {lowercase_only: [d, n, r, ma, da, ty, ig, wen, dun, fer, ting, chu, mah, dam, min, sec, il, sum, ole, hy, iam]}
    vowels: {lowest: 4.5}
    rewrites: {known: 4.2, margin: 0.5}
    spelling:
      confidence: 0.75
      sounds: {ph: f, ck: k, c: k, ce: se, ci: si, cy: si, sc: sk, sce: se, sci: si, ch: ch, q: k, x: ks, z: s, y: i, wh: w, wr: r, kn: n, gh: '', ea: e, ee: e, ie: e, ei: e, ou: o, tio: sho, sio: sho, ance: ense, ant: ent, able: ible}
      # Learned by tools/learn_spelling.py.
      weights: {keep: -0.12, own_frequency: 1.29, listed: 2.3, shortness: 2.95, odd_letters: -0.57,
        inflected: 0.99, scored_form: -0.1, two_words: 1.64, strange_neighbours: 0.92, frequency: 1.37,
        frequency_gain: 1.13, checked: 1.05, likeness: 0.62, same_sound: 1.61, only_accents: -0.17,
        lost_accent: -0.25, second_edit: -1.16, first_letter: -1.67, last_letter: -1.63, swapped: 1.68,
        doubled: -1.95, undoubled: 0.58, missing: 1.78, missing_vowel: 1.93, extra: -1.59, extra_vowel: -1.25,
        extra_near_key: -0.56, near_key: -0.21, other_vowel: 0.73, other_letter: -2.01}
      # For `method: thresholds`.
      margin: 1.5
      sure_length: 7
      confusions:
        - typed: b
          meant: be
          after: [to, '2', will, would, could, should, can, can't, must, might, may, won't, don't,
                  i'll, it'll, you'll, we'll, they'll, i'd, never, always, not]
        - typed: '2'
          meant: to
          after: [going, want, wants, wanted, try, trying, able, due, listen, listening, forward, welcome,
                  supposed, used, how, thanks]
          before: [be, b, do, get, go, see, hear, know, make, say, come, meet, take, give, find, keep, talk,
                   sleep, eat, work, the, my, your, me, him, her, them, you]
        - typed: '4'
          meant: for
          after: [thanks, pray, praying, wait, waiting, looking, vote, sorry, ready]
          before: [the, a, my, your, me, him, her, us, them, you, being, following, sure, real]
        - typed: w
          meant: with
          before: [a, an, the, my, your, his, her, their, our, me, him, us, them, you, this, that, it]
        - typed: your
          meant: you're
          before: [a, an, the, not, so, such, too, in, at, gonna]
        - typed: ill
          meant: i'll
          before: [be, b, do, get, go, see, let, never, take, have, make, try, give, tell, stay, call]
        - typed: rt
          meant: retweet
          after: [please, a]
          before: [if, for, this, and, to]
