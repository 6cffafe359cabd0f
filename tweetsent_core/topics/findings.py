"""A run's topics, themes and largest complaints, as the page and `summary.json` show them."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Ints, draw
from tweetsent_core.inputs import as_posted
from tweetsent_core.labels import LABELS, NEGATIVE, UNLABELLED
from tweetsent_core.text.privacy import NUMBER, revealed, without_addresses
from tweetsent_core.topics.aspects import SURE, Aspects, voices
from tweetsent_core.topics.changes import Change
from tweetsent_core.topics.history import Comparison
from tweetsent_core.topics.themes import Theme, theme_of_posts, urgency_order
from tweetsent_core.topics.topics import Reading, Topic

MOST_ACTIONS = 10
FORMAT_VERSION = 1

MOST_COMPLAINTS, QUOTES = 5, 3
# Quotes are chosen among this many of a theme's complaints, which are set against as many other posts.
MOST_READ = 400
BEST_LENGTH, LONGEST_QUOTE, LEAST_NEGATIVITY = 60, 200, 0.6
# A word's first five letters stand for all its forms.
STEM = re.compile(r"(?<![@\w/])[^\W\d_]{3,5}")
TURNS_TEXT = re.compile("[\u202a-\u202e\u2066-\u2069]")
PUBLIC_NUMBER = re.compile(
    r"""(?<!\d)(?:
        (?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d | [0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d  # dates
        | [0-3]?\d/[0-3]?\d/\d\d | [0-2]?\d(?::[0-5]\d){1,2}  # a short date, a time
        | (?:[$€£¥₹₱]|\b(?i:rp|idr|usd|eur|mxn|cop|clp|ars))\.?[ ]?
          [1-9](?:\d{0,2}(?:[.,]\d{3}){1,2}|\d{0,6})(?:[.,]\d\d)?  # a sum after its currency
        | [1-9]\d{0,2}(?:[.,]\d{3}){1,2}(?:[.,]\d\d)?(?=[ ]?[$€£])  # or before it
        | [1-9]\d?(?:[.,]?\d|[.,]\d{3}|\d\d)[.,]?000  # a round sum
    )(?!\d)""",
    re.VERBOSE,
)
# A long number is shown if it is dates, times and sums but for so many digits, as in "Rp 150.000, 2 hari".
MOST_DIGITS_BESIDE = 2
BLEMISH = re.compile(r"://|…|\S\s+@|\b[A-Z]{4,} [A-Z]{4,}")


class Action(NamedTuple):
    """A thing to act on: the alerts of one theme, or one that has no theme."""

    name: str
    alerts: list[Topic]


@dataclass
class Findings:
    """Topics and themes here number the feed's posts, not the input's rows."""

    reading: Reading
    topics: list[Topic]
    themes: list[Theme]
    aspects: Aspects
    comparison: Comparison
    focus: str | None

    def is_in_focus(self, entity: str) -> bool:
        return self.focus in (None, entity)

    @cached_property
    def entities_in_focus(self) -> list[int]:
        return [
            number for number, name in enumerate(self.reading.feed.entities.names) if self.is_in_focus(name)
        ]

    @cached_property
    def posts_in_focus(self) -> Ints:
        return np.isin(self.reading.feed.entities.of_post, self.entities_in_focus).nonzero()[0]

    @cached_property
    def topics_in_focus(self) -> list[Topic]:
        return [topic for topic in self.topics if self.is_in_focus(topic.entity)]

    @cached_property
    def changes(self) -> list[Change]:
        """New alerts lead. With a focus, only that entity's own."""
        return [change for change in self.comparison.changes if self.focus in (None, change.entity)]

    @cached_property
    def alerts(self) -> list[Topic]:
        return [topic for topic in self.topics_in_focus if topic.priority == "alert"]

    @cached_property
    def actions(self) -> list[Action]:
        """Those with an alert that was not raised before come first, and then the most urgent."""
        groups: dict[str | int, list[Topic]] = {}
        for topic in sorted(self.alerts, key=lambda topic: not topic.is_new_alert):
            groups.setdefault(topic.theme or topic.id, []).append(topic)
        found = [Action(each[0].theme if len(each) > 1 else each[0].name, each) for each in groups.values()]
        return found[:MOST_ACTIONS]

    @cached_property
    def topic_of_post(self) -> Ints:
        """Each post's topic's id, or 0."""
        ids = np.zeros(len(self.reading.feed), int)
        for topic in self.topics:
            ids[topic.posts] = topic.id
        return ids

    @cached_property
    def theme_of_post(self) -> Ints:
        return theme_of_posts(self.themes, len(self.reading.feed))

    @cached_property
    def totals(self) -> Ints:
        """Answered posts by entity and label: each once, whatever its themes, and copies too."""
        return np.array(
            [list(LABELS.counted(self.reading.classes[at]).values()) for at in self.reading.posts_by_entity]
        )

    @cached_property
    def counts(self) -> Ints:
        """Voices by theme, entity and label. The last row is of the posts in no theme."""
        return self._voices_and_copies[0]

    @cached_property
    def copies(self) -> Ints:
        """Like `counts`, for the posts that are no voice."""
        return self._voices_and_copies[1]

    @cached_property
    def counted(self) -> tuple[Ints, Ints, Ints, Bools]:
        """The aspects' post, theme, class and `is_voice`; then the posts in no theme, as one more theme."""
        reading, aspects = self.reading, self.aspects
        has_theme = np.bincount(aspects.post, minlength=len(reading.feed)) > 0
        rest = ((reading.classes != UNLABELLED) & ~has_theme).nonzero()[0]
        of_rest = rest, np.full(len(rest), len(self.themes)), reading.classes[rest]
        post, theme, classes = map(np.append, (aspects.post, aspects.theme, aspects.classes), of_rest)
        return post, theme, classes, np.append(aspects.is_voice, voices(reading, *of_rest))

    @cached_property
    def is_complaint(self) -> Bools:
        """Which of `counted` are complaints about the entities in focus."""
        post, _, classes, is_voice = self.counted
        found: Bools = (classes == NEGATIVE) & is_voice & np.isin(post, self.posts_in_focus)
        return found

    @cached_property
    def _voices_and_copies(self) -> tuple[Ints, Ints]:
        (post, theme, classes, is_voice), entities = self.counted, self.reading.feed.entities
        counts = np.zeros((2, len(self.themes) + 1, len(entities.names), len(LABELS)), int)
        np.add.at(counts, (1 - is_voice, theme, entities.of_post[post], classes), 1)
        return counts[0], counts[1]

    @cached_property
    def theme_order(self) -> list[int]:
        """The most urgent first, for the entities in focus."""
        return self.by_urgency(self.entities_in_focus)

    def by_urgency(self, entities: list[int] | slice = slice(None)) -> list[int]:
        counts = self.counts[:-1, entities].sum(axis=1).tolist()
        return sorted(range(len(counts)), key=lambda at: urgency_order(sum(counts[at]), counts[at][NEGATIVE]))


def summary_of(findings: Findings) -> dict[str, Any]:
    """With a focus, all is about that entity but `run`, `new_posts`, `entities` and themes' trends."""
    reading, changes = findings.reading, findings.comparison
    trends = Counter(topic.trend for topic in findings.topics_in_focus)

    def counted(counts: Any) -> dict[str, int]:
        return {"posts": int(counts.sum()), **dict(zip(LABELS, counts.tolist(), strict=True))}

    in_focus = findings.counts[:, findings.entities_in_focus].sum(axis=1)
    return {
        "format": FORMAT_VERSION,
        "run": changes.run,
        "focus": findings.focus,
        **counted(findings.totals[findings.entities_in_focus].sum(axis=0)),
        "posts": len(findings.posts_in_focus),
        "new_posts": changes.new_posts,
        "new_alerts": sum(topic.is_new_alert for topic in findings.alerts),
        "alerts": [
            {
                "topic_key": topic.key,
                "topic_id": topic.id,
                "is_new": topic.is_new_alert,
                "name": topic.name,
                "entity": topic.entity,
                "theme": topic.theme,
                "trend": topic.trend,
                "posts": topic.facts.posts,
                "negative": topic.facts.negative,
                "reasons": topic.reasons,
            }
            for topic in findings.alerts
        ],
        "topics": {trend: trends[trend] for trend in ("new", "growing", "steady", "fading")},
        "changes": [change.summary() for change in findings.changes],
        "not_compared": changes.notices,
        "silent_topics": [
            {"topic_key": "", "name": change.theme, "entity": change.entity or ""}
            for change in findings.changes
            if change.direction == "stopped"
        ],
        "themes": [
            {"name": findings.themes[at].name, "trend": findings.themes[at].trend, **counted(in_focus[at])}
            | {"copies": int(findings.copies[at, findings.entities_in_focus].sum())}
            for at in findings.theme_order
        ],
        "entities": [
            {"name": name, **counted(counts)}
            for name, counts in zip(reading.feed.entities.names, findings.totals, strict=True)
        ],
    }


@dataclass
class Complaint:
    theme: str
    """Empty for the complaints in no theme."""
    complaints: int
    copies: int
    share: float
    all_complaints: int
    """What `share` is of. A post counts once in it, whatever its themes."""
    change: str
    quotes: list[str]


def largest_complaints(findings: Findings) -> list[Complaint]:
    """For the entities in focus. The last is of the complaints in no theme, even if there are none."""
    (post, theme, _, _), is_complaint = findings.counted, findings.is_complaint
    total, names = len(np.unique(post[is_complaint])), [*(each.name for each in findings.themes), ""]
    own = np.array([findings.counts, findings.copies])[:, :, findings.entities_in_focus, NEGATIVE]
    counts, copies = own.sum(axis=2).tolist()
    # Of two that are as large, the one with the higher negative share leads.
    largest = sorted(filter(counts.__getitem__, findings.theme_order), key=lambda at: -counts[at])
    # Without a focus, one entity's change is not the theme's, unless there is no other.
    is_one = len(findings.entities_in_focus) == 1
    changed = {each.theme: each.sentence for each in findings.changes if is_one or each.entity is None}
    shown, used = [*largest[:MOST_COMPLAINTS], len(findings.themes)], set[object]()
    rows = {at: (is_complaint & (theme == at)).nonzero()[0] for at in shown}
    # Complaints take turns, so that in a small feed the first doesn't use up every post.
    turns = list(islice(zip_longest(*(_quotes(findings, rows[at], names[at], used) for at in shown)), QUOTES))
    found = []
    for place, at in enumerate(shown):
        name, quotes = names[at], [turn[place] for turn in turns if turn[place]]
        share = round(counts[at] / max(total, 1), 4)
        found.append(Complaint(name, counts[at], copies[at], share, total, changed.get(name, ""), quotes))
    return found


def _quotes(findings: Findings, rows: Ints, name: str, used: set[object]) -> Iterator[str]:
    """The best first, from these rows of `Findings.counted`. `used` has the authors and texts quoted."""
    reading, texts, others = findings.reading, findings.reading.feed.plain_texts, findings.posts_in_focus
    posts = findings.counted[0][rows := rows[draw(len(rows), MOST_READ, 0)]]
    aspects, negativity = findings.aspects, reading.predictions.probabilities[posts, NEGATIVE]
    parts, is_mixed = [texts[post] for post in posts], np.zeros(len(posts), bool)
    if name:
        parts, is_mixed = [aspects.parts[row] for row in rows], aspects.is_mixed[rows]
        negativity = aspects.negativity[rows]
    quotes = list(map(_shortened, [texts[post] for post in posts], parts, is_mixed))
    stems, named = [*map(_stems, parts)], _stems(name)
    read = others[draw(len(others), MOST_READ, 0)]
    usual, own = Counter(chain(*(_stems(texts[post]) for post in read))), Counter(chain(*stems))
    # A word is typical if many of these complaints have it and few other posts, and twice so in the name.
    lifts = {stem: max(own[stem] / len(rows) * len(read) / (usual[stem] + 1), 1) for stem in own}
    weights = {stem: own[stem] * math.log(lift) * (1 + (stem in named)) for stem, lift in lifts.items()}
    merit = np.array([1.0 + math.fsum(map(weights.__getitem__, each)) for each in stems])
    # A good quote is also easy to read, whole, surely negative, and about few other themes.
    length = np.array([len(quote) or 1 for quote in quotes]) / BEST_LENGTH
    ease = np.minimum(length, length**-0.5) * [0.6 ** len(BLEMISH.findall(quote)) for quote in quotes]
    merit *= ease * np.minimum(length * BEST_LENGTH / [len(part) or 1 for part in parts], 1)
    themes = np.bincount(findings.counted[0])[posts]
    merit *= negativity**2 / themes**0.3
    is_sure = negativity >= np.where(reading.classes[posts] == NEGATIVE, LEAST_NEGATIVITY, SURE)
    for at in np.argsort(-merit, kind="stable").tolist():
        keys = reading.voice[posts[at]], _stems(quotes[at]) or quotes[at]
        if is_sure[at] and used.isdisjoint(keys):
            used.update(keys)
            yield as_posted(quotes[at])


def _printable(text: str) -> str:
    """Without e-mail addresses, private numbers, and the marks that would reverse the rest."""
    text = without_addresses(" ".join(TURNS_TEXT.sub("", revealed(text)).split()), "…")
    rest = PUBLIC_NUMBER.sub(lambda found: " " * len(found[0]), text)

    def shown(number: re.Match[str]) -> str:
        digits = sum(map(str.isdigit, rest[number.start() : number.end()]))
        return number[0] if digits <= MOST_DIGITS_BESIDE else "…"

    return NUMBER.sub(shown, text)


def _shortened(text: str, part: str, is_mixed: bool) -> str:
    """The whole post or, if that is long or mixed, what it says of the theme."""
    whole, part = _printable(text), _printable(part)
    if len(whole) <= LONGEST_QUOTE and not (is_mixed and part in whole):
        return whole
    shown = part if len(part) <= LONGEST_QUOTE else part[:LONGEST_QUOTE].rsplit(" ", 1)[0]
    while shown not in whole and " " in shown:  # clauses from apart must not read as one
        shown = shown.rsplit(" ", 1)[0]
    return f"{'' if whole.startswith(shown) else '… '}{shown}{'' if whole.endswith(shown) else ' …'}"


def _stems(text: str) -> frozenset[str]:
    return frozenset(STEM.findall(text.casefold()))
