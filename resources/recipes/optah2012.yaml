description: Balahur and Tanev (RepLab 2012). Their lexicon rules, and their reputation monitor. Needs no training.
normalize:
  order: [unicode, lowercase, stretch, emoticons, slang]
score:
  name: optah2012
  # The paper's two examples of the slang that it added.
  slang: {lol: 4, joder: -4}
monitor:
  sentiment: recipe
  fewest_keywords: 3
  weighting: {name: llr}
  clusterer: {name: agglomerative, threshold: 0.25}
  priority: {name: any_negative}
