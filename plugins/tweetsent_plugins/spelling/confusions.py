"""Valid words that stand for another one beside certain neighbours."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tweetsent.plugin import Batch, Flag, Kind, Language, PerWord, RewritePosts, UsageError


@dataclass
class Confusion:
    """`typed` is `meant` when it follows a word of `after`, or comes before a word of `before`."""

    typed: str
    meant: str
    after: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)


def _confusion(rule: dict[str, Any]) -> Confusion:
    shape = {"typed": str, "meant": str, "after": list, "before": list}
    if not {"typed", "meant"} <= rule.keys() or any(type(v) is not shape.get(k) for k, v in rule.items()):
        raise UsageError(
            f"normalize.spelling.confusions: {rule} needs the words 'typed' and 'meant', "
            "and may have the lists 'after' and 'before'."
        )
    return Confusion(**rule)


def resolver(language: Language, rules: list[dict[str, Any]]) -> RewritePosts:
    confusions = list(map(_confusion, rules))
    named = {word for rule in confusions for word in (rule.typed, *rule.after, *rule.before)}
    numbers = {word: number for number, word in enumerate(named, 1)}
    numbered = PerWord.each(lambda word: numbers.get(word.text, 0), np.intp)
    # For each rule and named word: whether it is the typed one, fits on its left, and fits on its right.
    typed, left, right = np.zeros((3, len(confusions), len(numbers) + 1), bool)
    for row, rule in enumerate(confusions):
        for table, words in ((typed, [rule.typed]), (left, rule.after), (right, rule.before)):
            table[row, [numbers[word] for word in words]] = True
    is_typed, base = typed.any(axis=0), language.lexicon.base

    def resolve(batch: Batch) -> Batch:
        words = batch.per_token(numbered)
        at = is_typed.take(words).nonzero()[0]
        at = at[batch.flags[at] & Flag.IN_HASHTAG == 0]
        fits = typed[:, words[at]] & (left[:, words[at - 1]] | right[:, words[at + 1]])
        if not fits.any():
            return batch
        ids = np.array([batch.vocabulary.number(r.meant, base(r.meant), Kind.WORD) for r in confusions])
        found = fits.any(axis=0)
        return batch.replacing(at[found], at[found] + 1, ids[fits.argmax(axis=0)[found]])

    return resolve
