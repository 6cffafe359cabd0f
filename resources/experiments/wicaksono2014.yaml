title: Wicaksono and others (2014)
description: >-
  Classifiers trained with no labels: three seeders and two classifiers. The paper used 5.3 million
  Indonesian posts and found lexicon seeds 7 to 13 points above emoticon seeds for polarity.
metrics: [polarity_accuracy]

data:
  # Neutral posts come from news accounts, so only a pool with an author column can do the opinion task.
  es: {lang: es, pool: es/pool.csv, test: es/umsab-test.csv}
  id:
    lang: id
    repeated_rows: keep
    pool: id/pool.csv
    test: [id/indolem-test.csv, id/smsa-test.csv]
    classes: [negative, positive]
  en:
    lang: en
    repeated_rows: keep
    pool: en/pool.csv
    test: [en/semeval2013-test.csv, en/tweeteval-test.csv]
    classes: [negative, positive]

systems:
  # The paper's baseline: every post with an emoticon, and no expansion.
  emoticons, naive Bayes:
    recipe: wicaksono2014
    set:
      <<: &emoticons {seed.name: emoticons, seed_share: 1, expand.name: none}
      classify: &naive_bayes {opinion: {name: naive_bayes}, polarity: {name: naive_bayes}}
  emoticons, maxent: {recipe: wicaksono2014, set: *emoticons}
  lexicon, naive Bayes: {recipe: wicaksono2014, set: {classify: *naive_bayes}}
  lexicon, maxent: {recipe: wicaksono2014}
  clustering, naive Bayes: {recipe: wicaksono2014, set: {seed.name: clustering, classify: *naive_bayes}}
  clustering, maxent: {recipe: wicaksono2014, set: {seed.name: clustering}}

studies:
  opinion:
    description: The paper's table 7, opinion or not.
    data: [es]
    metrics: [opinion_f1, opinion_precision, opinion_recall]
    baseline: emoticons, maxent
  polarity:
    description: The paper's table 8, positive or negative. Its corpora were cut to one size; these are whole.
    data: [id, en, es]
    baseline: emoticons, maxent
  size:
    description: The paper's figure 1. The pool is sampled here; trained_on in scores.csv is each corpus's size.
    kind: curve
    over: pool
    sizes: [0.05, 0.1, 0.25, 0.5, 1]
    data: [id, en, es]
    systems: ["lexicon, naive Bayes", "lexicon, maxent"]
