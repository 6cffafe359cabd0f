title: Muñiz (2015)
description: >-
  Does ranking a spell checker's candidates by a string kernel help sentiment? The talk gives no figures.
  tools/compare_rankers.py compares the same rankers on misspellings.

data:
  es: {lang: es, train: es/umsab-train.csv, test: [es/umsab-test.csv, es/intertass-dev.csv]}

systems:
  kernel: muniz2015
  edit distance: {recipe: muniz2015, set: {normalize.spelling.ranker.name: edit_distance}}
  frequency: {recipe: muniz2015, set: {normalize.spelling.ranker.name: frequency}}
  learned: {recipe: muniz2015, set: {normalize.spelling.method: learned}}
  no spelling: {recipe: muniz2015, set: {normalize.spelling: false}}
