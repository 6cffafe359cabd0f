"""Names the edits between a typed word and the one that may have been meant."""

from collections.abc import Iterator

from rapidfuzz.distance import OSA, Prefix

from tweetsent_plugins.spelling.slips import KEY_ROWS

VOWELS = "aeiouy"
# Each row of keys stands half a key to the right of the row above.
_PLACES = {key: (row, place + row / 2) for row, keys in enumerate(KEY_ROWS) for place, key in enumerate(keys)}
NEAR_KEYS = {
    key: "".join(k for k, (r, p) in _PLACES.items() if k != key and abs(r - row) <= 1 and abs(p - place) <= 1)
    for key, (row, place) in _PLACES.items()
}


def edits(typed: str, meant: str) -> Iterator[str]:
    """The kind of each edit on a shortest way between two words, from left to right."""
    for left in reversed(range(OSA.distance(typed, meant))):
        at = Prefix.similarity(typed, meant)
        start, rest, wanted = typed[:at], typed[at:], meant[at:]
        for kind, mended in _mends(start[-1:], rest, wanted):
            if OSA.distance(mended, wanted) == left:
                typed = start + mended
                yield kind
                break


def _mends(before: str, rest: str, wanted: str) -> Iterator[tuple[str, str]]:
    """Each edit that could be the first, with what it makes of `rest`."""
    typed, meant = rest[:1], wanted[:1]
    if len(rest) > 1 and rest[1::-1] == wanted[:2]:
        yield "swapped", wanted[:2] + rest[2:]
    if meant:
        kind = "undoubled" if meant == before else "missing_vowel" if meant in VOWELS else "missing"
        yield kind, meant + rest
    if typed:
        is_near = any(key in NEAR_KEYS.get(typed, "") for key in before + rest[1:2])
        kind = "extra_vowel" if typed in VOWELS else "extra_near_key" if is_near else "extra"
        yield "doubled" if typed == before else kind, rest[1:]
    if typed and meant:
        kind = "near_key" if meant in NEAR_KEYS.get(typed, "") else "other_letter"
        yield "other_vowel" if typed in VOWELS and meant in VOWELS else kind, meant + rest[1:]
