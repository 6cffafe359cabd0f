"""Finds which column holds the text, the id, the author and so on."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.terminal import printable

# A reader adds this column when the words to score lie in no single field, as in a repost.
SCORED_TEXT = "scored_text"
# In a table flattened from tweets, these hold what the outer text cuts off.
_FULLER_TEXTS = (
    "retweeted_status.extended_tweet.full_text", "retweeted_status.full_text", "retweeted_status.text",
    "retweetedTweet.rawContent", "retweetedTweet.content", "note_tweet.text", "extended_tweet.full_text",
)  # fmt: skip

# Each role's names, surest group first. Two columns from one group are ambiguous.
_USUAL_NAMES = {
    "text": (
        "text full_text tweet tweet_text text_tweet content raw_content message post post_text body caption "
        "comment review sentence record.text commit.record.text object.content "
        "teks teks_tweet isi isi_tweet cuitan twit kicauan komentar pesan konten ulasan kalimat postingan "
        "texto tuit texto_tuit contenido mensaje comentario publicacion resena",
        "original_tweet hit_sentence texto_del_tuit",
        "tweets posts comments tuits comentarios",
    ),
    "id": (
        "id_str",
        "comment_id review_id",
        "tweet_id post_id status_id id_tweet id_tuit",
        "id",
        "uri",
        "identificador nomor",
    ),
    "author": (
        "user.screen_name user.username author.username author.handle account.acct",
        "author username screen_name handle penulis nama_pengguna autor nombre_de_usuario nombre_usuario",
        "user account akun nama_akun pengguna usuario cuenta",
        "sender_name sender from author_name did",
        "actor author_id user_id user_id_str user.id_str",
    ),
    "time": (
        "created_at record.createdAt tweet_created",
        "timestamp datetime published published_at posted_at tanggal_waktu fecha_hora "
        "fecha_y_hora fecha_de_creacion",
        "created_utc timestamp_utc date_unixtime timestamp_ms time_parsed commit.record.createdAt "
        "value.createdAt string_map_data.Time.timestamp",
        "date tanggal tgl fecha",
        "date_created created_date creation_date created_time create_time date_utc publish_date tweet_at",
        "time created waktu dibuat creado",
        "at",
    ),
    "reposts": (
        "retweet_count retweets_count retweets public_metrics.retweet_count repost_count reposts "
        "reblogs_count jumlah_retweet jumlah_repost retuits republicaciones",
        "shares dibagikan compartidos",
    ),
    "label": ("label etiqueta", "sentiment polarity sentimen polaritas sentimiento polaridad"),
    "entity": ("entity entitas entidad", "brand company merek perusahaan marca empresa"),
}
# As often an author's biography as a post, so taken only where nothing else could be the text.
_LAST_RESORT_TEXTS = "description deskripsi descripcion"
# A listening tool's sheet has these as counts, so their values decide.
_TEXTS_OR_COUNTS = (
    "tweet tweets post posts comment comments review komentar ulasan postingan cuitan "
    "tuit tuits comentario comentarios"
)
# The time of day, where it stands apart from the date.
_CLOCKS = "time waktu jam pukul hora"
ROLES = tuple(_USUAL_NAMES)
_TEXT_WORD = re.compile(r"(?<![a-z])(text|teks|texto)(?![a-z])", re.IGNORECASE)
_ABOUT_TEXT = re.compile(
    r"(?<![a-z])(id|len|length|count|range|lang|type|label|spoiler)(?![a-z])", re.IGNORECASE
)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name[:200]).casefold()))


@cache
def _keys(group: str) -> set[str]:
    return set(map(name_key, group.split()))


def _named(names: Sequence[str], group: str) -> list[str]:
    keys = _keys(group)
    return [name for name in names if name_key(name) in keys]


def candidates(role: str, names: Sequence[str], wanted: str | None = None) -> list[str]:
    """The columns that could play the role; `wanted` is the name that the user gave."""
    if wanted is not None:
        if wanted in names:
            return [wanted]
        return [name for name in names if name_key(name) == name_key(wanted) != ""]
    return next(filter(None, (_named(names, group) for group in _USUAL_NAMES[role])), [])


def text_candidates(names: Sequence[str], wanted: str | None) -> list[str]:
    """Failing a usual name, one such as `clean_text`, but not `text_length`."""
    found = candidates("text", names, wanted)
    if found or wanted is not None:
        return found
    if len(names) == 1 and " " in names[0].strip() and not names[0].istitle():
        return []  # it may be the first post
    return [name for name in names if _TEXT_WORD.search(name) and not _ABOUT_TEXT.search(name)]


@dataclass
class FileRoles:
    """One file's columns by role. A row's text is the first of `text_columns` that isn't empty."""

    text_columns: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    file: str = ""
    clock_column: str | None = None


def find_roles(
    file: str, names: Sequence[str], options: ReadOptions, holds_counts: Callable[[str], bool]
) -> FileRoles:
    roles = FileRoles(file=file)
    for role in ROLES:
        wanted = options.column(role)
        found = candidates(role, names, wanted)
        if wanted is not None and not found:
            hint = printable(choices(wanted, [name[:60] for name in names]))
            raise UsageError(f"{file} has no column '{wanted}', which --{role}-column names. {hint}")
        if role == "text":
            if wanted is None and SCORED_TEXT in names:
                roles.text_columns = [SCORED_TEXT, *found]
                found = [SCORED_TEXT]
            else:
                found = found if wanted is not None else _likeliest_texts(names, holds_counts)
                roles.text_columns = [name for name in _FULLER_TEXTS if name in names and not wanted] + found
        if len(found) == 1:
            roles.columns[role] = found[0]
        elif found:
            either = _listed(found, " or ")
            roles.doubts[role] = f"In {file}, the {role} could be {either}. Choose one with --{role}-column."
    if "text" in roles.doubts:
        raise InputError(roles.doubts["text"])
    if "text" not in roles.columns:
        raise InputError(
            f"Can't tell which column of {file} holds the text. Its columns: {_listed(names, ', ')}. "
            "Name one with --text-column. If the file has no header, give its number, as in column_1."
        )
    clocks = [name for name in _named(names, _CLOCKS) if name != roles.columns.get("time")]
    roles.clock_column = clocks[0] if len(clocks) == 1 else None
    return roles


def _likeliest_texts(names: Sequence[str], holds_counts: Callable[[str], bool]) -> list[str]:
    while found := text_candidates(names, None):
        counts = [name for name in _named(found, _TEXTS_OR_COUNTS) if len(names) > 1 and holds_counts(name)]
        if len(counts) < len(found):
            return [name for name in found if name not in counts]
        names = [name for name in names if name not in counts]
    return _named(names, _LAST_RESORT_TEXTS)


def unique_names(names: Sequence[str]) -> list[str]:
    """A repeated name gets a number: `note`, `note_2`."""
    taken, result = set(names), dict[str, None]()
    for position, name in enumerate(names, 1):
        unique = unused_name(name or f"column_{position}", taken) if name in result else name
        taken.add(unique)
        result[unique] = None
    return list(result)


def unused_name(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name}_{number}"
    return unique


def _listed(names: Sequence[str], separator: str) -> str:
    shown = separator.join(f"'{printable(name[:60])}'" for name in names[:30])
    return shown + (f" and {len(names) - 30} more" if len(names) > 30 else "")
