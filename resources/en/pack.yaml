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
    rewrites: {known: 4.2, margin: 0.5, lowest: 2.5}
    spelling:
      method: learned
      confidence: 0.75
      sounds: {ph: f, ck: k, c: k, ce: se, ci: si, cy: si, sc: sk, sce: se, sci: si, ch: ch, q: k, x: ks, z: s, y: i, wh: w, wr: r, kn: n, gh: '', ea: e, ee: e, ie: e, ei: e, ou: o, tio: sho, sio: sho, ance: ense, ant: ent, able: ible}
      # Learned by tools/learn_spelling.py.
      weights: {keep: -0.24, own_frequency: 1.29, listed: 2.42, shortness: 3.06, odd_letters: -0.68,
        inflected: 1.04, scored_form: -0.08, two_words: 1.56, strange_neighbours: 0.95, frequency: 1.38,
        frequency_gain: 1.2, checked: 0.94, likeness: 0.54, same_sound: 1.76, only_accents: -0.19,
        lost_accent: -0.29, second_edit: -1.49, first_letter: -1.62, last_letter: -1.6, swapped: 1.76,
        doubled: -2.01, undoubled: 0.6, missing: 1.71, missing_vowel: 1.86, extra: -1.51, extra_vowel: -1.23,
        extra_near_key: -0.48, near_key: -0.32, other_vowel: 0.67, other_letter: -2.09}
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
