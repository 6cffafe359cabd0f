# The comment that opens each table of a new pack.
lexicon: term, score from -4 to 4, optional score when negated
slang: form, normal form. One word in, one or more words out
negators: term, optional side (before, after or both). It reverses sentiment words
false_negations: phrase. It holds a negator but negates nothing
intensifiers: term, factor above 1, optional side (before, after or both)
diminishers: term, factor below 1, optional side (before, after or both)
contrasts: term. What follows it outweighs what came before
stopwords: word. It carries no topic. Never a negator or a sentiment word
protected: word. It is never respelt and never reduced to a stem
news_accounts: handle, without @. Its posts seed the neutral class
people: term, kind (religion, nationality, race, sex, sexuality, disability, name, capitalised or before a name). It must not move a model
ratings: word, role (a number, star, out of, rates, if, other, class, or one of the grades worst, bad, good and best)
non_answers: term, optional role (filler). A post of only these says nothing, as "no comment" does
affixes: from, to. A hyphen stands for the rest of the word; earlier rules win
rewrites: regular expression, replacement. It proposes a standard spelling
words: word, count. Only for a language that wordfreq lacks
spellings: meaning (as text, date, month_1 or thousand), then the ways in which files write it
comparisons: term, role of the name that follows it (rival, dropped or chosen)
mail: term, role (as greeting, wrote, closing or footer; the manual's page on the pack format has them all)
swearing: word that people mask, as in sh*t. The commonest come first
