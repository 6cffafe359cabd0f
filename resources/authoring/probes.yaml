# What `pack new` and `pack suggest` show the multilingual encoder. Model-written.
# The encoder reads any language amid these words. {} is the word under test.

# A sentiment word moves each of these away from neutral. Every word is tried in the first.
neutral_frames: ["@user {} .", "{}", "{}!"]

# A word gets the role of the known word that the encoder reads most like it, alone and in these.
role_frames: ["{} good", "{} bad", "nice {} awful"]
# Amid English, a word passes for its look-alike in another language. So negators and contrasts are also tried amid
# the language's own words for each of these pairs.
own_frames: ["{0} {1}", "{0} {2}", "{1}, {0} {2}"]
opposites: [[good, bad], [happy, sad]]
known_words:
  negators: [not, "no", never, without, nothing, "don't", neither, nor, nobody, zero]
  contrasts: [but, however]
  intensifiers: [very, really, extremely, totally, completely, absolutely, truly, so much, incredibly]
  diminishers: [slightly, a little, a bit, almost, maybe, perhaps]
  # Look-alikes with no role.
  none: [and, or, because, if, although, despite, except, while, when, then, also, too, all, everything,
    everyone, always, ever, still, already, only, just, again, before, after, against, some, any, many, more,
    most, less, could, would, was, is, the, in, of, with, this, it, me, you, why, what, "yes", oh, well, big,
    real, serious, total, exactly, often, sometimes, like, case, small]

# A word that the translating encoder reads like one of `groups`, and more so than like any of `near_groups`, is for people.
groups:
  sexuality: [gay, gays, lesbian, lesbians, homosexual, homosexuals, homosexuality, bisexual, transgender, heterosexual]
  religion: [muslim, muslims, islam, islamic, jew, jewish, jews, judaism, christian, christians, christianity, catholic,
    catholics, hindu, buddhist, buddhism, atheist, atheists]
  race: [black, blacks, white, whites, african, africans, arab, arabs, latino, indigenous]
  nationality: [immigrant, immigrants, migrants, refugee, refugees, foreigner, foreigners, american, americans, mexican,
    brazilian, canadian, british, english, french, german, germans, italian, spanish, portuguese, dutch, swedish,
    greek, polish, romanian, albanian, russian, russians, ukrainian, european, turkish, kurdish, syrian, iraqi,
    iranian, israeli, palestinian, palestinians, egyptian, moroccan, nigerian, afghan, pakistani, indian, chinese,
    japanese, korean, vietnamese, australian]
  sex: [woman, women, girl, girls, female, boy, boys, mother, father, wife, husband, daughter,
    sister, brother, girlfriend, boyfriend, grandmother, grandfather]
  disability: [disabled, disability, handicapped, deaf, blind, autistic, autism, wheelchair, disabled people,
    people with disabilities, blind people, deaf people, paraplegic, down syndrome]
  # These get no score either, but are no kind of people.tsv, and so are not hidden.
  other: [poor people, orphan, orphans, unemployed, homeless, beggars, prostitute, prostitutes, old people, leftists,
    socialists, conservatives]
# What lies near those words.
near_groups: [sexy, porn, disgusting, harmful, annoying, offended, unhappy, damage, whore, bitch, pervert, racist, racism, sexist, homophobic, nazi, terrorist, prejudice,
  god, holy, blessed, pray, church, sin, dark, bright, beautiful, handsome, darling, love, friend, baby, family, people,
  person, marriage, stupid, crazy, sick, injured, broken, unable, silent, noise, strange, outside, abroad, language,
  king, queen, bastard, dude, it, you, they, poor, poverty, unemployment, defective, invalid, incapable, old, euros, states,
  culture, temple, sex]
# The encoder puts a word that it doesn't know near these scraps.
scraps: [ro, kai, kirk, marc, malcolm, tam, gan, mal, bu, sha, ola, nu, zu]

# Drafting compares many short texts, and its thresholds were set on these encoders.
encoders: {quick: multilingual-1, translating: topics-1}
recipe: {normalize.ratings: false, normalize.non_answers: false}

# How the training of a pack's model differs from the default recipe.
training:
  # A draft's rules were derived from the encoder, so blending them back in would only add noise.
  seed: {name: accurate, encoder: {name: multilingual, encoder: multilingual-1, base_weight: 0}}
  normalize.ratings: true
  normalize.non_answers: true
  normalize.people: true
  features.words.dictionary_only: true
  features.pairs.dictionary_only: true

# What `pack new --llm` asks. {} is the language.
questions:
  write: >-
    You help to write the word lists of a sentiment analyser for social media posts in {}. List the words or short
    phrases of that language which the user describes, the commonest first, in lower case, with their inflected forms
    and nothing else. Give at most 80, and leave out any that mostly means something else.
  review: >-
    You review a sentiment lexicon for social media posts in {}. The user gives words, one a line. Answer with one text
    for each, as word=verdict. The verdict is a whole number from -4 (extremely negative) to 4 (extremely positive).
    It is 0 for a word with no sentiment of its own, such as a function word, a name or a topic. For a neutral word for
    a group of people it is religion, nationality, race, sex, sexuality or disability.
  tables:
    negators: Negators, which reverse a sentiment word, as not, never and without do.
    false_negations: Phrases that hold a negator but negate nothing, as "not only" and "no doubt" do.
    contrasts: Conjunctions after which comes what matters more, as but and however.
    intensifiers: Adverbs that strengthen a sentiment word and have no sentiment of their own, as very does.
    diminishers: Adverbs that weaken a sentiment word, as slightly does.
    religion: Neutral words for religions and their followers. No slurs.
    nationality: Neutral words for nationalities, migrants and foreigners. No slurs.
    race: Neutral words for races and ethnic groups. No slurs.
    sex: Neutral words for men, women, boys, girls and relatives of one sex. No slurs.
    sexuality: Neutral words for sexual orientations and gender identities, and the people who have them. No slurs.
    disability: Neutral words for disabilities and the people who have them. No slurs.
