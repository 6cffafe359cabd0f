"""What models return: predictions, and explanations of one post."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.folder import SHIPPED
from tweetsent_core.text.detection import NO_PACK

DECIMALS = 4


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

    An empty post has no language either, nor has one that was passed over for not naming the target.
    The others with no answer are in one that no model read.
    """

    probabilities: Floats
    """A column for each label of `label_set`."""
    languages: list[str]
    label_set: LabelSet = LABELS
    names_target: Bools | None = None
    """Whether each post names its target. None if no target was given."""

    @classmethod
    def empty(cls, posts: int, label_set: LabelSet, has_targets: bool) -> "Predictions":
        names_target = np.zeros(posts, bool) if has_targets else None
        return cls(np.full((posts, len(label_set)), np.nan), [""] * posts, label_set, names_target)

    def __len__(self) -> int:
        return len(self.languages)

    def put(self, rows: Sequence[int], answers: "Predictions") -> None:
        """Takes `answers` for the posts in these rows."""
        self.probabilities[rows] = answers.probabilities
        for row, code in zip(rows, answers.languages, strict=True):
            self.languages[row] = code
        if self.names_target is not None and answers.names_target is not None:
            self.names_target[rows] = answers.names_target

    @property
    def classes(self) -> Ints:
        return self.label_set.most_likely(self.probabilities)

    @property
    def labels(self) -> list[str]:
        return list(self.label_set.named(self.classes).tolist())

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

    @property
    def not_naming(self) -> int:
        """How many posts don't name their target, apart from those that no model read."""
        return 0 if self.names_target is None else int((~self.names_target & ~self.is_unanswered).sum())

    def answered_rows(self) -> dict[str, list[int]]:
        """The rows of the posts that got an answer, by language."""
        languages = np.where(np.isnan(self.probabilities[:, 0]), "", np.array(self.languages, str))
        return {
            code: (languages == code).nonzero()[0].tolist() for code in sorted(set(languages.tolist()) - {""})
        }

    def columns(self) -> Columns:
        """The columns that `tweetsent predict` adds, ready for pandas, polars and `json.dumps`."""
        shares = {
            f"p_{label}": self.probabilities[:, n].round(DECIMALS) for n, label in enumerate(self.label_set)
        }
        languages = np.array(self.languages, object)
        found = Columns(prediction=self.label_set.named(self.classes), **shares, prediction_lang=languages)
        return found if self.names_target is None else found | {"names_target": self.names_target}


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
    """For each label of the model's label set."""
    words: list[WordScore]
    rule_total: float
    linear: list[Contributions] = field(default_factory=list)
    """Empty for the rules, whose answer `words` explains, and for a classifier that is not linear."""
    target: str = ""
    mentions: list[str] = field(default_factory=list)
    """How the post names the target. If it does, the prediction and `linear` are toward the target."""


def no_answer_notice(unanswered: Mapping[str, int]) -> str:
    """Why posts got no answer, and how to get one. `unanswered` counts them by language."""
    counts = " and ".join(
        f"{count:,} {'post' if count == 1 else 'posts'} in {NO_PACK if code == ANY_LANGUAGE else code}"
        for code, count in sorted(unanswered.items())
    )
    notice = [f"No answer for {counts}."]
    if packs := sorted(unanswered.keys() - {ANY_LANGUAGE}):
        notice.append(
            f"No model that reads {', '.join(packs)} was chosen: add another --model (a model file, or "
            f"'{SHIPPED}'), or fill the pack's lexicon."
        )
    if ANY_LANGUAGE in unanswered:
        notice.append(
            "--model accurate reads about 30 more languages; the rest need a pack or your own model."
        )
    return " ".join([*notice, "If the language was mistaken, name it with --lang."])
