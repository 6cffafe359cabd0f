"""What models return: predictions, and explanations of one post."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from numbers import Integral
from typing import Any, overload

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import check_paired, described, is_column
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.folder import SHIPPED
from tweetsent_core.text.detection import NO_PACK
from tweetsent_core.views import MOST_ROWS, Passage, Shown, Table, counted, listed

DECIMALS = 4
MOST_CONTRIBUTIONS = 15
# What `answered_by` holds, beside a local model's name: "person", "llm:NAME" or "llm:NAME+labels".
ANSWERED_BY, BY_PERSON, BY_LLM, WITH_LABELS = "answered_by", "person", "llm:", "+labels"
# The monitor's column that tells a voice from a copy.
COUNTED_AS, VOICE = "counted_as", "voice"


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


@dataclass(frozen=True, repr=False)
class Prediction(Shown):
    """Hold the answer for one post.

    Attributes:
        label: The likeliest label, or "" for a post with no answer. Where a post may have several classes,
            all that are likelier than not, as "baggage; delay", or "none".
        probabilities: Each label's probability. Empty for a post with no answer.
        language: The language that the post was found to be in, or "" for an empty post.
        names_target: Whether the post names its target. None if no target was given.
        answered_by: Which model gave the label. None if no large model was given.

    Example:
        >>> answer = tweetsent.predict("What a great flight")
        >>> answer.label, answer.language, answer.probabilities["positive"] > 0.5
        ('positive', 'en', True)
    """

    label: str
    probabilities: dict[str, float]
    language: str
    names_target: bool | None = None
    answered_by: str | None = None

    def _headline(self) -> str:
        return _answer(self.label, self.probabilities) + (f"; language {self.language}" * bool(self.language))


@dataclass(eq=False, repr=False)
class Predictions(Shown):
    """Hold the answers for many posts, in their order. A number or a loop gives each one's `Prediction`.

    A slice, a list of places or a mask gives `Predictions`. Places count from 0, whatever the index is,
    and a pandas mask must have the posts' index.
    A post with no answer has the label "" and NaN probabilities.

    Attributes:
        probabilities: An array with a row for each post and a column for each of `label_set`.
        languages: Each post's language. It is "" for an empty post, and for one passed over for not naming
            the target.
        label_set: The labels that the model chose between.
        names_target: Whether each post names its target. None if no target was given.
        index: The posts' index, if they were a pandas Series.
        answered_by: An array that names the model behind each label. None if no large model was given.

    Example:
        >>> answers = tweetsent.predict(["I love it", "I hate it", ""])
        >>> answers
        <Predictions: 3 posts; 1 negative, 1 positive, 1 with no answer>
        >>> answers[0].label, [answer.label for answer in answers[1:]]
        ('positive', ['negative', ''])
    """

    probabilities: Floats
    languages: list[str]
    label_set: LabelSet = LABELS
    names_target: Bools | None = None
    index: Any = None
    answered_by: Any = None

    @classmethod
    def empty(cls, posts: int, label_set: LabelSet, has_targets: bool) -> "Predictions":
        """Make predictions with no answers yet, for `put` to fill.

        Args:
            posts: How many rows.
            label_set: The labels.
            has_targets: Whether to keep `names_target`.
        """
        names_target = np.zeros(posts, bool) if has_targets else None
        return cls(np.full((posts, len(label_set)), np.nan), [""] * posts, label_set, names_target)

    def __len__(self) -> int:
        return len(self.languages)

    def __iter__(self) -> Iterator[Prediction]:
        named = [None] * len(self) if self.names_target is None else self.names_target.tolist()
        by = [None] * len(self) if self.answered_by is None else self.answered_by
        rows = zip(self.labels, self.probabilities.tolist(), self.languages, named, by, strict=True)
        for label, row, language, names_target, source in rows:
            probabilities = dict(zip(self.label_set, row, strict=True)) if label else {}
            yield Prediction(label, probabilities, language, names_target, source)

    @overload
    def __getitem__(self, places: int) -> Prediction: ...
    @overload
    def __getitem__(self, places: slice | Sequence[int] | Ints | Bools) -> "Predictions": ...
    def __getitem__(self, places: Any) -> "Prediction | Predictions":
        if isinstance(places, Integral):
            if not -len(self) <= int(places) < len(self):
                raise IndexError(f"There is no place {places} among {counted(len(self), 'post')}.")
            return next(iter(self if len(self) == 1 else self._taken([int(places)])))
        if not (isinstance(places, slice) or is_column(places)):
            raise UsageError(
                f"Give a place, a slice or a mask, not {described(places)} See also to_pandas()."
            )
        return self._taken(self._rows(places))

    def _rows(self, places: Any) -> list[int]:
        rows = np.arange(len(self))
        if not isinstance(places, slice):
            if np.asarray(places).dtype == bool:
                check_paired({"`Predictions`": self, "the mask": places})
            elif (
                self.index is not None and hasattr(places, "inferred_type") and list(self.index) != list(rows)
            ):
                raise UsageError("Places count from 0. To choose by the index, use to_pandas().loc[…].")
        try:
            return list(rows[places].tolist())
        except IndexError:
            raise UsageError(
                f"Give True or False for each of the {len(self):,} posts, or places below {len(self):,}."
            ) from None

    def _taken(self, rows: list[int]) -> "Predictions":
        more = self.names_target, self.index, self.answered_by
        named, index, by = (None if each is None else each.take(rows) for each in more)
        languages = [self.languages[row] for row in rows]
        return Predictions(self.probabilities[rows], languages, self.label_set, named, index, by)

    def put(self, rows: Sequence[int], answers: "Predictions") -> None:
        """Fill some rows with answers.

        Args:
            rows: The places to fill.
            answers: One for each of those rows.
        """
        self.probabilities[rows] = answers.probabilities
        for row, code in zip(rows, answers.languages, strict=True):
            self.languages[row] = code
        if self.names_target is not None and answers.names_target is not None:
            self.names_target[rows] = answers.names_target

    @property
    def classes(self) -> Ints:
        """Return each post's label as its place in `label_set`, or -1 for no answer.

        Where a post may have several classes, the number has a bit for each, from the lowest.
        """
        return self.label_set.most_likely(self.probabilities)

    @property
    def labels(self) -> list[str]:
        """Return each post's label, or "" for no answer."""
        return list(self.label_set.named(self.classes).tolist())

    @property
    def is_unanswered(self) -> Bools:
        """Tell whether each post has a text, but in a language that no model read."""
        marked: Bools = np.isnan(self.probabilities[:, 0])
        rows = marked.nonzero()[0]
        marked[rows] = [bool(self.languages[row]) for row in rows.tolist()]
        return marked

    @property
    def unanswered(self) -> Counter[str]:
        """Count the posts that got no answer, by their language. Empty posts don't count."""
        return Counter(self.languages[row] for row in self.is_unanswered.nonzero()[0].tolist())

    @property
    def not_naming(self) -> int:
        """Count the posts that don't name their target, apart from those that no model read."""
        return 0 if self.names_target is None else int((~self.names_target & ~self.is_unanswered).sum())

    def answered_rows(self) -> dict[str, list[int]]:
        """List the rows of the posts that got an answer, by language."""
        languages = np.where(np.isnan(self.probabilities[:, 0]), "", np.array(self.languages, str))
        return {
            code: (languages == code).nonzero()[0].tolist() for code in sorted(set(languages.tolist()) - {""})
        }

    def columns(self) -> Columns:
        """Return the columns that `predict_files` adds, as numpy arrays for pandas, polars and `json.dumps`.

        Example:
            >>> list(tweetsent.predict(["I love it"]).columns())
            ['prediction', 'p_negative', 'p_neutral', 'p_positive', 'prediction_lang']
        """
        rounded = {
            f"p_{label}": self.probabilities[:, n].round(DECIMALS) for n, label in enumerate(self.label_set)
        }
        languages = np.array(self.languages, object)
        found = Columns(prediction=self.label_set.named(self.classes), **rounded, prediction_lang=languages)
        more = {"names_target": self.names_target, ANSWERED_BY: self.answered_by}
        return found | {name: column for name, column in more.items() if column is not None}

    def to_pandas(self) -> Any:
        """Return `columns()` as a pandas DataFrame, with the posts' index if they had one.

        Example:
            >>> import pandas as pd
            >>> posts = pd.DataFrame({"text": ["I love it", "I hate it"]}, index=[7, 3])
            >>> tweetsent.predict(posts["text"]).to_pandas().loc[3, "prediction"]
            'negative'
        """
        return import_module("pandas").DataFrame(dict(self.columns()), index=self.index)

    def to_polars(self) -> Any:
        """Return `columns()` as a polars DataFrame, in the posts' order.

        Example:
            >>> tweetsent.predict(["I love it", "I hate it"]).to_polars()["prediction"].to_list()
            ['positive', 'negative']
        """
        polars = import_module("polars")
        # Named, since an empty array of objects doesn't show that it is for text.
        texts = dict.fromkeys(
            ["prediction", "prediction_lang", *[ANSWERED_BY] * (self.answered_by is not None)], polars.String
        )
        return polars.DataFrame(dict(self.columns()), schema_overrides=texts, nan_to_null=True)

    def _headline(self) -> str:
        counts = self.label_set.counted(self.classes)
        found = listed(counts | {"with no answer": int((self.classes < 0).sum())})
        return counted(len(self), "post") + f"; {found}" * bool(found)

    def _details(self) -> list[Table]:
        first = self[:MOST_ROWS]
        index = range(len(first)) if first.index is None else list(first.index)
        return [Table.of({"": index, **first.columns()}, len(self))]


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

    def table(self, top: int) -> Table:
        """The parts that tell the classes apart most, then the rest as one, then the sum."""
        parts = sorted(self.parts, key=lambda part: min(part[1]) - max(part[1]))
        if rest := [values for _, values in parts[top:]]:
            parts[top:] = [(f"{len(rest)} smaller ones", [sum(column) for column in zip(*rest, strict=True)])]
        parts.append(("score", self.scores))
        rows = [(name, *(f"{value:+.2f}" for value in values)) for name, values in parts]
        return Table([self.title or "contribution", *self.classes], rows, range(1, len(self.classes) + 1))


@dataclass(repr=False)
class Explanation(Shown):
    """Hold the reasons for one post's label. A notebook shows the post with its sentiment words highlighted.

    Attributes:
        text: The post, repaired as for a prediction.
        language: The language that it was found to be in.
        prediction: Its label. Empty for an empty post, and for one in a language that no model reads.
        probabilities: Each label's probability.
        words: Each sentiment word, with its place in `text`, its score and the rules that changed it.
        rule_total: The sum of the words' scores.
        linear: The parts that add up to a trained model's scores. Empty for the rules, and for a classifier
            that is not linear.
        target: The target's name, if one was given.
        mentions: How the post names the target. If it does, `prediction` and `linear` are toward the target.

    Example:
        >>> why = tweetsent.explain("a lovely crew but an awful seat", "en", "rules")
        >>> why.label, [word.text for word in why.words]
        ('negative', ['lovely', 'awful'])
    """

    text: str
    language: str
    prediction: str
    probabilities: dict[str, float]
    words: list[WordScore]
    rule_total: float
    linear: list[Contributions] = field(default_factory=list)
    target: str = ""
    mentions: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        """Return `prediction`, by the name that a `Prediction` has for it."""
        return self.prediction

    def verdict(self) -> str:
        """Say in one line what the answer is, toward what, and in which language."""
        toward = f" toward {self.target}, named as {', '.join(self.mentions)}" * bool(self.mentions)
        return f"{_answer(self.prediction, self.probabilities)}{toward}; language {self.language}"

    def tables(self, top: int = MOST_CONTRIBUTIONS) -> list[Table]:
        """Lay out the sentiment words, and then a trained model's contributions.

        Args:
            top: How many contributions to list one by one.
        """
        rows = []
        for word in self.words:
            entry = word.entry + (f" (via {', '.join(word.normalizers)})" if word.normalizers else "")
            rules = ", ".join(f"{rule} → {score:+.2f}" for rule, score in word.rules)
            rows.append((word.text, entry, f"{word.listed:+.2f}", rules, f"{word.score:+.2f}"))
        rows.append(("rule total", "", "", "", f"{self.rule_total:+.2f}"))
        words = Table(["word", "lexicon entry", "listed", "rules", "score"], rows, right=[2, 4])
        return [words, *(linear.table(top) for linear in self.linear)] if self.prediction else []

    def _headline(self) -> str:
        is_whole = self.target and not self.mentions
        return self.verdict() + (f"; read whole, as it doesn't name {self.target}" if is_whole else "")

    def _details(self) -> list[Table | Passage]:
        marks = [(word.start, word.end, word.score) for word in self.words]
        return [Passage(self.text, marks), *self.tables()]


def _answer(label: str, probabilities: Mapping[str, float]) -> str:
    each = ", ".join(f"{name} {probability:.2f}" for name, probability in probabilities.items())
    return f"{label} ({each})" if label else "no answer"


def were_asked(answers: Predictions) -> Bools:
    by = answers.answered_by
    return np.zeros(len(answers), bool) if by is None else np.array([n.startswith(BY_LLM) for n in by], bool)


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
    return " ".join([*notice, "If the language is wrong, give the right one with --lang."])
