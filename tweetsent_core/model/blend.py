"""A model whose answers are blended with those of a pretrained classifier, as `accurate`'s are."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tweetsent_core.arrays import Floats, softmax
from tweetsent_core.labels import LABELS
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.evidence import left_out_words
from tweetsent_core.model.model import Model
from tweetsent_core.model.results import Contributions
from tweetsent_core.packs.tables import Tables
from tweetsent_core.strategy import Weight
from tweetsent_core.text.batch import Batch


@dataclass
class PretrainedClassifier(Classifier):
    """Before any `learn`, it already gives the sentiment labels' probabilities, in any language.

    A post that it can't read gets a row of NaN.
    """

    # What the other model's log-probabilities weigh in a blend, where this one's weigh 1.
    base_weight: Weight = 0.5

    reads_batch: ClassVar[bool] = True
    uses_all_cores: ClassVar[bool] = True

    def vectors(self, batch: Batch) -> Floats:
        """What it makes of each post, for other labels to be learned from."""
        raise NotImplementedError

    def pretrained_scores(self, vectors: Floats, lang: str) -> Floats:
        """Their softmax is the probabilities."""
        raise NotImplementedError

    def target_scores(self, marked: Batch) -> Floats:
        """Scores toward the name between « and ». By default it adds nothing to the other model's."""
        return np.zeros((len(marked), len(LABELS)))

    def target_base_weight(self) -> float:
        """What the other model's scores weigh beside `target_scores`."""
        return 1.0


class BlendedModel(Model):
    def __init__(self, base: Model, reader: PretrainedClassifier) -> None:
        super().__init__(base.analyzer, base.overruled)
        self.base, self.reader = base, reader
        self.uses_all_cores = reader.uses_all_cores

    def probabilities(self, batch: Batch) -> Floats:
        return softmax(self.read(batch)[1])

    def read(self, batch: Batch) -> tuple[Floats, Floats]:
        """Each post's vector, and its blended score for each label."""
        vectors = self.reader.vectors(self.as_seen(batch))
        with np.errstate(divide="ignore"):
            base = np.log(self.base.probabilities(batch)).clip(min=-30)
        return vectors, self.reader.pretrained_scores(vectors, self.lang) + self.reader.base_weight * base

    def with_words(self, own: Tables) -> "BlendedModel":
        return BlendedModel(self.base.with_words(own), self.reader)

    def contributions(self, post: Batch) -> list[Contributions]:
        def scores(batch: Batch) -> Floats:
            return self.reader.pretrained_scores(self.reader.vectors(self.as_seen(batch)), self.lang)

        title = f"fast model (counts {self.reader.base_weight:g} times)"
        linear = [Contributions(title, c.classes, c.parts, c.scores) for c in self.base.contributions(post)]
        return [*left_out_words(post, scores, self.label_set), *linear]
