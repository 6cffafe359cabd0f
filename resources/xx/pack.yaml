name: Any other language (emoji and emoticons only)
stands_for: [pt, fr, it, de, nl, tr, fil, pl, ca, sv]
stands_for_distant: [ro, cs, sk, sl, da, nb, fi, hu, lt, lv]
# The languages in which `--model accurate` answers. docs/model-card.md says how each was checked.
encoder_checked_in: [
  en, es, id, pt, ar, bg, ca, cs, da, de, el, fa, fi, fr, he, hi, hu, it, ja, ko, lt, lv, ms, nb, nl, pl, ro, ru, sk, sl,
  sv, tr, uk, ur, vi, zh,
]
