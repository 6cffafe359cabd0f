"""The default targeter. tools/shipped/targets.py fits its weights."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from tweetsent.plugin import (
    OPENS,
    BlendedModel,
    Bools,
    Contributions,
    Floats,
    Model,
    NamingPost,
    Targeter,
    TrainedModel,
    installed_comparisons,
    softmax,
)
from tweetsent_plugins import RESOURCES
from tweetsent_plugins.targeters.surroundings import CLAUSE, CUES, NAMED, NAMELESS, POST, Surroundings

WEIGHTS = RESOURCES / "common" / "targets.json"
STAND_IN = "@name"
# In a post that names nobody else, a complaint of this probability is taken to be about the target.
LEAST_COMPLAINT = 0.45
# A clause with about one mild sentiment word, on the scale of `listed_sides`.
LEAST_VERDICT = 0.3
OF_RIVAL = "what is said of its rival"
# The weights are stored under a part's name. An explanation says more exactly what was read.
TITLES = {POST: "the post, less any verdict on others"}
LONGEST_QUOTE, LEAST_PROBABILITY = 50, 0.02


class TargetFeatures:
    """What a model makes of each part of some posts, in named groups of features."""

    def __init__(self, model: Model, posts: Sequence[NamingPost]) -> None:
        batch = model.analyzer([post.marked(hide_names=True) for post in posts])
        around = Surroundings(batch)
        cues, of_rival = around.cues(installed_comparisons(model.lang, batch.language.root), exclusive=True)
        parts = {name: tokens & ~of_rival for name, tokens in around.parts.items()} | {OF_RIVAL: of_rival}
        # Where the target has a verdict of its own, a clause about another name is no part of it.
        has_verdict = around.listed_sides(parts[CLAUSE]).max(axis=1) > LEAST_VERDICT
        parts[POST] = parts[POST] & ~(parts[NAMED] & has_verdict[batch.post])
        # Repeating a name must not strengthen the sentiment, so near words count once, divided by `mentions`.
        self.near_words = list(dict.fromkeys(around.near_words(model.as_seen(batch), ~of_rival)))
        self.mentions = batch.sum(around.is_target)
        self.texts = {name: around.texts(tokens) for name, tokens in parts.items()}
        probabilities = dict(zip(parts, _probabilities(model, list(self.texts.values())), strict=True))
        self.whole = probabilities[POST]
        sides = {
            name: np.nan_to_num(probabilities[name][:, ::2])
            * (batch.sum(tokens & ~around.is_target) > 0)[:, None]
            for name, tokens in parts.items()
        }
        logs = {
            name: np.log(np.nan_to_num(probabilities[name]).clip(LEAST_PROBABILITY))
            for name in (POST, CLAUSE)
        }
        both = {name: np.hstack([sides[name], around.listed_sides(tokens)]) for name, tokens in parts.items()}
        post, clause, free = both[POST], both[CLAUSE], both[NAMELESS]
        is_alone = batch.sum(around.is_other_name)[:, None] == 0
        has_name_in_clause = batch.sum(around.is_other_name & around.clause)[:, None] > 0
        is_silent = 1 - sides[CLAUSE].sum(axis=1, keepdims=True)
        ones, zipf = np.ones((len(batch), 1)), model.analyzer.language.dictionary.zipf
        written = (text[at[0].start : at[0].end] for text, at in posts)
        is_name = np.array([[not name.islower() or not all(map(zipf, name.split()))] for name in written])
        is_only_name = is_name & (batch.sum(around.is_rival)[:, None] == 0) & ~cues.any(axis=1, keepdims=True)
        self.is_its_complaint: Bools = is_only_name[:, 0] & (self.whole[:, 0] > LEAST_COMPLAINT)
        # "… than «" mostly puts the target down, but less so the more negative the other side's words are.
        strengths = cues.astype(float)
        strengths[:, CUES.index("rival: the target")] *= 1 - around.listed_sides(of_rival)[:, 0]
        self.groups: dict[str, Floats] = {
            "bias": ones,
            **both,
            **{name: np.hstack([both[name], logs[name]]) for name in logs},
            # Positive less negative: a rival called "worse" helps the target as much as "better" harms it.
            OF_RIVAL: both[OF_RIVAL][:, 1::2] - both[OF_RIVAL][:, ::2],
            "sentiment words, by nearness": around.listed_sides(
                parts[POST] / np.maximum(np.minimum(*around.distances), 1) ** 0.5
            ),
            "nobody else is named": np.hstack([ones, post]) * is_alone,
            "no other name has a verdict": np.hstack([ones, post, logs[POST]]) * is_only_name,
            "its clause names another": np.hstack([ones, clause]) * has_name_in_clause,
            "its clause says little": np.hstack([free, post * is_alone]) * is_silent,
            **{cue: np.hstack([ones, clause, post]) * strengths[:, [n]] for n, cue in enumerate(CUES)},
        }


class Weighing:
    """Some posts' `scores` toward their targets, with the parts that add up to them."""

    def __init__(self, model: Model, posts: Sequence[NamingPost]) -> None:
        base = model.base if isinstance(model, BlendedModel) else model
        self._features = features = TargetFeatures(base, posts)
        weights, words = _weights(base)
        # Unlike BLAS, einsum adds in one order whatever the batch's size.
        self._of_groups = {k: np.einsum("pf,fc->pc", features.groups[k], weights[k]) for k in weights}
        self._of_words = [(post, key, words[key]) for post, key in features.near_words if key in words]
        scores = np.sum(list(self._of_groups.values()), axis=0)
        if self._of_words:
            rows, _, values = zip(*self._of_words, strict=True)
            np.add.at(scores, np.array(rows), np.array(values) / features.mentions[list(rows), None])
        scores[features.is_its_complaint] = np.log(features.whole[features.is_its_complaint].clip(1e-30))
        # A class that the model lacks stays impossible, and a post that it can't read (NaN) unanswered.
        self.scores: Floats = np.where(features.whole == 0, -np.inf, scores + 0 * features.whole)
        self._of_encoder: Floats | None = None
        if isinstance(model, BlendedModel) and (is_asked := _needs_encoder(model, posts)).any():
            marked = model.analyzer([post.marked() for post in compress(posts, is_asked)])
            self._of_encoder = model.encoder.target_scores(model.as_seen(marked))
            self._base_weight = model.encoder.target_base_weight()
            self.scores[is_asked] = self._of_encoder + self.scores[is_asked] * self._base_weight

    def parts(self) -> list[tuple[str, Floats]]:
        """What adds up to the scores of its only post."""
        features = self._features
        present = [name for name, values in features.groups.items() if values.any()]
        parts = [(_titled(name, features), self._of_groups[name][0]) for name in present]
        parts += [(key, np.array(values) / features.mentions[0]) for _, key, values in self._of_words]
        if features.is_its_complaint[0]:
            parts = [("a complaint, with no verdict on another name", np.log(features.whole[0].clip(1e-30)))]
        if self._of_encoder is None:
            return parts
        weighted = [(name, values * self._base_weight) for name, values in parts]
        return [("the encoder", self._of_encoder[0]), *weighted]


@dataclass
class Weighed(Targeter):
    """Weighs the model's view of the target's clause, the words around it and the rest, and comparisons."""

    sentiment_only: ClassVar[bool] = True

    def probabilities(self, model: Model, posts: Sequence[NamingPost]) -> Floats:
        found, is_addressed = np.empty((len(posts), len(model.label_set))), addressed(model, posts)
        if whole := list(compress(posts, is_addressed)):
            found[is_addressed] = model.probabilities(model.analyzer([post.text for post in whole]))
        if others := list(compress(posts, ~is_addressed)):
            found[~is_addressed] = softmax(self.scores(model, others))
        return found

    def scores(self, model: Model, posts: Sequence[NamingPost]) -> Floats:
        return Weighing(model, posts).scores

    def contributions(self, model: Model, post: NamingPost) -> list[Contributions]:
        if addressed(model, [post])[0]:
            return model.contributions(model.analyzer([post.text]))
        weighing = Weighing(model, [post])
        is_possible = weighing.scores[0] != -np.inf
        classes, scores = list(compress(model.label_set, is_possible)), weighing.scores[0, is_possible]
        parts = [(name, values[is_possible].tolist()) for name, values in weighing.parts()]
        return [Contributions("toward the target («)", classes, parts, scores.tolist())]


def addressed(model: Model, posts: Sequence[NamingPost]) -> Bools:
    """The posts that open with the target's handle and name no rival. All of such a post is about it."""
    found = np.array(
        [text.lstrip(". ")[:1] == "@" and not text[: at[0].start].strip(". ") for text, at in posts], bool
    )
    if found.any():
        around = Surroundings(
            model.analyzer([post.marked(hide_names=True) for post in compress(posts, found)])
        )
        found[found] = around.batch.sum(around.is_rival) == 0
    return found


def _probabilities(model: Model, parts: list[list[str]]) -> list[Floats]:
    """The model sees a handle for the first mention and nothing for the others, which would add up."""
    rows: dict[str, int] = {}
    places = [[rows.setdefault(text, len(rows)) for text in texts] for texts in parts]
    batch = model.analyzer([text.replace(OPENS, STAND_IN, 1).replace(OPENS, "") for text in rows])
    return list(model.probabilities(batch)[np.array(places, int)])


def _needs_encoder(model: BlendedModel, posts: Sequence[NamingPost]) -> Bools:
    """Judged on the post as written, as it is without a target. `TargetFeatures` reads it with no name."""
    batch = model.analyzer([post.text for post in posts])
    return ~model.is_plain(batch, model.base.probabilities(batch))


def _titled(name: str, features: TargetFeatures) -> str:
    if name not in features.texts:
        return name
    quote = " ".join(features.texts[name][0].split())
    return f"{TITLES.get(name, name)}: {quote[:LONGEST_QUOTE]}{'…' * (len(quote) > LONGEST_QUOTE)}"


def _weights(model: Model) -> tuple[dict[str, Any], dict[str, list[float]]]:
    """The weights of each group of features and of near words. Rules and trained models each have a set."""
    fitted = _fitted()["trained" if isinstance(model, TrainedModel) else "rules"]
    return fitted["figures"], fitted["words"].get(model.analyzer.language.root, {})


@cache
def _fitted() -> dict[str, Any]:
    fitted: dict[str, Any] = json.loads(WEIGHTS.read_bytes())
    return fitted
