"""Carries topics and themes from one run to the next: their keys, trends, and which alerts were raised.

`state.json`, a stored format, holds them: keywords and names from redacted text, counts and short hashes.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError
from scipy import sparse

from tweetsent_core.arrays import Ints, Matrix, unit_rows
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.atomic import KEPT
from tweetsent_core.io.results import destination
from tweetsent_core.progress import log
from tweetsent_core.text.mentions import name_key
from tweetsent_core.topics.changes import Change
from tweetsent_core.topics.feed import Feed, not_seen, post_hashes, with_seen
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.naming import PROFILE_KEYWORDS
from tweetsent_core.topics.steps import Memory
from tweetsent_core.topics.themes import Theme
from tweetsent_core.topics.timeline import days_covered
from tweetsent_core.topics.topics import Topic

STATE = "state.json"
FORMAT_VERSION = 1
Trend = Literal["new", "growing", "steady", "fading"]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
MOST_TOPICS, MOST_THEMES, MOST_ENTITIES = 5_000, 200, 1_000
# The decay for each run: how much weight earlier posts keep in a topic's keywords, and in its usual rate.
KEYWORDS_KEPT, RATE_KEPT = 0.9, 0.6
# A change is by this factor, and by this much in the roots of the counts, where chance gives about 0.7.
LEAST_CHANGE, LEAST_ROOT_CHANGE = 1.5, 1.2
SAME_THEME = 0.5
CLUSTERS_AT_ONCE = 5_000


@dataclass
class KnownTopic:
    key: str
    entity: str
    name: str
    named_from: int
    """The number of distinct posts that gave the name."""
    keywords: dict[str, Amount]
    """The mean of its posts' keyword vectors."""
    weight: Amount
    """How many posts that mean stands for. Older ones count less."""
    usual: Amount
    """Posts a day, lately."""
    trend: Trend
    last_run: int
    last_alert_run: int | None = None


@dataclass
class KnownTheme:
    name: str
    keywords: dict[str, Amount]
    """Empty for a user's own theme."""
    usual: Amount
    trend: Trend
    last_run: int


@dataclass
class State:
    format: int = FORMAT_VERSION
    runs: int = 0
    """The runs so far that had new posts."""
    keys_given: int = 0
    entities: list[str] = field(default_factory=list)
    topics: list[KnownTopic] = field(default_factory=list)
    themes: list[KnownTheme] = field(default_factory=list)
    seen: list[Annotated[str, Field(pattern=r"^(?:[A-Za-z0-9+/]{8})*$")]] = field(default_factory=list)
    """For each recent run, the latest first: a six-byte hash of each post, end to end, in base 64."""
    answered_by: list[str] = field(default_factory=list)
    """The models behind the answers, if those came from `predict --llm`."""
    asked: tuple[int, int] = (0, 0)
    """If so, how many of the last run's posts a large model answered, and of how many."""

    def to_json(self) -> bytes:
        return TypeAdapter(State).dump_json(self) + b"\n"


def read_state(folder: Path, may_be_empty: bool = False) -> State:
    file = folder / STATE
    if not file.is_file():
        if (folder / "topics.csv").exists():
            raise InputError(
                f"{folder} has no {STATE}: it was deleted, or an earlier tweetsent wrote the folder. "
                "Run monitor once without --previous, on that folder's posts or on the new ones, "
                "and go on from the folder that it writes."
            )
        if may_be_empty:
            return State()
        raise InputError(
            f"{folder} is not a folder that monitor wrote. For a first run, leave --previous out."
        )
    try:
        data = json.loads(file.read_bytes())
        version = int(data["format"])
        if version <= FORMAT_VERSION:
            return TypeAdapter(State).validate_python(data)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError, ValidationError):
        raise InputError(f"{file} is damaged. Restore it, or delete it and run without --previous.") from None
    raise InputError(f"{file} was written by a later tweetsent. Upgrade, or use another folder.")


def first_state(output: Path) -> State:
    """For a run with no previous one, which must not end the daily job that uses `output`."""
    if (output / STATE).is_file() and (runs := read_state(output).runs) > 1:
        raise UsageError(
            f"{output} holds the history of {runs} runs. To go on from it, add --previous {output}. "
            "To start afresh, choose another folder."
        )
    return State()


def write_state(staging: Path, state: State, before: State) -> None:
    """A history that the folder holds, and that this run neither continues nor repeats, is kept."""
    (staging / STATE).write_bytes(state.to_json())
    folder = destination(staging)
    if not (folder / STATE).is_file():
        return
    old = read_state(folder)
    is_repeated = old == state or (old.seen and (old.runs, old.seen) == (state.runs, state.seen))
    # Where two folders take turns, `before` comes from `old`.
    is_continued = old == before or (old.runs < before.runs and set(old.seen[:1]) <= set(before.seen))
    if not (is_repeated or is_continued):
        kept = next(name for n in count(1) if not (folder / (name := Path(KEPT, f"history-{n}"))).exists())
        (staging / kept).mkdir(parents=True)
        (staging / kept / STATE).write_bytes((folder / STATE).read_bytes())
        log.warning(
            "%s held another history. To go on from that one, give --previous %s", folder, folder / kept
        )


class Comparison(NamedTuple):
    run: int
    has_previous: bool
    new_posts: int
    silent: list[KnownTopic]
    """Topics that have just stopped: they would have had several posts, and have none."""
    changes: list[Change]
    """Of every entity. New alerts lead, and then the surest."""
    notices: list[str]
    """Sentences that say what could not be compared, and why."""


class History:
    """One run's use of the state before it. Call `link`, both `follow_` methods, and then `state`."""

    def __init__(self, before: State, feed: Feed, memory: Memory) -> None:
        self.before, self._feed, self._memory = before, feed, memory
        self._hashes = post_hashes(feed)
        self.is_new = not_seen(self._hashes, before.seen)
        self._has_news = bool(self.is_new.any())
        self._run = before.runs + self._has_news
        self._days = days_covered(feed.times[self.is_new])
        self._keys_given = before.keys_given
        self._topics: list[KnownTopic] = []
        self._themes: list[KnownTheme] = []
        self.known_of_cluster: dict[int, KnownTopic] = {}
        self._silent: list[KnownTopic] = []

    @property
    def keywords(self) -> set[str]:
        return {keyword for topic in self.before.topics for keyword in topic.keywords}

    def link(self, cluster: Ints, spaces: Sequence[Space], wording: Wording) -> Ints:
        """Joins the clusters that continue one known topic, and fills `known_of_cluster`."""
        self._wording = wording
        known: dict[str, list[KnownTopic]] = {}
        for topic in self.before.topics:
            known.setdefault(name_key(topic.entity), []).append(topic)
        joined = np.append(np.arange(cluster.max() + 1), NONE)
        for name, space in zip(self._feed.entities.names, spaces, strict=True):
            own, rows = known.get(name_key(name)), (cluster[space.posts] != NONE).nonzero()[0]
            if not own or not len(rows):
                continue
            numbers, group = np.unique(cluster[space.posts[rows]], return_inverse=True)
            members = sparse.csr_array((np.ones(len(rows)), (group, rows)), (len(numbers), len(space.posts)))
            means, profiles = unit_rows(members @ space.vectors), self._profiles(own, space)
            first: dict[int, int] = {}
            for start in range(0, len(numbers), CLUSTERS_AT_ONCE):
                likeness = (means[start : start + CLUSTERS_AT_ONCE] @ profiles.T).tocsr()
                best, is_like = likeness.argmax(axis=1), likeness.max(axis=1).toarray().ravel()
                for row in (is_like >= max(self._memory.threshold, 1e-9)).nonzero()[0].tolist():
                    number = int(numbers[start + row])
                    joined[number] = first.setdefault(int(best[row]), number)
            self.known_of_cluster |= {number: own[place] for place, number in first.items()}
        return joined[cluster]

    def follow_topics(self, topics: Sequence[Topic], cluster: Ints, focus: str | None) -> None:
        """Sets each topic's key and trend, and whether its alert is new."""
        for topic in topics:
            known, count = self.known_of_cluster.get(cluster[topic.posts[0]]), self.is_new[topic.posts].sum()
            if known is None:
                self._keys_given += 1
                now = KnownTopic(
                    f"T{self._keys_given}", "", "", 0, {}, 0, self._rate(count), "new", self._run
                )
            else:
                now = replace(known, last_run=self._run)
                now.trend, now.usual = self._moved(known, count)
            # A handful of posts would give a worse name than the one that readers know.
            if topic.distinct_posts > now.named_from:
                now.name, now.named_from = topic.name, topic.distinct_posts
            if known is None or count:
                self._learn(now, topic)
            if topic.priority == "alert" and focus in (None, topic.entity):
                topic.is_new_alert = now.last_alert_run is None or not self._is_recent(now.last_alert_run)
                now.last_alert_run = self._run
            now.entity, topic.key, topic.name, topic.trend = topic.entity, now.key, now.name, now.trend
            self._topics.append(now)
        present = {topic.key for topic in topics}
        for known in self.before.topics:
            if known.key not in present and self._is_recent(known.last_run):
                trend, usual = self._moved(known, 0)
                self._topics.append(replace(known, trend=trend, usual=usual))
                if trend == "fading" and known.last_run == self._run - 1:
                    self._silent.append(known)

    def follow_themes(self, themes: Sequence[Theme]) -> None:
        """Sets each theme's trend. One that was found before keeps its name."""
        left = {known.name: known for known in self.before.themes}
        for theme in sorted(themes, key=lambda theme: (not theme.is_own, -len(theme.posts))):
            if not theme.is_own:
                alike = {name: _cosine(theme.profile, self._today(left[name].keywords)) for name in left}
                if max(alike.values(), default=0) >= SAME_THEME:
                    theme.name = max(alike, key=alike.__getitem__)
            known, count = left.pop(theme.name, None), self.is_new[theme.posts].sum()
            trend, usual = self._moved(known, count) if known else ("new", self._rate(count))
            theme.trend = trend
            self._themes.append(KnownTheme(theme.name, _strongest(theme.profile), usual, trend, self._run))
        self._themes += [known for known in left.values() if self._is_recent(known.last_run)]

    def comparison(self) -> Comparison:
        return Comparison(self._run, self.before.runs > 0, int(self.is_new.sum()), self._silent, [], [])

    def state(self) -> State:
        def worth(topic: KnownTopic) -> tuple[bool, int, float]:
            return topic.last_alert_run is None, -topic.last_run, -topic.weight

        entities = dict.fromkeys(filter(None, [*self._feed.entities.names, *self.before.entities]))
        return State(
            runs=self._run,
            keys_given=self._keys_given,
            entities=list(entities)[:MOST_ENTITIES],
            topics=sorted(self._topics, key=worth)[:MOST_TOPICS],
            themes=self._themes[:MOST_THEMES],
            seen=with_seen(self._hashes, self._feed.times, self.before.seen),
        )

    def _is_recent(self, run: int) -> bool:
        return self._run - run <= self._memory.runs

    def _rate(self, count: int) -> float:
        return round(float(count) / self._days, 2)

    def _moved(self, known: KnownTopic | KnownTheme, count: int) -> tuple[Trend, float]:
        if not self._has_news:
            return known.trend, known.usual
        expected = known.usual * self._days
        low, high = sorted((count, expected))
        has_changed = (
            high >= LEAST_CHANGE * low and math.sqrt(high + 1) - math.sqrt(low + 1) >= LEAST_ROOT_CHANGE
        )
        trend: Trend = "steady" if not has_changed else "growing" if count > expected else "fading"
        return trend, round(RATE_KEPT * known.usual + (1 - RATE_KEPT) * self._rate(count), 2)

    def _today(self, profile: Mapping[str, float]) -> dict[str, float]:
        """The stored profile under this run's keywords, which may be shorter forms of the same words."""
        found: dict[str, float] = {}
        for word, weight in profile.items():
            keyword = self._wording.keyword_of_word.get(word, word)
            found[keyword] = found.get(keyword, 0) + weight
        return found

    def _profiles(self, known: Sequence[KnownTopic], space: Space) -> Matrix:
        columns = {self._wording.keywords[keyword]: at for at, keyword in enumerate(space.keywords.tolist())}
        cells = [(0.0, 0, 0)]
        for row, topic in enumerate(known):
            profile = self._today(topic.keywords)
            length = math.hypot(*profile.values()) or 1
            cells += [
                (weight / length, row, columns[word]) for word, weight in profile.items() if word in columns
            ]
        weights, rows, places = zip(*cells, strict=True)
        return sparse.csr_array((weights, (rows, places)), (len(known), len(columns)))

    def _learn(self, known: KnownTopic, topic: Topic) -> None:
        earlier, today = KEYWORDS_KEPT * known.weight, topic.distinct_posts
        sums = {word: weight * earlier for word, weight in self._today(known.keywords).items()}
        for word, weight in topic.profile.items():
            sums[word] = sums.get(word, 0) + weight * today
        known.keywords = _strongest({word: total / (earlier + today) for word, total in sums.items()})
        known.weight = round(earlier + today, 2)


def _strongest(profile: Mapping[str, float]) -> dict[str, float]:
    words = sorted(profile, key=profile.__getitem__, reverse=True)[:PROFILE_KEYWORDS]
    return {word: round(profile[word], 3) for word in words}


def _cosine(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    lengths = math.hypot(*first.values()) * math.hypot(*second.values())
    return sum(weight * second.get(word, 0) for word, weight in first.items()) / (lengths or 1)
