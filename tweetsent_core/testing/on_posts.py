"""The contract of the kinds that give an answer for each post."""

import pickle
from collections.abc import Callable
from typing import Any

from tweetsent_core.authoring.specimen import Specimen
from tweetsent_core.errors import TweetsentError
from tweetsent_core.labels import LabelSet
from tweetsent_core.params import describe
from tweetsent_core.strategy import Strategy, strategies_in
from tweetsent_core.testing import learning_steps, text_steps
from tweetsent_core.testing.learning_steps import Lesson, Rows
from tweetsent_core.testing.text_steps import REPEATABLE, pickled, require, same, saved_and_loaded
from tweetsent_core.text.tokens import Normalizer, Tokenizer

OTHER_LABELS = LabelSet(("joy", "anger", "sadness", "fear"))
Answer = Callable[[Any, Lesson, Rows], Any]


def _unlabelled(answer: Callable[[Any, Specimen, Rows], Any]) -> Answer:
    return lambda strategy, lesson, rows: answer(strategy, lesson.specimen, rows)


# For each kind, a function that checks the shape of a strategy's answers and returns one for each post.
ANSWERS: dict[str, Answer] = {
    "tokenizer": _unlabelled(text_steps.pieces),
    "normalizer": _unlabelled(text_steps.tokens),
    "ranker": _unlabelled(text_steps.ranks),
    "scorer": _unlabelled(text_steps.scores),
    "targeter": _unlabelled(text_steps.toward),
    "feature": learning_steps.values,
    "seeder": learning_steps.votes,
    "expander": learning_steps.labels,
    "classifier": learning_steps.probabilities,
}


def check(given: Strategy, specimen: Specimen) -> None:
    if isinstance(given, Tokenizer | Normalizer):
        text_steps.check_keeps_no_state(given.unfitted(), specimen)
    _check_behaviour(given, Lesson(given, specimen))
    has_classes = given.kind in ("seeder", "expander", "classifier")
    if has_classes and not any(each.sentiment_only for each in strategies_in(given)):
        lesson, rows = Lesson(given, specimen, OTHER_LABELS), specimen.everything
        try:
            ANSWERS[given.kind](lesson.fit(given.unfitted(), rows), lesson, rows)
        except Exception as error:
            # A seeder that reads a file is tied to that file's classes, and rightly refuses others.
            if not (isinstance(error, TweetsentError) and given.kind == "seeder"):
                advice = "It must learn any classes, or set sentiment_only = True."
                raise AssertionError(f"{advice} {error}") from error


def _check_behaviour(given: Strategy, lesson: Lesson) -> None:
    everything, texts, answer = lesson.specimen.everything, lesson.specimen.texts, ANSWERS[given.kind]
    described = describe(given)
    strategy = lesson.fit(given.unfitted(), everything)
    expected = answer(strategy, lesson, everything)
    require(describe(strategy) == described, "Fitting or using it must not change its parameters.")

    def require_same(other: Strategy, rows: Rows, message: str) -> None:
        for row, value in zip(rows, answer(other, lesson, rows), strict=True):
            require(same(value, expected[row]), f"{message} It differs on {texts[row]!r}.")

    require_same(lesson.fit(given.unfitted(), everything), everything, REPEATABLE)
    for rows in (everything[::-1], everything[1::4], [0], everything[-1:]):
        require_same(strategy, rows, "A post's answer must not depend on the other posts in its batch.")
    used = lesson.fit(given.unfitted(), everything[len(everything) // 2 :])
    answer(used, lesson, everything)
    require_same(lesson.fit(used, everything), everything, "Fitting again must forget the first fit.")
    if given.kind == "expander":
        message = "The number of shards must not matter: give pool.sum totals, not means."
        require_same(lesson.fit(given.unfitted(), everything, shards=5), everything, message)

    copies: dict[str, Callable[[Strategy], Any]] = {"sent to another process": pickled}
    # A model file holds none of these.
    if given.kind not in ("seeder", "expander", "targeter"):
        copies["saved in a model file"] = saved_and_loaded
    for journey, copy in copies.items():
        message = f"It must work after being {journey}: keep plain learned state in attributes that end in _."
        try:
            require_same(copy(strategy), everything, message)
        except (TweetsentError, AttributeError, TypeError, pickle.PickleError) as error:
            raise AssertionError(f"{message} {error}") from error
