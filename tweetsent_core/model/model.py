"""The two kinds of model for one language: rules alone, and a trained classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Matrix, softmax
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.language import Language
from tweetsent_core.model.classifiers import Classifier, LinearClassifier
from tweetsent_core.model.evidence import left_out_parts, word_scores
from tweetsent_core.model.features import Feature, LinearScorer, stack
from tweetsent_core.model.file import ModelParts, opened_parts, write_model
from tweetsent_core.model.results import Contributions, Explanation, Predictions
from tweetsent_core.packs.own_words import scored_terms, with_own_words
from tweetsent_core.packs.tables import Tables
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.intake import checked_texts, post_text

POSTS_PER_BATCH = 20_000


class Model:
    """Answers by the rules alone."""

    label_set = LABELS
    uses_all_cores = False

    def __init__(self, analyzer: Analyzer, overruled: Sequence[str] = ()) -> None:
        """What was learned about the `overruled` terms is not used: the user has scored them."""
        self.overruled = overruled
        self.analyzer = analyzer
        self.lang = analyzer.language.code

    def probabilities(self, batch: Batch) -> Floats:
        return self.analyzer.scorer.probabilities(batch.scored.totals)

    def predict(self, texts: Iterable[object]) -> Predictions:
        """Takes a list or a pandas Series. None and NaN are empty posts."""
        posts = checked_texts(texts)
        probabilities, languages = np.empty((len(posts), len(self.label_set))), [self.lang] * len(posts)
        for start in range(0, len(posts), POSTS_PER_BATCH):
            batch = self.analyzer(posts[start : start + POSTS_PER_BATCH])
            probabilities[start : start + POSTS_PER_BATCH] = self.probabilities(batch)
            for post in (batch.starts == batch.ends).nonzero()[0].tolist():
                if not batch.texts[post].strip():
                    probabilities[start + post], languages[start + post] = np.nan, ""
        return Predictions(probabilities, languages, self.label_set)

    def explain(self, text: object) -> Explanation:
        text = post_text(text)
        post, answer = self.analyzer([text]), self.predict([text])
        shares = (
            dict(zip(self.label_set, answer.probabilities[0].tolist(), strict=True))
            if answer.labels[0]
            else {}
        )
        total = float(post.scored.totals[0])
        return Explanation(
            text,
            self.lang,
            answer.labels[0],
            shares,
            word_scores(self.analyzer, post),
            total,
            self.contributions(post),
        )

    def with_words(self, own: Tables) -> "Model":
        """This model with a user's own words on top."""
        language = Language(with_own_words(self.analyzer.language.tables, own))
        return Model(
            replace(self.analyzer, language=language),
            sorted({*scored_terms(own, language.writing), *self.overruled}),
        )

    def contributions(self, post: Batch) -> list[Contributions]:
        return []

    def as_seen(self, batch: Batch) -> Batch:
        """The batch with the overruled terms hidden from what was learned."""
        if not self.overruled:
            return batch
        return batch.hiding(self._is_overruled[batch.entries[batch.phrase_starts]])

    @cached_property
    def _is_overruled(self) -> Bools:
        lexicon = self.analyzer.language.lexicon
        marked = np.zeros(len(lexicon.terms), bool)
        marked[[lexicon.index[term] for term in self.overruled if term in lexicon.index]] = True
        return marked


class TrainedModel(Model):
    def __init__(
        self,
        analyzer: Analyzer,
        features: dict[str, Feature],
        classifier: Classifier,
        about: dict[str, Any],
        overruled: Sequence[str] = (),
        label_set: LabelSet = LABELS,
    ) -> None:
        """`about` describes the training."""
        super().__init__(analyzer, overruled)
        self.features = features
        self.classifier = classifier
        self.about = about
        self.label_set = label_set
        self.uses_all_cores = any(step.uses_all_cores for step in (classifier, *features.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return TrainedModel, tuple(self._parts())

    def save(self, path: str | Path) -> None:
        write_model(self._parts(), Path(path))

    def probabilities(self, batch: Batch) -> Floats:
        if isinstance(self.classifier, LinearClassifier) and not self.classifier.reads_batch:
            (linear,) = self._linear_parts
            shares = softmax(linear.scores(self.as_seen(batch)))
        else:
            shares = self.classifier.probabilities(self.inputs(batch))
        if self._class_numbers == list(range(len(self.label_set))):
            return shares
        probabilities = np.zeros((len(batch), len(self.label_set)))
        probabilities[:, self._class_numbers] = shares
        return probabilities

    def inputs(self, batch: Batch) -> Matrix:
        """What the classifier reads."""
        seen = self.as_seen(batch)
        if self.classifier.reads_batch:
            return seen
        return stack(feature.transform(seen) for feature in self.features.values())

    def with_words(self, own: Tables) -> "TrainedModel":
        rules = super().with_words(own)
        return TrainedModel(*self._parts()._replace(analyzer=rules.analyzer, overruled=rules.overruled))

    def contributions(self, post: Batch) -> list[Contributions]:
        if self.classifier.reads_batch:
            classes = self.classifier.classes_.tolist()
            return left_out_parts(
                post, lambda batch: np.log(self.classifier.probabilities(self.inputs(batch)) + 1e-30), classes
            )
        return [linear.contributions(self.as_seen(post)) for linear in self._linear_parts]

    def _parts(self) -> ModelParts:
        return ModelParts(*(getattr(self, name) for name in ModelParts._fields))

    @cached_property
    def _linear_parts(self) -> list[LinearScorer]:
        return [LinearScorer(part, self.features) for part in self.classifier.linear_parts()]

    @cached_property
    def _class_numbers(self) -> list[int]:
        return [self.label_set.index(name) for name in self.classifier.classes_]


def read_model(path: Path) -> TrainedModel:
    with opened_parts(path) as parts:
        model = TrainedModel(*parts)
        # Parts that don't fit together fail here, not in the middle of a user's file.
        model.predict(["a"])
        return model
