"""Seeds from the file's other columns: stars, or another system's answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    Floats,
    InputError,
    Posts,
    Seeder,
    Share,
    UsageError,
    cell_number,
    column_classes,
    log,
    one_hot,
)
from tweetsent_plugins.seeders.combined import Correlation
from tweetsent_plugins.seeders.models import confident


@dataclass
class ColumnSeeder(Seeder):
    """Labels from a `column` of stars or class names, or from a column of `probabilities` for each class."""

    column: str = "stars"
    # What the cells mean where they don't say, as in {1-2: negative}.
    labels: dict[Any, str] = field(default_factory=dict)
    # Each class's column. With these, `column` is not read.
    probabilities: dict[str, str] = field(default_factory=dict)
    threshold: Share = 0.0

    sentiment_only: ClassVar[bool] = False

    def columns(self) -> Sequence[str]:
        return [*self.probabilities.values()] or [self.column]

    def check_ready(self, classes: Sequence[str]) -> None:
        if len(self.probabilities) == 1 or self.probabilities.keys() - {*classes}:
            example = ", ".join(f"{name}: p_{name}" for name in classes)
            raise UsageError(f"probabilities: name the columns of two or more classes, as in {{{example}}}.")

    def fit(self, sample: Posts, seed: int) -> Self:
        self.classes_ = {} if self.probabilities else column_classes(sample, self.column, self.labels)
        if sample.label_set.is_sentiment and not self.labels:
            fit, names = Correlation.with_text(self.vote(sample), sample), ", ".join(self.columns())
            if fit.is_reversed:
                raise InputError(
                    f"The seeds in '{names}' don't fit the text: positive ones have more negative words than "
                    "negative ones do. If they are right, give the seeder labels: {negative: negative}"
                )
            if fit.is_chance:
                log.warning(f"The seeds in '{names}' fit the text no better than chance.")
        return self

    def vote(self, posts: Posts) -> Floats:
        if self.probabilities:
            return confident(self._probabilities(posts), self.threshold)
        cells, classes = posts.columns[self.column], self.classes_
        if unseen := set(cells) - classes.keys():
            classes = column_classes(posts, self.column, self.labels, [*classes, *unseen]) | classes
        return one_hot(np.array([classes[cell] for cell in cells], int), posts.label_set)

    def _probabilities(self, posts: Posts) -> Floats:
        """Each row is scaled to add up to 1, so percentages and counts of votes do too. A gap abstains."""
        found = np.zeros((len(posts), len(posts.label_set)))
        for label, name in self.probabilities.items():
            found[:, posts.label_set.index(label)] = [cell_number(cell, name) for cell in posts.columns[name]]
        found /= found.sum(axis=1, keepdims=True).clip(min=1e-300)
        return np.where(np.isnan(found), 0, found)
