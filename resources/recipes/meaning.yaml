description: The linear recipe plus the shipped encoder's vectors. Slow; train's default for classes of your own.
extends: linear
features:
  meaning: {}
classify: {name: keyword_maxent, c: 1.5, balance: 1, calibrate: 3}

# The encoder reads every post that the classifier learns from.
most_posts: 20000
