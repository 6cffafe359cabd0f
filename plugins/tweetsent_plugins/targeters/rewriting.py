"""Targeters that show the model another text in a post's place."""

from collections.abc import Sequence
from dataclasses import dataclass

from tweetsent.plugin import Feature, Model, NamingPost, RewritingTargeter
from tweetsent_plugins.features.surroundings import Surroundings
from tweetsent_plugins.features.target import TargetParts, TargetWords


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
