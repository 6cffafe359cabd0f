"""A feed: the posts to monitor, whom each is about, and which an earlier run has counted."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.inputs import as_texts, check_one_each
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import candidates
from tweetsent_core.io.times import parse_counts, parse_times
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.text.copies import (
    cells_in_role,
    files_of,
    known,
    marked_as_reposts,
    outer_reposts,
)
from tweetsent_core.text.intake import post_texts
from tweetsent_core.text.mentions import WORD, Target, TargetNames, name_key, read_targets, targets_by_key
from tweetsent_core.text.overlaps import same_posts
from tweetsent_core.text.vocabulary import Splitter, SplitTexts

Column = Iterable[object] | None
HASH_BYTES, LETTERS = 6, "S8"
MOST_POSTS, MOST_RUNS = 200_000, 14
Hashes = NDArray[np.bytes_]


@dataclass
class Entities:
    names: list[str]
    """The name "" gathers the posts that belong to none."""
    of_post: Ints
    name_of_key: dict[str, str]
    """By `name_key`, for every name and alias, with posts or without."""
    given: list[Target]
    """Those that the user named, which are looked for in the posts."""

    def targets(self) -> list[Target]:
        """Each post's entity."""
        return [self._targets[entity] for entity in self.of_post.tolist()]

    @cached_property
    def _targets(self) -> list[Target]:
        given = {target.name: target for target in self.given}
        return [given.get(name) or Target(name) for name in self.names]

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
        names = [WORD.findall(plain(name)) for name in (self.names[entity], *self._targets[entity].aliases)]
        return {word for words in names for word in (*words, "".join(words))} - {""}


def plain(text: str) -> str:
    return without_accents(text.casefold())


def entities_of(names: Sequence[str], given: list[Target]) -> Entities:
    """`names` has each post's entity, in any of its spellings."""
    name_of_key = {key: target.name for key, target in targets_by_key(given).items()}
    spelt = {cell: name_of_key.setdefault(name_key(cell), cell) for cell in dict.fromkeys(names)}
    numbers = {name: number for number, name in enumerate(dict.fromkeys(spelt.values()))}
    of_post = np.array([numbers[spelt[cell]] for cell in names], np.intp)
    return Entities(list(numbers), of_post, name_of_key, given)


@dataclass
class Feed:
    """Every array has a value for each post. Several rows of the input may hold one post.

    A post that counts for several entities is there once for each, and all have the same `first_row`.
    """

    texts: list[str]
    ids: list[str]
    entities: Entities
    authors: list[str]
    times: NDArray[np.datetime64]
    reposts: Ints
    is_repost: Bools
    gold: list[str] | None
    first_row: Ints
    row_texts: list[str]
    """This and the next two have a value for each row."""
    post_of_row: Ints
    stamps: NDArray[np.datetime64]
    """The times as they read with no `--timezone`, so that a later run knows a post whichever it is given."""
    zone: str
    """Whose clocks `times` are by."""

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def split(self) -> SplitTexts:
        """The texts, split once for every step that reads them."""
        return Splitter()(self.texts)

    @cached_property
    def plain_texts(self) -> SplitTexts:
        """What themes, keywords and the search go by."""
        split = self.split
        return SplitTexts(split.plain_at(range(len(self))), split.chunks, split.numbers, {})

    def at(self, posts: list[int]) -> "Feed":
        """These posts, without their gold topics. The rows stay as they are."""
        return replace(
            self,
            entities=replace(self.entities, of_post=self.entities.of_post[posts]),
            texts=[self.texts[post] for post in posts],
            ids=[self.ids[post] for post in posts],
            authors=[self.authors[post] for post in posts],
            times=self.times[posts],
            reposts=self.reposts[posts],
            is_repost=self.is_repost[posts],
            gold=None,
            first_row=self.first_row[posts],
        )

    @property
    def further(self) -> range:
        """The places at which posts are there again, for a further entity."""
        return range(int(self.post_of_row.max()) + 1, len(self))


def make_feed(
    texts: Iterable[object],
    ids: Column,
    entities: Column,
    aliases: TargetNames,
    authors: Column,
    times: Column,
    reposts: Column,
    gold: Column,
    timezone: str | None = None,
    read: PostBatch | None = None,
) -> Feed:
    """`read` is the files that the columns came from, if any. It gives the times."""
    posts = post_texts(texts)
    if not any(map(str.strip, posts)):
        raise InputError("There are no posts to monitor: the input has no text.")

    def cells(name: str, values: Column) -> list[str]:
        if values is None:
            return [""] * len(posts)
        check_one_each(len(posts), found := as_texts(values), name)
        return [cell.strip() for cell in found]

    topics = None if gold is None else cells("gold topics", gold)
    if topics is not None and not any(topics):
        raise InputError("No post has a gold topic.")
    about, people = cells("entities", entities), known(cells("authors", authors))

    def times_in(zone: str | None) -> NDArray[np.datetime64]:
        if read is None:
            return parse_times(cells("times", times), installed_spellings(), zone=zone)
        return np.array(read.times(zone) or [""] * len(posts), "datetime64[s]")

    post_ids, stamps = cells("ids", ids), times_in(None)
    first = same_posts(post_ids, posts, about, people, stamps, files_of(read) if read else [""] * len(posts))
    rows, post_of_row = np.unique(first, return_inverse=True)

    def first_filled(values: list[str]) -> list[str]:
        if len(rows) == len(values):
            return values
        found = [""] * len(rows)
        for post, value in zip(post_of_row.tolist(), values, strict=True):
            found[post] = found[post] or value
        return found

    def largest(values: NDArray[Any]) -> NDArray[Any]:
        """A later export has more reposts, and one export may lack what another has."""
        found = values[rows]
        np.fmax.at(found, post_of_row, values)
        return found

    distinct = first_filled(posts)
    return Feed(
        distinct,
        first_filled(post_ids),
        entities_of(first_filled(about), read_targets(aliases)),
        first_filled(people),
        largest(stamps if timezone is None else times_in(timezone)),
        largest(parse_counts(cells("repost counts", reposts), installed_spellings())),
        largest(marked_as_reposts(posts) | (outer_reposts(read) if read else False)),
        topics and first_filled(topics),
        rows,
        posts,
        post_of_row,
        stamps,
        timezone or "UTC",
    )


def rows_by_number(numbers: Ints, count: int) -> list[Ints]:
    """For each number below `count`, the places that hold it, in order. Negative numbers are left out."""
    order = np.argsort(numbers, kind="stable")
    bounds = numbers[order].searchsorted(np.arange(count + 1)).tolist()
    return [order[bounds[number] : bounds[number + 1]] for number in range(count)]


def feed_of(posts: PostBatch, aliases: TargetNames, gold_column: str | None, timezone: str | None) -> Feed:
    entities, authors, reposts = map(posts.column, ("entity", "author", "reposts"))
    gold = None if gold_column is None else _gold(posts, gold_column)
    ids = cells_in_role(posts, "id")
    return make_feed(posts.texts, ids, entities, aliases, authors, None, reposts, gold, timezone, posts)


def _gold(posts: PostBatch, wanted: str) -> list[str]:
    names = posts.table.column_names
    found = candidates("label", names, installed_spellings(), wanted)
    if len(found) != 1:
        raise UsageError(
            f"There is no column '{wanted}', which --gold-column names. {choices(wanted, names)}"
        )
    return list(filled_text(posts.table[found[0]]).to_pylist())


def attributed(feed: Feed, predictor: Predictor) -> Feed:
    """A post's cell gives its first entity. With one given entity and no cells, all posts are its own."""
    given, names = feed.entities.given, [target.name for target in feed.entities.targets()]
    if len(given) == 1 and not any(names):
        names = [given[0].name] * len(feed)
        if not given[0].exclusions:
            return replace(feed, entities=entities_of(names, given))
    if not given:
        return feed
    for target in (target for target in given if target.exclusions):
        # A search for the name found such a post. If it does name the entity, it comes back below.
        has_exclusion = predictor.named(feed.texts, [Target("", target.exclusions)])
        names = [
            "" if has and name == target.name else name
            for name, has in zip(names, has_exclusion, strict=True)
        ]
    facts = list(zip(feed.ids, feed.texts, feed.authors, feed.times.tolist(), strict=True))
    # An export may already have a row for each entity of a post.
    own_rows, posts = set(zip(facts, names, strict=True)), list(range(len(feed)))
    for post, numbers in enumerate(predictor.named(feed.texts, given)):
        for name in (given[number].name for number in numbers):
            if not names[post]:
                names[post] = name
            elif (facts[post], name) not in own_rows:
                names.append(name)
                posts.append(post)
    entities = entities_of(names, given)
    for name in (target.name for target in given if target.name not in entities.names):
        log.warning("No post is about the entity '%s'.", name)
    gold = feed.gold and feed.gold + [""] * (len(posts) - len(feed))
    return replace(feed.at(posts), entities=entities, gold=gold)


def post_hashes(feed: Feed) -> Hashes:
    """A post with neither id nor time has none: the same words on another day may be another post."""
    times = np.where(np.isnat(feed.stamps), 0, feed.stamps.astype(np.int64))[feed.first_row].tolist()
    names = [feed.entities.names[entity] for entity in feed.entities.of_post.tolist()]
    hashes = (
        short_hash(f"{post_id or (time, author)} {entity} {text}") if post_id or time else b""
        for post_id, time, author, entity, text in zip(
            feed.ids, times, feed.authors, names, feed.texts, strict=True
        )
    )
    return np.fromiter(hashes, LETTERS)


def not_seen(hashes: Hashes, seen: Sequence[str]) -> Bools:
    old = set(_split("".join(seen)))
    return np.array([each not in old for each in hashes.tolist()], bool)


def with_seen(hashes: Hashes, times: NDArray[np.datetime64], seen: Sequence[str]) -> list[str]:
    """If not all fit, the latest posts stay: they are the ones that the next export repeats."""
    latest = hashes[np.argsort(times, kind="stable")[::-1]].tolist()
    kept, runs = {b""}, []
    for run in [latest, *map(_split, seen[: MOST_RUNS - 1])]:
        fresh = [each for each in dict.fromkeys(run) if each not in kept][: MOST_POSTS + 1 - len(kept)]
        kept.update(fresh)
        runs.append(b"".join(fresh).decode())
    return list(filter(None, runs))


def short_hash(*texts: str) -> bytes:
    """Of the texts end to end. Joined first, one emoji would make them all four times the size."""
    content = b"".join([text.encode(errors="replace") for text in texts])
    return b64encode(blake2b(content, digest_size=HASH_BYTES).digest())


def _split(run: str) -> list[bytes]:
    return list(np.frombuffer(run.encode(), LETTERS).tolist())
