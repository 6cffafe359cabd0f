"""Where the platforms and their export tools keep posts, and each post's whole text."""

import json
import re
from functools import lru_cache
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from tweetsent_core.errors import InputError
from tweetsent_core.inputs import as_posted, as_text, unescaped
from tweetsent_core.io.options import Spellings
from tweetsent_core.io.roles import SCORED_TEXT, text_candidates, text_columns, unused_name
from tweetsent_core.io.yaml_file import read_mapping

Post = dict[str, Any]

_PLATFORMS = read_mapping(Path(import_module("tweetsent_resources").__path__[0], "common", "platforms.yaml"))
_SHAPES = _PLATFORMS["shapes"].values()
_MARK_KEYS = {mark[-1].split(".")[0] for shape in _SHAPES for mark in shape["marks"]}
_LINE_BREAK = re.compile(r"<br\s*/?>|</p>\s*(?=<)|</li>")
_TAG = re.compile(r"<[^<>]*>")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # left where a post was cut inside an emoji


class TextFields(NamedTuple):
    """The usual names of a post's text, and the one that the user gave."""

    spellings: Spellings
    wanted: str | None


def post_columns(post: Post, fields: TextFields) -> Post:
    """A post as a row. Nested objects become dotted names, such as `user.screen_name`; lists stay JSON."""
    post = _unwrapped(post, fields)
    text = _whole_text(post) if fields.wanted in (None, SCORED_TEXT) else None
    if text is None and isinstance(post.get("text"), dict | list):
        raise InputError("'text' holds a list or an object, not a post")
    columns: Post = {}
    _flatten(post, "", columns)
    return columns if text is None or SCORED_TEXT in columns else columns | {SCORED_TEXT: _whole(text)}


def record_text(record: Post, fields: TextFields) -> str:
    """The text that a JSON file would give for this one record."""
    posts = _page(record, fields, False)
    if len(posts) != 1 or not isinstance(posts[0], dict):
        raise InputError("This is a page of posts. Give each post by itself.")
    columns = post_columns(posts[0], fields)
    numbers = frozenset(name for name, value in columns.items() if isinstance(value, int | float))
    names = _text_names(tuple(columns), numbers, fields)
    if not names:
        raise InputError(f"Give a string, or an object with the post under '{fields.wanted or 'text'}'.")
    cells = (columns[name] for name in names)
    return next(
        filter(None, (json.dumps(cell) if type(cell) is bool else as_text(cell) for cell in cells)), ""
    )


@lru_cache(maxsize=256)
def _text_names(names: tuple[str, ...], numbers: frozenset[str], fields: TextFields) -> list[str]:
    found, read = text_columns(names, fields.spellings, fields.wanted, numbers.__contains__)
    return read if len(found) == 1 else []


def _flatten(post: Post, prefix: str, columns: Post) -> None:
    for key, value in post.items():
        name = _whole(f"{prefix}{key}")
        if isinstance(value, str):
            value = _whole(value)
        elif isinstance(value, dict) and value:
            _flatten(value, f"{name}.", columns)
            continue
        elif isinstance(value, dict | list):
            value = _whole(json.dumps(value, ensure_ascii=False, default=str))
        columns[unused_name(name, set(columns)) if name in columns else name] = value


def _whole(text: str) -> str:
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)


def _text_of(found: Any, written_as: str) -> str | None:
    match written_as, found:
        case "html", str():
            return unescaped(_TAG.sub("", _LINE_BREAK.sub("\n", found))).strip()
        case "tweet", str():
            return as_posted(found)
        case "pieces", list():  # Telegram splits a message at its links and formatting
            return "".join(str(each.get("text", "") if isinstance(each, dict) else each) for each in found)
        case "plain", str():
            return str(found)
    return None


def posts_in(value: Any, fields: TextFields, is_whole_file: bool = False) -> list[Any]:
    """The posts of a list or of an API's page. Anything else is one post."""
    if isinstance(value, list):
        return [post for item in value for post in _page(item, fields, False)]
    return _page(value, fields, is_whole_file)


def _page(value: Any, fields: TextFields, is_whole_file: bool) -> list[Any]:
    if not isinstance(value, dict):
        return [value]
    if chats := _objects(_at(value, "chats.list")):  # a whole Telegram account
        return [
            {"chat": chat.get("name")} | post for chat in chats for post in _objects(chat.get("messages"))
        ]
    nested = [key for key, inner in value.items() if isinstance(inner, list | dict)]
    has_own_id = any(key in value and key not in nested for key in ("id", "id_str"))
    if not nested or (has_own_id and not is_whole_file) or _is_facebook_activity(value):
        return [value]
    if value.keys() <= {"data", *_PLATFORMS["page_extras"]} and not isinstance(value.get("data"), list):
        return _with_includes([value["data"]], value) if "data" in value else []
    lists = [key for key in nested if isinstance(value[key], list)]
    pages = [key for key in lists if key in _PLATFORMS["page_keys"]]
    if _names_text([key for key in value if key not in nested], fields):
        # Either a post, or an envelope such as {"message": "ok", "data": [...]}.
        pages = [key for key in pages if is_whole_file and _holds_posts(key, value[key], fields)]
    elif is_whole_file:
        has_columns = len(nested) == len(value) > len(pages) and _names_text(nested, fields)
        if has_columns and (rows := _rows_of_columns(value)):
            return rows
        pages = pages or [key for key in lists if _holds_posts(key, value[key], fields)]
    return [post for key in pages for post in _with_includes(value[key], value)] if pages else [value]


def _is_facebook_activity(value: Post) -> bool:
    """Its `data` is no page of posts: it lists the fields of one, an object for each."""
    if "timestamp" not in value or not isinstance(value.get("data"), list):
        return False
    keys = [key for item in _objects(value["data"]) for key in item]
    return len(set(keys)) == len(keys) == len(value["data"]) and "text" not in keys


def _holds_posts(key: str, items: list[Any], fields: TextFields) -> bool:
    names = list(items[0]) if items and isinstance(items[0], dict) else [key]
    return _names_text(names, fields)


def _names_text(keys: list[str], fields: TextFields) -> bool:
    return bool(text_candidates(keys, fields.spellings, fields.wanted))


def _rows_of_columns(table: Post) -> list[Post]:
    """A table saved column by column, as pandas does by default."""
    columns = [dict(enumerate(cells)) if isinstance(cells, list) else cells for cells in table.values()]
    rows = columns[0].keys()
    if any(column.keys() != rows for column in columns) or not all(str(row).isdigit() for row in rows):
        return []
    if any(isinstance(cell, dict) for cell in columns[0].values()):
        return []
    return [{name: column[row] for name, column in zip(table, columns, strict=True)} for row in rows]


def _with_includes(tweets: list[Any], page: Post) -> list[Any]:
    """API v2 lists authors and reposted tweets beside the page. Put them inside, as `twarc2 flatten` does."""
    users = {str(user.get("id")): user for user in _objects(_at(page, "includes.users"))}
    others = {str(tweet.get("id")): tweet for tweet in _objects(_at(page, "includes.tweets"))}
    for tweet in _objects(tweets):
        if author := users.get(str(tweet.get("author_id"))):
            tweet.setdefault("author", author)
        if references := _objects(tweet.get("referenced_tweets")):
            tweet["referenced_tweets"] = [others.get(str(each.get("id")), {}) | each for each in references]
    return tweets


def _unwrapped(post: Post, fields: TextFields) -> Post:
    for key in _PLATFORMS["wrapper_keys"]:
        if not isinstance(inner := post.get(key), dict):
            continue
        outer = {name: value for name, value in post.items() if name != key}
        if inner.keys().isdisjoint(outer) or not (
            "record" in outer or text_candidates(list(outer), fields.spellings)
        ):
            clashing = {name for name, value in outer.items() if inner.get(name, value) != value}
            return inner | {f"outer.{name}" if name in clashing else name: outer[name] for name in outer}
    return post


def _whole_text(post: Post) -> str | None:
    """The words to score, or None if this is not a platform's own record. A repost gives the original's."""
    if _MARK_KEYS.isdisjoint(post):
        return None
    for shape in _SHAPES:
        if any(all(_at(post, path) is not None for path in mark) for mark in shape["marks"]):
            if shape["read"] == "together":
                parts = (as_text(_at(post, path)) for path in shape["paths"])
                return as_posted("\n".join(part for part in parts if part not in ("", *shape["not_text"])))
            for prefix, path in product(shape.get("prefixes", [""]), shape["paths"]):
                found = _at(post, prefix + path)
                if found and (text := _text_of(found, shape["read"])) is not None:
                    return text
    return None


def _at(value: Any, path: str) -> Any:
    """In a list, a step finds the object of that type, or the value under that key."""
    for key in path.split("."):
        if isinstance(value, list):
            steps = (item if item.get("type") == key else item.get(key) for item in _objects(value))
            value = next(filter(None, steps), None)
        elif isinstance(value, dict):
            value = value.get(key)
        else:
            return None
    return value


def _objects(value: Any) -> list[Post]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
