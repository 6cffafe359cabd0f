title: NTNUSentEval (2016)
description: >-
  Trained on the SemEval 2013 set. The paper's accuracy is 72.3 (2013) and 69.1 (2014); its F1-PN is
  58.3 (2016), 64.1 (SMS) and 71.9 (LiveJournal).
metrics: [f1_pn, accuracy]

data:
  semeval:
    lang: en
    repeated_rows: keep
    train: en/semeval2013-train.csv
    test:
      Twitter 2013: en/semeval2013-test.csv
      Twitter 2014: en/semeval2014-test.csv
      Twitter 2016: en/semeval2016-test.csv
      SMS 2013: en/sms2013-test.csv
      LiveJournal 2014: en/livejournal2014-test.csv

systems:
  one step: ntnu2016
  two steps:
    recipe: ntnu2016
    set:
      classify: {name: two_step, opinion: {name: svm, c: 0.1}, polarity: {name: svm, c: 0.1}}
  tuned:
    recipe: ntnu2016
    grid:
      classify.c: [0.03, 0.1, 0.3]
      features.word_ngrams.longest: [2, 5]

studies:
  steps:
    description: The paper's table 4, one step against two.
    systems: [one step, two steps]
  ablation:
    description: The paper's table 3. Part-of-speech counts are empty unless the recipe names a spaCy pipeline.
    kind: ablation
    systems: [one step]
  grid:
    description: A part of the paper's search, which chose c = 0.1 and word n-grams up to 5.
    systems: [one step, tuned]
