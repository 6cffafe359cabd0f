description: Any classes from a codebook's descriptions, as the shipped encoder reads them. The default with --codebook.
seed: {name: codebook}
expand: {name: none}
label_rest: true
# The encoder reads only these.
most_posts: 10000
label_weight: 4
features:
  words: {}
  letters: {}
  meaning: {scale: 3, encoder: {name: multilingual, encoder: topics-1}}
classify: {name: maxent, c: 2, balance: 0.5}
