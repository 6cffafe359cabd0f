"""The parts of words: reduplication, loanwords, prefixed compounds and affixes."""

import re
from dataclasses import dataclass, field
from itertools import product
from typing import ClassVar

from tweetsent.plugin import Flag, Language, Normalizer, Rewrite, Token, Weight
from tweetsent_plugins.normalizers.informal import LIKE_A_NAME

DOUBLED = re.compile(r"([^\W\d]{2,})(?:2([^\W\d]{0,4})|-\1([^\W\d]{0,4}))")
SHORTEST_HEAD = 4
SHORTEST_ELIDED = 4
LOAN_ZIPF = 3.5


@dataclass
class Reduplication(Normalizer, compiles=True):
    """Spells out `bagus2` as `bagus-bagus`, which then scores as `bagus`."""

    # These are written once: `berkali2` is `berkali-kali`.
    prefixes: list[str] = field(default_factory=list)

    def prepare(self, language: Language) -> Rewrite:
        slang, lexicon, zipf = language.slang, language.lexicon, language.dictionary.zipf

        def root(stem: str) -> str:
            rests = (stem.removeprefix(prefix) for prefix in self.prefixes if stem.startswith(prefix))
            return next(
                (r for r in rests if len(r) >= SHORTEST_HEAD and zipf(r) > zipf(stem) - 0.3 and zipf(r)), stem
            )

        def spell_out(token: Token) -> list[Token] | None:
            found = None if token.text.isalpha() else DOUBLED.fullmatch(token.text)
            if not found:
                return None
            stem, ending = slang.get(found[1], found[1]), found[2] or found[3] or ""
            if " " in stem or len(stem) < 3 or not (zipf(stem) or len(stem) > 3):
                return None
            if slang.get(ending, "").startswith(ending):
                ending = slang.get(ending, "")
            # `hati-hati` has an entry of its own, which is not that of `hati`.
            pair = f"{stem}-{stem}"
            if pair not in lexicon.index:
                pair = f"{stem}-{root(stem)}"
            base = next((w for w in (pair + ending, pair) if lexicon.lists(w)), None) or lexicon.base(stem)
            return [Token(pair + ending, token.kind, token.flags | Flag.SETTLED, base)]

        return spell_out


@dataclass
class Loanwords(Normalizer, compiles=True):
    """Frees a word of a mixed-in language from this one's affixes: `di-cancel` is `cancel`."""

    prefixes: list[str] = field(default_factory=list)
    # Each suffix, with the word that goes before the loanword in its place, if any.
    suffixes: dict[str, str] = field(default_factory=dict)
    # How many Zipf points commoner the word must be in its own language.
    margin: Weight = 0.3

    def prepare(self, language: Language) -> Rewrite:
        own, prefixes, suffixes = language.dictionary.zipf, tuple(self.prefixes), tuple(self.suffixes)
        guests = language.guest_dictionaries

        def is_loan(word: str) -> bool:
            needed = max(own(word) + self.margin, LOAN_ZIPF)
            return len(word) >= SHORTEST_HEAD and any(guest.zipf(word) > needed for guest in guests)

        def free(token: Token) -> list[Token] | None:
            text = token.text
            if not (text.startswith(prefixes) or text.endswith(suffixes)):
                return None
            if own(text) or token.flags & LIKE_A_NAME or language.is_foreign(text):
                return None
            for prefix, suffix in product(("", *prefixes), ("", *suffixes)):
                if text.startswith(prefix) and text.endswith(suffix):
                    word = text.removeprefix(prefix).removesuffix(suffix).strip("-")
                    if is_loan(word):
                        return token.becomes(f"{self.suffixes.get(suffix, '')} {word}", Flag.SETTLED)
            return None

        return free


@dataclass
class Compounds(Normalizer, compiles=True):
    """Writes a prefix and a dictionary word in one way. `prefixes` maps each variant to the standard one."""

    prefixes: dict[str, str] = field(default_factory=dict)

    def prepare(self, language: Language) -> Rewrite:
        dictionary = language.dictionary
        standard = {prefix: prefix for prefix in self.prefixes.values()} | self.prefixes
        # A prefix's last vowel is often lost before another vowel. What is left of a short one opens
        # too many other words: `antojos` is not `anti-ojos`.
        elided = {
            variant[:-1]: prefix
            for variant, prefix in standard.items()
            if len(variant) > SHORTEST_ELIDED and variant[-1] in "aeiou"
        }
        openings = tuple(standard | elided)

        def join(token: Token) -> list[Token] | None:
            text = token.text
            if not text.startswith(openings) or text in dictionary.common:
                return None
            for variant in filter(text.startswith, openings):
                head = text[len(variant) :].lstrip("-")
                fits = variant in standard or head[:1] in "aeiou"
                if fits and len(head) >= SHORTEST_HEAD and dictionary.zipf(head):
                    return token.becomes((standard | elided)[variant] + head, Flag.SETTLED)
            return None

        return join


@dataclass
class AffixStripper(Normalizer, compiles=True):
    """Leads an inflected word to its lexicon entry through the pack's affixes.tsv. The spelling stays."""

    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        lexicon = language.lexicon

        def find_base(token: Token) -> list[Token] | None:
            text = token.text
            base = token.base or lexicon.base(text)
            if base == text and "-" in text:
                # `rip-off` is the phrase `rip off`.
                spaced = text.replace("-", " ")
                base = spaced if text not in lexicon.index and spaced in lexicon.index else text
            return None if base in (text, token.base) else [Token(text, token.kind, token.flags, base)]

        return find_base
