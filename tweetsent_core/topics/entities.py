"""Which organisation each post is about, and which words are only its name."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.packs.dictionary import without_accents

EntityNames = Mapping[str, Iterable[str]] | Iterable[str]
"""Names with their aliases: a mapping, or strings such as `Zuvira Air=@zuvira,ZVA`."""
WORD = re.compile(r"[^\W_]+")


@dataclass
class Entities:
    names: list[str]
    """The name "" gathers the posts that belong to none."""
    aliases: list[list[str]]
    of_post: Ints
    name_of_key: dict[str, str]
    """By `entity_key`, for every name and alias, with posts or without."""

    def named(self, wanted: str, earlier: Iterable[str]) -> str:
        """The entity's name as the results spell it. `earlier` runs may know one that has no posts now."""
        names = {entity_key(name): name for name in earlier} | self.name_of_key
        if name := names.get(entity_key(wanted)):
            return name
        if valid := set(names.values()) - {""}:
            raise UsageError(f"--focus: there is no entity '{wanted}'. {choices(wanted, valid)}")
        raise UsageError(
            "--focus needs entities. Name their column with --entity-column, or each with --entity."
        )

    def own_words(self, entity: int) -> set[str]:
        """The words of its names, and each name as one word, in `plain` form."""
        names = [WORD.findall(plain(name)) for name in (self.names[entity], *self.aliases[entity])]
        return {word for words in names for word in (*words, "".join(words))} - {""}


def plain(text: str) -> str:
    return without_accents(text.casefold())


def find_entities(texts: Sequence[str], column: Sequence[str], given: EntityNames) -> Entities:
    """A post's cell decides. Failing that, the given entity that it names first, or the only one given."""
    aliases = _parsed(given)
    name_of_key = _names_by_key(aliases)
    spelt = {cell: name_of_key.setdefault(entity_key(cell), cell) for cell in dict.fromkeys(column)}
    names = [spelt[cell] for cell in column]
    if len(aliases) == 1 and not any(names):
        names = list(aliases) * len(texts)
    elif aliases:
        names = _with_mentioned(names, texts, aliases)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    for name in aliases:
        if name not in numbers:
            logging.getLogger("tweetsent").warning("No post is about the entity '%s'.", name)
    of_post = np.array([numbers[name] for name in names], np.intp)
    return Entities(list(numbers), [aliases.get(name, []) for name in numbers], of_post, name_of_key)


def entity_key(name: str) -> str:
    """The same for every spelling of a name."""
    return "".join(WORD.findall(plain(name))) or name


def _parsed(given: EntityNames) -> dict[str, list[str]]:
    if isinstance(given, Mapping):
        pairs = [(name, [more] if isinstance(more, str) else list(more)) for name, more in given.items()]
    else:
        written = [given] if isinstance(given, str) else given
        pairs = [(name, more.split(",")) for name, _, more in (item.partition("=") for item in written)]
    aliases: dict[str, list[str]] = {}
    for name, more in pairs:
        kept = [alias.strip() for alias in more if alias.strip()]
        if not all(WORD.search(each) for each in (name, *kept)):
            raise UsageError(
                'Names and aliases need a letter or a digit, as in --entity "Zuvira Air=@zuvira,ZVA".'
            )
        aliases.setdefault(name.strip(), []).extend(kept)
    return aliases


def _names_by_key(aliases: dict[str, list[str]]) -> dict[str, str]:
    names: dict[str, str] = {}
    for name, more in aliases.items():
        for alias in (name, *more):
            if names.setdefault(entity_key(alias), name) != name:
                raise UsageError(f"'{alias}' names both '{names[entity_key(alias)]}' and '{name}'. Keep one.")
    return names


def _with_mentioned(names: list[str], texts: Sequence[str], aliases: dict[str, list[str]]) -> list[str]:
    spellings = [(WORD.findall(plain(alias)), name) for name in aliases for alias in (name, *aliases[name])]
    spellings.sort(key=lambda spelling: -len("".join(spelling[0])))
    # The words may be run together, as in a handle or a hashtag.
    either = "|".join("(" + r"[\W_]{0,3}".join(words) + ")" for words, _ in spellings)
    search = re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])").search

    def mentioned(text: str) -> str:
        found = search(plain(text))
        return spellings[(found.lastindex or 1) - 1][1] if found else ""

    return [name or mentioned(text) for name, text in zip(names, texts, strict=True)]
