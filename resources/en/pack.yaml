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
    spelling: {margin: 1.5, sure_length: 7}
    rewrites: {known: 4.2, margin: 0.5, lowest: 2.5}
