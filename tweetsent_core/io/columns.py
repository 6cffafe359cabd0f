"""Scores how well a column would serve as the text, the time or the author, by its values and its name."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

from tweetsent_core.io.options import ROLES, Spellings, any_of
from tweetsent_core.io.times import MISSING, possible_times

USUAL = 256  # what a role's usual name multiplies a score by
_STOCK = 1 / 64  # what is left of it if the values are a few, over and over
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so a few letters count as a word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{1,5}|[\u3040-\u30ff\u3400-\u9fff]{1,2}")
_NO_WORD = re.compile(r".*(?:[\d_@]|://|www\.)|[!-/:-@]+$")
_NO_PROSE = re.compile(r"""[\[{]\s*["'{\[\]}]|\d.{0,7}$|\d.{7,25};\S*;""")  # JSON, a count, a log's entry
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_HANDLE = re.compile(r"(?=.*[^\W\d_])@?[\w.]{3,30}")
_RECENT = range(946_684_800, 2_208_988_800)  # 2000 to 2039


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name[:200]).casefold()))


@lru_cache(maxsize=4096)
def name_words(name: str) -> frozenset[str]:
    return frozenset(map(name_key, _NAME_WORD.findall(name[:200])))


@cache
def keys_of(spellings: Spellings, *meanings: str) -> frozenset[str]:
    return frozenset(name_key(word) for meaning in meanings for word in spellings[meaning])


def word_count(value: str) -> float:
    """Up to 30. Capitalised words count for little, as they make up names, products and places."""
    if _NO_PROSE.match(value):
        return 0
    words = [word for word in _UNSPACED.sub(" x ", value[:300]).split() if not _NO_WORD.match(word)]
    is_name = 3 * sum(word[0].isupper() for word in words) > 2 * len(words) and not value.isupper()
    return min(len(words), 30) / (4 if is_name else 1)


def is_datum(value: str, spellings: Spellings) -> bool:
    """A number or a time, as a column's name hardly ever is."""
    return bool(_NUMBER.fullmatch(value.strip()) or possible_times(value, spellings))


class Column:
    """A column's name and its first cells."""

    def __init__(self, name: str, cells: Sequence[str], spellings: Spellings) -> None:
        self.name, self.cells, self.spellings = name, cells, spellings
        filled = [value for value in map(str.strip, cells) if len(value) > 4 or value.lower() not in MISSING]
        self.fill, self.values = len(filled) / max(len(cells), 1), filled[:100]
        self.distinct = list(dict.fromkeys(self.values))
        self.variety = len(self.distinct) / max(len(self.values), 1)
        self.has_few_values = len(self.distinct) <= 7 and 0 < self.variety <= 0.5
        self.words = name_words(name)
        self.path = re.split(r"[./](?=\w)", name)

    def says(self, *meanings: str, but: frozenset[str] = frozenset()) -> bool:
        """Whether a word of the name has one of the meanings."""
        return not keys_of(self.spellings, *meanings).isdisjoint(self.words - but)

    def is_called(self, *meanings: str) -> bool:
        return name_key(self.name) in keys_of(self.spellings, *meanings)

    def ends_in(self, *meanings: str) -> bool:
        return name_key(self.path[-1]) in keys_of(self.spellings, *meanings)

    def rank(self, role: str) -> int:
        """Higher for the surer of the role's usual names, and 0 for any other name."""
        return max(rank * self.is_called(kind) for rank, kind in enumerate(reversed(ROLES[role]), 1))

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values[:20]) / max(len(self.values[:20]), 1)

    @cached_property
    def length(self) -> float:
        return sum(map(word_count, self.distinct[:30])) / max(len(self.distinct[:30]), 1)

    @cached_property
    def freshness(self) -> float:
        """The share of three-word runs that are new. Templates, tick boxes and parent posts repeat theirs."""
        posts = [words for value in self.values if len(words := value[:200].split()) > 3]
        runs = [run for words in posts for run in zip(words, words[1:], words[2:], strict=False)]
        return len(set(runs)) / len(runs) if runs else 1

    @cached_property
    def holds_times(self) -> bool:
        return self.share(lambda value: possible_times(value, self.spellings)) >= 2 / 3

    @property
    def holds_data(self) -> bool:
        return self.share(lambda value: is_datum(value, self.spellings)) >= 0.5

    @property
    def names_a_person(self) -> bool:
        """As `reviewerName` and `user.id` do, but not `user_location`."""
        field, owner = name_key(self.path[-1]), name_words("".join(self.path[-2:-1]))
        is_owned = not owner.isdisjoint(keys_of(self.spellings, "person_word"))
        return bool(_person_name(self.spellings, is_owned).fullmatch(field))


@cache
def _person_name(spellings: Spellings, is_owned: bool) -> re.Pattern[str]:
    person = any_of(keys_of(spellings, "person_word", "author", "api_handle"))
    name, text = any_of(keys_of(spellings, "name_word")), any_of(keys_of(spellings, "text"))
    start = f"{name}|" * is_owned + f"(?:{name}|{text}){{0,2}}(?:{person})"
    return re.compile(f"(?:{start})(?:{person}|{name}){{0,3}}")


def _prose(column: Column) -> float:
    if not column.length:  # a post may be a number or an emoji, and the first rows may have none
        is_count = column.is_called("text_or_count") and column.share(_NO_PROSE.match) == 1
        return 0.001 * (not is_count and bool(column.rank("text") or column.says("text_word", "text")))
    own = _STOCK if column.has_few_values else max(column.freshness**3, _STOCK)
    return float(own * min(column.length / 20, 1) * column.fill**0.5)


def _spread(column: Column) -> float:
    """A time that may be day or month first counts half, and so does a column of dates with no clock."""
    if not column.holds_times:
        return 1e-6 * bool(column.rank("time"))
    readings = [times for value in column.distinct[:20] if (times := possible_times(value, column.spellings))]
    earliest = [min(times) for times in readings]
    if column.share(_NUMBER.fullmatch) > 0.5 and not all(time in _RECENT for time in earliest):
        return bool(column.rank("time"))
    # The rows of one scrape share a minute, and the comments on one video share its time.
    has_clock = any(time % 86_400 for time in earliest)
    is_shared = column.variety < 0.35 and (column.has_few_values or has_clock)
    is_one_minute = len(column.values) > 5 and max(earliest) - min(earliest) < 60
    own = _STOCK if is_shared or is_one_minute else 1 if has_clock else 0.5
    return float(own * sum(1 / len(times) for times in readings) / len(readings) * column.fill**0.5)


def _voices(column: Column) -> float:
    """A desk's account, or a kind of customer, is on many rows and would merge their voices."""
    if column.rank("author"):
        return 1e-6 if not column.values else _STOCK**2 if column.has_few_values else 1
    is_short = column.share(lambda value: len(value) < 60 and "://" not in value and value[0] not in "[{")
    if is_short < 0.9 or {"true", "false"} & set(column.distinct):
        return 0
    is_named = column.says("name_word", "author") and column.names_a_person
    is_varied = column.variety > 0.5 or (column.names_a_person and len(column.distinct) > 9)
    own = 1 if is_varied else _STOCK * is_named
    return own * len(column.distinct) / len(column.cells[:100]) * (1 + column.share(_HANDLE.fullmatch)) / 2


def _are_handles(column: Column) -> bool:
    is_uneven = len(set(map(len, column.distinct))) > 4 and not column.says("about_text")  # unlike ids
    is_marked = is_uneven and column.share(re.compile(r"[\d_]").search) > 0.2
    return (is_marked or column.share(re.compile("@").match) > 0.9) and column.share(_HANDLE.fullmatch) > 0.9


def _names_prose(column: Column) -> bool:
    is_named = column.says("text_word", "prose_word") or column.ends_in("text")
    return is_named or (column.says("text", "posts") and column.length >= 2 and not column.names_a_person)


def _is_bare_number(column: Column) -> bool:
    """Ids and counts look like times in seconds or days, so a number needs a word for time in its name."""
    words, key = keys_of(column.spellings, "time_word"), name_key(column.name)
    is_named = column.says("time_word") or any(word in key for word in words if len(word) > 3)
    return (not is_named or column.says("id")) and column.share(_NUMBER.fullmatch) > 0.5


# For each role: a score from 0 to 1 for the values, and factors, of which the first that fits multiplies it.
# `own` has the words of the text column's name: beside `reply_text`, `reply_date` is the post's own.
Hint = tuple[float, Callable[[Column, frozenset[str]], object]]
_SCORING: dict[str, tuple[Callable[[Column], float], list[Hint]]] = {
    "text": (
        _prose,
        [
            (USUAL, lambda c, _: c.is_called("text")),
            (USUAL / 4, lambda c, _: c.rank("text")),
            (0, lambda c, _: c.has_few_values and not (_names_prose(c) or c.is_called("description"))),
            (8, lambda c, _: ("?" in c.name or len(c.name.split()) >= 5) and not c.holds_times),  # a question
            (0.01, lambda c, _: c.says("about_text") and c.says("text_word", "prose_word") and c.length >= 2),
            (1, lambda c, _: c.is_called("aside") and c.is_called("prose_word")),  # a response, but whose?
            (0, lambda c, _: c.says("about_text") or (c.says("aside") and not _names_prose(c))),
            (0.001, lambda c, _: c.says("aside")),
            (0.1, lambda c, _: c.says("title") and c.length),
            (16, lambda c, _: c.says("text_word") or c.ends_in("text")),
            (0, lambda c, _: c.names_a_person or (c.length and c.holds_times)),
            (8, lambda c, _: _names_prose(c) or (c.says("description") and not c.says("person_word"))),
            (1, lambda c, _: c.length >= 2 and not c.says("person_word")),
            (0.1, lambda c, _: c.length > 1 and not c.says("person_word")),
        ],
    ),
    "time": (
        _spread,
        [
            (USUAL, lambda c, _: c.rank("time")),
            (0, lambda c, own: c.says("aside", "other_time", "person_word", but=own) or _is_bare_number(c)),
            (0.01, lambda c, _: c.says("edit_word")),
            (USUAL / 4, lambda c, _: c.ends_in(*ROLES["time"])),
            (16, lambda c, own: c.says("posted_word") or c.words & own),
            (1, lambda c, _: True),
        ],
    ),
    "author": (
        _voices,
        [
            (USUAL, lambda c, _: c.rank("author")),
            (USUAL * 16, lambda c, own: c.words & own & keys_of(c.spellings, "text") and c.names_a_person),
            (0, lambda c, own: c.says("aside", "edit_word", but=own)),
            (1, lambda c, _: c.names_a_person),
            (0.001, lambda c, _: c.is_called("maybe_author") or _are_handles(c)),
        ],
    ),
}
SCORED_ROLES = tuple(_SCORING)


def hint(role: str, column: Column, own: frozenset[str] = frozenset()) -> float:
    return next((factor for factor, fits in _SCORING[role][1] if fits(column, own)), 0)


def score(role: str, column: Column, own: frozenset[str] = frozenset()) -> float:
    factor = hint(role, column, own)
    return factor and factor * _SCORING[role][0](column)
