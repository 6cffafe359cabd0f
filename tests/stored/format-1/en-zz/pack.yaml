name: Tiny English
labels: {negative: [grumpy]}
recipe: {score: {positive_above: 0.45}}
