"""Takes e-mail addresses and long numbers out of what is learned, quoted or sent to a large model."""

import re

from tweetsent_core.inputs import in_form, unescaped
from tweetsent_core.packs.writing import MARKS

# Card, phone and account numbers have at least this many digits. Dates and large sums go with them.
FEWEST_DIGITS = 6
# What people put between groups of digits, and the invisible marks that come with pasted ones.
BETWEEN_DIGITS = (
    r"(?:[\0- \s.,/()_*·•\-\u00ad\u0300-\u036f\u200b-\u2015\u202a-\u202e\u2060-\u2069\u20d0-\u20f0\u2212"
    r"\ufe00-\ufe0f\ufeff]|&nbsp)"
)
# An emoji that is written as an HTML entity is spared. Opening with one character lets `re` skip ahead.
NUMBER = re.compile(rf"\d(?!(?<=&#\d)\d{{5}};)(?:{BETWEEN_DIGITS}{{0,3}}+\d){{{FEWEST_DIGITS - 1},}}+")
# For character classes: variation selectors; and letters with their accents, vowel signs and invisible marks.
SELECTORS = r"\ufe00-\ufe0f\U000e0100-\U000e01ef"
IN_A_NAME = rf"\w{MARKS}{SELECTORS}\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
# Many an emoji ends in a variation selector, which is no name before a handle.
NO_EMOJI = rf"(?![{SELECTORS}] ?@)"
ADDRESS = re.compile(
    rf"""(?:(?<![{IN_A_NAME}.+%'’-]){NO_EMOJI}[{IN_A_NAME}.+%'’-]++|"[^"\n]{{1,64}}+")"""
    rf"@[{IN_A_NAME}-]++(?:\.[{IN_A_NAME}-]++)++"
)
# A quicker first look. A handle has nothing before its sign.
INNER_AT = re.compile(r"@(?<=\S.)")
# Tokenizers read an address as a link, so a link stands in for it.
ANY_LINK = " http://url "
# An address with a space, an escape or a word in brackets for its signs. It needs a usual ending, since
# "stuck @ gate . Again" is none, and neither is a word before a handle.
SPELT = r" ?[(\[][^\d\s)\]]{1,6}[)\]] ?"
LOOSE_ADDRESS = re.compile(
    rf"(?<![{IN_A_NAME}.+-]){NO_EMOJI}[{IN_A_NAME}.+-]++(?:[^\S\n]?@[^\S\n]|@|%40|{SPELT})"
    rf"(?:(?:gmail|hotmail|yahoo)\b(?:\.\w++)*+|[{IN_A_NAME}-]++(?:\.[{IN_A_NAME}-]++){{0,3}}"
    rf"(?: ?\. ?|。|{SPELT})(?:com?|org|net|edu|gov)\b(?:\.\w++)*+)",
    re.IGNORECASE,
)
# A quicker first look: every such address has one of these, and a handle has none.
LOOSE_SIGN = re.compile(r"[@%(\[](?:(?<!@)|(?<=\S@)|\s)")
# Exports escape again and again, and browsers read a number with no semicolon.
SLOPPY_ENTITY = re.compile(r"&(?:amp;|#0*38;|#x26;)*+(#\d{1,7}+(?!;))?", re.IGNORECASE)


def _mended(entity: re.Match[str]) -> str:
    return f"&{entity[1]};" if entity[1] else "&"


def revealed(text: str) -> str:
    """If it holds anything private, without the HTML entities and wide forms that may disguise that."""
    plain = in_form("NFKC", unescaped(SLOPPY_ENTITY.sub(_mended, text)))
    return plain if plain != text and _masked(plain) != plain else text


def redacted(text: str, number: str = "") -> str:
    """`number` takes the place of each private number. No space is added, so links and handles stay whole."""
    return NUMBER.sub(number, without_addresses(revealed(text), ANY_LINK))


def masked(text: str) -> str:
    """For text that leaves the machine, so loosely written addresses go too."""
    return _masked(revealed(text))


def _masked(text: str) -> str:
    text = without_addresses(text, "***@***")
    return NUMBER.sub("######", LOOSE_ADDRESS.sub("***@***", text) if LOOSE_SIGN.search(text) else text)


def without_addresses(text: str, stand_in: str) -> str:
    return ADDRESS.sub(stand_in, text) if INNER_AT.search(text) else text
