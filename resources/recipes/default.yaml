description: The accurate model teaches a sample of the pool, and the pack's fast model is adapted to that.
start_from: shipped
seed: {name: accurate}
expand: {name: none}
label_rest: true
label_weight: 2
features:
  words: {}
classify: {name: maxent, c: 2}

without_shipped_model:
  start_from: null
  normalize: {spelling: false, ratings: true, non_answers: true, people: true}
  features:
    pairs: {}
    letters: {}
    rules: {flips: true}
    context: {}
  classify: {balance: 1}
