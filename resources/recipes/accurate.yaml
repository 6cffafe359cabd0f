description: The shipped multilingual encoder, blended with the pack's fast model or its rules. Needs no training.
start_from: shipped
blend: {name: multilingual}
without_shipped_model:
  start_from: null
  normalize: {spelling: false, people: true}
