"""Which organisation each post is about, and which words are only its name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.text.mentions import WORD, Target, name_key, targets_by_key


@dataclass
class Entities:
    names: list[str]
    """The name "" gathers the posts that belong to none."""
    aliases: list[tuple[str, ...]]
    of_post: Ints
    name_of_key: dict[str, str]
    """By `name_key`, for every name and alias, with posts or without."""
    given: list[Target]
    """Those that the user named, which are looked for in the posts."""

    def targets(self) -> list[Target]:
        """Each post's entity."""
        targets = list(map(Target, self.names, self.aliases))
        return [targets[entity] for entity in self.of_post.tolist()]

    def named(self, wanted: str, earlier: Iterable[str]) -> str:
        """The entity's name as the results spell it. `earlier` runs may know one that has no posts now."""
        names = {name_key(name): name for name in earlier} | self.name_of_key
        if name := names.get(name_key(wanted)):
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


def entities_of(names: Sequence[str], given: list[Target]) -> Entities:
    """`names` has each post's entity, in any of its spellings."""
    name_of_key = {key: target.name for key, target in targets_by_key(given).items()}
    spelt = {cell: name_of_key.setdefault(name_key(cell), cell) for cell in dict.fromkeys(names)}
    numbers = {name: number for number, name in enumerate(dict.fromkeys(spelt.values()))}
    of_post = np.array([numbers[spelt[cell]] for cell in names], np.intp)
    aliases = dict(given)
    return Entities(list(numbers), [aliases.get(name, ()) for name in numbers], of_post, name_of_key, given)
