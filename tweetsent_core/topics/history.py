"""Carries topics and themes from one run to the next, and says what changed."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tweetsent_core.arrays import Ints, Matrix, unit_rows
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.text.mentions import name_key
from tweetsent_core.topics.changes import Baseline, Change, Comparer, Period, Tallies, key_of
from tweetsent_core.topics.feed import Feed, not_seen, post_hashes, short_hash, with_seen
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.state import KnownTheme, KnownTopic, OpenPeriod, State
from tweetsent_core.topics.steps import Memory
from tweetsent_core.topics.themes import Definition, Theme
from tweetsent_core.topics.timeline import days_covered, span_of
from tweetsent_core.topics.topics import PROFILE_KEYWORDS, Topic

MOST_TOPICS, MOST_ENTITIES = 5_000, 1_000
# An entity's baseline has this many periods at most, and no older ones once it has this many voices.
BASELINE_RUNS, BASELINE_VOICES = 7, 20_000
# A smaller entity often has a day without posts.
FEWEST_MISSED = 5
# How much weight earlier posts keep in a topic's keywords, for each run.
KEYWORDS_KEPT = 0.9
CLUSTERS_AT_ONCE = 5_000
Recount = Callable[[Sequence[Theme]], Tallies]
"""Counts these themes in the previous run's posts. An InputError says why it can't."""


class Comparison(NamedTuple):
    run: int
    has_previous: bool
    new_posts: int
    changes: list[Change]
    """Of every entity. New alerts lead, and then the surest."""
    notices: list[str]
    """Sentences that say what could not be compared, and why."""


class History:
    """One run's use of the state before it. Call the methods in the order in which they stand."""

    def __init__(self, before: State, feed: Feed, memory: Memory, focus: str | None) -> None:
        self.before, self._feed, self._memory, self._focus = before, feed, memory, focus
        self._hashes = post_hashes(feed)
        self.is_new = not_seen(self._hashes, before.seen)
        self._run, self._keys_given = before.runs + bool(self.is_new.any()), before.keys_given
        self.comparison = Comparison(self._run, before.runs > 0, int(self.is_new.sum()), [], [])
        self.known_of_cluster: dict[int, KnownTopic] = {}
        self._after = replace(before, runs=self._run, topics=[], themes=[], former_names={})
        met = {*map(name_key, [*before.entities, *(t.entity for t in before.topics)])}
        met |= before.baseline.keys() | before.period.tallies.keys()
        self._newcomers = {name for name in feed.entities.names if name_key(name) not in met}

        # A run with no new posts, or only with more of the same day's, goes on with the last period.
        last, span = before.period, span_of(feed.times[self.is_new])
        this_input = short_hash(*feed.texts, self._hashes.tobytes().decode()).decode()
        self.is_repeat = this_input == last.last_input or not self.is_new.any()
        is_same_day = span and last.span and span[-1].date() == last.span[-1].date()
        self._goes_on = self.is_repeat or bool(is_same_day and days_covered(span) == 1)
        both = sorted(last.span + span)
        period = replace(last, span=both[:1] + both[-1:]) if self._goes_on else OpenPeriod(self._run, span)
        self.is_in_period = self.is_new | ~not_seen(self._hashes, [period.posts])
        posts = with_seen(self._hashes[self.is_in_period], feed.times[self.is_in_period], [period.posts])
        self._has_whole_period = len(posts) < 2  # a second entry is the posts that this input lacks
        self._after.period = replace(period, posts="".join(posts), last_input=this_input)

    @property
    def keywords(self) -> set[str]:
        return {keyword for topic in self.before.topics for keyword in topic.keywords}

    def definitions(self, own: Sequence[Definition]) -> list[Definition]:
        """The user's themes, and those learned before. Once the user's differ, the rest are learned anew."""
        earlier = {key_of(theme.search) for theme in self.before.themes if theme.is_own}
        if earlier != {key_of(theme.search) for theme in own}:
            return list(own)
        learned = [theme for theme in self.before.themes if not theme.is_own]
        return [*own, *(Definition(t.name, t.search) for t in learned if self._is_recent(t.last_run))]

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

    def follow_themes(self, themes: Sequence[Theme]) -> None:
        former = dict(self.before.former_names)
        for theme in (theme for theme in themes if not theme.is_own):
            keywords = (self._wording.keyword_of_word.get(word, word) for word in theme.keywords[:3])
            theme.name = next((former.pop(word) for word in keywords if word in former), theme.name)

    def compare(self, today: Period, counted_by: str, recount: Recount) -> None:
        """Finds the changes, and sets each theme's trend."""
        themes, changes, notices = today.themes, self.comparison.changes, self.comparison.notices
        known = {key_of(theme.search): theme for theme in self.before.themes}
        for theme in themes:
            theme.trend, old = "steady" if self.before.runs else "new", known.get(key_of(theme.search))
            runs = old.first_run if old else self._run, old.last_run if old and not theme.posts else self._run
            self._after.themes.append(KnownTheme(theme.name, theme.search, theme.is_own, *runs))
        is_alike, period = counted_by == self.before.counted_by, self._after.period
        kept = self._baseline() if is_alike else {}
        if not self.is_in_period.any():
            return
        # What this input lacks of the period is taken from the earlier runs' counts.
        earlier = period.tallies if is_alike and not self._has_whole_period else {}
        days = days_covered(period.span)
        now = today.tallies(days, self.is_new if earlier else self.is_in_period, period.first_run)
        for name, tally in period.tallies.items():
            if earlier and name in now:
                now[name].add(tally)
            elif earlier:
                now[name] = replace(tally, days=days)
            if name in now:
                now[name].has_risen = {key: True for key, has_risen in tally.has_risen.items() if has_risen}
        if self.before.runs:
            counted = {key for tallies in kept.values() for tally in tallies for key in tally.themes}
            fresh = [theme for theme in themes if key_of(theme.search) not in counted]
            kept = self._with_recount(kept, fresh, recount) if fresh or not kept else kept
            ages = [max(period.first_run - theme.first_run, 0) for theme in self._after.themes]
            changes += Comparer(today, now, kept, ages).changes(self._focus)
            notices += self._uncompared(now, kept)
        self._after.baseline, self._after.counted_by, period.tallies = kept, counted_by, now

    def rises(self, cluster: Ints) -> dict[int, Change]:
        """Each rise's alert, by the cluster that stands for it: the one with most of its complaints."""
        found: dict[int, Change] = {}
        for change in self.comparison.changes:
            clusters = cluster[change.posts][cluster[change.posts] != NONE]
            if change.is_alert and self._focus in (None, change.entity) and len(clusters):
                found.setdefault(int(np.bincount(clusters).argmax()), change)
        return found

    def follow_topics(self, topics: Sequence[Topic], cluster: Ints, rises: Mapping[int, Change]) -> None:
        """Sets each topic's key, and whether its alert is new. Topics are regrouped, so none is compared."""
        for topic in topics:
            if known := self.known_of_cluster.get(number := cluster[topic.posts[0]]):
                now = replace(known, entity=topic.entity, last_run=self._run)
            else:
                self._keys_given += 1
                now = KnownTopic(f"T{self._keys_given}", topic.entity, {}, 0, self._run)
            if known is None or self.is_new[topic.posts].any():
                self._learn(now, topic)
            is_first = topic.entity in self._newcomers
            topic.key = now.key
            topic.trend = rises[number].direction if number in rises else "new" if is_first else "steady"
            if topic.priority == "alert" and self._focus in (None, topic.entity):
                was_viral = now.last_alert_run is not None and self._is_recent(now.last_alert_run)
                has_risen = number in rises and rises[number].is_new_alert
                topic.is_new_alert = has_risen or is_first or (topic.is_viral and not was_viral)
                now.last_alert_run = self._run if topic.is_viral else now.last_alert_run
            self._after.topics.append(now)
        present = {topic.key for topic in topics}
        self._after.topics += [
            known
            for known in self.before.topics
            if known.key not in present and self._is_recent(known.last_run)
        ]

    def state(self) -> State:
        def worth(topic: KnownTopic) -> tuple[bool, int, float]:
            return topic.last_alert_run is None, -topic.last_run, -topic.weight

        entities = dict.fromkeys(filter(None, [*self._feed.entities.names, *self.before.entities]))
        return replace(
            self._after,
            keys_given=self._keys_given,
            entities=list(entities)[:MOST_ENTITIES],
            topics=sorted(self._after.topics, key=worth)[:MOST_TOPICS],
            seen=with_seen(self._hashes, self._feed.times, self.before.seen),
        )

    def _is_recent(self, run: int) -> bool:
        return self._run - run <= self._memory.runs

    def _baseline(self) -> Baseline:
        if self._goes_on:
            return self.before.baseline
        latest, older, baseline = self.before.period.tallies, self.before.baseline, {}
        for name in older | latest:
            tallies = [each for each in (latest.get(name), *older.get(name, ())) if each and each.run]
            if tallies and self._is_recent(tallies[0].run):
                enough = np.cumsum([each.voices for each in tallies]).searchsorted(BASELINE_VOICES) + 1
                baseline[name] = tallies[:BASELINE_RUNS][:enough]
        return baseline

    def _uncompared(self, now: Tallies, baseline: Baseline) -> Iterator[str]:
        names = {name_key(name): name for name in (*self.before.entities, *self._feed.entities.names)}
        usual = {key for key, tallies in baseline.items() if tallies[0].voices >= FEWEST_MISSED}
        usual |= {name_key(self._focus or "")}
        if gone := [name for key, name in names.items() if name and key in usual and key not in now]:
            yield f"{_some(gone)} could not be compared: there are no new posts. Is the export complete?"
        new = [name or "other posts" for key, name in names.items() if key in now and key not in baseline]
        if baseline and new:
            yield f"{_some(new)} could not be compared: there are no earlier posts."

    def _with_recount(self, kept: Baseline, fresh: Sequence[Theme], recount: Recount) -> Baseline:
        try:
            if self._goes_on and self.before.period.first_run > 1:
                raise InputError("Its posts are of the same period as these.")
            recounted = recount(fresh)
        except (InputError, UsageError) as error:
            what = _some([theme.name for theme in fresh]) if kept else "This run"
            self.comparison.notices.append(f"{what} could not be compared with the previous run. {error}")
            return kept
        return kept | {
            name: [*kept[name], replace(tally, words=None)] if name in kept else [tally]
            for name, tally in recounted.items()
        }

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


def _some(names: Sequence[str]) -> str:
    return "; ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
