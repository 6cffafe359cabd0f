"""Seeders that need no model: they read word lists, a post's author or the user's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    NEUTRAL,
    UNLABELLED,
    Batch,
    Bools,
    Floats,
    InputError,
    Kind,
    Posts,
    Seeder,
    Share,
    UsageError,
    Weight,
    choices,
    log,
    negated,
    one_hot,
)
from tweetsent_plugins.classifiers.multilingual import Embeddings
from tweetsent_plugins.seeders.codebook import topic_encoder

NEGATION_REACH = 3
# A class is rare if its words are in less than this share of the posts. So many of those are then read.
RARE, MOST_READ = 0.02, 30


@dataclass
class LexiconSeeder(Seeder):
    """More positive than negative words, or the reverse. A negator just before a word flips it."""

    def vote(self, posts: Posts) -> Floats:
        batch, lexicon = posts.batch, posts.batch.language.lexicon
        signs = np.sign(lexicon.score[batch.entries]) * ~(batch.is_symbol | lexicon.is_negator[batch.entries])
        balance = batch.sum(np.where(negated(batch, 1), -signs, signs))
        return np.column_stack([balance < 0, np.zeros(len(batch)), balance > 0])


@dataclass
class RuleSeeder(Seeder):
    """A rule score past `threshold` either way. With `neutral`, also posts with no sentiment words."""

    threshold: Weight = 1.5
    neutral: bool = True
    neutral_most: Weight = 0.0

    def vote(self, posts: Posts) -> Floats:
        scored = posts.batch.scored
        calm = (scored.sum(np.abs(scored.values)) <= self.neutral_most) & self.neutral
        polar = (np.abs(scored.totals) >= self.threshold) & ~calm
        return np.column_stack([polar & (scored.totals < 0), calm, polar & (scored.totals > 0)]).astype(float)


@dataclass
class EmoticonSeeder(Seeder):
    """Happy or sad emoticons and emoji that score at least `threshold`, when they don't disagree."""

    threshold: Weight = 1.5
    emoji: bool = True

    def vote(self, posts: Posts) -> Floats:
        batch = posts.batch
        counted = batch.is_symbol if self.emoji else batch.kinds == Kind.EMOTICON
        scores = batch.language.lexicon.score[batch.entries] * counted
        strong = batch.sum((np.abs(scores) >= self.threshold) & (scores != 0)) > 0
        sad, happy = batch.sum(scores < 0) > 0, batch.sum(scores > 0) > 0
        return np.column_stack([strong & ~happy, np.zeros(len(batch)), strong & ~sad])


@dataclass
class SeedWords(Seeder):
    """Labels a post that has your words or phrases for one class, not negated, and none for another."""

    # For each class.
    words: dict[str, list[str]] = field(default_factory=dict)
    # A rare class whose posts are less like its words than this has only stray hits, and is absent.
    likeness: Share = 0.25

    sentiment_only: ClassVar[bool] = False
    former_defaults: ClassVar[Mapping[str, Any]] = {"likeness": 0.0}

    def check_ready(self, classes: Sequence[str]) -> None:
        for name in self.words.keys() - set(classes):
            raise UsageError(
                f"seed.words: '{name}' is not among the classes. {choices(name, classes)} "
                f"To learn these, add --set 'classes=[{', '.join(self.words)}]'."
            )
        if missing := [name for name in classes if not any(map(str.strip, self.words.get(name, ())))]:
            example = ", ".join(f"{name}: [word, word]" for name in missing)
            raise UsageError(f"Give a few words for each class: --set 'seed.words={{{example}}}'")

    def fit(self, sample: Posts, seed: int) -> Self:
        self.absent_: list[str] = []
        seeds, embed = self.vote(sample), Embeddings(topic_encoder(), 1).transform
        for number, name in enumerate(sample.label_set):
            rows = seeds[:, number].nonzero()[0]
            if self.likeness and 0 < len(rows) < RARE * len(sample) and number not in sample.labels:
                words = embed(sample.batch.analyzer(list(self.stand_ins()[name])))[0]
                found = embed(sample.batch.select(rows[:MOST_READ])) @ words
                # One or two posts say little, so they must be more alike.
                if found.sum() / (len(found) + 2) < self.likeness:
                    self.absent_.append(name)
                    log.warning(
                        f"The few posts with a word for {name} ({len(rows)}) seem to be about other things. "
                        "To take them as seeds all the same, add --set seed.likeness=0."
                    )
        if not self.vote(sample).any() and (sample.labels == UNLABELLED).all():
            raise InputError(
                "No post has a seed word for one class and none for another. "
                "Add commoner words, or give more posts."
            )
        return self

    def stand_ins(self) -> Mapping[str, Sequence[str]]:
        return {name: [", ".join(words)] for name, words in self.words.items()}

    def vote(self, posts: Posts) -> Floats:
        batch, is_plain = posts.batch, ~negated(posts.batch, NEGATION_REACH)
        found = np.zeros((len(posts), len(posts.label_set)))
        for number, name in enumerate(posts.label_set):
            for phrase in () if name in getattr(self, "absent_", ()) else self.words.get(name, ()):
                found[batch.post[_starts(batch, phrase) & is_plain], number] = 1
        seeds: Floats = found * (found.sum(axis=1, keepdims=True) == 1)
        return seeds


def _starts(batch: Batch, phrase: str) -> Bools:
    """The phrase is normalised as posts are. A word also matches the forms that the pack derives from it."""
    wanted = batch.analyzer([phrase]).words(0)
    starts = np.full(len(batch.ids), bool(wanted))
    for place, word in enumerate(wanted):
        is_form = np.array([word.text in (each.text, each.base) for each in batch.vocabulary.words])
        starts &= np.roll(is_form[batch.ids], -place)
    return starts


def _handle(author: str) -> str:
    return author.strip().lstrip("@").lower()


@dataclass
class AccountSeeder(Seeder):
    """Posts by the pack's news outlets, and by `accounts`, are neutral. It needs an author column."""

    accounts: list[str] = field(default_factory=list)
    use_pack: bool = True

    def vote(self, posts: Posts) -> Floats:
        listed = posts.batch.language.tables.news_accounts if self.use_pack else {}
        neutral = {*listed, *map(_handle, self.accounts)} - {""}
        return one_hot(np.array([NEUTRAL if _handle(a) in neutral else UNLABELLED for a in posts.authors]))


@dataclass
class LabelSeeder(Seeder):
    """The user's own labels: a label column in the pool, or a file of labelled posts."""

    reads_labels: ClassVar[bool] = True
    sentiment_only: ClassVar[bool] = False

    def vote(self, posts: Posts) -> Floats:
        return posts.given
