description: The best from word lists and the pool alone. It uses no shipped model.
seed:
  name: combine
  # No news accounts: they teach the model that all formal prose is neutral.
  seeders: [rules, emoticons]
expand: {name: guided_em}
label_weight: 10
features:
  words: {min_count: 3}
  rules: {}
classify: {name: maxent, c: 3}
