"""Targeters that show the model another text in a post's place, and the features that `marks` learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tweetsent.plugin import (
    Batch,
    Feature,
    Floats,
    Ints,
    Model,
    NamingPost,
    RewritingTargeter,
    installed_comparisons,
)
from tweetsent_plugins.features.tokens import KeyedFeature
from tweetsent_plugins.targeters.surroundings import CLAUSE, CUES, PARTS, PLACES, Surroundings

SIDES = ("negative words", "positive words")


@dataclass
class Clause(RewritingTargeter):
    """The model reads only the clauses that name the target. It suits any classes."""

    def rewritten(self, model: Model, posts: Sequence[NamingPost]) -> list[str]:
        around = Surroundings(model.analyzer([post.marked(hide_names=True) for post in posts]))
        return around.texts(around.clause)


@dataclass
class Marks(RewritingTargeter):
    """The model reads the post with « in the target's place. It is for models trained that way."""

    def rewritten(self, model: Model, posts: Sequence[NamingPost]) -> list[str]:
        return [post.marked(hide_names=True) for post in posts]

    def features(self) -> dict[str, Feature]:
        return {"target_words": TargetWords(), "target_parts": TargetParts()}


@dataclass
class Brackets(RewritingTargeter):
    """The model reads the post with « and » around the target. It is for encoders trained that way."""

    def rewritten(self, model: Model, posts: Sequence[NamingPost]) -> list[str]:
        return [post.marked() for post in posts]


@dataclass
class TargetWords(KeyedFeature):
    """The words near the target, each by its place."""

    def pairs(self, batch: Batch, terms: Ints) -> tuple[Ints, Ints]:
        places = Surroundings(batch).places
        return np.select(places, range(len(PLACES))), terms * np.any(places, axis=0)

    def name(self, first: int, second: int) -> str:
        return f"{PLACES[first]}: {self.terms_[second]}"


@dataclass
class TargetParts(Feature):
    """The rules' scores for each part of the post around the target, and the pack's comparisons."""

    def fit(self, batch: Batch) -> Self:
        self.forget()
        self.comparisons_ = installed_comparisons(batch.language.code, batch.language.root)
        return self

    def names(self) -> Sequence[str]:
        of_cues = [cue + side for cue in CUES for side in ("", *(f", with {side}" for side in SIDES))]
        return [f"{side} in {part}" for part in PARTS for side in SIDES] + of_cues

    def transform(self, batch: Batch) -> Floats:
        around = Surroundings(batch)
        sides = {part: around.listed_sides(tokens) for part, tokens in around.parts.items()}
        clause = np.column_stack([np.ones(len(batch)), sides[CLAUSE]])
        return np.hstack(
            [*sides.values(), *(clause * cue[:, None] for cue in around.cues(self.comparisons_)[0].T)]
        )
