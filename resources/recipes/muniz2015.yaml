description: Muñiz (CIMAT 2015). Spanish normalisation with a string kernel, then a bag of words.
normalize:
  order: [unicode, lowercase, laughter, stretch, emoticons, slang, drop, compounds, accents, rewrites, spelling]
  emoticons: {style: class}
  slang: {as_typed: []}
  spelling: {method: ranker, ranker: {name: kernel}}
  drop: {kinds: [link, mention, rt, punctuation, stopword], words: []}
features:
  words: {weighting: count, negation: 0, min_count: 1}
classify: {name: svm}
