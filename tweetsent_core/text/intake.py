"""The one way in for posts that a caller holds. Each gets the text that it would have in a file."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import Texts, as_text, cells_of
from tweetsent_core.io.repair import repaired_text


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
    return repaired_text(as_text(post))


def post_texts(posts: Iterable[object]) -> list[str]:
    """`post_text` for each of a list, a Series or an Arrow array."""
    return list(checked_texts(posts))


def checked_texts(posts: Iterable[object]) -> Sequence[str]:
    """As `post_texts`, but posts that a reader has already repaired are not copied."""
    if type(posts) is list:  # the usual case; checks against abstract classes are slow
        return list(map(post_text, posts))
    return posts if isinstance(posts, Texts) else list(map(post_text, cells_of(posts)))
