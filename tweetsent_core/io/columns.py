"""Scores how well a column would serve as the text, the time or the author, by its values and its name."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

from tweetsent_core.io.options import ROLES, Spellings, any_of
from tweetsent_core.io.times import MISSING, possible_times

# The higher tier wins. Within one, the weights decide.
Score = tuple[int, float]
UNLIKELY, LAST_RESORT, BY_VALUES, BY_NAME = -1, 0, 1, 100
_HINT = 8  # what a telling word in a name multiplies a weight by
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so a few letters count as a word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{1,5}|[\u3040-\u30ff\u3400-\u9fff]{1,2}")
_NO_WORD = re.compile(r".*(?:[\d_@]|://|www\.)|[!-/:-@]+$")
_NO_PROSE = re.compile(r"""[\[{]\s*["'{\[\]}]|\d.{0,7}$""")  # JSON, or a count such as 1.2K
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
        self.filled, self.values = len(filled), filled[:100]
        self.distinct = list(dict.fromkeys(self.values))
        self.variety = len(self.distinct) / max(len(self.values), 1)
        self.words = name_words(name)
        self.path = re.split(r"[./](?=\w)", name)

    def says(self, *meanings: str, but: frozenset[str] = frozenset()) -> bool:
        """Whether a word of the name has one of the meanings."""
        return not keys_of(self.spellings, *meanings).isdisjoint(self.words - but)

    def is_called(self, *meanings: str) -> bool:
        return name_key(self.name) in keys_of(self.spellings, *meanings)

    def ends_in(self, *meanings: str) -> bool:
        return name_key(self.path[-1]) in keys_of(self.spellings, *meanings)

    def listed_tier(self, role: str) -> int | None:
        return next((BY_NAME - rank for rank, kind in enumerate(ROLES[role]) if self.is_called(kind)), None)

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values[:20]) / max(len(self.values[:20]), 1)

    @cached_property
    def length(self) -> float:
        return sum(map(word_count, self.distinct)) / max(len(self.distinct), 1)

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


def _as_text(column: Column, _: frozenset[str]) -> Score | None:
    """The weight is the number of words, not counting repeated values."""
    weight, says = column.length * column.variety * column.filled, column.says
    if tier := column.listed_tier("text"):
        # A caption that is repeated beside each of its comments must compete with them.
        if (weight and column.variety > 0.3) or (column.values and says("text_word")):
            return tier, weight
        is_count = column.is_called("text_or_count") and column.share(_NO_PROSE.match) == 1
        return None if is_count else (BY_VALUES, weight * _HINT)
    is_varied = column.variety > 0.5 or len(column.distinct) > 10
    if not says("text_word") and (not is_varied or column.holds_times or column.names_a_person):
        return (LAST_RESORT, weight) if column.is_called("description") else None
    if "?" in column.name or len(column.name.split()) >= 5:  # a question, whose words tell nothing
        return (BY_VALUES, weight) if weight and not column.holds_times else None
    is_prose = column.length >= 2
    is_named = (
        says("text_word", "prose_word") or column.ends_in("text") or (is_prose and says("text", "posts"))
    )
    if says("about_text"):
        return (LAST_RESORT, weight) if is_prose and says("text_word", "prose_word") else None
    if says("aside") or (says("person_word") and not is_named):
        return (UNLIKELY, weight) if is_named else None
    if is_named or says("description"):
        return BY_VALUES if weight and not says("title") else LAST_RESORT, weight * _HINT
    return (
        (BY_VALUES if is_prose and not says("title") else LAST_RESORT, weight) if column.length > 1 else None
    )


def _as_time(column: Column, text_words: frozenset[str]) -> Score | None:
    """The weight is the number of different times. One that may be day or month first counts half."""
    tier = column.listed_tier("time")
    if not column.holds_times:
        return (UNLIKELY, tier) if tier else None
    if not tier and column.says("aside", "other_time", "person_word", but=text_words):
        return None
    readings = [times for value in column.distinct[:20] if (times := possible_times(value, column.spellings))]
    if not tier and column.share(_NUMBER.fullmatch) > 0.5:
        # Ids and counts look like times in seconds or days, so a number needs the name too.
        words, key = keys_of(column.spellings, "time_word"), name_key(column.name)
        is_named = column.says("time_word") or any(word in key for word in words if len(word) > 3)
        if not is_named or column.says("id") or not all(min(times) in _RECENT for times in readings):
            return None
    hints = int(column.says("posted_word") or not column.words.isdisjoint(text_words))
    hints += column.ends_in(*ROLES["time"])
    weight = sum(1 / len(times) for times in readings) * _HINT**hints
    return tier or (LAST_RESORT if column.says("edit_word") else BY_VALUES), weight


def _as_author(column: Column, text_words: frozenset[str]) -> Score | None:
    """A category taken for the authors would merge voices, so values alone must be varied handles."""
    if tier := column.listed_tier("author"):
        return (tier, 1) if column.values else (UNLIKELY, tier)
    is_short = column.share(lambda value: len(value) < 60 and "://" not in value and value[0] not in "[{")
    if is_short < 0.9 or column.says("aside", but=text_words) or {"true", "false"} & set(column.distinct):
        return None
    handles = column.share(_HANDLE.fullmatch)
    weight = len(column.distinct) * (1 + handles)
    # A few values under a name such as `customer` are more likely kinds of customer.
    if column.names_a_person and (
        column.variety > 0.5 or column.distinct[9:] or column.says("name_word", "author")
    ):
        return BY_VALUES, weight
    # Ids are all about as long.
    is_uneven = len(set(map(len, column.distinct))) > 4 and not column.says("about_text")
    is_marked = column.share(re.compile(r"[\d_]").search) > 0.2 and is_uneven
    are_handles = handles > 0.9 and (is_marked or column.share(re.compile("@").match) > 0.9)
    is_likely = column.variety > 0.5 and (are_handles or column.is_called("maybe_author"))
    return (LAST_RESORT, weight) if is_likely else None


# Each is given the words of the text column's name: beside `reply_text`, `reply_date` is the post's own.
SCORES = {"text": _as_text, "time": _as_time, "author": _as_author}
