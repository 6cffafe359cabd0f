"""Fits a model's temperature and class biases, three numbers, to a language's development sets."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from tools.shipped.sources import Sources
from tweetsent_core.arrays import Floats, Ints, softmax
from tweetsent_core.labels import LABELS

DEV_SETS = {
    "en": ("en/semeval-all-dev", "en/tse-dev", "en/dynasent2-dev", "en/customers-dev"),
    "es": ("es/umsab-dev", "es/tass-general-dev", "es/airlines-dev", "es/intertass-dev", "es/customers-dev"),
    "id": ("id/smsa-dev", "id/indonglish-dev", "id/vaccines-dev", "id/customers-dev"),
}
MOST_OF_A_SET = 1_200


class DevPanel(NamedTuple):
    texts: list[str]
    labels: Ints
    sets: Ints
    weights: Floats
    """Every set weighs the same. Its classes weigh halfway between their counts and equal."""

    @classmethod
    def of(cls, sources: Sources, lang: str) -> "DevPanel":
        texts, labels, sets, weights = [], [], [], []
        for number, name in enumerate(DEV_SETS[lang]):
            examples = sources.examples(name)
            drawn = [
                examples[row] for row in np.random.default_rng(0).permutation(len(examples))[:MOST_OF_A_SET]
            ]
            own = np.array([LABELS.index(example.label) for example in drawn])
            rarity = np.bincount(own)[own] ** -0.5
            texts += [example.text for example in drawn]
            labels.append(own)
            sets.append(np.full(len(own), number))
            weights.append(rarity / rarity.sum())
        return cls(texts, *map(np.concatenate, (labels, sets, weights)))

    def calibration(self, scores: Floats, offset: Floats | float = 0.0) -> tuple[float, list[float]]:
        """The scale and shifts with which `softmax(scores * scale + shifts + offset)` fits best."""
        is_read = ~np.isnan(scores + offset).any(axis=1)

        def loss(point: Floats) -> float:
            probabilities = softmax(scores * point[0] + [point[1], 0, point[2]] + offset)
            return float(
                -(self.weights * np.log(probabilities[np.arange(len(probabilities)), self.labels]))[
                    is_read
                ].sum()
            )

        scale, negative, positive = minimize(loss, [1.0, 0.0, 0.0]).x.round(3).tolist()
        return scale, [negative, 0.0, positive]
