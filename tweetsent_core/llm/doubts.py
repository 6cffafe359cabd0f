"""Asks about the posts that the local model is least sure of, revises the answers, and measures the gain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.labels import UNLABELLED, Codebook, LabelSet, one_hot
from tweetsent_core.llm.asking import LargeModel, codebook_for, wording
from tweetsent_core.llm.correction import FEWEST_KNOWN, Known, corrected, gain, margins, verdict
from tweetsent_core.llm.labeller import as_label
from tweetsent_core.model.results import BY_PERSON, WITH_LABELS, Predictions
from tweetsent_core.model.targets import Targets, each_target
from tweetsent_core.progress import log
from tweetsent_core.text.mentions import Target
from tweetsent_core.views import Table, counted

# A tenth of the budget goes to labelled posts, from FEWEST_KNOWN to so many, and never over a third.
MOST_KNOWN = 400
ONE_CLASS_ONLY = "A large model is measured and corrected by labels only where a post has one class."
Key = tuple[str, str]
"""A post's wording and its target."""

FOLDS = 5


@dataclass
class Answered:
    """Some posts with their local answers. `gold` has the class numbers that a person gave, if any."""

    texts: Sequence[str]
    targets: Targets | None
    local: Predictions
    gold: Ints | None = None

    @cached_property
    def keys(self) -> list[Key]:
        """The wording is empty for a post that must get no answer: it is blank, or about something else."""
        targets = each_target(Target("") if self.targets is None else self.targets, len(self.texts))
        is_due = np.array(list(map(bool, self.local.languages)), bool)
        for row in (
            self.local.is_unanswered.nonzero()[0].tolist() if isinstance(self.targets, str | Target) else ()
        ):
            names = targets[row].name, *targets[row].aliases
            is_due[row] = any(name.casefold() in self.texts[row].casefold() for name in names)
        return [
            (wording(text) if due else "", ", also called ".join([target.name, *target.aliases]))
            for text, target, due in zip(self.texts, targets, is_due, strict=True)
        ]


class Doubt(NamedTuple):
    margin: float
    text: str
    local: Floats
    gold: int


class SecondOpinion:
    """`offer` each part of the input, `ask` once, then `revise` each part. It holds only what it will ask."""

    def __init__(
        self, llm: LargeModel, stored: Codebook | None, label_set: LabelSet, local_name: str
    ) -> None:
        self._llm, self._labels, self._local_name = llm, label_set, local_name
        self.codebook = codebook_for(label_set, stored)
        self._unlabelled, self._labelled = dict[Key, Doubt](), dict[Key, Doubt]()
        self._said, self._given = dict[Key, int](), dict[Key, int]()
        self._known: Known | None = None
        self._most = llm.limit
        self._most_known = min(self._most // 3, max(FEWEST_KNOWN, self._most // 10), MOST_KNOWN)

    def learn(self, part: Answered) -> None:
        """Takes labelled posts from elsewhere. Their labels hold for the same posts in the input."""
        keys = part.keys
        self._given = {
            k: int(n) for k, n in zip(keys, self._gold(part, keys), strict=True) if n != UNLABELLED
        }
        self.offer(part, is_input=False)

    def offer(self, part: Answered, is_input: bool = True) -> None:
        keys, local = part.keys, part.local.probabilities
        gold, margin = self._gold(part, keys), margins(local, self.codebook.several)
        if self.codebook.several and (gold != UNLABELLED).any():
            raise UsageError(ONE_CLASS_ONLY)
        # Only posts that both models read can compare them.
        pools = [(self._labelled, (gold != UNLABELLED) & (margin >= 0), self._most_known)]
        pools += [(self._unlabelled, gold == UNLABELLED, self._most)] * is_input
        for pool, is_in, most in pools:
            surest = max(each.margin for each in pool.values()) if len(pool) >= most > 0 else np.inf
            for row in sorted((is_in & (margin <= surest)).nonzero()[0].tolist(), key=margin.__getitem__):
                if keys[row][0] and (keys[row] not in pool or margin[row] < pool[keys[row]].margin):
                    pool[keys[row]] = Doubt(margin[row], part.texts[row], local[row].copy(), gold[row])
            kept = nsmallest(most, pool.items(), key=lambda item: (item[1].margin, item[0]))
            pool.clear()
            pool.update(kept)

    def ask(self) -> None:
        llm, asked = self._llm, [*self._labelled.items(), *self._unlabelled.items()][: self._most]
        if llm.left < len(asked):
            log.warning("Earlier calls have left %s of this LargeModel's limit.", counted(llm.left, "post"))
        llm.announce(len(asked))
        answers = llm.ask([each.text for _, each in asked], self.codebook, [key[1] for key, _ in asked])
        llm.report()
        self._said = {
            key: self._labels.number(as_label(a))
            for (key, _), a in zip(asked, answers, strict=True)
            if a is not None
        }
        if both := [
            (d.local, self._said[key], d.gold) for key, d in self._labelled.items() if key in self._said
        ]:
            self._known = Known(*map(np.array, zip(*both, strict=True)))
            log.info(
                "On %s that the local model was least sure of, %s. Replies are corrected by those labels.",
                counted(len(both), "labelled post"),
                verdict(self._known, self._labels, llm.name),
            )

    def revise(self, part: Answered) -> Predictions:
        keys, local = part.keys, part.local
        gold, said = self._gold(part, keys), np.array([self._said.get(key, UNLABELLED) for key in keys], int)
        probabilities = corrected(local.probabilities, said, self._known, self._labels)
        probabilities[gold != UNLABELLED] = one_hot(gold[gold != UNLABELLED], self._labels)
        by = np.where(local.classes == UNLABELLED, "", self._local_name).astype(object)
        by[said != UNLABELLED] = self._llm.name + WITH_LABELS * (self._known is not None)
        by[gold != UNLABELLED] = BY_PERSON
        named = local.names_target
        if named is not None and isinstance(part.targets, str | Target):
            named = named | (by != "")
        return replace(local, probabilities=probabilities, names_target=named, answered_by=by)

    def _gold(self, part: Answered, keys: list[Key]) -> Ints:
        gold = np.array([self._given.get(key, UNLABELLED) for key in keys], int)
        gold = gold if part.gold is None else np.where(part.gold == UNLABELLED, gold, part.gold)
        return np.where([bool(words) for words, _ in keys], gold, UNLABELLED)

    def on(self, texts: Sequence[str], targets: Targets | None, local: Predictions) -> Predictions:
        """All three steps, for posts that are in memory."""
        self.offer(part := Answered(texts, targets, local))
        self.ask()
        return self.revise(part)


@dataclass
class Trial:
    """`systems` has each one's macro-F1, and its difference from the local model with a 95% interval."""

    posts: int
    systems: dict[str, dict[str, float]]
    verdict: str

    def table(self) -> Table:
        rows = [
            (
                name,
                f"{s['macro_f1']:.1f}",
                *(f"{s[key]:+.1f}" * bool(n) for key in ("difference", "low", "high")),
            )
            for n, (name, s) in enumerate(self.systems.items())
        ]
        return Table(["system", "macro-F1", "difference", "95% from", "to"], rows, range(1, 5))


def try_out(llm: LargeModel, codebook: Codebook, posts: Answered) -> Trial:
    """Measures the local model, a large one and the two together on a random sample of labelled posts.

    It is drawn by hash, so a larger limit pays only for the added posts.
    """
    if codebook.several:
        raise UsageError(ONE_CLASS_ONLY)
    labels, local, keys = posts.local.label_set, posts.local.probabilities, posts.keys
    gold = np.asarray(posts.gold)
    rows = ((gold != UNLABELLED) & (posts.local.classes != UNLABELLED)).nonzero()[0].tolist()
    rows.sort(key=lambda row: sha256(ascii(keys[row]).encode()).digest())
    llm.announce(len({keys[row] for row in rows}))
    answers = llm.ask([posts.texts[row] for row in rows], codebook, [keys[row][1] for row in rows])
    llm.report()
    if not (said := {row: labels.index(a) for row, a in zip(rows, answers, strict=True) if a is not None}):
        raise InputError(f"{llm.name} labelled no post, so it can't be measured.")
    known = Known(local[list(said)], np.array(list(said.values())), gold[list(said)])
    is_doubtful = margins(known.local).argsort(kind="stable").argsort() < len(said) / 4
    # Copies are next to each other, and so share a fold.
    held_out, fold = known.local.copy(), np.arange(len(said)) * FOLDS // len(said)
    for is_out in (fold == number for number in range(FOLDS)):
        others = Known(*(each[~is_out] for each in known))
        held_out[is_out] = corrected(known.local[is_out], known.said[is_out], others)
    systems = {
        "local": known.local,
        "large": corrected(known.local, known.said),
        "large on the least sure quarter": corrected(
            known.local, np.where(is_doubtful, known.said, UNLABELLED)
        ),
        "large, corrected by the other labels": held_out,
    }
    gains = {name: gain(known, probabilities, labels) for name, probabilities in systems.items()}
    return Trial(
        len(said),
        {
            name: {"macro_f1": score, "difference": lead.value, "low": lead.low, "high": lead.high}
            for name, (score, lead) in gains.items()
        },
        f"On a random {counted(len(said), 'post')} that both answered, {verdict(known, labels, llm.name)}.",
    )
