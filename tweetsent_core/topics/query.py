"""Words and phrases with AND, OR and NOT. templates/query.js is the same language, for the page's search."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tweetsent_core.arrays import Bools, Ints, ranges
from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import in_form
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.tokens import Word
from tweetsent_core.text.vocabulary import SplitTexts

PART = re.compile(r'"[^"]*"?|[(),]|-\s|-(?!-)|(?:[^\s(),"]|(?<=[0-9]),(?=[0-9]))+')
QUOTES, DASHES = re.compile("[“”„«»]"), re.compile("[\u2010-\u2015\u2212]")
# These two read a term's shape, where "a" is any letter or digit. A hyphen or an apostrophe is a matter of
# spelling. Outside quotes, a few more marks belong to a word; any other may be meant as an operator.
SPELLING = re.compile(r"(?<=a)[-'](?=a)")
WORD_MARKS = re.compile(r"^[#@$]_*|(?<=a)[-'.,&_]+(?=a)|[%_]$")
OTHER_OPERATORS = ("NEAR", "AROUND", "XOR")
MOST_PARTS = 2_000
DEEPEST = 50
ACCENTS = re.compile("[\u0300-\u036f\ufe0f]")
SAME = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "ς": "σ", "\u2019": "'"}
# What an analyzer puts for a handle or a link.
STAND_IN = re.compile(r"<\w+>")
# No word has this in it.
END = "\0"


class Term(NamedTuple):
    written: str
    words: tuple[str, ...]
    """Folded, and with a star where a word may go on."""
    has_marks: bool


class Query(NamedTuple):
    """`operator` is AND, OR or NOT."""

    operator: str
    parts: tuple["Query | Term", ...]

    def wanted(self) -> list[Term]:
        """The terms that it looks for, without those that it excludes."""
        parts = () if self.operator == "NOT" else self.parts
        return [term for part in parts for term in ([part] if isinstance(part, Term) else part.wanted())]


class Index:
    """Texts to search, as they are written and as their languages' word normalizers spell them."""

    def __init__(
        self, texts: SplitTexts, languages: Sequence[str], analyzer_for: Callable[[str], Analyzer]
    ) -> None:
        self._texts, self._written = texts, _Words(texts.numbers, texts.chunks.items.__getitem__, WORDS)
        self._normalised: list[tuple[Analyzer, Ints, _Words]] = []
        codes = np.array(languages, object)
        for code in sorted(set(languages) - {""}):
            analyzer, rows = analyzer_for(code).without_post_steps(), (codes == code).nonzero()[0]
            batch = analyzer(texts.taken(rows))
            words = _Words(batch.ids, partial(_spelling, batch.vocabulary.words), WORDS)
            self._normalised.append((analyzer, rows, words))

    def matches(self, query: Query | Term) -> Bools:
        if isinstance(query, Query):
            combine = np.logical_and if query.operator == "AND" else np.logical_or
            found: Bools = reduce(combine, map(self.matches, query.parts))
            return ~found if query.operator == "NOT" else found
        found = np.zeros(len(self._written.ends), bool)
        found[(self._with_marks if query.has_marks else self._written).texts_with(query.words)] = True
        for analyzer, rows, words in () if query.has_marks else self._normalised:
            # A part of a word can't be normalised.
            spelt = "" if "*" in query.written else STAND_IN.sub("", analyzer([query.written]).joined()[0])
            for wanted in {query.words, tuple(_plain(spelt).translate(WORDS).split())} - {()}:
                found[rows[words.texts_with(wanted)]] = True
        return found

    @cached_property
    def _with_marks(self) -> "_Words":
        return _Words(self._texts.numbers, self._texts.chunks.items.__getitem__, WORDS_AND_MARKS)


class _Words:
    """All the texts' words in one array, with the places of each. Piece 0 and word 0 end a text."""

    def __init__(self, pieces: Ints, spelling: Callable[[int], str], characters: "_Characters") -> None:
        used = np.bincount(pieces, minlength=1).nonzero()[0][1:]
        spelt = np.array(list(map(spelling, used.tolist())), object)
        # ASCII is translated many times faster by itself.
        is_ascii = np.fromiter(map(str.isascii, spelt), bool, len(spelt))
        used, halves = np.append(used[is_ascii], used[~is_ascii]), (spelt[is_ascii], spelt[~is_ascii])
        lines = "\n" + "".join(_plain("\n".join([*half, ""])).translate(characters) for half in halves)
        words = lines.replace("\n", f" {END} ").split()
        self._numbers = dict(zip(dict.fromkeys(words), count()))
        numbers = np.fromiter(map(self._numbers.__getitem__, words), np.int32)
        ends = (numbers == 0).nonzero()[0]
        starts, lengths = np.zeros((2, used.max(initial=0) + 1), np.int32)
        starts[used], lengths[used], lengths[0] = ends[:-1] + 1, np.diff(ends) - 1, 1
        self._ids = ids = numbers[ranges(starts[pieces], lengths[pieces])]
        self.ends = (ids == 0).nonzero()[0]
        # Turning a sparse matrix sorts in linear time.
        cells = np.ones(len(ids), bool), ids, np.arange(len(ids) + 1, dtype=np.int32)
        self._places = sparse.csr_array(cells, (len(ids), len(self._numbers))).tocsc()

    def texts_with(self, phrase: tuple[str, ...]) -> Ints:
        first, bounds = self._like(phrase[0]), self._places.indptr
        places = self._places.indices[ranges(bounds[first], bounds[first + 1] - bounds[first])]
        for further, word in enumerate(phrase[1:], 1):
            places = places[np.isin(self._ids[places + further], self._like(word))]
        texts: Ints = self.ends.searchsorted(places)
        return texts

    def _like(self, word: str) -> Ints:
        if len(word) > 1 and "*" in word:
            has = str.startswith if word[0] != "*" else str.endswith if word[-1] != "*" else str.__contains__
            part = word.strip("*") or "*"
            return np.array([number for each, number in self._numbers.items() if has(each, part)], int)
        return np.array([self._numbers[word]] if word in self._numbers else [], int)


class _Characters(dict[int, str]):
    """A table for `str.translate`. An emoji is a word, and so is a mark, unless it only parts words."""

    def __init__(self, letter: str, emoji: str, mark: str) -> None:
        super().__init__({ord("\n"): "\n"})
        self._forms = {"L": letter, "M": letter, "N": letter, "So": emoji, "P": mark, "Sm": mark, "Sc": mark}

    def __missing__(self, code: int) -> str:
        kind = "P" if chr(code) in "^`" else unicodedata.category(chr(code))
        self[code] = self._forms.get(kind, self._forms.get(kind[0], " ")).format(chr(code))
        return self[code]


WORDS, WORDS_AND_MARKS = _Characters("{}", " {} ", " "), _Characters("{}", " {} ", " {} ")
SHAPES = _Characters("a", " ", "{}")


def _plain(text: str) -> str:
    text = ACCENTS.sub("", in_form("NFKD", text).lower())
    for written, plain in SAME.items():
        text = text.replace(written, plain)
    return text


def _spelling(words: list[Word], number: int) -> str:
    return STAND_IN.sub("", words[number].text)


def parse_query(written: str) -> Query:
    """NOT or a minus binds first, then AND, which may be left out, then OR, which a comma also means."""
    left = PART.findall(DASHES.sub("-", QUOTES.sub('"', written)))[::-1]
    if len(left) > MOST_PARTS:
        raise UsageError(f"A search can have at most {MOST_PARTS} parts.")

    def take(*wanted: str) -> bool:
        return bool(left and left[-1] in wanted and left.pop())

    def either(depth: int) -> Query:
        parts = [every(depth)]
        while take("OR", ","):
            if take("-"):
                raise UsageError("A minus can't follow OR or a comma. Write: (bag OR luggage) -tea")
            parts.append(every(depth))
        return Query("OR", tuple(parts))

    def every(depth: int) -> Query:
        parts = [one(depth)]
        while left and left[-1] not in ("OR", ",", ")"):
            take("AND")
            parts.append(one(depth))
        return Query("AND", tuple(parts))

    def one(depth: int) -> Query | Term:
        if depth > DEEPEST:
            raise UsageError("The brackets go too deep.")
        if take("NOT", "-"):
            return Query("NOT", (one(depth + 1),))
        if take("("):
            inner = either(depth + 1)
            if not take(")"):
                raise UsageError("A bracket is not closed.")
            return inner
        if not left or left[-1] in ("AND", "OR", ",", ")"):
            raise UsageError("A word is missing " + (f"before {left[-1]}" if left else "at the end") + ".")
        return _term(left.pop())

    query = either(0)
    if left:
        raise UsageError("A bracket is closed that was not opened.")
    return query


def _term(part: str) -> Term:
    if part.count('"') == 1:
        raise UsageError("A quotation mark is not closed.")
    if part.strip() == "-":
        raise UsageError("Put the minus right before its word, as in: bag -tea")
    if part.upper() in ("AND", "OR", "NOT"):
        raise UsageError(f'Write {part.upper()} in capitals, or "{part}" in quotes for the word.')
    inner = part.strip('"')
    plain = _plain(inner.removeprefix("*").removesuffix("*"))
    shape = plain.translate(SHAPES)
    if inner == part and (part in OTHER_OPERATORS or WORD_MARKS.sub("", shape).strip("a ")):
        raise UsageError(
            f'{part} is not understood. Use AND, OR, NOT or -word, or "{part}" to find just that.'
        )
    has_marks = bool(SPELLING.sub("", shape).strip("a \n"))
    if not (words := plain.translate(WORDS_AND_MARKS if has_marks else WORDS).split()):
        raise UsageError(f"{part} has no letter, digit or emoji.")
    words[0] = "*" * (inner[0] == "*") + words[0]
    words[-1] += "*" * (inner[-1] == "*")
    return Term(inner, tuple(words), has_marks)
