"""Numbers each distinct chunk and word, so that whatever depends on one alone is computed once.

A *chunk* is a run of text between white space. `Splitter` turns posts into chunk numbers, and a `Vocabulary`
numbers normalised words. `PerItem` keeps an array of values by either kind of number.
"""

import gc
import re
import threading
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import count, filterfalse, repeat
from operator import eq, itemgetter
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Ints, distinct, grown, ranges
from tweetsent_core.inputs import Texts
from tweetsent_core.io.options import any_of
from tweetsent_core.text.chain import is_too_much
from tweetsent_core.text.chunk_keys import KeyNumbers, Spans
from tweetsent_core.text.plain_form import LONG_POST, SUSPECT, is_repetitive, plain_form, signs
from tweetsent_core.text.tokens import Kind, Word

K = TypeVar("K")
# Few enough to stay in the processor's cache from step to step.
ITEMS_AT_ONCE = 2_000
FEWEST_IN_BULK, POSTS_AT_ONCE = 30, 2_000
POST_END = "\n"
END = Word("</post>", "", Kind.END)
# Stands in for a word that a model must not recognise.
HIDDEN = Word("<hidden>", "", Kind.NUMBER)
# Which handle or link it was is never kept, so none can reach a model.
MENTION = Word("<mention>", "", Kind.MENTION)
LINK = Word("<link>", "", Kind.LINK)
RESERVED = (END, HIDDEN, MENTION, LINK)


def new_items(items: Iterable[K], known: Container[K]) -> list[K]:
    """Those that are not known, once each and in order."""
    return list(dict.fromkeys(filterfalse(known.__contains__, items)))


class PerItem(Generic[K]):
    """A value for each distinct item. `compute` is given the items that are new, and returns an array."""

    def __init__(self, compute: Callable[[Sequence[K]], NDArray[Any]]) -> None:
        self.compute = compute


class Numbered(Generic[K]):
    """A growing list of distinct items, with the arrays of values that have been computed for them."""

    def __init__(self, first: Iterable[K]) -> None:
        self.items = list(first)
        self._values: WeakKeyDictionary[PerItem[K], tuple[NDArray[Any], int]] = WeakKeyDictionary()
        self._lock = threading.RLock()

    def values(self, table: PerItem[K]) -> NDArray[Any]:
        """Indexed by number. It may have spare rows at the end."""
        values, filled = self._values.get(table) or (None, 0)
        while values is None or filled < len(self.items):
            with self._lock:
                end = min(filled + ITEMS_AT_ONCE, len(self.items))
                new = table.compute(self.items[filled:end])
                values = grown(new[:0] if values is None else values, end)
                values[filled:end], filled = new, end
                self._values[table] = values, filled
        return values


class Chunks(Numbered[str]):
    """The chunks that were met so far. Number 0 is POST_END.

    A few posts are looked up in a dict. Many are looked up by their bytes in a table of arrays, which is far
    quicker for each post but slower to start. So a chunk may get a number from each.
    """

    def __init__(self) -> None:
        super().__init__([POST_END])
        self._of_few, self._characters = {POST_END: 0}, 0

    @property
    def is_full(self) -> bool:
        return is_too_much(len(self.items), self._characters)

    def numbers(self, texts: Sequence[str]) -> Ints:
        """Those of each post's chunks, and then a 0."""
        with self._lock:
            if len(texts) >= FEWEST_IN_BULK:
                starts = range(0, len(texts), POSTS_AT_ONCE)
                return np.concatenate([self._in_bulk(texts[at : at + POSTS_AT_ONCE]) for at in starts])
            written, known = [chunk for text in texts for chunk in (*text.split(), POST_END)], self._of_few
            if new := new_items(written, known):
                known.update(zip(new, count(self._add(new))))
            return np.fromiter(map(known.__getitem__, written), np.intp, len(written))

    @cached_property
    def _of_many(self) -> KeyNumbers:
        """An empty post has only its end, which gets the number 0."""
        (table := KeyNumbers())(Spans([""]).keys, lambda _: 0)
        return table

    def _in_bulk(self, texts: Sequence[str]) -> Ints:
        spans = Spans(texts)
        return self._of_many(spans.keys, lambda rows: self._add(spans.texts_at(rows)))

    def _add(self, new: list[str]) -> int:
        """Returns the first one's number."""
        self.items += new
        self._characters += sum(map(len, new))
        return len(self.items) - len(new)


class SplitTexts(Texts):
    """Posts with the numbers of their chunks, which detection and analysis share. A 0 ends each post.

    The chunks of a dressed-up post are those of its plain form, which `plain` gives.
    """

    def __init__(self, texts: Sequence[str], chunks: Chunks, numbers: Ints, plain: dict[str, str]) -> None:
        self.texts, self.chunks, self.numbers, self.plain = texts, chunks, numbers, plain

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __getitem__(self, place: Any) -> Any:
        return self.taken(range(len(self))[place]) if isinstance(place, slice) else self.texts[place]

    def __reduce__(self) -> tuple[Any, ...]:
        """The numbers hold only in this process."""
        return list, (list(self.texts),)

    @cached_property
    def bounds(self) -> Ints:
        """Where each post's numbers start, and then where the last one's end."""
        return np.concatenate(([0], (self.numbers == 0).nonzero()[0] + 1))

    @property
    def starts(self) -> Ints:
        return self.bounds[:-1]

    def offsets(self) -> Ints:
        """Where each chunk, and each post's end, is in that post's plain form."""
        plain = [self.plain.get(text, text) for text in self]
        joined = "".join([f"{text} . " for text in plain])  # the dot stands for a post's end
        is_space = np.strings.isspace(np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<U1"))
        starts = (~is_space & np.roll(is_space, 1)).nonzero()[0]
        sizes, is_end = np.fromiter(map(len, plain), int) + len(" . "), self.numbers == 0
        found: Ints = starts - (sizes.cumsum() - sizes)[is_end.cumsum() - is_end] - is_end
        return found

    def taken(self, rows: Sequence[int] | Ints) -> "SplitTexts":
        """The posts in these rows."""
        if len(rows) == len(self) and all(map(eq, rows, count())):
            return self
        rows, bounds = np.asarray(rows, np.intp), self.bounds
        numbers = self.numbers.take(ranges(bounds[rows], bounds[rows + 1] - bounds[rows]))
        return SplitTexts(self.texts_at(rows), self.chunks, numbers, self.plain)

    def renumbered(self, others: Mapping[int, str]) -> Ints:
        """The numbers, with those of other texts in some rows."""
        numbers = np.append(self.numbers, self.chunks.numbers(list(others.values())))
        bounds, rows = np.append(0, (numbers == 0).nonzero()[0] + 1), np.arange(len(self))
        rows[list(others)] = len(self) + np.arange(len(others))
        return numbers.take(ranges(bounds[rows], bounds[rows + 1] - bounds[rows]))

    def plain_at(self, rows: Sequence[int] | Ints) -> list[str]:
        texts = self.texts_at(rows)
        return list(map(self.plain.get, texts, texts)) if self.plain else texts

    def texts_at(self, rows: Sequence[int] | Ints) -> list[str]:
        return list(map(self.texts.__getitem__, np.asarray(rows, np.intp).tolist()))


_SIGNS = PerItem[str](lambda chunks: np.frombuffer(signs(chunks), np.uint8))


class Splitter:
    """Goes on numbering chunks from call to call, and starts again when it has met too many."""

    def __init__(self, as_typed: Collection[str] = ()) -> None:
        """The words of `as_typed` stay as they are in a post's plain form."""
        self._chunks, self._as_typed = Chunks(), as_typed

    def __call__(self, texts: Sequence[str]) -> SplitTexts:
        if (posts := self.as_written(texts)) is texts:
            if not (self._as_typed and re.search(any_of(self._as_typed), "\n".join(posts.plain).lower())):
                return posts
            posts = self.as_written(posts.texts)
        marks = posts.chunks.values(_SIGNS).take(posts.numbers).tobytes()
        places = [*(found.start() for found in SUSPECT.finditer(marks)), *_repetitive_starts(posts)]
        if not places:
            return posts
        rows, changed = distinct(posts.bounds.searchsorted(places, "right") - 1), {}
        for row, start, end in np.array([rows, posts.bounds[rows], posts.bounds[rows + 1]]).T.tolist():
            if (plain := plain_form(text := posts.texts[row], marks[start:end], self._as_typed)) != text:
                posts.plain[text] = changed[row] = plain
        numbers = posts.renumbered(changed) if changed else posts.numbers
        return SplitTexts(posts.texts, posts.chunks, numbers, posts.plain)

    def as_written(self, texts: Sequence[str]) -> SplitTexts:
        """Posts that are already split stay as they are."""
        if type(texts) is SplitTexts:
            # Later posts get the same numbering, so that the values kept by those numbers still apply.
            self._chunks = texts.chunks
            return texts
        if (chunks := self._chunks).is_full:
            chunks = self._chunks = Chunks()
        return SplitTexts(texts := list(texts), chunks, chunks.numbers(texts), {})


def plain_forms(texts: Sequence[str], as_typed: Collection[str] = ()) -> list[str]:
    split, starts = Splitter(as_typed), range(0, len(texts), POSTS_AT_ONCE)
    parts = (split(texts[start : start + POSTS_AT_ONCE]) for start in starts)
    return [part.plain.get(text, text) for part in parts for text in part]


def _repetitive_starts(posts: SplitTexts) -> list[int]:
    if len(posts.numbers) <= LONG_POST:
        return []
    starts, ends = posts.starts, posts.bounds[1:] - 1
    is_long = ends - starts > LONG_POST
    spans = zip(starts[is_long].tolist(), ends[is_long].tolist(), strict=True)
    return [start for start, end in spans if is_repetitive(posts.numbers[start:end].tolist())]


class PerWord(PerItem[Word]):
    """A value for each distinct word."""

    @classmethod
    def each(cls, value: Callable[[Word], Any], dtype: type) -> "PerWord":
        return cls(lambda words: np.fromiter(map(value, words), dtype, len(words)))

    @classmethod
    def listed(cls, table: Mapping[str, Any], dtype: type, field: str = "text") -> "PerWord":
        """What `table` has for each word's text or base, or else 0. It is quicker than `each`."""
        key = itemgetter(Word._fields.index(field))
        return cls(lambda words: np.fromiter(map(table.get, map(key, words), repeat(0)), dtype, len(words)))


class Vocabulary(Numbered[Word]):
    """The words that were met so far. The RESERVED ones come first."""

    def __init__(self) -> None:
        super().__init__(RESERVED)
        self.words = self.items
        self._numbers: dict[tuple[str, str, int], int] = {word: n for n, word in enumerate(RESERVED)}

    def number(self, text: str, base: str, kind: int) -> int:
        key = text, base, kind
        number = self._numbers.get(key)
        if number is None:
            word = tuple.__new__(Word, key)
            number = self._numbers[word] = len(self.words)
            self.words.append(word)
        return number


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work whose many small objects all stay, which the garbage collector would search in vain."""
    if was_on := gc.isenabled():  # else another thread, or the caller, has paused it
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
