"""Everything that a language pack supplies, as plain data that a model file can hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from tweetsent_core.errors import InputError

MAX_SCORE = 4
# A name that is also an ordinary word, such as Hope, counts only where it has a capital.
CAPITALISED = "capitalised"
# A title or a greeting, which shows that a name follows.
BEFORE_A_NAME = "before a name"
GROUPS_OF_PEOPLE = ("religion", "nationality", "race", "sex", "sexuality", "disability")
KINDS_OF_PEOPLE = (*GROUPS_OF_PEOPLE, "name", CAPITALISED, BEFORE_A_NAME)
SIDES = ("before", "after", "both")
NEGATES = "negates"
COMPARISON_ROLES = ("rival", "dropped", "chosen")
# The words that a rating is read as, from the lowest to the highest.
RATING_GRADES = ("worst", "bad", "good", "best")
RATING_ROLES = (*map(str, range(11)), "star", "out of", "rates", "if", "other", "class", *RATING_GRADES)
NON_ANSWER_ROLES = ("non-answer", "filler")
QUOTE_ROLES = ("on", "wrote", "original", "from", "sent", "date", "to", "subject", "greeting", "below")
SIGNATURE_ROLES = ("closing", "thanks", "sent from", "device", "postscript", "slogan")
COURTESY_ROLES = ("wish", "gratitude", "polite")
MAIL_ROLES = (*QUOTE_ROLES, *SIGNATURE_ROLES, *COURTESY_ROLES, "footer", "writer")


class Fault(NamedTuple):
    file: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


def refuse(fault: Fault) -> NoReturn:
    raise InputError(str(fault))


@dataclass
class Tables:
    code: str
    # For a pack that extends another: the first of its line, whose calibrations and weights it uses.
    root: str = ""
    # Data that belongs to a dependency is named, not copied.
    wordfreq: str | None = None
    borrows: list[str] = field(default_factory=list)
    # How the language is written. A model keeps what it was trained with.
    scripts: list[str] = field(default_factory=list)
    dotless_i: bool = False
    elision: bool = False

    lexicon: dict[str, tuple[float, float | None]] = field(default_factory=dict)
    slang: dict[str, str] = field(default_factory=dict)
    negators: dict[str, str | None] = field(default_factory=dict)
    false_negations: dict[str, None] = field(default_factory=dict)
    intensifiers: dict[str, tuple[float, str]] = field(default_factory=dict)
    diminishers: dict[str, tuple[float, str]] = field(default_factory=dict)
    contrasts: dict[str, None] = field(default_factory=dict)
    stopwords: dict[str, None] = field(default_factory=dict)
    protected: dict[str, None] = field(default_factory=dict)
    news_accounts: dict[str, None] = field(default_factory=dict)
    people: dict[str, str] = field(default_factory=dict)
    ratings: dict[str, str] = field(default_factory=dict)
    non_answers: dict[str, str] = field(default_factory=dict)
    words: dict[str, float] = field(default_factory=dict)
    affixes: list[tuple[str, ...]] = field(default_factory=list)
    rewrites: list[tuple[str, str]] = field(default_factory=list)
    emoji: dict[str, float] = field(default_factory=dict)
    emoticons: dict[str, tuple[float, str]] = field(default_factory=dict)

    # Languages whose words are mixed into this one's posts and keep their sentiment there.
    guests: list["Tables"] = field(default_factory=list)
    # The word frequencies of the other installed packs: their words are not misspellings.
    neighbours: list["Tables"] = field(default_factory=list)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Tables":
        nested: dict[str, Any] = {
            key: [cls.from_json(inner) for inner in data[key]] for key in ("guests", "neighbours")
        }
        return cls(**(upgraded(data) | nested))


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """The first release's packs and models had a switch for the one lexicon that could be borrowed."""
    rest = {key: value for key, value in data.items() if key != "vader"}
    return {"borrows": ["vader"]} | rest if data.get("vader") else rest


def number(cell: str, low: float, high: float, what: str) -> float:
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError(f"the {what} '{cell}' is not a number") from None
    if not low <= value <= high:
        raise ValueError(f"the {what} {cell} is not between {low:g} and {high:g}")
    return value


def _score(cell: str) -> float:
    return number(cell, -MAX_SCORE, MAX_SCORE, "score")


def _one_of(what: str, valid: tuple[str, ...], cell: str) -> str:
    if cell not in valid:
        raise ValueError(f"the {what} '{cell}' is not one of {', '.join(valid)}")
    return cell


_side = partial(_one_of, "side", SIDES)


def _modifier(low: float, high: float) -> Callable[..., tuple[float, str]]:
    def parse(factor: str, side: str = "before") -> tuple[float, str]:
        return number(factor, low, high, "factor"), _side(side)

    return parse


@dataclass(frozen=True)
class Columns:
    """A table's layout, and how the cells after the term become its value."""

    names: tuple[str, ...]
    required: int
    parse: Callable[..., Any] = lambda: None

    def value(self, cells: list[str]) -> Any:
        if not self.required <= len(cells) <= len(self.names) or not cells[0]:
            raise ValueError(f"expected {', '.join(self.names)}; found {len(cells)} column(s)")
        return self.parse(*cells[1:])


_TERM = Columns(("term",), 1)
PACK_TABLES = {
    "lexicon": Columns(
        ("term", "score", "score when negated (optional)"),
        2,
        lambda score, negated=None: (_score(score), None if negated is None else _score(negated)),
    ),
    "slang": Columns(("form", "normal form"), 2, str),
    "negators": Columns(("term", "side (optional)"), 1, lambda side=None: side and _side(side)),
    "false_negations": _TERM,
    "intensifiers": Columns(("term", "factor", "side (optional)"), 2, _modifier(1, MAX_SCORE)),
    "diminishers": Columns(("term", "factor", "side (optional)"), 2, _modifier(0, 1)),
    "contrasts": _TERM,
    "stopwords": _TERM,
    "protected": _TERM,
    "news_accounts": _TERM,
    "people": Columns(("term", "kind"), 2, partial(_one_of, "kind", KINDS_OF_PEOPLE)),
    "ratings": Columns(("word", "role"), 2, partial(_one_of, "role", RATING_ROLES)),
    "non_answers": Columns(
        ("term", "role (optional)"), 1, lambda role="non-answer": _one_of("role", NON_ANSWER_ROLES, role)
    ),
    "words": Columns(("word", "count"), 2, lambda count: number(count, 1, 1e15, "count")),
}
COMPARISONS = Columns(("term", "role"), 2, partial(_one_of, "role", COMPARISON_ROLES))
# They apply before a post's language is known, so they come from the installed packs and not from a model.
PLAIN_FORM_TABLES = {
    "mail": Columns(("term", "role"), 2, partial(_one_of, "role", MAIL_ROLES)),
    "swearing": _TERM,
}
REMOVED = _TERM
COMMON_TABLES = {
    "emoji": Columns(("emoji", "score"), 2, _score),
    "emoticons": Columns(("emoticon", "score", "word"), 3, lambda score, word: (_score(score), word)),
}
