"""What changed: complaints counted in two periods, where the difference is beyond chance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field
from scipy.special import betainc

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.labels import NEGATIVE, UNLABELLED
from tweetsent_core.text.mentions import name_key
from tweetsent_core.topics.aspects import Aspects, voices
from tweetsent_core.topics.feed import rows_by_number, short_hash
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.themes import Theme
from tweetsent_core.topics.topics import Reading

Number = Annotated[int, Field(ge=0, lt=2**53)]

Direction = Literal["new", "growing", "fading", "stopped"]
# The chance of any false rise, or fall, in each of three families: themes, themes by entity, and words.
FALSE_CHANGE = 0.02
# Words must rise by more, and so must a theme that was learned because it is large today.
LEAST_RATIO, LEAST_SHARP_RATIO = 1.15, 1.5
# What nearly all voices already complained of has no room to rise as a share. Its number must triple.
NEARLY_ALL, LEAST_RATIO_ALONE = 0.8, 3.0
FEWEST_WITH_A_WORD = 5
MOST_ENTITIES = 200
VERBS = {
    "new": "a new complaint, up",
    "growing": "complaints rose",
    "fading": "complaints fell",
    "stopped": "no posts now. Complaints fell",
}


@dataclass
class Tally:
    """One period's posts about one entity. The keys are hashes, since a word may be someone's name."""

    run: int
    """The period's first run, or 0 for posts that were counted again to have something to compare with."""
    days: Annotated[float, Field(gt=0, allow_inf_nan=False)]
    voices: Annotated[Number, Field(gt=0)]
    themes: dict[str, Number]
    """The complaints of every search that was counted, so one that is missing is unknown."""
    words: dict[str, Number] | None
    """The complaints that have each word, if words were counted. One that is missing had none."""
    has_risen: dict[str, bool] = field(default_factory=dict)
    """The searches and words that changed in this period. Their baseline goes back no further."""

    def add(self, other: "Tally") -> None:
        self.voices += other.voices
        self.themes = {key: n + other.themes[key] for key, n in self.themes.items() if key in other.themes}
        self.words = Counter(self.words) + Counter(other.words)


Tallies = dict[str, Tally]
Baseline = dict[str, list[Tally]]
"""By each entity's `name_key`, the latest period first."""


def key_of(search: str) -> str:
    return short_hash(" ".join(search.split())).decode()


class Period:
    """The complaints among some of a reading's posts. A *subject* numbers the themes, and then the words."""

    def __init__(
        self, reading: Reading, wording: Wording, themes: Sequence[Theme], aspects: Aspects, is_in: Bools
    ) -> None:
        self.reading, self.themes = reading, themes
        entities, classes = reading.feed.entities, reading.classes
        posts = (is_in & (classes != UNLABELLED)).nonzero()[0]
        self._voices = posts[voices(reading, posts, np.zeros_like(posts), classes[posts])]

        negative = posts[classes[posts] == NEGATIVE]
        owner, word, keyword = wording.tokens_of(negative)
        is_word = (keyword != NONE) & ~wording.is_handle[word]
        used, word = np.unique(word[is_word], return_inverse=True)
        self.words = [wording.words[number] for number in used.tolist()]
        self.keys = [*(key_of(theme.search) for theme in themes), *map(key_of, self.words)]

        rows = is_in[aspects.post] & (aspects.classes == NEGATIVE)
        post = np.append(aspects.post[rows], negative[owner[is_word]])
        subject = np.append(aspects.theme[rows], len(themes) + word)
        is_voice = voices(reading, post, subject, np.full(len(post), NEGATIVE))
        self.post: Ints = post[is_voice]
        self.subject: Ints = subject[is_voice]
        self.entity: Ints = entities.of_post[self.post]

    def tallies(self, days: float, is_counted: Bools, run: int = 0) -> Tallies:
        """For each entity with a voice that `is_counted`."""
        found, entities, first_word = {}, self.reading.feed.entities, len(self.themes)
        is_kept = is_counted[self.post]
        totals = np.bincount(entities.of_post[self._voices], is_counted[self._voices], len(entities.names))
        for entity, rows in enumerate(rows_by_number(self.entity, len(entities.names))):
            if totals[entity]:
                themes, words = dict.fromkeys(self.keys[:first_word], 0), dict[str, int]()
                subjects, counts = np.unique(self.subject[rows][is_kept[rows]], return_counts=True)
                for subject, count in zip(subjects.tolist(), counts.tolist(), strict=True):
                    (themes if subject < first_word else words)[self.keys[subject]] = count
                found[name_key(entities.names[entity])] = Tally(run, days, int(totals[entity]), themes, words)
        return found


class Figure(NamedTuple):
    """A period's complaints about one thing, and the voices that they are a part of."""

    complaints: int
    total: int
    days: float

    @property
    def share(self) -> float:
        return self.complaints / self.total

    @property
    def daily(self) -> float:
        return self.complaints / self.days


@dataclass
class Change:
    theme: str
    """A theme's name or, for a complaint that is narrower than any theme, its word in quotes."""
    entity: str | None
    """None for all entities together."""
    direction: Direction
    """`new` is a word or a new theme that had no complaints before. `stopped` has no posts now."""
    is_new_alert: bool
    before: Figure
    now: Figure
    posts: list[int] = field(repr=False)
    """The complaints that `now` counts, if they are in this run's input."""
    is_alert: bool = False
    """A rise that no surer one explains. It is new in only one run."""

    @property
    def sentence(self) -> str:
        before, now = self.before, self.now
        whose = "" if self.entity is None else f" ({self.entity or 'other posts'})"
        first, second = (f"{f.daily:,.0f}" if f.daily >= 10 else f"{f.daily:.2g}" for f in (before, now))
        return (
            f"{self.theme}{whose}: {VERBS[self.direction]} from {first} to {second} a day, and from "
            f"{before.share:.1%} of voices ({before.complaints:,} of {before.total:,}) "
            f"to {now.share:.1%} ({now.complaints:,} of {now.total:,})."
        )

    def summary(self) -> dict[str, Any]:
        names = "theme", "entity", "direction", "is_new_alert", "sentence"
        figures = {"before": self.before._asdict(), "now": self.now._asdict()}
        return {name: getattr(self, name) for name in names} | figures


class Counts(NamedTuple):
    """Each has a row for each subject and a column for each entity."""

    complaints: Floats
    voices: Floats
    days: Floats

    def figure(self, row: int, column: int) -> Figure:
        """The column after the last is all entities'."""
        complaints, voices, days = np.array(
            [each[row] if column == len(each[row]) else each[row, column : column + 1] for each in self]
        )
        days = voices.sum() / _ratio(voices, days).sum()
        return Figure(int(complaints.sum()), int(voices.sum()), round(float(days), 3))


class Comparer:
    """Tests today's themes and words against a baseline. An entity that either period lacks is left out."""

    def __init__(self, today: Period, now: Tallies, baseline: Baseline, ages: Sequence[int]) -> None:
        """`ages` says how many runs ago each theme was first used."""
        self._today, self._ages, self._names = today, ages, today.reading.feed.entities.names
        numbers = {name_key(name): number for number, name in enumerate(self._names)}
        both = [name for name in now if name in baseline and name in numbers]
        both = sorted(both, key=lambda name: -now[name].voices)[:MOST_ENTITIES]
        self._entities = np.array([numbers[name] for name in both], int)
        self._tallies = {numbers[name]: now[name] for name in both}
        is_tested = np.bincount(today.subject, minlength=len(today.keys)) >= FEWEST_WITH_A_WORD
        is_tested[: len(today.themes)] = True
        self._subjects: Ints = is_tested.nonzero()[0]
        self._before = Counts(*self._summed([baseline[name] for name in both]))
        self._last = Counts(*self._summed([baseline[name][:1] for name in both]))
        self._now = Counts(*self._summed([[now[name]] for name in both]) * (self._before.days > 0))

    def changes(self, focus: str | None) -> list[Change]:
        """Alerts lead. It also sets each theme's trend, for the `focus` or else for all entities."""
        today, themes, found, explained, raised = self._today, self._today.themes, [], set[int](), set[int]()
        is_in_focus = np.array([focus in (None, self._names[entity]) for entity in self._entities], bool)
        for theme, heard in zip(themes, self._now.voices, strict=False):
            theme.trend = "steady" if heard[is_in_focus].any() else "unknown"
        for entity, tally in self._tallies.items():
            if tally.has_risen:
                has_risen = np.array([key in tally.has_risen for key in today.keys], bool)
                raised.update(today.post[has_risen[today.subject] & (today.entity == entity)].tolist())
        beyond_chance = sorted(self._beyond_chance(), key=lambda each: focus not in (None, each[1].entity))
        for row, change in beyond_chance:
            # One event is one alert, though it shows in several themes and words, and in several runs.
            if (extra := change.now.complaints - change.before.daily * change.now.days) > 0:
                half = extra / change.now.complaints * len(change.posts) / 2
                change.is_alert = len(explained.intersection(change.posts)) < half
                change.is_new_alert = change.is_alert and len(raised.intersection(change.posts)) < half
                explained.update(change.posts)
            if row < len(themes) and (change.entity == focus or (focus is None and len(self._entities) == 1)):
                themes[row].trend = "fading" if change.direction == "stopped" else change.direction
            if row < len(themes) or change.is_alert:
                found.append(change)
        self._mark(beyond_chance)
        return sorted(found, key=lambda change: (not change.is_new_alert, not change.is_alert))

    def _mark(self, changes: Sequence[tuple[int, Change]]) -> None:
        """Notes in today's tallies what changed, and what is mostly made of a rise's posts."""
        today, is_risen = self._today, np.zeros(len(self._today.reading.feed), bool)
        # One entity's change shows in the total too, but must leave the others' baselines whole.
        of_one = {row for row, change in changes if change.entity is not None}
        for row, change in changes:
            if change.entity is not None or row not in of_one:
                is_risen[change.posts] |= (is_rise := change.now.daily > change.before.daily)
                for entity, tally in self._tallies.items():
                    if change.entity in (None, self._names[entity]):
                        tally.has_risen.setdefault(today.keys[self._subjects[row]], is_rise)
        for entity in np.unique(today.entity[is_risen[today.post]]).tolist():
            rows = today.entity == entity
            lead = np.bincount(today.subject[rows], is_risen[today.post[rows]] - 0.5, len(today.keys))
            for subject in self._subjects[lead[self._subjects] > 0].tolist():
                self._tallies[entity].has_risen.setdefault(today.keys[subject], True)

    def _summed(self, tallies_by_entity: Sequence[Sequence[Tally]]) -> Floats:
        keys, themes = [self._today.keys[at] for at in self._subjects.tolist()], len(self._today.themes)
        row_of_word = {key: row for row, key in enumerate(keys[themes:], themes)}
        sums = np.zeros((3, len(keys), len(tallies_by_entity)))
        for column, tallies in enumerate(tallies_by_entity):
            for tally in reversed(tallies):
                # After a change, that period is the new usual. Otherwise the same rise would be found again.
                if tally.has_risen:
                    sums[:, [key in tally.has_risen for key in keys], column] = 0
                for row, key in enumerate(keys[:themes]):
                    if key in tally.themes:
                        sums[:, row, column] += tally.themes[key], tally.voices, tally.days
                if tally.words is not None:
                    sums[1:, themes:, column] += np.array([[tally.voices], [tally.days]])
                    for key in tally.words.keys() & row_of_word.keys():
                        sums[0, row_of_word[key], column] += tally.words[key]
        return sums

    def _beyond_chance(self) -> Iterator[tuple[int, Change]]:
        """Each with its row. Themes come before words, and the surest first."""
        before, last, now, themes = self._before, self._last, self._now, len(self._today.themes)
        # A word is tested, and a theme learned, because it is large in one run. Many others could have been.
        ages = np.zeros((len(self._subjects), 1))
        ages[:themes, 0] = np.where([theme.is_own for theme in self._today.themes], np.inf, self._ages)
        is_tested = _with_all(now.voices) > 0
        is_tested[:, -1] &= len(self._entities) > 1
        tests = np.full(is_tested.shape, is_tested[:themes, :-1].sum())
        tests[:, -1] = themes
        is_common = _with_all(now.complaints) >= FEWEST_WITH_A_WORD
        words = max((is_tested & is_common).sum(), themes)

        # A count that is back down since the last run is not growing, whatever the runs before had.
        since = _ratio(now.complaints * (last.days > 0), now.days) - _ratio(last.complaints, last.days)
        least, moved = np.where(ages, LEAST_RATIO, LEAST_SHARP_RATIO), _with_all(since)
        rise = np.where(moved >= 0, _chance_of_rise(before, now, least), 1) * np.where(ages, tests, words)
        fall = np.where((moved <= 0) & (ages > 0), _chance_of_rise(now, before, least), 1)
        fall *= np.where(ages > 1, tests, words)
        chance = np.minimum(rise, fall)
        cells = np.argwhere(is_tested & (chance < FALSE_CHANGE)).tolist()
        for row, column in sorted(cells, key=lambda cell: (cell[0] >= themes, chance[tuple(cell)])):
            sign = np.sign(fall[row, column] - rise[row, column])
            first, second = before.figure(row, column), now.figure(row, column)
            # With another mix of entities, the totals can move against every entity's own figures.
            if sign * (second.daily - first.daily) > 0 and sign * (second.share - first.share) >= 0:
                yield row, self._change(row, column, first, second)

    def _change(self, row: int, column: int, before: Figure, now: Figure) -> Change:
        today, subject, of_post = self._today, self._subjects[row], self._today.reading.feed.entities.of_post
        is_all, theme = column == len(self._entities), today.themes[row] if row < len(today.themes) else None
        own = self._entities[self._now.voices[row] > 0 if is_all else [column]]
        direction: Direction = "growing" if now.daily > before.daily else "fading"
        if not before.complaints and (theme is None or not self._ages[row]):
            direction = "new"
        elif theme and not now.complaints and not np.isin(of_post[theme.posts], own).any():
            direction = "stopped"
        name = theme.name if theme else f"“{today.words[subject - len(today.themes)]}”"
        entity = None if is_all or self._names == [""] else self._names[own[0]]
        posts = today.post[(today.subject == subject) & np.isin(today.entity, own)]
        return Change(name, entity, direction, False, before, now, sorted(posts.tolist()))


def _chance_of_rise(first: Counts, second: Counts, least_ratio: Floats) -> Floats:
    """How often chance gives such a rise, for each entity and for all. It is 1 if the rise is too small.

    Both the number a day and the share of voices must rise: a larger export raises only the first, and
    the end of some other crisis only the second.
    """
    both = first.complaints + second.complaints
    earlier, count, voices = map(_with_all, (first.complaints, both, first.voices))

    def against(first_size: Floats, second_size: Floats, room: Floats | float) -> tuple[Floats, Floats]:
        # Each entity has its own expected part, so that another mix of entities is no change.
        part = _ratio(first_size, first_size + second_size)
        due, variance = _with_all(both * part), _with_all(both * part * (1 - part) * room)
        ratio = _ratio((count - earlier) * due, np.maximum(earlier, 1e-9) * (count - due))
        # The lower tail of the binomial with that mean and variance.
        miss = np.maximum(_ratio(variance, due), 1e-9)
        return ratio, betainc(np.maximum(_ratio(due, 1 - miss) - earlier, 1e-9), earlier + 1, miss)

    daily_ratio, daily_chance = against(first.days, second.days, 1)
    # Complaints are drawn from the voices without replacement, as in Fisher's exact test.
    room = 1 - _ratio(both, first.voices + second.voices)
    share_ratio, share_chance = against(first.voices, second.voices, room)
    has_risen = (daily_ratio >= least_ratio) & (share_ratio >= least_ratio)
    chance = np.where(has_risen, np.maximum(daily_chance, share_chance), 1)
    is_most = (
        (earlier >= np.maximum(NEARLY_ALL * voices, FEWEST_WITH_A_WORD))
        & (share_ratio >= 1)
        & (daily_ratio >= LEAST_RATIO_ALONE)
    )
    return np.where(is_most, daily_chance, chance)


def _with_all(by_entity: Floats) -> Floats:
    return np.column_stack([by_entity, by_entity.sum(axis=1)])


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0)
