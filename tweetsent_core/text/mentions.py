"""Finds where posts name a target, such as a brand, in the ways that people write names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import in_form
from tweetsent_core.language import Language
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.packs.lexicon import Affixes
from tweetsent_core.text.chain import Origin, dressed_terms, plain_with_origins

OPENS, CLOSES = "«", "»"
WORD = re.compile(r"[^\W_]+")
MINUS = "-\u2013\u2212"
# Scripts that put no space after a name are left out, so that a name in them needs none.
UNSPACED = (("\u0e00", "\u1dff"), ("\u2e80", "\uffff"))
LINK_OR_TAG = re.compile(r"(https?://|www\.)\S+|(?<!\w)[@#]\w+")
CAPITAL_INSIDE = re.compile("(?<=[a-z])(?=[A-Z][a-z])")
# A shorter name turns up inside other words by chance.
SHORTEST_RUN_TOGETHER = 5
# After a lone letter, the marks are what tells names apart: C, C++ and C#.
LETTER_AND_MARKS = re.compile(r"[^\W_][+#]*")
SYMBOL, EVERYDAY_ZIPF = re.compile("[&+/]"), 3.8
LONGEST_AFFIX, LONGEST_NAME = 12, 1_000


class Target(NamedTuple):
    name: str
    aliases: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    """Words that show a post to be about something else of the same name."""

    @classmethod
    def of(cls, written: str) -> "Target":
        """From `Zuvira Air` or `Zuvira Air=@zuvira,ZVA,-football`."""
        name, _, more = written.partition("=")
        return cls.with_others(name.strip(), more.split(","))

    @classmethod
    def with_others(cls, name: str, others: Iterable[str]) -> "Target":
        """Each of the `others` is an alias or, after a minus, an exclusion."""
        kept = list(filter(None, map(str.strip, others)))
        exclusions = tuple(each[1:].strip() for each in kept if each[0] in MINUS)
        return cls(name, tuple(each for each in kept if each[0] not in MINUS), exclusions)

    def written(self) -> str:
        return f"{self.name}={','.join([*self.aliases, *map('-'.__add__, self.exclusions)])}".rstrip("=")


TargetNames = Mapping[str, Iterable[str]] | Iterable[str]
"""Names with their aliases: a mapping, or strings such as `Zuvira Air=@zuvira,ZVA`."""


class Mention(NamedTuple):
    """`post[start:end]` names the finder's target of this number."""

    start: int
    end: int
    target: int = 0


def name_key(name: str) -> str:
    """Equal for the spellings of one name."""
    plain = without_accents(name.casefold()).strip()
    return plain if LETTER_AND_MARKS.fullmatch(plain) else "".join(WORD.findall(plain)) or name


def composed(text: str) -> str:
    """With each accent and its letter as one character, as the finder needs them."""
    return in_form("NFC", text)


def read_targets(given: TargetNames) -> list[Target]:
    """Checks the names that a user gave. One that is given twice gets both lists of aliases."""
    if isinstance(given, Mapping):
        pairs = [(name, [more] if isinstance(more, str) else list(more)) for name, more in given.items()]
    else:
        written = (each.partition("=") for each in ([given] if isinstance(given, str) else given))
        pairs = [(name, more.split(",")) for name, _, more in written]
    others: dict[str, list[str]] = {}
    for name, more in pairs:
        others.setdefault(name.strip(), []).extend(more)
    targets = [Target.with_others(name, more) for name, more in others.items()]
    for name, aliases, exclusions in targets:
        if not all(map(WORD.search, (name, *aliases, *exclusions))):
            raise UsageError('Names and aliases need a letter or a digit, as in "Zuvira Air=@zuvira,ZVA".')
        if both := [each for each in exclusions if name_key(each) in map(name_key, (name, *aliases))]:
            raise UsageError(f"'{both[0]}' is both a name of '{name}' and an exclusion. Keep one.")
    targets_by_key(targets)
    return targets


def targets_by_key(targets: Iterable[Target]) -> dict[str, Target]:
    found: dict[str, Target] = {}
    for target in targets:
        for alias in (target.name, *target.aliases):
            if (first := found.setdefault(name_key(alias), target)) != target:
                raise UsageError(f"'{alias}' names both '{first.name}' and '{target.name}'. Keep one.")
    return found


class MentionFinder:
    """Letter case, accents and the spaces in a name don't matter. Links name nobody."""

    def __init__(self, language: Language) -> None:
        self._dictionary = language.dictionary
        self._affixes = Affixes(language.tables.affixes, shortest_rest=2)
        self._as_typed = dressed_terms(language)

    def plain(self, text: str, targets: Sequence[Target]) -> tuple[str, list[Origin] | None]:
        """The text to search: the post's plain form, in which a name such as `L0ve` stays as it is."""
        names = " ".join(name for target in targets for name in (target.name, *target.aliases))
        return plain_with_origins(composed(text), self._as_typed.union(names.lower().split()))

    def __call__(self, text: str, targets: Sequence[Target]) -> list[Mention]:
        """In order. Where two names overlap, the longer one counts."""
        folded, found = _folded(text), list[Mention]()
        for number, (name, aliases, exclusions) in enumerate(targets):
            own = self._named(text, folded, (name, *aliases))
            if own and exclusions and self._named(text, folded, exclusions):
                # Whatever else a post says, the target's own handle is the target.
                handles = {f"@{name_key(each)}" for each in (name, *aliases)}
                own = [(a, b) for a, b in own if text[a] + name_key(text[a:b]) in handles]
            found += [Mention(start, end, number) for start, end in own]
        if len(found) < 2:
            return found
        kept: list[Mention] = []
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not kept or mention.start >= kept[-1].end:
                kept.append(mention)
        return kept

    def _named(self, text: str, folded: str, names: Iterable[str]) -> list[tuple[int, int]]:
        found = list[tuple[int, int]]()
        for spellings in map(_spellings, names):
            if spellings.first_word and (spellings.first_word in folded or "*" in text):
                found += self._spans(text, folded, spellings)
        return found

    def _spans(self, text: str, folded: str, spellings: "_Spellings") -> Iterator[tuple[int, int]]:
        tags = LINK_OR_TAG.finditer(text)
        tag = next(tags, None)
        for match in spellings.pattern.finditer(folded):
            first, last = start, end = match.span()
            while tag and tag.end() <= start:
                tag = next(tags, None)
            while first > max(start - LONGEST_AFFIX, 0) and _is_letter(folded[first - 1]):
                first -= 1
            while last < end + LONGEST_AFFIX and _is_letter(folded[last : last + 1]):
                last += 1
            is_whole = (first, last) == (start, end) or self._is_form(folded[first:last], match[0])
            if not tag or tag.start() > start:
                # Without its symbol, H&M is the everyday word "hm".
                is_word = spellings.has_symbol and self._dictionary.zipf(match[0]) >= EVERYDAY_ZIPF
                if is_whole and not (is_word and match[0].isalpha() and not text[start:end].isupper()):
                    yield first, last
            elif not tag[1] and (is_whole or self._is_part(text, start, end, folded[first:last])):
                # A handle is one account, but a hashtag's other words may hold the opinion.
                if tag[0][0] == "@":
                    yield tag.start(), max(tag.end(), end)
                else:
                    yield (first, last) if is_whole else (start, end)

    def _is_form(self, word: str, name: str) -> bool:
        """Stretched or with affixes. A word that is commoner than the name is a word in its own right."""
        is_stretched = len(word) > len(name) + 1 and word == name.ljust(len(word), name[-1])
        is_rarer = self._dictionary.zipf(word) <= self._dictionary.zipf(name)
        return is_rarer and (is_stretched or name in self._affixes.stems(word))

    def _is_part(self, text: str, start: int, end: int, word: str) -> bool:
        if _is_seam(text, start) and _is_seam(text, end):
            return True
        return end - start >= SHORTEST_RUN_TOGETHER and not self._dictionary.zipf(word)


def marked(text: str, mentions: Sequence[Mention], hide_names: bool = False) -> str:
    """The post with « and » around each mention, or with a lone « in its place."""
    text, parts, done = text.replace(OPENS, '"').replace(CLOSES, '"'), [], 0
    for start, end, _ in mentions:
        name = "" if hide_names else f"{text[start:end]} {CLOSES} "
        hashtag_goes_on = text[end : end + 1] == "_" or _is_letter(text[end : end + 1])
        parts += [text[done:start].removesuffix("#"), f" {OPENS} {name}", "#" if hashtag_goes_on else ""]
        done = end
    return "".join(parts) + text[done:]


def _is_letter(character: str) -> bool:
    return character.isalnum() and not any(low <= character <= high for low, high in UNSPACED)


def _is_seam(text: str, at: int) -> bool:
    before, after, then = text[at - 1], text[at : at + 1], text[at + 1 : at + 2]
    return not (before.isalpha() and after.isalpha()) or (
        after.isupper() and (before.islower() or then.islower())
    )


class _Spellings(NamedTuple):
    first_word: str
    pattern: re.Pattern[str]
    has_symbol: bool


@lru_cache(maxsize=4096)
def _spellings(name: str) -> _Spellings:
    """The ways to write a name. Its words may be run together, or joined as they are in the name."""
    if len(name) > LONGEST_NAME:
        raise UsageError(f"A target has {len(name):,} characters, and the limit is {LONGEST_NAME:,}.")
    name = _folded(CAPITAL_INSIDE.sub(" ", composed(name))).strip()
    if LETTER_AND_MARKS.fullmatch(name):
        return _Spellings(name, re.compile(rf"{re.escape(name)}(?![+#])"), False)
    words = WORD.findall(name) or [name]
    pattern, gaps = re.escape(words[0]), [gap.strip() for gap in WORD.split(name)[1:-1]]
    if len(words[0]) >= SHORTEST_RUN_TOGETHER:  # people mask a vowel, as in z*vira
        pattern = re.sub(r"\B[aeiou]\B", r"[\g<0>*]", pattern)
    for gap, word in zip(gaps, words[1:], strict=True):
        # A space can't stand for a symbol: "at t" is not AT&T.
        plain = r"[_-]?" if SYMBOL.search(gap) else r"[\s_'’-]{0,3}|\."
        pattern += rf"(?:\s?{re.escape(gap)}(?:amp;)?\s?|{plain}){re.escape(word)}"
    return _Spellings(words[0], re.compile(pattern), any(map(SYMBOL.search, gaps)))


def _folded(text: str) -> str:
    """In lower case and without accents, with every character still in its place."""
    return text.lower() if text.isascii() else "".join(map(_folded_letter, text))


@cache
def _folded_letter(letter: str) -> str:
    plain = without_accents(unicodedata.normalize("NFKC", letter).casefold())
    return plain if len(plain) == 1 and letter.isalpha() else letter
