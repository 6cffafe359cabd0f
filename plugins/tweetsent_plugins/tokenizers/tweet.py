"""Cuts chunks into links, mentions, hashtags, emoticons, emoji, numbers, words and punctuation."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tweetsent.plugin import MARKS, Kind, Language, Piece, Tokenizer
from tweetsent_plugins.tokenizers.recut import Cut, with_elision, without_spaces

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
class TweetTokenizer(Tokenizer):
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
