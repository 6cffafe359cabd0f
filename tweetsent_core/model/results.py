"""What models return: predictions, and explanations of one post."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.labels import LABELS, NEUTRAL, UNLABELLED

DECIMALS = 4
_NAMES = np.array([*LABELS, ""], object)


def most_likely(probabilities: Floats) -> Ints:
    """Class numbers. A tie between negative and positive is neutral, where a model has that class."""
    classes: Ints = probabilities.argmax(axis=1)
    gaps = probabilities[:, 0] - probabilities[:, 2]
    for row in (~(np.abs(gaps) > 0)).nonzero()[0].tolist():
        if probabilities[row, NEUTRAL] != 0:
            classes[row] = NEUTRAL if gaps[row] == 0 else UNLABELLED
    return classes


def _plain(column: Any) -> list[Any]:
    values = column.tolist() if isinstance(column, np.ndarray) else column
    return [value if value == value else None for value in values]


class Columns(dict[str, Any]):
    """Named numpy arrays, since polars takes a list for one value and repeats it in every row."""

    def __or__(self, more: Any) -> "Columns":  # type: ignore[override]
        added = {name: np.asarray(more[name], getattr(more[name], "dtype", object)) for name in more}
        return Columns({**self, **added})

    def items(self) -> Any:
        """What `json.dumps` reads: lists, with None for NaN."""
        return {name: _plain(self[name]) for name in self}.items()


@dataclass
class Predictions:
    """One row for each post. A post with no answer has the label "" and NaN probabilities.

    An empty post has no language either. The others with no answer are in one that no model read.
    """

    probabilities: Floats
    """Columns are negative, neutral, positive."""
    languages: list[str]

    def __len__(self) -> int:
        return len(self.languages)

    @property
    def classes(self) -> Ints:
        return most_likely(self.probabilities)

    @property
    def labels(self) -> list[str]:
        return list(_NAMES[self.classes].tolist())

    @property
    def is_unanswered(self) -> Bools:
        """Whether each post has a text, but in a language that no model read."""
        marked: Bools = np.isnan(self.probabilities[:, 0])
        rows = marked.nonzero()[0]
        marked[rows] = [bool(self.languages[row]) for row in rows.tolist()]
        return marked

    @property
    def unanswered(self) -> Counter[str]:
        """How many posts got no answer, by their language. Empty posts don't count."""
        return Counter(self.languages[row] for row in self.is_unanswered.nonzero()[0].tolist())

    def answered_rows(self) -> dict[str, list[int]]:
        """The rows of the posts that got an answer, by language."""
        languages = np.where(np.isnan(self.probabilities[:, 0]), "", np.array(self.languages, str))
        return {
            code: (languages == code).nonzero()[0].tolist() for code in sorted(set(languages.tolist()) - {""})
        }

    def columns(self) -> Columns:
        """The columns that `tweetsent predict` adds, ready for pandas, polars and `json.dumps`."""
        shares = {f"p_{label}": self.probabilities[:, n].round(DECIMALS) for n, label in enumerate(LABELS)}
        languages = np.array(self.languages, object)
        return Columns(prediction=_NAMES[self.classes], **shares, prediction_lang=languages)


@dataclass
class WordScore:
    """A sentiment word or phrase: `post[start:end]`, its lexicon entry, and each rule that changed it."""

    text: str
    start: int
    end: int
    entry: str
    listed: float
    score: float
    rules: list[tuple[str, float]]
    """Each rule with the score after it."""
    normalizers: Sequence[str]


@dataclass
class Contributions:
    """A linear classifier's score for each class, and the named parts that add up to it."""

    title: str
    classes: Sequence[str]
    parts: list[tuple[str, list[float]]]
    scores: list[float]


@dataclass
class Explanation:
    text: str
    language: str
    prediction: str
    """Empty for an empty post, and for one in a language that no model reads."""
    probabilities: dict[str, float]
    words: list[WordScore]
    rule_total: float
    linear: list[Contributions] = field(default_factory=list)
    """Empty for the rules, whose answer `words` explains, and for a classifier that is not linear."""
