"""Where the platforms and their export tools keep posts, and each post's whole text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from tweetsent_core.errors import InputError
from tweetsent_core.inputs import as_posted, as_text, unescaped
from tweetsent_core.io.columns import Column, keys_of, name_key, score
from tweetsent_core.io.options import ROLES, Spellings
from tweetsent_core.io.roles import SCORED_TEXT, find_text, text_candidates, titled, unused_name
from tweetsent_core.io.yaml_file import read_mapping

Post = dict[str, Any]

_PLATFORMS = read_mapping(Path(import_module("tweetsent_resources").__path__[0], "common", "platforms.yaml"))
_SHAPES = _PLATFORMS["shapes"].values()
_PAGE_KEYS = set(_PLATFORMS["page_keys"])
_MARK_KEYS = {mark[-1].split(".")[0] for shape in _SHAPES for mark in shape["marks"]}
_LINE_BREAK = re.compile(r"<br\s*/?>|</p>\s*(?=<)|</li>")
_ID = re.compile(r"\d|^-")  # as a key, under which a record is filed
_TAG = re.compile(r"<[^<>]*>")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # left where a post was cut inside an emoji


class TextFields(NamedTuple):
    """The usual names of a post's text, and the one that the user gave."""

    spellings: Spellings
    wanted: str | None


def post_columns(post: Post, fields: TextFields) -> Post:
    """A post as a row. Nested objects become dotted names, such as `user.screen_name`; lists stay JSON."""
    post = _unwrapped(post, fields)
    shapes = [] if _MARK_KEYS.isdisjoint(post) else [shape for shape in _SHAPES if _fits(post, shape)]
    text = _whole_text(post, shapes) if fields.wanted in (None, SCORED_TEXT) else None
    if text is None and isinstance(post.get("text"), dict | list):
        raise InputError("'text' holds a list or an object, not a post")
    columns: Post = {}
    _flatten(post, "", columns)
    if text is not None:
        columns.setdefault(SCORED_TEXT, _whole(text))
    for shape in shapes:
        found = {name: _at(post, path) for name, path in shape.get("columns", {}).items()}
        _flatten({name: cell for name, cell in found.items() if cell and name not in columns}, "", columns)
        if shape.get("meta"):
            columns = {name: _from_bytes(cell) for name, cell in columns.items()}
    return columns


def _from_bytes(cell: Any) -> Any:
    """Meta writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return cell.encode("latin-1").decode() if isinstance(cell, str) else cell
    return cell


def record_text(record: Post, fields: TextFields) -> str:
    """The text that a JSON file would give for this one record. So few values can't replace its names."""
    posts = _page(record, fields, False)
    if len(posts) != 1 or not isinstance(posts[0], dict):
        raise InputError("This is a page of posts. Give each post by itself.")
    row = post_columns(posts[0], fields)
    names = _text_names(tuple(row), fields)
    cells = {name: json.dumps(row[name]) if type(row[name]) is bool else as_text(row[name]) for name in names}
    if len(names) == 1 and isinstance(row[names[0]], str) and text_candidates(names, *fields):
        return cells[names[0]]
    found, roles = find_text({name: Column(name, [cells[name]], fields.spellings) for name in names}, *fields)
    if len(found) != 1:
        raise InputError(f"Give a string, or an object with the post under '{fields.wanted or 'text'}'.")
    text = next(filter(None, map(cells.get, roles.text_columns)), "")
    return titled(cells[roles.title_column], text) if roles.title_column else text


@lru_cache(maxsize=256)
def _text_names(names: tuple[str, ...], fields: TextFields) -> list[str]:
    if fields.wanted is not None:
        return text_candidates(names, *fields)
    found, columns = text_candidates(names, *fields), [Column(name, (), fields.spellings) for name in names]
    hints = ("title",) if found else ("title", "text", "prose_word", "description")
    hinted = [c.name for c in columns if c.says(*hints) or c.is_called("api_fuller_text")]
    return [name for name in names if name in (*found, *hinted, SCORED_TEXT)]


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
    items, is_whole_file = (value, False) if isinstance(value, list) else ([value], is_whole_file)
    posts = [post for item in items for post in _page(item, fields, is_whole_file)]
    return [each for post in posts for each in _records(post, fields)] if fields.wanted else posts


def _records(post: Any, fields: TextFields, is_whole_file: bool = False) -> list[Any]:
    """The records of the list that a dotted name leads into, each with its parent's fields but for lists."""
    key, _, rest = (fields.wanted or "").partition(".")
    if not (rest and isinstance(post, dict) and isinstance(inner := post.get(key), list | dict)):
        return [post]
    found = [
        each
        for item in (inner if isinstance(inner, list) else [inner])
        for each in _records(item, fields._replace(wanted=rest))
    ]
    if isinstance(inner, dict) and found == [inner]:
        return [post]
    own = {name: cell for name, cell in post.items() if not (is_whole_file or isinstance(cell, list))}
    ids = keys_of(fields.spellings, *ROLES["id"])  # the records are no copies of one post
    own = {f"parent.{name}" if name_key(name) in ids else name: cell for name, cell in own.items()}
    return [own | {key: each} for each in found]


def _page(value: Any, fields: TextFields, is_whole_file: bool) -> list[Any]:
    if not isinstance(value, dict):
        return [value]
    if chats := _objects(_at(value, "chats.list")):  # a whole Telegram account
        return [
            {"chat": chat.get("name")} | post for chat in chats for post in _objects(chat.get("messages"))
        ]
    if fields.wanted and (records := _records(value, fields, is_whole_file)) != [value]:
        return records
    nested = [key for key, inner in value.items() if isinstance(inner, list | dict)]
    has_own_id = any(key in value and key not in nested for key in ("id", "id_str", "item_id"))
    if not nested or (has_own_id and not is_whole_file) or _is_facebook_activity(value):
        return [value]
    own = {key: cell for key, cell in value.items() if key not in nested}
    has_own_text, data = bool(text_candidates(list(own), *fields)), value.get("data")
    keyed = (data | value if isinstance(data, dict) and "id" not in data else value).items()
    pages = [items for key, items in keyed if key in _PAGE_KEYS and isinstance(items, list)]
    if is_whole_file and not own and len(value) > len(pages) and (rows := _rows_of_columns(value)):
        return rows
    if is_whole_file and not any(_fits(value, shape) for shape in _SHAPES):
        pages = _lists_of_posts(value, own, fields) or ([] if has_own_text else pages)
    elif has_own_text:
        return [value]
    if not pages and value.keys() <= {"data", *_PLATFORMS["page_extras"]}:
        return _with_includes([value["data"]], value) if "data" in value else []
    return [post for page in pages for post in _with_includes(page, value)] if pages else [value]


def _is_facebook_activity(value: Post) -> bool:
    """Its `data` is no page of posts: it lists the fields of one, an object for each."""
    if "timestamp" not in value or not isinstance(value.get("data"), list):
        return False
    keys = [key for item in _objects(value["data"]) for key in item]
    return len(set(keys)) == len(keys) <= len(value["data"]) and "text" not in keys


def _lists_of_posts(page: Post, own: Post, fields: TextFields) -> list[list[Any]]:
    """The list, at any depth, with the best text, and any like it. No list if the page is itself a post."""
    lists = [
        (not _PAGE_KEYS.isdisjoint([*path, *map(str.lower, path)]), text, len(path), items)
        for path, items in _lists(page, (), fields)
        if (text := _best_text(path[-1], items, fields))
    ]
    if not lists:
        return []
    is_usual, best, depth, _ = max(lists, key=lambda each: each[:2])
    own_text = _best_text("", [own], fields)
    if own_text and not is_usual and own_text > best:
        return []
    return [
        items for usual, text, steps, items in lists if (usual, text[2], steps) == (is_usual, best[2], depth)
    ]


def _lists(
    value: Post, path: tuple[str, ...], fields: TextFields
) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    """Those in a post, such as its links, are passed over."""
    if len(value) > 1 and all(isinstance(inner, dict) and _ID.search(key) for key, inner in value.items()):
        yield (*path, ""), [{"key": key} | inner for key, inner in value.items()]
        return
    own = [key for key, inner in value.items() if isinstance(inner, str)]
    is_post = "text" in own or ("id" in value and text_candidates(own, *fields))
    for key, inner in value.items():
        if key in _PAGE_KEYS or not (is_post or key in _PLATFORMS["page_extras"]):
            if isinstance(inner, dict):
                yield from _lists(inner, (*path, key), fields)
            elif isinstance(inner, list):
                yield (*path, key), inner


def _best_text(key: str, items: list[Any], fields: TextFields) -> tuple[int, float, str] | None:
    """The rank, the score and the name of the items' likeliest text."""
    rows, key = [], "text" if text_candidates([key], fields.spellings) else ""
    for item in (record for each in items[:50] for record in _records(each, fields)[:50]):
        with suppress(InputError):
            rows.append(post_columns(item, fields) if isinstance(item, dict) else {key: item})
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {
        name: Column(name, [as_text(row.get(name)) for row in rows], fields.spellings) for name in names
    }
    for name in find_text(columns, *fields)[0] or find_text(columns, fields.spellings, None)[0]:
        rank = 9 if name in (fields.wanted, SCORED_TEXT) else columns[name].rank("text")
        return rank, score("text", columns[name]) * len(items), name
    return None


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


def _fits(post: Post, shape: Post) -> bool:
    return any(all(_at(post, path) is not None for path in mark) for mark in shape["marks"])


def _whole_text(post: Post, shapes: list[Post]) -> str | None:
    """The words to score, or None if this is not a platform's own record. A repost gives the original's."""
    for shape in shapes:
        if shape.get("read") == "together":
            parts = (as_text(_at(post, path)) for path in shape["paths"])
            return as_posted("\n".join(part for part in parts if part not in ("", *shape["not_text"])))
        for prefix, path in product(shape.get("prefixes", [""]), shape.get("paths", [])):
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
