"""The one way in for posts that a caller holds. Each gets the text that it would have in a file."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import Texts, as_text, cells_of, described, index_of
from tweetsent_core.io.repair import repaired_text

# A longer Series is taken for a column, whatever its index holds.
MOST_COLUMNS = 500

LONGEST_COLUMN_NAME = 30


def post_text(post: object, text_column: str | None = None) -> str:
    """The text to score: repaired, and whole if the post is a record, such as a tweet's JSON object."""
    if type(post) is str and post.isascii():
        return repaired_text(post)
    post = post.as_py() if hasattr(post, "as_py") else post
    if isinstance(post, Mapping):
        from tweetsent_core.io.platforms import TextFields, record_text
        from tweetsent_core.packs.folder import installed_spellings

        post = record_text(dict(post), TextFields(installed_spellings(), text_column))
    elif isinstance(post, Collection) and not isinstance(post, str | bytes):
        raise UsageError(f"Expected one post, not a {type(post).__name__}.")
    text = as_text(post)
    if text and type(post).__str__ is object.__str__ and not isinstance(post, Number):
        raise UsageError(f"Posts must be text, not {described(post)}")
    return repaired_text(text)


def post_texts(posts: Iterable[object]) -> list[str]:
    """`post_text` for each of a list, a Series or an Arrow array."""
    return list(checked_texts(posts))


def checked_texts(posts: Iterable[object]) -> Sequence[str]:
    """As `post_texts`, but posts that a reader has already repaired are not copied."""
    if type(posts) is list:  # the usual case; checks against abstract classes are slow
        return list(map(post_text, posts))
    if isinstance(posts, Texts):
        return posts
    cells = cells_of(posts)
    if _is_row(posts):
        raise UsageError(
            'This looks like one row of a frame, not like posts. Give the column, as in frame["text"], or '
            'one post, as in row["text"]. If each of its values is a post, give them as a list.'
        )
    return list(map(post_text, cells))


def _is_row(posts: Any) -> bool:
    """Whether it is a named tuple, or a Series that has a frame's column names for its index."""
    if (names := index_of(posts)) is None:
        return isinstance(posts, tuple) and hasattr(posts, "_fields")
    if len(names) > MOST_COLUMNS or names.inferred_type != "string" or names.name or not names.is_unique:
        return False
    from tweetsent_core.io.roles import text_candidates
    from tweetsent_core.packs.folder import installed_spellings

    name, spellings = getattr(posts, "name", None), installed_spellings()
    if isinstance(name, str) and text_candidates([name], spellings):
        return False
    is_mixed = len({isinstance(cell, str) for cell in posts if as_text(cell)}) > 1
    # An index of sentences may hold a word such as "text" by chance.
    short = [name for name in names if len(name) <= LONGEST_COLUMN_NAME]
    return bool(text_candidates(short, spellings)) or (is_mixed and not isinstance(name, str | None))
