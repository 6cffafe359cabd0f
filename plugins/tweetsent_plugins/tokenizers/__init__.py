"""Cuts chunks into links, mentions, hashtags, emoticons, emoji, numbers, words and punctuation.

It has a folder of its own, since any edit in that folder outdates the tables of forms.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tweetsent.plugin import (
    MARKS,
    UNSPACED_LETTERS,
    Kind,
    Language,
    Piece,
    Tokenizer,
    UsageError,
    missing_extra,
    unspaced_run,
)

PICTURE = "[\U0001f000-\U0001faff\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2900-\u297f\u2b00-\u2bff]"
DECORATION = "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"
EMOJI = f"[\U0001f1e6-\U0001f1ff]{{2}}|{PICTURE}{DECORATION}(?:\u200d{PICTURE}{DECORATION})*+"
KEYCAP = "[0-9#*]\ufe0f?\u20e3"
LETTERS = rf"[^\W_]++(?:[{MARKS}]++[^\W_]*+)*+"
# Every part is possessive or bounded, which keeps the time linear in the chunk's length.
LINK = (
    r"(?i:https?://|www\.)\S++"
    r"|[\w.+-]{1,64}+@[\w-]{1,64}+(?:\.[\w-]{1,64}+)++"
    r"|(?:[A-Za-z0-9-]{1,63}+\.){1,4}(?:[a-z]{2,6}+/\S*+|(?:com|org|net)\b(?:\.[a-z]{2}\b)?"
    r"|(?:co|go|ac|or|gob|gov|edu)\.[a-z]{2}\b)"
    r"|\[(?i:url|link)\]"
)
MENTION = r"@(?!_@)\w++(?:(?:\.[\w-]++)++(?<=\.social)|@[\w.-]++)?|\[(?i:user|username)\]"
NUMBER = r"\d++(?:[.,:/]\d++){0,8}+(?![^\W_])"
# Letters cut out of `u.s.` or `r&b` would be read as slang.
INITIALS = r"[A-Za-z](?:[.&/][A-Za-z](?![^\W_]|['’]))++"
WORD = rf"{INITIALS}|{LETTERS}(?:['’-]{LETTERS})*+"
PUNCTUATION = r"[!?]++|\.++|-++|_++|\S"
# After the `1` of `1.5x`, a word there and a number by itself, no part can be taken off.
UNDIVIDED = r"\d++[.,:/]\d\S*+"
Cut = Callable[[str], list[Piece]]
APOSTROPHES = ("'", "’")
LONGEST_WORD = 100


def _emoticon_pattern(emoticons: Iterable[str]) -> str:
    """An emoticon never starts or ends inside a word, so `aviso:Domingo` and `10:30` hold none."""
    by_first: dict[str, list[str]] = {}
    for emoticon in sorted(emoticons, key=len, reverse=True):
        first, last = emoticon[0], emoticon[-1]
        # Eyes on the right, as in `):`, are ordinary punctuation next to a word.
        is_mirrored = last in ":;=" or first in "()["
        before = r"(?<![^\W_].)" if first.isalnum() or is_mirrored or emoticon == ":3" else ""
        after = r"(?![^\W_])" if last.isalnum() or is_mirrored or last in "/\\*$@([<>{|" else ""
        by_first.setdefault(first, []).append(f"{before}{re.escape(emoticon[1:])}{re.escape(last)}*+{after}")
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rests)})" for first, rests in by_first.items()) or "(?!)"


def _grammar(language: Language) -> list[tuple[int, str]]:
    """Patterns and their kinds. The first that fits is taken."""
    emoticons = language.tables.emoticons
    lettered = "|".join(map(re.escape, filter(str.isalpha, emoticons))) or "(?!)"
    return [
        # Most tokens need no search through all the rest.
        (Kind.WORD, rf"[A-Za-z](?<=(?!{lettered}).)[A-Za-z]{{2}}[^\W_]*+(?=[!?.,:]*+(?!\S))"),
        (Kind.HASHTAG, r"#[^\W_]\w*+"),
        (Kind.PUNCTUATION, r"[!?]++(?!\S)|\.++(?!\S)|,(?!\S)"),
        (Kind.LINK, rf"(?=[\w.+-]{{0,70}}?[.:@]|\[)(?:{LINK})"),
        (Kind.MENTION, MENTION),
        (Kind.EMOTICON, _emoticon_pattern(emoticons)),
        (Kind.EMOJI, f"{KEYCAP}|{EMOJI}"),
        (Kind.HASHTAG, r"#\w++"),
        (Kind.NUMBER, NUMBER),
        (Kind.WORD, WORD),
        (Kind.PUNCTUATION, PUNCTUATION),
    ]


def tweet_cut(language: Language) -> Cut:
    """The cut for words that spaces or marks part."""
    grammar = _grammar(language)
    # A group at the start would keep `re` from passing over a pattern by its first character.
    next_token = re.compile("|".join(f"(?:{pattern})()" for _, pattern in grammar)).search
    kind_of_group = [Kind.END, *(kind for kind, _ in grammar)]
    lettered = {emoticon[:2] for emoticon in language.tables.emoticons if emoticon.isalpha()}

    def cut(chunk: str) -> list[Piece]:
        size = len(chunk)
        if chunk.isalpha() and chunk[:2] not in lettered:
            return [(0, size, Kind.WORD)]
        pieces, end = [], 0
        while end < size and (found := next_token(chunk, end)):
            start, end = found.span()
            pieces.append((start, end, kind_of_group[found.lastindex or 0]))
        return pieces

    return cut


@dataclass
class TweetTokenizer(Tokenizer, compiles=True):
    """Keeps links, mentions, hashtags, emoticons and whole emoji sequences in one piece."""

    def prepare(self, language: Language) -> Callable[[str], Iterable[Piece]]:
        cut = tweet_cut(language)
        if language.writing.elides:
            cut = with_elision(cut, language)
        return without_spaces(cut, language, language.segmenter) if language.writing.is_unspaced else cut

    def prepare_parts(self, language: Language) -> Callable[[str], list[str]]:
        if language.writing.elides or language.writing.is_unspaced:
            return super().prepare_parts(language)
        *patterns, word, punctuation = (pattern for _, pattern in _grammar(language))
        return re.compile("|".join([r"\n", *patterns, UNDIVIDED, word, punctuation])).findall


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


def _lengths_spacy_takes(run: str) -> list[tuple[int, int]]:
    return [(start, min(start + LONGEST_WORD, len(run))) for start in range(0, len(run), LONGEST_WORD)]


@dataclass
class SpacyTokenizer(Tokenizer):
    """Splits words as spaCy does for the language; links, mentions, hashtags and emoji stay whole."""

    def prepare(self, language: Language) -> Callable[[str], Iterable[Piece]]:
        try:
            import spacy
        except ImportError as error:
            raise missing_extra("The spacy tokenizer", "spacy") from error
        code = language.root
        try:
            # spaCy imports a module by this name, so nothing but a plain code may reach it.
            spacy.util.get_lang_class(code if code.isalpha() else "?")
        except ImportError:
            raise UsageError(f"spaCy has no language '{code}'. Use tokenize.name=tweet.") from None
        try:
            split = spacy.blank(code).tokenizer
        except ImportError as error:
            raise UsageError(
                f"spaCy's tokenizer for '{code}' needs another package. tokenize.name=tweet needs none, "
                f"and finds the pack's terms in text without spaces too. spaCy says: {error}"
            ) from None
        tweet = tweet_cut(language)
        if language.writing.is_unspaced:
            tweet = without_spaces(tweet, language, _lengths_spacy_takes)

        def cut(chunk: str) -> Iterable[Piece]:
            for start, end, kind in tweet(chunk):
                if kind != Kind.WORD or end - start > LONGEST_WORD:
                    yield start, end, kind
                    continue
                for token in split(chunk[start:end]):
                    first = start + token.idx
                    yield first, first + len(token), Kind.PUNCTUATION if token.is_punct else Kind.WORD

        return cut
