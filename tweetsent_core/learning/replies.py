"""Asks a large model about a pool in rounds, and keeps its replies apart from people's labels."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from tweetsent_core.annotation.journal import key_of
from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import UNLABELLED, Codebook, LabelSet
from tweetsent_core.llm.asking import LargeModel, codebook_for
from tweetsent_core.llm.correction import Known, corrected, margins, verdict
from tweetsent_core.llm.labeller import as_label
from tweetsent_core.model.seeding import Posts, Seeder, as_votes
from tweetsent_core.progress import log
from tweetsent_core.recipe import Recipe
from tweetsent_core.views import counted

REPLIES = ".tweetsent-replies.json"
ROUNDS = 5
# One post in so many is drawn at random, which finds a class that the local model is sure is absent.
RANDOM_EVERY = 8
# To measure the large model on posts that a person labelled: the most posts, and the most of the budget.
MOST_CHECKED, CHECKED_SHARE = 300, 0.4
# With fewer, its replies are taken as they are.
FEWEST_CHECKED = 20


@dataclass
class Replies:
    """What one large model said under one codebook."""

    name: str = ""
    codebook: str = ""
    """A hash of what it was asked."""
    labels: dict[str, str] = field(default_factory=dict)
    """By the posts' keys."""

    @classmethod
    def of(cls, recipe: Recipe, llm: LargeModel | None, folder: Path | None = None) -> Self:
        """Those that the folder holds from `llm`, or else from the model that was asked last."""
        asked = hashlib.sha256(json.dumps(asdict(_codebook(recipe)), sort_keys=True).encode()).hexdigest()
        stored = cls._stored(folder) if folder else []
        for replies in reversed(stored):
            if replies.codebook == asked and (llm is None or replies.name == llm.name):
                log.info("Using %d replies of %s from this folder.", len(replies.labels), replies.name)
                return replies
        if stored and llm is None:
            log.warning("This folder's replies of %s are to another codebook, and not used.", stored[-1].name)
        return cls(llm.name if llm else "", asked)

    def write(self, staging: Path, folder: Path) -> None:
        if self.labels:
            kept = [r for r in self._stored(folder) if (r.name, r.codebook) != (self.name, self.codebook)]
            (staging / REPLIES).write_text(json.dumps([*map(asdict, [*kept, self])]), encoding="utf-8")

    def classes(self, texts: Sequence[str], label_set: LabelSet) -> Ints:
        said = (self.labels.get(key_of(text)) for text in texts)
        return np.array([UNLABELLED if label is None else label_set.number(label) for label in said], int)

    @classmethod
    def _stored(cls, folder: Path) -> list[Self]:
        try:
            stored = json.loads((folder / REPLIES).read_bytes()) if (folder / REPLIES).exists() else []
            return [cls(**each) for each in stored]
        except (ValueError, TypeError):
            raise InputError(f"{folder / REPLIES} is damaged. Delete it, and run again with --llm.") from None


@dataclass
class ReplySeeder(Seeder):
    """Votes a large model's replies. No recipe can name it."""

    origin: str = ""
    said: dict[str, Floats] = field(default_factory=dict)
    """Class probabilities, by the posts' texts."""
    comparison: str = ""

    def vote(self, posts: Posts) -> Floats:
        nothing = np.zeros(len(posts.label_set))
        return np.array([self.said.get(text, nothing) for text in posts.batch.texts])


def teach(
    seeder: Seeder, sample: Posts, recipe: Recipe, replies: Replies, llm: LargeModel | None
) -> ReplySeeder:
    """Adds what `llm` says to `replies`, and refits the seeder on those and on the user's labels."""
    texts, names, given = sample.batch.texts, sample.label_set, sample.given
    said, is_labelled = replies.classes(texts, names), sample.labels != UNLABELLED
    # Taught by the user's labels, the seeder would seem better on them than it is.
    local = seeder.refit(np.zeros_like(given)).checked_vote(sample)
    local = np.where(local.any(axis=1, keepdims=True), local, 1 / len(names))
    # A model that was trained on the labels can't be measured on them.
    can_check = is_labelled & (not any(each.wants_model for each in recipe.seeders))

    def known() -> Known:
        both = can_check & (said != UNLABELLED)
        return Known(local[both], said[both], sample.labels[both])

    def taught() -> Floats:
        labels, is_said = as_votes(said, names), said != UNLABELLED
        if len(known().gold) >= FEWEST_CHECKED and not names.several:
            labels[is_said] = corrected(local[is_said], said[is_said], known())
        elif names.is_sentiment:
            # Unlike a guess from descriptions, the local answer rests on people's labels, so it keeps a say.
            labels[is_said] = corrected(local[is_said], said[is_said])
        return np.where(is_labelled[:, None], given, labels)

    if llm:
        # Earlier replies count toward the limit, so that the same command again sends nothing.
        is_open, codebook = said == UNLABELLED, _codebook(recipe)
        limit = max(llm.left - int((~is_open).sum()), 0)
        order, spare = np.random.default_rng(recipe.random_seed).permutation(len(texts)), llm.left - limit
        checks = min(MOST_CHECKED, int(llm.left * CHECKED_SHARE)) - int((is_labelled & ~is_open).sum())

        def ask(rows: Ints) -> None:
            is_open[rows] = False
            for row, answer in zip(rows, llm.ask([texts[row] for row in rows], codebook), strict=True):
                if answer is not None:
                    label = as_label(answer)
                    replies.labels[key_of(texts[row])], said[row] = label, names.number(label)

        if limit:
            llm.announce(min(limit, int(is_open.sum())))
            ask(order[(is_open & can_check)[order]][: np.clip(checks, 0, limit)])
        else:
            log.info("Nothing is sent. To ask about more posts, raise --llm-posts.")
        rounds = ROUNDS
        # Copies are free, so the last round may leave some of the budget for another.
        while llm.left > spare and len(rows := order[(is_open & ~is_labelled)[order]]):
            votes = seeder.refit(taught()).checked_vote(sample)[rows]
            ask(rows[_doubtful_first(votes, names)[: math.ceil((llm.left - spare) / rounds)]])
            rounds = max(rounds - 1, 1)
        if limit:
            llm.report()
    seeder.refit(labels := taught())
    # A reply that the user's labels show to be unlikely is left to the seeder.
    stands = (names.most_likely(labels) == said) & ~is_labelled & (said != UNLABELLED)
    kept = {texts[row]: labels[row] for row in stands.nonzero()[0].tolist()}
    return ReplySeeder(
        replies.name, kept, _comparison(known(), names, replies.name) if len(known().gold) else ""
    )


def _doubtful_first(votes: Floats, label_set: LabelSet) -> Ints:
    """By least margin. The posts come in random order, and some keep their places."""
    leads = margins(votes, label_set.several)
    # A seeder learns nothing from a post that it did not read.
    places = np.argsort(np.argsort(np.where(votes.any(axis=1), leads, 2), kind="stable"))
    return np.argsort(np.minimum(places, np.arange(len(votes)) * RANDOM_EVERY), kind="stable")


def _comparison(known: Known, label_set: LabelSet, name: str) -> str:
    if label_set.several:
        large, local = (
            np.mean(each == known.gold) for each in (known.said, label_set.most_likely(known.local))
        )
        found = f"{name} had every class right for {large:.0%}, and the local model for {local:.0%}"
    else:
        found = verdict(known, label_set, name)
    found = f"On {counted(len(known.gold), 'post')} that you labelled, unseen by either model, {found}."
    log.info("%s", found)
    return found


def _codebook(recipe: Recipe) -> Codebook:
    """It offers only the classes that are learned."""
    whole = codebook_for(recipe.label_set, recipe.codebook)
    return replace(whole, classes={name: whole.classes[name] for name in recipe.classes})
