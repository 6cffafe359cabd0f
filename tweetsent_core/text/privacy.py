"""Takes e-mail addresses and long numbers out of what is learned, quoted or sent to a large model."""

import re

from tweetsent_core.inputs import unescaped
from tweetsent_core.packs.writing import MARKS

# Card, phone and account numbers have at least this many digits. Dates and large sums go with them.
FEWEST_DIGITS = 6
# What people put between groups of digits, and the invisible marks that come with pasted ones.
BETWEEN_DIGITS = (
    r"(?:[\0- \s.,/()_*·•\-\u00ad\u0300-\u036f\u200b-\u2015\u202a-\u202e\u2060-\u2069\u20d0-\u20f0\u2212"
    r"\ufe00-\ufe0f\ufeff\uff0d\uff0e]|&nbsp)"
)
# The first group spares an emoji that is written as an HTML entity.
NUMBER = re.compile(rf"(&#\d{{6}};)|\d(?:{BETWEEN_DIGITS}{{0,3}}+\d){{{FEWEST_DIGITS - 1},}}+")
# For a character class: letters with their accents and vowel signs, and those invisible marks.
IN_A_NAME = rf"\w{MARKS}\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
ADDRESS = re.compile(
    rf"""(?:(?<![{IN_A_NAME}.+%'’-])[{IN_A_NAME}.+%'’-]++|"[^"\n]{{1,64}}+")"""
    rf"[@\uff20][{IN_A_NAME}-]++(?:[.\uff0e][{IN_A_NAME}-]++)++"
)
# A quicker first look. A handle has nothing before its sign.
INNER_AT = re.compile(r"[@\uff20](?<=\S.)")
# Tokenizers read an address as a link, so a link stands in for it.
ANY_LINK = " http://url "
# An address with a space, an escape or a word in brackets for its signs. It needs a usual ending, since
# "stuck @ gate . Again" is none, and neither is a word before a handle.
SPELT = r" ?[(\[][^\d\s)\]]{1,6}[)\]] ?"
LOOSE_ADDRESS = re.compile(
    rf"(?<![{IN_A_NAME}.+-])[{IN_A_NAME}.+-]++(?:[^\S\n]?@[^\S\n]|@|%40|{SPELT})"
    rf"(?:(?:gmail|hotmail|yahoo)\b(?:\.\w++)*+|[{IN_A_NAME}-]++(?:\.[{IN_A_NAME}-]++){{0,3}}"
    rf"(?: ?\. ?|{SPELT})(?:com?|org|net|edu|gov)\b(?:\.\w++)*+)",
    re.IGNORECASE,
)
# A quicker first look: every such address has one of these, and a handle has none.
LOOSE_SIGN = re.compile(r"[@%(\[](?:(?<!@)|(?<=\S@)|\s)")


def revealed(text: str) -> str:
    """Without HTML entities, if it holds anything private: they may stand for any of its characters."""
    plain = unescaped(unescaped(text))  # exports often escape twice
    is_private = plain != text and any(each.search(plain) for each in (NUMBER, ADDRESS, LOOSE_ADDRESS))
    return plain if is_private else text


def redacted(text: str, number: str = "") -> str:
    """`number` takes the place of each private number. No space is added, so links and handles stay whole."""
    return NUMBER.sub(lambda found: found[1] or number, without_addresses(revealed(text), ANY_LINK))


def masked(text: str) -> str:
    """For text that leaves the machine, so loosely written addresses go too."""
    text = without_addresses(revealed(text), "***@***")
    return redacted(LOOSE_ADDRESS.sub("***@***", text) if LOOSE_SIGN.search(text) else text, "######")


def without_addresses(text: str, stand_in: str) -> str:
    return ADDRESS.sub(stand_in, text) if INNER_AT.search(text) else text
