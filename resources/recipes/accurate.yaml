description: The shipped multilingual encoder, blended with the pack's fast model or its rules. Needs no training.
start_from: shipped
blend: {name: multilingual, sure_above: 0.7}
without_shipped_model:
  start_from: null
  normalize: {spelling: false, ratings: true, non_answers: true, people: true}
