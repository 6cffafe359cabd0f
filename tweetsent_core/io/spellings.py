"""The words that reading a file depends on. They are handed in: this layer knows no language."""

import re
from collections.abc import Iterable

# The kinds of column that can play each role, surest first. Two columns of one kind are ambiguous.
ROLES = {
    "text": ("text", "original_text", "posts"),
    "id": ("api_id", "comment_id", "post_id", "id", "api_uri", "row_number"),
    "author": ("api_handle", "author", "account", "sender", "author_id"),
    "time": ("api_time", "timestamp", "api_epoch", "date", "date_created", "time", "api_at"),
    "reposts": ("reposts", "shares"),
    "label": ("label", "sentiment"),
    "entity": ("entity", "brand"),
    # Never guessed: a column called `target` as often holds labels.
    "target": (),
}
MONTHS = {f"month_{number}": number for number in range(1, 13)}
ZONES = {f"utc{hours:+}": hours for hours in range(-12, 15)}
SCALES = {"thousand": 1e3, "million": 1e6}
# docs/pack-format.md says what each one stands for.
MEANINGS = (
    *(kind for kinds in ROLES.values() for kind in kinds),
    *("description", "clock", "text_or_count", "text_word", "about_text", "api_fuller_text"),
    *(*MONTHS, *ZONES, "weekday", "date_word"),
    *(*SCALES, "deleted_message", "placeholder_author", "before_placeholder", "after_placeholder"),
)


class Spellings:
    """The ways of writing each meaning, in the order given."""

    def __init__(self, rows: Iterable[tuple[str, Iterable[str]]] = ()) -> None:
        self._words = dict.fromkeys(MEANINGS, tuple[str, ...]())
        for meaning, words in rows:
            self._words[meaning] += tuple(words)

    def __getitem__(self, meaning: str) -> tuple[str, ...]:
        return self._words[meaning]

    def lowered(self, meaning: str) -> frozenset[str]:
        return frozenset(map(str.lower, self[meaning]))


def any_of(words: Iterable[str]) -> str:
    """A regular expression, which matches nothing if there are no words."""
    return "|".join(map(re.escape, sorted(words))) or "(?!)"
