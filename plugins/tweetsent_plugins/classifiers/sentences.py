"""Writes a batch's normalised words out again as the sentences that an encoder reads."""

import numpy as np

from tweetsent.plugin import HIDDEN, Batch, Flag, Kind
from tweetsent_plugins.normalizers.non_answers import NON_ANSWER
from tweetsent_plugins.normalizers.people import PERSON

MASK = "<mask>"
# The encoder knows these in any language's company. One stands in for a word that the user scored.
SCORED_WORDS = {
    -4: "horrible",
    -3: "terrible",
    -2: "bad",
    -1: "poor",
    1: "nice",
    2: "good",
    3: "great",
    4: "perfect",
}
CLINGING = ".,!?:;"


def sentences(batch: Batch) -> list[str]:
    """Links are left out, and a run of one emoji, mark or stand-in is written once."""
    words, found, parts, last = batch.vocabulary.words, [], list[str](), ""
    scores = batch.language.lexicon.score[batch.entries]
    grades = (np.sign(scores) * np.maximum(np.abs(scores).round(), 1)).tolist()
    for number, flags, grade in zip(batch.ids.tolist(), batch.flags.tolist(), grades, strict=True):
        word = words[number]
        text, kind = word.text, word.kind
        if kind == Kind.END:
            found.append("".join(parts).strip().encode(errors="replace").decode())
            parts, last = [], ""
            continue
        if word in (PERSON, HIDDEN):
            text = SCORED_WORDS.get(grade, MASK)
        elif word == NON_ANSWER:
            text = "n/a"
        elif kind == Kind.MENTION:
            text = "@user"
        elif kind == Kind.PUNCTUATION:
            text = text[:3]
        elif flags & Flag.TITLE:
            text = text[:1].upper() + text[1:]
        if kind != Kind.LINK and (text != last or kind == Kind.WORD):
            parts.append(text if kind == Kind.PUNCTUATION and text[0] in CLINGING else f" {text}")
            last = text
    return found
