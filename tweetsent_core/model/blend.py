"""A model whose answers are blended with those of a pretrained classifier, as `accurate`'s are."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from tweetsent_core.arrays import Bools, Floats, softmax
from tweetsent_core.labels import LABELS, NEGATIVE
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.explaining import left_out_parts
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.results import Contributions
from tweetsent_core.packs.tables import Tables
from tweetsent_core.strategy import Range, Share, Weight
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.tokens import Kind

# The encoder reads every post with more tokens than this.
LONGEST_SKIPPED = 45


@dataclass
class PretrainedClassifier(Classifier):
    """Before any `learn`, it already gives the sentiment labels' probabilities, in any language.

    A post that it can't read gets a row of NaN.
    """

    # What the other model's log-probabilities weigh in a blend, where this one's weigh 1.
    base_weight: Weight = 0.4
    # A short post is left to a trained model that gives one label more than this probability.
    sure_above: Share = 1.0
    # So is a post of up to this many words, if that model and the lexicon give it the same side.
    few_words: Annotated[int, Range(0)] = 0

    reads_batch: ClassVar[bool] = True
    uses_all_cores: ClassVar[bool] = True

    def vectors(self, batch: Batch) -> Floats:
        """Each post's embedding, from which other labels can be learned."""
        raise NotImplementedError

    def pretrained_scores(self, vectors: Floats, lang: str) -> Floats:
        """A score for each label from these embeddings. Their softmax is the probabilities."""
        raise NotImplementedError

    def target_scores(self, marked: Batch) -> Floats:
        """Scores toward the name between « and ». By default it adds nothing to the other model's."""
        return np.zeros((len(marked), len(LABELS)))

    def target_base_weight(self) -> float:
        """What the other model's scores weigh beside `target_scores`."""
        return 1.0


class BlendedModel(Model):
    def __init__(self, base: Model, encoder: PretrainedClassifier) -> None:
        super().__init__(base.analyzer, base.overruled)
        self.base, self.encoder, self._root = base, encoder, base.analyzer.language.root
        self.uses_all_cores = encoder.uses_all_cores

    def probabilities(self, batch: Batch) -> Floats:
        found = self.base.probabilities(batch)
        if len(asked := self.is_doubtful(batch, found).nonzero()[0]):
            doubtful = batch if len(asked) == len(batch) else batch.select(asked)
            found[asked] = softmax(self.blended(self.encoder.vectors(self.as_seen(doubtful)), found[asked]))
        return found

    def blended(self, vectors: Floats, base_probabilities: Floats) -> Floats:
        """Each label's score from the posts' embeddings and the other model's answers."""
        base = self.encoder.base_weight * _logarithms(base_probabilities)
        return self.encoder.pretrained_scores(vectors, self._root) + base

    def is_doubtful(self, batch: Batch, base_probabilities: Floats) -> Bools:
        """The posts whose answer the encoder might change. With rules as the base, that is all of them."""
        if not isinstance(self.base, TrainedModel):
            return np.ones(len(batch), bool)
        # A linear model can be sure and wrong about a review that turns, or praise that a far negator denies.
        has_negator = batch.sum(batch.language.lexicon.is_negator.take(batch.entries)) > 0
        may_be_denied = has_negator & (base_probabilities.argmax(axis=1) != NEGATIVE)
        is_hard = may_be_denied | (batch.ends - batch.starts > LONGEST_SKIPPED)
        doubtful: Bools = is_hard | (base_probabilities.max(axis=1) <= self.encoder.sure_above)
        return doubtful & ~self.is_plain(batch, base_probabilities)

    def is_plain(self, batch: Batch, base_probabilities: Floats) -> Bools:
        """The posts of a few words, such as "very slow", on which the lexicon and a trained base agree."""
        if not (self.encoder.few_words and isinstance(self.base, TrainedModel)):
            return np.zeros(len(batch), bool)
        side = base_probabilities.argmax(axis=1) - 1
        plain: Bools = (batch.sum(batch.kinds == Kind.WORD) <= self.encoder.few_words) & (
            side * batch.scored.totals > 0
        )
        return plain

    def read(self, batch: Batch) -> tuple[Floats, Floats]:
        """Each post's embedding, and its blended score for each label."""
        vectors, base = self.encoder.vectors(self.as_seen(batch)), self.base.probabilities(batch)
        is_plain = self.is_plain(batch, base)[:, None]
        return vectors, np.where(is_plain, _logarithms(base), self.blended(vectors, base))

    def with_words(self, own: Tables) -> "BlendedModel":
        return BlendedModel(self.base.with_words(own), self.encoder)

    def contributions(self, post: Batch) -> list[Contributions]:
        def scores(batch: Batch) -> Floats:
            return self.encoder.pretrained_scores(self.encoder.vectors(self.as_seen(batch)), self._root)

        is_asked = self.is_doubtful(post, self.base.probabilities(post))[0]
        role = (
            f"counts {self.encoder.base_weight:g} times"
            if is_asked
            else "so sure that the encoder was not asked"
        )
        linear = [replace(each, title=f"fast model ({role})") for each in self.base.contributions(post)]
        return [*left_out_parts(post, scores, self.label_set), *linear] if is_asked else linear


def _logarithms(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        found: Floats = np.log(probabilities).clip(min=-30)
    return found
