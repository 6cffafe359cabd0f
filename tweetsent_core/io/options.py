"""What reading a file depends on: the user's options, the packs' spellings, and the limits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tweetsent_core.public import public

MAX_POST_CHARS = 200_000
MAX_CELL_CHARS = 10_000_000
MAX_COLUMNS = 5_000
MAX_MODEL_BYTES = 2**30  # unpacked

# Excel's own limits.
SHEET_ROWS = 1_048_576
SHEET_CELL_CHARS = 32_767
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
    *("prose_word", "title", "aside", "person_word", "name_word", "maybe_author", "subheader"),
    *("time_word", "posted_word", "edit_word", "other_time"),
    *(*MONTHS, *ZONES, "weekday", "date_word", "date_opener"),
    *("rating", "recommendation", "catch_all", "chat_notice", "chat_mark", "chat_poll"),
    *(*SCALES, "deleted_message", "placeholder_author", "before_placeholder", "after_placeholder"),
)


class Spellings:
    """The words that files use for each of MEANINGS, such as column names and months, in the order given."""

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


@public
@dataclass(frozen=True)
class ReadOptions:
    """Say how to read files of posts. Whatever is left as None is worked out from each file.

    Attributes:
        format: The reader to use, where a file's extension misleads.
        text_column: The column of the posts.
        id_column: The column of their ids.
        author_column: The column of their authors.
        time_column: The column of their times.
        reposts_column: The column of how often each was reposted.
        label_column: The column of their labels, or several annotators' columns with commas between.
        entity_column: The column of the organisation that each is about.
        encoding: The files' encoding, such as "cp1252".
        rejects: A file in which to save malformed rows, which are then skipped.
        target_column: The column of each post's target. It is never guessed.

    Example:
        >>> options = tweetsent.ReadOptions(text_column="text", encoding="utf-8")
        >>> tweetsent.predict_files(["posts.csv"], "labelled.csv", options=options).total()
        420
    """

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    author_column: str | None = None
    time_column: str | None = None
    reposts_column: str | None = None
    label_column: str | None = None
    entity_column: str | None = None
    encoding: str | None = None
    rejects: Path | None = None
    target_column: str | None = None

    def protected(self, inputs: Sequence[str | Path]) -> list[str | Path]:
        """List the files that a run's output must not replace.

        Args:
            inputs: The files that the run reads.
        """
        return [*inputs, self.rejects] if self.rejects else list(inputs)

    def column(self, role: str) -> str | None:
        """Return the column that was named for a role, if any.

        Args:
            role: Such as "text" or "time".
        """
        name: str | None = getattr(self, f"{role}_column")
        return name


DEFAULT_OPTIONS = ReadOptions()
