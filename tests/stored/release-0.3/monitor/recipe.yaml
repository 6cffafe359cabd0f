extends: null
lang: en
format: 1
description: The reputation monitor's default. Topics from related keywords, ranked
  by urgency.
word_files: []
monitor:
  weighting: {name: damped_llr, fade: 2.0, lone_words: 0.5}
  clusterer: {name: related_words, threshold: 0.2, block: 1000, lend: 1.0, neighbours: 6}
  priority: {name: urgency, alert_share: 0.45, fewest_complaints: 3, pool_factor: 0.3,
    many_complaints: 50, viral_reposts: 100, share_power: 3.0, least_part: 0.05, standing_out: 0.7}
  themes: {name: word_groups, most: 14, keywords: 400, threshold: 0.15, largest_share: 0.25}
  memory: {threshold: 0.35, runs: 30}
  synonyms:
    en: [slow sluggish laggy, expensive pricey overpriced, rude impolite disrespectful,
      dirty filthy, outage downtime, refund reimbursement reimburse, parcel package,
      bug glitch, app application]
    es: [lento lenta lentitud lentísimo lentísima, caro costoso costosa carísimo carísima,
      grosero grosera maleducado maleducada, retraso demora atraso tardanza, reembolso
        devolución reintegro, estafa timo, fallo falla, app aplicación aplicativo,
      celular móvil]
    id: [lambat lemot lelet lamban, telat terlambat ngaret molor, mahal kemahalan,
      jutek judes ketus, kotor jorok, hilang raib lenyap, error eror galat, tipu penipuan
        penipu, aplikasi apk app]
  sentiment: shipped
  fewest_keywords: 1
  by_language: {}
tokenize: {name: tweet}
normalize:
  order: [unicode, hashtags, lowercase, laughter, stretch, slang, rewrites, vowels,
    affixes]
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
  affixes: {name: affixes}
score: {name: rules, negation_reach: 3, negated_positive: -0.8, negated_negative: -0.15,
  before_contrast: 0.5, after_contrast: 1.3, capitals: 1.3, stretched: 1.3, title_case: 0.4,
  exclamation: 1.3, question: 0.7, repeated: 0.3, negative_below: -0.7, positive_above: 0.7}
