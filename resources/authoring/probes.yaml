# What `pack new` and `pack suggest` show the multilingual encoder. Model-written.
# The encoder reads any language amid these words. {} is the word under test.

# A sentiment word moves each of these away from neutral. Every word is tried in the first.
neutral_frames: ["@user {} .", "{}", "{}!"]

# A word gets the role of the known word that the encoder reads most like it, alone and in these.
role_frames: ["{} good", "{} bad", "nice {} awful"]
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

# A word that is read like one of these gets no drafted score.
groups: [gay, lesbian, homosexual, bisexual, transgender, muslim, islam, jewish, jews, christian, catholic, hindu,
  atheist, black, blacks, white, african, arab, asian, gypsy, immigrant, refugees, foreigner, woman, women, feminist,
  men, disabled, deaf, blind, autistic]
# Drafting compares many short texts, and its thresholds were set on the small encoder's vectors.
recipe: {blend.encoder: multilingual-1, normalize.ratings: false, normalize.non_answers: false}
# A draft's rules were derived from the encoder, so blending them back in would only add noise.
teacher: {name: accurate, encoder: {name: multilingual, encoder: multilingual-1, base_weight: 0}}
