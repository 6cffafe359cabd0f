"""Cuts that only some languages need, each wrapped around the tweet tokenizer's own."""

import re
from collections.abc import Callable

from tweetsent.plugin import UNSPACED_LETTERS, Kind, Language, Piece, unspaced_run

Cut = Callable[[str], list[Piece]]
APOSTROPHES = ("'", "’")


def with_elision(cut: Cut, language: Language) -> Cut:
    """`l'amore` is `l'` and `amore`. A listed word keeps an apostrophe at its end."""
    writing, whole = language.writing, language.lexicon.whole_words

    def recut(chunk: str) -> list[Piece]:
        pieces: list[Piece] = []
        for start, end, kind in cut(chunk):
            if kind == Kind.WORD:
                for part in writing.elided(chunk[start:end], whole):
                    pieces.append((start, start + len(part), kind))
                    start += len(part)
            elif (
                pieces
                and chunk[start:end] in APOSTROPHES
                and writing.term(chunk[pieces[-1][0] : end]) in whole
            ):
                pieces[-1] = pieces[-1][0], end, Kind.WORD
            else:
                pieces.append((start, end, kind))
        return pieces

    return lambda chunk: recut(chunk) if "'" in chunk or "’" in chunk else cut(chunk)


def without_spaces(cut: Cut, language: Language, segment: Callable[[str], list[tuple[int, int]]]) -> Cut:
    """Takes out each run of a script that has no spaces, so a link or a handle ends where one starts."""
    letter = f"[{UNSPACED_LETTERS}]"
    faces = [re.escape(face) for face in language.tables.emoticons if unspaced_run().search(face)]
    parts = [
        (Kind.LINK, rf"(?i:https?://)[!-~]*+(?:(?<=[/=]){letter}++[!-~]*+)*+"),
        (Kind.EMOTICON, "|".join(faces) or "(?!)"),
        (Kind.MENTION, rf"@{letter}[\w{UNSPACED_LETTERS}]*+"),
        (Kind.HASHTAG, rf"#[\w{UNSPACED_LETTERS}]++"),
        (Kind.WORD, f"{letter}++"),
    ]
    scan = re.compile("|".join(f"({pattern})" for _, pattern in parts)).finditer

    def between(chunk: str, start: int, end: int) -> list[Piece]:
        return [(start + a, start + b, kind) for a, b, kind in cut(chunk[start:end])] if start < end else []

    def recut(chunk: str) -> list[Piece]:
        pieces, done = list[Piece](), 0
        for found in scan(chunk):
            start, kind = found.start(), parts[(found.lastindex or 0) - 1][0]
            spans = segment(found.group()) if kind == Kind.WORD else [(0, len(found.group()))]
            pieces += between(chunk, done, start)
            pieces += [(start + first, start + last, kind) for first, last in spans]
            done = found.end()
        return pieces + between(chunk, done, len(chunk))

    return recut
