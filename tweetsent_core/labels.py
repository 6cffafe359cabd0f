"""Label sets, the codebooks that describe their classes, and the ways in which people write labels."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import in_form

Label = Literal["negative", "neutral", "positive"]
NEGATIVE, NEUTRAL, POSITIVE = range(3)
UNLABELLED = -1
# Class numbers are kept in one signed byte.
MOST_LABELS = 127
SIGNS = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
# What programs write for a missing value. Python's `None` is one too, but only in that letter case.
MISSING = {"", "nan", "null", "n/a", "na", "#n/a", "<na>", "nil", "missing", "\\n"}
NONE, PYTHON_NONE = "none", "None"
WHOLE = re.compile(r"-?\d{1,3}")
# The ends of usual scales, for the advice in an error.
SCALES = {(0, 1), (0, 2), (0, 4), (1, 5), (1, 7), (1, 10), *((-end, end) for end in range(2, 6))}
MOST_POINTS = 11
# Where a post may have several classes, each is one bit of its class number.
MOST_BITS = 62
BETWEEN = "; "
# What may stand around a name in a list, as programs write one.
AROUND = " \t\r[](){}'\""


class LabelSet(tuple[str, ...]):
    """The labels that a model chooses between. A label's place is its class number, and its column."""

    several = False

    @classmethod
    def of(cls, classes: Sequence[str], several: bool = False) -> "LabelSet":
        """Any two of the sentiment labels still give all three columns."""
        if several:
            return SeveralLabels.checked(classes)
        if set(classes) <= set(LABELS):
            return LABELS
        keys = {label_key(name).lower() for name in classes} - {""}
        if not len(keys) == len(classes) <= MOST_LABELS:
            raise UsageError(
                f"classes: give at most {MOST_LABELS} names, which differ in more than letter case."
            )
        return cls(classes)

    @property
    def is_sentiment(self) -> bool:
        return self == LABELS and not self.several

    def number(self, label: str) -> int:
        """The class number of a label as `named` writes it."""
        return self.index(label)

    def has(self, classes: Ints) -> Bools:
        """A row for each post and a column for each class."""
        marked: Bools = classes[:, None] == np.arange(len(self))
        return marked

    def named(self, classes: Ints) -> NDArray[np.object_]:
        """UNLABELLED gives an empty name."""
        return np.array([*self, ""], object)[classes]

    def counted(self, classes: Ints) -> dict[str, int]:
        counts = np.bincount(classes[classes != UNLABELLED], minlength=len(self))
        return dict(zip(self, counts.tolist(), strict=True))

    def most_likely(self, probabilities: Floats) -> Ints:
        """Class numbers. A tie between negative and positive is neutral, where a model has that class."""
        classes: Ints = probabilities.argmax(axis=1)
        if self.is_sentiment:
            is_tie = probabilities[:, NEGATIVE] == probabilities[:, POSITIVE]
            classes[is_tie & (probabilities[:, NEUTRAL] != 0)] = NEUTRAL
        classes[np.isnan(probabilities[:, 0])] = UNLABELLED
        return classes


class SeveralLabels(LabelSet):
    """Classes of which a post may have any number. Its class number has a bit for each, so 0 is `none`."""

    several = True

    @classmethod
    def checked(cls, classes: Sequence[str]) -> "SeveralLabels":
        keys = {_bare_key(name) for name in classes if not re.search("[;\n]", name)} - {"", NONE}
        if not len(keys) == len(classes) <= MOST_BITS:
            raise UsageError(
                f"classes: with 'several', give at most {MOST_BITS} names, which differ in more than letter "
                f"case. A name can't hold ';', which divides a post's classes, or be '{NONE}', which is the "
                "label of a post with no class."
            )
        return cls(classes)

    def number(self, label: str) -> int:
        return 0 if label == NONE else sum(1 << self.index(name) for name in set(label.split(BETWEEN)))

    def has(self, classes: Ints) -> Bools:
        marked: Bools = classes.clip(0)[:, None] >> np.arange(len(self)) & 1 == 1
        return marked

    def named(self, classes: Ints) -> NDArray[np.object_]:
        numbers, places = np.unique(classes, return_inverse=True)
        names = np.array([BETWEEN.join(compress(self, row)) or NONE for row in self.has(numbers)], object)
        names[numbers == UNLABELLED] = ""
        return names[places]

    def counted(self, classes: Ints) -> dict[str, int]:
        counts = [*self.has(classes).sum(axis=0).tolist(), int((classes == 0).sum())]
        return dict(zip([*self, NONE], counts, strict=True))

    def most_likely(self, probabilities: Floats) -> Ints:
        """Every class that is likelier than not."""
        classes: Ints = (probabilities > 0.5) @ (1 << np.arange(len(self)))
        classes[np.isnan(probabilities[:, 0])] = UNLABELLED
        return classes


LABELS = LabelSet(("negative", "neutral", "positive"))
"""The sentiment labels: what rules and shipped models give, and recipes learn by default."""


class LabelParser:
    """Parses one column of labels, a part at a time. What `0` or `N` means depends on the other cells."""

    def __init__(
        self,
        label_set: LabelSet,
        spellings: Mapping[str, str],
        mapping: Mapping[str, str | int] | None = None,
        first: tuple[str, int] = ("post", 1),
        source: str = "",
    ) -> None:
        """`spellings` are other ways to write the labels; `mapping` is the user's, and wins."""
        self._unit, self._rows = first  # how messages name the first cell
        self._labels, self.prefix = label_set, f"{source}: " if source else ""
        own = {
            key: name
            for name in label_set
            for key in (label_key(name), label_key(name.capitalize()), label_key(name.lower()))
        }
        self._spellings = {key: label_set.number(label) for key, label in {**spellings, **own}.items()}
        if label_set.several:
            self._spellings |= dict.fromkeys([NONE, PYTHON_NONE, "[]", "()", "set()"], 0)
        usual = dict.fromkeys([*MISSING, PYTHON_NONE], UNLABELLED) | self._spellings
        self.given: dict[str, int] = {}
        for value, label in (mapping or {}).items():
            if (meant := label_key(str(label))) not in usual:
                raise UsageError(
                    f"--labels maps '{value}' to '{label}'. Use one of: {', '.join(label_set)}, missing."
                )
            self.given[label_key(str(value)).lower()] = usual[meant]
        if NONE in self.given:
            self.given[PYTHON_NONE] = self.given[NONE]
        self._known = usual | (SIGNS if label_set.is_sentiment else {}) | self.given
        self._first_rows: dict[str, int] = {}

    def assume(self, classes: Mapping[str, int]) -> None:
        """Take these keys' meanings as if the user had given them."""
        self.given |= classes
        self._known |= classes

    def is_missing(self, key: str) -> bool:
        return self._known.get(key) == UNLABELLED

    def is_class(self, key: str) -> bool:
        """Whether it names a class without the user's saying so."""
        return key in self._known and key not in self.given

    def read(self, cells: Sequence[str]) -> Ints:
        """Class numbers for the next cells. They are valid only if `finish` raises no error at the end."""
        keys = {cell: self._key(cell) for cell in set(cells)}
        for row, cell in enumerate(cells, self._rows):
            self._first_rows.setdefault(keys[cell], row)
        self._rows += len(cells)
        # An unknown number is reported only by `finish`, whose advice needs every value of the scale.
        unknown = self._first_rows.keys() - self._known.keys()
        if len(unknown) > MOST_POINTS or not all(map(WHOLE.fullmatch, unknown)):
            self.finish()
        numbers = [self._known.get(keys[cell], UNLABELLED) for cell in cells]
        return np.array(numbers, np.int64 if self._labels.several else np.int8)

    def read_columns(self, columns: Sequence[Sequence[str]]) -> Ints:
        """As `read`, for the same rows of several columns."""
        first, found = self._rows, []
        for cells in columns:
            self._rows = first
            found.append(self.read(cells))
        return np.column_stack(found)

    def finish(self) -> None:
        seen = set(self._first_rows)
        if not (unclear := sorted((seen - self._known.keys()) | self._doubtful(seen))):
            return
        first = min(unclear, key=self._first_rows.__getitem__)
        listed = ", ".join(key[:40] for key in unclear[:10])
        likely = self._likely(first)
        hint = f"Is '{first[:40]}' meant to be {likely}? " if likely else ""
        if first.lower() == NONE and self._labels.is_sentiment:
            hint = f"It may mean neutral, or no label ({first}=missing). "
        if not (self._labels.several or self._labels.is_sentiment) and re.search(
            r"[;,|\[]", "".join(unclear)
        ):
            hint = "For a post to have several classes, train with a --codebook that says 'several: true'. "
        if self._labels.is_sentiment and "0" not in seen and "1" in unclear and "".join(unclear).isdigit():
            hint = f"To train on them as classes: --set 'classes=[{', '.join(sorted(seen - MISSING))}]'. "
        origin = ", counting from 1" * (self._unit == "post")
        raise InputError(
            f"{self.prefix}The meaning of these labels is not clear: {listed} "
            f"(the first is in {self._unit} {self._first_rows[first]}{origin}). {hint}"
            f"The classes are {', '.join(self._labels)}. "
            f"Correct the labels, or say what each means{self._example(unclear)}"
        )

    def read_all(self, cells: Sequence[str]) -> Ints:
        classes = self.read(cells)
        self.finish()
        return classes

    def knows(self, cells: Iterable[str]) -> bool:
        """Whether at least half of the cells that say anything are clearly labels."""
        keys = [key for key in map(self._key, cells) if not self.is_missing(key)]
        clear = self._known.keys() - self._doubtful(set(keys))
        return 2 * sum(key in clear for key in keys) >= len(keys) > 0

    def _key(self, cell: str) -> str:
        """A list of classes becomes known when it is first met. One with an unknown name gives that name."""
        if (key := label_key(cell)) in self._known or not self._labels.several:
            return key
        key, numbers = cell.strip().lower(), set()
        known = {_bare_key(name): self._known[name] for name in self._spellings | self.given}
        for pieces in _listed(cell):
            while pieces:
                # A name may itself hold a comma, so the longest run of pieces that is one comes first.
                ends = range(min(len(pieces), MOST_POINTS), 0, -1)
                end = next((end for end in ends if _bare_key(",".join(pieces[:end])) in known), 0)
                if not end:
                    return _bare_key(pieces[0]) if _bare_key(pieces[0]) not in self._known else key
                numbers.add(known[_bare_key(",".join(pieces[:end]))])
                pieces = pieces[end:]
        # "none" beside a class contradicts it, and stays unknown.
        if len(said := numbers - {UNLABELLED}) == 1 or 0 not in said:
            self._known[key] = sum(said) if said else UNLABELLED
        return key

    def _doubtful(self, seen: set[str]) -> set[str]:
        """Without -1, the values 0 and 1 could be two classes of either order, or the first two of three.

        A lone N could be "no" or "neutral". `none` is a class only in the schemes that use such letters.
        """
        if not self._labels.is_sentiment:
            return set()
        letters = {key for key in seen & self._spellings.keys() if len(key.rstrip("+")) == 1}
        is_lettered = len({self._spellings[key] for key in letters}) > 1
        doubtful = {PYTHON_NONE} if is_lettered else {NONE, *letters}
        return (doubtful | (set() if "-1" in seen else set(SIGNS))) & seen - self.given.keys()

    def _example(self, unclear: list[str]) -> str:
        """A mapping is suggested only where the labels show it: a wrong one would be pasted."""
        said = [key for key in self._first_rows if not self.is_missing(key)]
        if self._labels.is_sentiment and all(map(WHOLE.fullmatch, said)):
            if pairs := _scale(sorted(map(int, said))):
                return f". If they are a scale from worst to best: --labels {pairs}"
        elif len(unclear) <= MOST_POINTS and all(likely := list(map(self._likely, unclear))):
            return f", for example: --labels {shlex.quote(','.join(map('{}={}'.format, unclear, likely)))}"
        return f", as --labels {shlex.quote(','.join(f'{key[:40]}=CLASS' for key in unclear[:MOST_POINTS]))}"

    def _likely(self, key: str) -> str | None:
        from difflib import get_close_matches

        nearest = get_close_matches(key[:40].lower(), self._spellings.keys() - {NONE}, n=1, cutoff=0.75)
        return self._labels.named(np.array([self._spellings[nearest[0]]]))[0] if nearest else None


def _scale(values: list[int]) -> str:
    """The middle of a usual scale is neutral. Values that don't span one give ""."""
    low, high = values[0], values[-1]
    if (low, high) not in SCALES:
        return ""
    middle, width = (low + high) / 2, 0.5 if high - low > 1 else 0
    sides = ((value > middle + width) - (value < middle - width) for value in values)
    return ",".join(f"{value}={LABELS[side + 1]}" for value, side in zip(values, sides, strict=True))


def class_name(value: Any) -> Any:
    """YAML and Python give a class such as 1 as a number. Anything else is left to be checked."""
    if isinstance(value, np.ndarray):
        return list(map(class_name, value.tolist()))
    return f"{value:.15g}" if isinstance(value, Real) and not isinstance(value, bool) else value


def one_hot(classes: Ints, label_set: LabelSet = LABELS) -> Floats:
    """A row for each post; all zero for an unlabelled one."""
    return label_set.has(classes).astype(np.float32)


def classes_in_lists(cells: Set[str]) -> set[str]:
    """With no label set to go by: the classes that some cells name, if any cell lists several."""
    lists = [_listed(re.sub(r"\||(?<='),", ";", cell)) for cell in cells]
    parts = [tuple(piece.strip(AROUND).lower() for piece in part) for each in lists for part in each if part]
    alone = {part[0] for part in parts if len(part) == 1}
    # A mark may belong to a name. It divides names only if they also occur elsewhere.
    if not (
        any(re.match(r"\[(['\"].*)?]$", cell) for cell in cells)
        or (any(each[1:] for each in lists) and (len(set(parts)) < len(parts) or NONE in alone))
        or any(part[1:] and alone >= set(part) for part in parts)
    ):
        return set()
    names = {name for part in parts for name in (part if alone & set(part) else [", ".join(part)])}
    return names - MISSING - {NONE}


def _listed(cell: str) -> list[list[str]]:
    """The parts between semicolons or lines, or a program's list items, each cut at commas and bars."""
    if cell.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            cell = ";".join(map(str, json.loads(cell)))
    parts = re.split("[;\n]|(?<=') (?=')", in_form("NFKC", cell))
    return [[piece for piece in re.split("[,|]", part) if piece.strip(AROUND)] for part in parts]


def _bare_key(name: str) -> str:
    return ",".join(label_key(piece.strip(AROUND)).lower() for piece in re.split("[,|]", name))


def label_key(value: str) -> str:
    """One spelling for labels that differ only in letter case, spaces or how a number is written."""
    if value.strip() == PYTHON_NONE:
        return PYTHON_NONE
    text = in_form("NFKC", value).strip().lower().replace("−", "-")
    try:
        return f"{float(text.replace(',', '.')) + 0:.15g}"
    except ValueError:
        return text


@dataclass
class Codebook:
    """Hold a question about each post, and the classes that answer it.

    It says in plain words what each class means. People, encoders and large models all go by it.

    Attributes:
        question: What is asked about each post.
        classes: Each class's name and its description. With none the question is open, and a large model
            answers with a text, or with a list of texts if `several`.
        examples: Some posts for any of the classes.
        several: Whether a post may have several classes.
        catch_all: The class, if any, for a post that fits no other.
    """

    question: str
    classes: dict[str, str]
    examples: dict[str, list[str]] = field(default_factory=dict)
    several: bool = False
    catch_all: str | None = None
