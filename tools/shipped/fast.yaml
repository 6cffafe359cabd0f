description: The steps of a shipped model. tools/shipped supplies the posts.
normalize: {spelling: false, swaps: true, ratings: true, non_answers: true, people: true}
features:
  words: {dictionary_only: true}
  pairs: {min_count: 3, most: 100000, dictionary_only: true}
  letters: {bits: 17}
  rules: {flips: true}
  context: {scale: 2}
classify: {name: maxent, c: 0.25, rounds: 80}
