description: Any classes from a few words for each, spread to similar posts by the shipped encoder.
seed: {name: words, words: {}}
expand: {name: spread}
most_posts: 20000
label_weight: 10
features:
  words: {}
  letters: {}
  meaning: {scale: 3}
classify: {name: maxent, c: 0.3, balance: 1}
