"""Seeders that read the pack's lexicon, emoji and emoticons."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Floats, Kind, Posts, Seeder, Weight, negated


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
