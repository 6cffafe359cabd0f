# What the contract checks make their posts from.

# For a pack with no word lists, so that the checks need no particular language.
lexicon: {zabu: 3.0, zeli: 2.0, zomi: 1.5, kruk: -3.0, krag: -2.0, kresh: -1.5}
negator: nuk
fillers: [lorem, ipsum, dolor, amet, tempor, magna, aliqua, veniam]
# For negative, neutral and positive posts.
symbols: [["😡", ":("], ["", "10:30"], ["😍", ":)"]]
awkward:
  - ""
  - " "
  - "?!"
  - "@someone https://example.org/a #TwoWords"
  - "LOREEEM &amp; ｉｐｓｕｍ２"
  - "👩🏽‍💻"
