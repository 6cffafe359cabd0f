description: The reputation monitor's default. Topics from related keywords, ranked by urgency.
# Names of products and places make topics, and a spelling step would change them.
# While `tokenize` and `normalize` stand as here, keywords are taken from the shipped model's reading.
normalize: {spelling: false}
monitor:
  weighting: {name: damped_llr}
  clusterer: {name: related_words, threshold: 0.2}
  themes: {name: word_groups}
  priority: {name: urgency}
  # Model-written. A large pool shows by itself which words go together; a small one needs these.
  synonyms:
    en:
    - slow sluggish laggy
    - expensive pricey overpriced
    - rude impolite disrespectful
    - dirty filthy
    - outage downtime
    - refund reimbursement reimburse
    - parcel package
    - bug glitch
    - app application
    es:
    - lento lenta lentitud lentísimo lentísima
    - caro costoso costosa carísimo carísima
    - grosero grosera maleducado maleducada
    - retraso demora atraso tardanza
    - reembolso devolución reintegro
    - estafa timo
    - fallo falla
    - app aplicación aplicativo
    - celular móvil
    id:
    - lambat lemot lelet lamban
    - telat terlambat ngaret molor
    - mahal kemahalan
    - jutek judes ketus
    - kotor jorok
    - hilang raib lenyap
    - error eror galat
    - tipu penipuan penipu
    - aplikasi apk app
