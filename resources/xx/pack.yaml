name: Any other language (emoji and emoticons only)
stands_for: [pt, fr, it, de, nl, tr, fil, pl, ca, sv]
stands_for_distant: [ro, cs, sk, sl, da, nb, fi, hu, lt, lv]
