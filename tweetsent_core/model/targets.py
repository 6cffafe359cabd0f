"""Sentiment toward a target: what a post says about one brand, person or thing that it names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import as_texts, check_one_each
from tweetsent_core.labels import LabelSet
from tweetsent_core.language import Language
from tweetsent_core.model.features import Feature
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.results import Contributions, Explanation, Predictions
from tweetsent_core.registry import registry
from tweetsent_core.strategy import Strategy
from tweetsent_core.text.mentions import Mention, MentionFinder, Target, composed, marked, read_targets
from tweetsent_core.text.vocabulary import Splitter

Targets = str | Target | Iterable[object]
"""One target for all posts, such as `Zuvira=@zuvira,ZVA`, or a column with each post's own."""
# A model that learned from a target column keeps its targeter's name under this key of `about`.
TARGETER = "targeter"
FOR_SENTIMENT, FOR_OWN_CLASSES = "weighed", "clause"


class NamingPost(NamedTuple):
    """A post in its plain form, and the places where it names its target."""

    text: str
    mentions: list[Mention]

    def marked(self, hide_names: bool = False) -> str:
        return marked(self.text, self.mentions, hide_names)


@dataclass
class Targeter(Strategy):
    """Turns a model toward the target that a post names. Implement `probabilities`."""

    kind: ClassVar[str] = "targeter"

    def probabilities(self, model: Model, posts: Sequence[NamingPost]) -> Floats:
        """A row for each post, and a column for each of the model's labels. Every post has a mention."""
        raise NotImplementedError

    def contributions(self, model: Model, post: NamingPost) -> list[Contributions]:
        """What an explanation can show. Nothing, by default."""
        return []


@dataclass
class RewritingTargeter(Targeter):
    """Shows the model another text in each post's place, so a model can also be trained on such texts."""

    def rewritten(self, model: Model, posts: Sequence[NamingPost]) -> list[str]:
        raise NotImplementedError

    def features(self) -> dict[str, Feature]:
        """What training adds to the recipe's features."""
        return {}

    def probabilities(self, model: Model, posts: Sequence[NamingPost]) -> Floats:
        return model.probabilities(model.analyzer(self.rewritten(model, posts)))

    def contributions(self, model: Model, post: NamingPost) -> list[Contributions]:
        texts = self.rewritten(model, [post])
        found = model.contributions(model.analyzer(texts))
        read = " ".join(texts[0].split())
        return [replace(each, title=f"{each.title} in '{read}'".strip()) for each in found]


def learned_targeter(model: Model) -> str | None:
    return model.about.get(TARGETER) if isinstance(model, TrainedModel) else None


def refuse_several(label_set: LabelSet) -> None:
    if label_set.several:
        raise UsageError("A model that gives a post several classes can't read it toward a target.")


def default_targeter(model: Model) -> Targeter:
    usual = FOR_SENTIMENT if model.label_set.is_sentiment else FOR_OWN_CLASSES
    return registry().create(Targeter, learned_targeter(model) or usual)


def each_target(targets: Targets, posts: int) -> list[Target]:
    """A target for each post. A missing cell gives one with no name."""
    if isinstance(targets, str):
        return read_targets(targets) * posts
    if isinstance(targets, Target):
        return [targets] * posts
    if isinstance(targets, list) and all(isinstance(target, Target) for target in targets):
        found = targets
    else:
        found = list(map(Target.of, as_texts(targets)))
    check_one_each(posts, found, "targets")
    return found


def naming_posts(
    language: Language, texts: Sequence[str], targets: Sequence[Target]
) -> dict[int, NamingPost]:
    """The posts that name their targets, by row."""
    find, found, dressed = MentionFinder(language), {}, Splitter()(texts).plain
    for row, (written, target) in enumerate(zip(texts, targets, strict=True)):
        text = find.plain(written, [target])[0] if written in dressed else composed(written)
        if mentions := find(text, [target]):
            found[row] = NamingPost(text, mentions)
    return found


def predict_toward(
    model: Model, targeter: Targeter, texts: Sequence[str], targets: Sequence[Target], must_name: bool
) -> Predictions:
    """A post that doesn't name its target is read whole or, if it `must_name` it, gets no answer."""
    refuse_several(model.label_set)
    naming = naming_posts(model.analyzer.language, texts, targets)
    found = Predictions.empty(len(texts), model.label_set, has_targets=True)
    if naming:
        probabilities = targeter.probabilities(model, list(naming.values()))
        languages, names_target = [model.lang] * len(naming), np.ones(len(naming), bool)
        found.put(list(naming), Predictions(probabilities, languages, model.label_set, names_target))
    if not must_name:
        others = [row for row in range(len(texts)) if row not in naming]
        found.put(others, model.answers([texts[row] for row in others]))
    return found


def explain_toward(model: Model, targeter: Targeter, text: str, target: Target) -> Explanation:
    """A post that doesn't name the target is explained whole, and has no `mentions`."""
    refuse_several(model.label_set)
    whole = replace(model.explain(text), target=target.name)
    post = naming_posts(model.analyzer.language, [text], [target]).get(0)
    if post is None or not whole.prediction:
        return whole
    answer = Predictions(targeter.probabilities(model, [post]), [model.lang], model.label_set)[0]
    _, origins = MentionFinder(model.analyzer.language).plain(text, [target])
    spans = [(origins[a][0], origins[b - 1][1]) if origins else (a, b) for a, b, _ in post.mentions]
    return replace(
        whole,
        prediction=answer.label,
        probabilities=answer.probabilities,
        linear=targeter.contributions(model, post),
        mentions=[composed(text)[start:end] for start, end in spans],
    )


def not_naming_notice(count: int, target: str | None) -> str:
    """What became of the posts that name no target. `target` is None for a column."""
    if target is None:
        return f"Posts that don't name their target, and were read whole: {count:,}."
    name = Target.of(target).name
    hint = f"Add other spellings as '{name}=alias,…'."
    return f"Posts that don't name {name}, and got no answer: {count:,}. {hint}"
