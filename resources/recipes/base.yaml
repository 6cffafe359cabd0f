extends: null
description: The defaults under every recipe. A pack's own defaults go on top of these.
tokenize: {name: tweet}
normalize:
  order: [unicode, hashtags, lowercase, laughter, stretch, slang, rewrites, accents, affixes]
score: {name: rules}
trust: {labels: {}}
choose: {name: random}

# Sections: keys that any recipe may hold, and that the command which reads them checks.
monitor: null
