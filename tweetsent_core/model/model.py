"""The two kinds of model for one language: rules alone, and a trained classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Matrix, softmax
from tweetsent_core.inputs import Post, index_of, is_one_post, one_post
from tweetsent_core.labels import LABELS
from tweetsent_core.language import Language
from tweetsent_core.model.classifiers import LinearClassifier
from tweetsent_core.model.explaining import left_out_parts, word_scores
from tweetsent_core.model.features import LinearScorer, feature_matrix
from tweetsent_core.model.file import ModelParts, open_model, write_model
from tweetsent_core.model.results import Contributions, Explanation, Prediction, Predictions
from tweetsent_core.packs.folder import as_pack
from tweetsent_core.packs.own_words import scored_terms, with_own_words
from tweetsent_core.packs.tables import Tables
from tweetsent_core.public import public
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.intake import checked_texts, post_text
from tweetsent_core.views import Shown

POSTS_PER_BATCH = 20_000
# Under this key of `about`, a model with no word lists keeps the scripts of its training posts.
SCRIPTS = "scripts"


class Model(Shown):
    """Label the posts of one language by its rules alone. `Predictor.model_for` gives one.

    Args:
        analyzer: How posts are cut into words, normalised and scored.
        overruled: Terms that the user has scored, so that what was learned about them is not used.

    Attributes:
        analyzer: As given.
        overruled: As given.
        lang: The language's code.
        label_set: The labels that it chooses between.
        uses_all_cores: Whether it has threads of its own.

    Example:
        >>> tweetsent.Predictor(model="rules").model_for("en")
        <Model: labels posts in en as negative, neutral, positive>
    """

    label_set = LABELS
    uses_all_cores = False

    def __init__(self, analyzer: Analyzer, overruled: Sequence[str] = ()) -> None:
        self.overruled = overruled
        self.analyzer = analyzer
        self.lang = analyzer.language.code

    def probabilities(self, batch: Batch) -> Floats:
        """Compute a row for each post, with a probability for each of `label_set`.

        Args:
            batch: Posts as `analyzer` gives them.
        """
        return self.analyzer.scorer.probabilities(batch.scored.totals)

    @overload
    def predict(self, texts: Post) -> Prediction: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, texts: Iterable[object]) -> Predictions: ...
    def predict(self, texts: Any) -> Prediction | Predictions:
        """Label one post, or many. Every post is read as this model's language.

        Args:
            texts: A post, or a list, Series or Arrow array of posts. None and NaN are empty posts.

        Example:
            >>> tweetsent.Predictor().model_for("en").predict(["a lovely crew", None]).labels
            ['positive', '']
        """
        if is_one_post(texts):
            return self.answers([post_text(texts)])[0]
        return replace(self.answers(checked_texts(texts)), index=index_of(texts))

    def answers(self, posts: Sequence[str]) -> Predictions:
        """Label posts whose text has already been checked and repaired.

        Args:
            posts: The texts.
        """
        probabilities, languages = np.empty((len(posts), len(self.label_set))), [self.lang] * len(posts)
        for start in range(0, len(posts), POSTS_PER_BATCH):
            batch = self.analyzer(posts[start : start + POSTS_PER_BATCH])
            probabilities[start : start + POSTS_PER_BATCH] = self.probabilities(batch)
            for post in (batch.starts == batch.ends).nonzero()[0].tolist():
                if not batch.texts[post].strip():
                    probabilities[start + post], languages[start + post] = np.nan, ""
        return Predictions(probabilities, languages, self.label_set)

    def explain(self, text: object) -> Explanation:
        """Show why a post gets its label.

        Args:
            text: One post.

        Example:
            >>> tweetsent.Predictor().model_for("en").explain("a lovely crew").words[0].text
            'lovely'
        """
        post = self.analyzer([post_text(one_post(text))])
        answer, words = self.answers(post.texts)[0], word_scores(self.analyzer, post)
        total, parts = float(post.scored.totals[0]), self.contributions(post)
        return Explanation(post.texts[0], self.lang, answer.label, answer.probabilities, words, total, parts)

    def with_words(self, own: Tables) -> "Model":
        """Return this model with a user's own words on top.

        Args:
            own: The tables read from the user's word files.
        """
        language = Language(with_own_words(self.analyzer.language.tables, own))
        overruled = sorted({*scored_terms(own, language.writing), *self.overruled})
        return Model(replace(self.analyzer, language=language), overruled)

    def contributions(self, post: Batch) -> list[Contributions]:
        """List the parts that add up to a classifier's scores. The rules have none.

        Args:
            post: A batch of one post.
        """
        return []

    def as_seen(self, batch: Batch) -> Batch:
        """Return the batch with the overruled terms hidden from what was learned.

        Args:
            batch: Posts as `analyzer` gives them.
        """
        if not self.overruled:
            return batch
        return batch.hiding(self._is_overruled[batch.entries[batch.phrase_starts]])

    def _headline(self) -> str:
        return f"labels posts in {self.lang} as {', '.join(self.label_set)}"

    @cached_property
    def _is_overruled(self) -> Bools:
        lexicon = self.analyzer.language.lexicon
        marked = np.zeros(len(lexicon.terms), bool)
        marked[[lexicon.index[term] for term in self.overruled if term in lexicon.index]] = True
        return marked


@dataclass(eq=False, repr=False)
class TrainedModel(ModelParts, Model):
    """Label the posts of one language with a classifier. `train`, `bootstrap` and `load_model` give one.

    Args:
        analyzer: How posts are cut into words, normalised and scored.
        features: The fitted features, by name.
        classifier: The fitted classifier.
        about: What the model was trained on, and its recipe.
        overruled: Terms that the user has scored, so that what was learned about them is not used.
        label_set: The labels that it chooses between.

    Attributes:
        features: As given.
        classifier: As given.
        about: As given.

    Example:
        >>> tweetsent.train(["my bag is lost", "we are late"] * 9, ["bags", "delays"] * 9, "en", "linear",
        ...                 overrides={"classes": ["bags", "delays"]})
        <TrainedModel: labels posts in en as bags, delays>
    """

    def __post_init__(self) -> None:
        Model.__init__(self, self.analyzer, self.overruled)
        self.uses_all_cores = any(step.uses_all_cores for step in (self.classifier, *self.features.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        # Caches stay behind when a model is sent to another process.
        return TrainedModel, tuple(getattr(self, field.name) for field in fields(self))

    @public
    def save(self, path: str | Path) -> None:
        """Write the model to one file, which `load_model` opens.

        Args:
            path: The file. Its name usually ends in .tweetsent.

        Example:
            >>> tweetsent.Predictor().model_for("en").save("copy.tweetsent")
        """
        write_model(self, Path(path))

    def probabilities(self, batch: Batch) -> Floats:
        if isinstance(self.classifier, LinearClassifier) and not self.classifier.reads_batch:
            (linear,) = self._linear_parts
            scores = linear.scores(self.as_seen(batch))
            # With several classes, each score is the log-odds of its own class.
            learned = np.exp(-np.logaddexp(0, -scores)) if self.label_set.several else softmax(scores)
        else:
            learned = self.classifier.probabilities(self.inputs(batch))
        if self._class_numbers == list(range(len(self.label_set))):
            return learned
        probabilities = np.zeros((len(batch), len(self.label_set)))
        probabilities[:, self._class_numbers] = learned
        return probabilities

    def inputs(self, batch: Batch) -> Matrix:
        """Return what the classifier reads: the feature matrix, or the batch itself.

        Args:
            batch: Posts as `analyzer` gives them.
        """
        seen = self.as_seen(batch)
        return seen if self.classifier.reads_batch else feature_matrix(self.features.values(), seen)

    def with_words(self, own: Tables) -> "TrainedModel":
        rules = super().with_words(own)
        return replace(self, analyzer=rules.analyzer, overruled=rules.overruled)

    def contributions(self, post: Batch) -> list[Contributions]:
        if self.classifier.reads_batch:
            classes = self.classifier.classes_.tolist()
            return left_out_parts(
                post, lambda batch: np.log(self.classifier.probabilities(self.inputs(batch)) + 1e-30), classes
            )
        return [linear.contributions(self.as_seen(post)) for linear in self._linear_parts]

    @cached_property
    def _linear_parts(self) -> list[LinearScorer]:
        return [LinearScorer(part, self.features) for part in self.classifier.linear_parts()]

    @cached_property
    def _class_numbers(self) -> list[int]:
        return [self.label_set.index(name) for name in self.classifier.classes_]


def read_model(path: Path) -> TrainedModel:
    with open_model(path) as file:
        model = TrainedModel(**vars(file.parts()))
        # Parts that don't fit together fail here, not in the middle of a user's file.
        model.answers(["a"])
        return model


def inherited(model: TrainedModel, lang: str) -> TrainedModel:
    """The model for a pack that extends its own. That pack's words count as a user's own do."""
    tables, scored = as_pack(model.analyzer.language.tables, lang)
    analyzer = replace(model.analyzer, language=Language(tables))
    return replace(model, analyzer=analyzer, overruled=sorted({*scored, *model.overruled}))
