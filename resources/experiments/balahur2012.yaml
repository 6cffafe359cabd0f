title: Balahur and Tanev (2012)
description: >-
  Lexicon rules (optah2012) against an SVM over word roles (opal2012). The paper used the RepLab 2012
  posts, so its figures can't be set beside these.
metrics: [accuracy, macro_f1]

data:
  en: {lang: en, repeated_rows: keep, train: en/semeval2013-train.csv, test: [en/semeval2013-test.csv, en/tweeteval-test.csv]}
  es: {lang: es, train: es/umsab-train.csv, test: es/umsab-test.csv}

systems:
  optah2012:
  opal2012:
