"""The three classes, and the ways in which people write them."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import as_texts
from tweetsent_core.packs.folder import label_spellings

Label = Literal["negative", "neutral", "positive"]
LABELS: tuple[Label, ...] = ("negative", "neutral", "positive")
NEGATIVE, NEUTRAL, POSITIVE = range(3)
UNLABELLED = -1
SIGNS = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
# What programs write for a missing value. Python's `None` is one too, but only in that letter case.
MISSING = {"", "nan", "null", "n/a", "na", "#n/a", "<na>", "nil", "missing", "\\n"}
NONE, PYTHON_NONE = "none", "None"


def parse_labels(values: Iterable[object], mapping: Mapping[str, str] | None = None) -> Ints:
    """Class numbers for labels as people write them. A missing label gives UNLABELLED."""
    return LabelReader(mapping).read_all(as_texts(values))


class LabelReader:
    """Reads one column of labels, a part at a time. Some spellings are clear only beside others."""

    def __init__(
        self,
        mapping: Mapping[str, str] | None = None,
        place: Callable[[int], str] = lambda row: f"post {row + 1}",
        source: str = "",
    ) -> None:
        self._place, self._prefix = place, f"{source}: " if source else ""
        self._spellings = {spelling: LABELS.index(label) for spelling, label in label_spellings().items()}
        usual = dict.fromkeys([*MISSING, PYTHON_NONE], UNLABELLED) | self._spellings
        self._given = {}
        for value, label in (mapping or {}).items():
            if _key(label) not in usual:
                raise UsageError(
                    f"--labels maps '{value}' to '{label}'. Use one of: {', '.join(LABELS)}, missing."
                )
            self._given[_key(str(value)).lower()] = usual[_key(label)]
        if NONE in self._given:
            self._given[PYTHON_NONE] = self._given[NONE]
        self._known = usual | SIGNS | self._given
        self._first_rows: dict[str, int] = {}
        self._rows = 0

    def read(self, cells: Sequence[str]) -> Ints:
        """The numbers hold only if `finish` then passes."""
        keys = {cell: _key(cell) for cell in set(cells)}
        for row, cell in enumerate(cells, self._rows):
            self._first_rows.setdefault(keys[cell], row)
        self._rows += len(cells)
        if self._first_rows.keys() - self._known.keys():
            self.finish()
        return np.array([self._known[keys[cell]] for cell in cells], np.int8)

    def finish(self) -> None:
        seen = set(self._first_rows)
        if not (unclear := sorted((seen - self._known.keys()) | self._doubtful(seen))):
            return
        first = min(unclear, key=self._first_rows.__getitem__)
        listed = ", ".join(key[:40] for key in unclear[:10])
        likely = {key: self._likely(key) for key in (first, *unclear[:3])}
        names = LABELS if len(unclear) > 2 else LABELS[::2]
        example = ",".join(f"{key}={likely[key] or name}" for key, name in zip(unclear, names, strict=False))
        hint = f"Is '{first[:40]}' meant to be {likely[first]}? " if likely[first] else ""
        if first.lower() == NONE:
            hint = f"It may mean neutral, or no label ({first}=missing). "
        raise InputError(
            f"{self._prefix}The meaning of these labels is not clear: {listed} "
            f"(the first is in {self._place(self._first_rows[first])}). {hint}"
            f"Correct them or say what each means, for example: --labels {example[:120]}"
        )

    def read_all(self, cells: Sequence[str]) -> Ints:
        classes = self.read(cells)
        self.finish()
        return classes

    def knows(self, cells: Iterable[str]) -> bool:
        """Whether at least half of the cells that say anything are clearly labels."""
        keys = [key for key in map(_key, cells) if self._known.get(key) != UNLABELLED]
        clear = self._known.keys() - self._doubtful(set(keys))
        return 2 * sum(key in clear for key in keys) >= len(keys) > 0

    def _doubtful(self, seen: set[str]) -> set[str]:
        """Without -1, the values 0 and 1 could be two classes of either order, or the first two of three.

        A lone N could be "no" or "neutral". `none` is a class only in the schemes that use such letters.
        """
        letters = {key for key in seen & self._spellings.keys() if len(key.rstrip("+")) == 1}
        is_lettered = len({self._spellings[key] for key in letters}) > 1
        doubtful = {PYTHON_NONE} if is_lettered else {NONE, *letters}
        return (doubtful | (set() if "-1" in seen else set(SIGNS))) & seen - self._given.keys()

    def _likely(self, key: str) -> str | None:
        from difflib import get_close_matches

        nearest = get_close_matches(key[:40].lower(), self._spellings, n=1, cutoff=0.75)
        return LABELS[self._spellings[nearest[0]]] if nearest else None


def one_hot(classes: Ints) -> Floats:
    """A row of three for each post; all zero for an unlabelled one."""
    result: Floats = (classes[:, None] == np.arange(len(LABELS))).astype(np.float32)
    return result


def _key(value: str) -> str:
    if value.strip() == PYTHON_NONE:
        return PYTHON_NONE
    text = unicodedata.normalize("NFKC", value).strip().lower().replace("−", "-")
    try:
        return f"{float(text.replace(',', '.')) + 0:g}"
    except ValueError:
        return text
