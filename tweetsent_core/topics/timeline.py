"""Cuts the feed's time span into periods, and finds bursts in them."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Ints
from tweetsent_core.topics.steps import Burst

MOST_PERIODS, MOST_TICKS = 60, 8
# Each length of period: its name, and its numpy unit.
LENGTHS = (
    ("10 minutes", "10m"), ("hour", "h"), ("6 hours", "6h"), ("day", "D"), ("week", "W"),
    ("month", "M"), ("year", "Y"), ("decade", "10Y"),
)  # fmt: skip
# The periods are sized without this share of the posts at each end, since a few old ones are common.
STRAY_SHARE = 0.005
# A day with under this part of a usual day's posts is a stray, if all such days hold under this part too.
QUIET = 0.2
BURST_PERIODS = (1, 2, 4, 8)
FEWEST_IN_BURST, LEAST_RATIO = 5, 2.0
# A log-likelihood ratio. Chance passes it about once in 10,000 windows.
LEAST_EVIDENCE = 7.0
EVEN_PRIOR_POSTS = 10


@dataclass
class Timeline:
    length: str
    edges: NDArray[np.datetime64]
    """Where each period starts, and where the last ends."""
    period: Ints
    """Each post's period; -1 if it has no time, or one far from all the others."""
    zone: str

    def counts(self, posts: Ints) -> Ints:
        return np.bincount(self.period[posts] + 1, minlength=len(self.edges))[1:]

    def ticks(self) -> dict[float, str]:
        """A few of the edges by number, with short names: days, if there are several."""
        edges = dict(enumerate(self.edges[:-1].tolist()))
        days = {place: edge for place, edge in edges.items() if not (edge.hour or edge.minute)}
        form = {"month": "%b %Y", "year": "%Y", "decade": "%Y"}.get(self.length, "%d %b")
        edges, form = (days, form) if len(days) > 1 else (edges, "%H:%M")
        return {at: edges[at].strftime(form) for at in list(edges)[:: math.ceil(len(edges) / MOST_TICKS)]}

    def burst(self, complaints: Ints, topic: Ints, totals: Ints) -> Burst | None:
        """Measured against the entity's other posts, so that a busy afternoon is not a burst.

        `totals` counts all the entity's posts by period.
        """
        if len(complaints) < FEWEST_IN_BURST or not totals.any():
            return None
        own, is_active = self.counts(complaints), totals > 0
        usual = totals - self.counts(topic) + EVEN_PRIOR_POSTS * is_active / is_active.sum()
        total, best, burst = own.sum(), LEAST_EVIDENCE, None
        for width in (width for width in BURST_PERIODS if width < len(own)):
            inside = np.convolve(own, np.ones(width), "valid")
            expected = np.convolve(usual, np.ones(width), "valid") / usual.sum() * total
            for start in ((inside >= FEWEST_IN_BURST) & (inside >= LEAST_RATIO * expected)).nonzero()[0]:
                count, due = inside[start], expected[start]
                rest = (total - count) * np.log(max(total - count, 1) / (total - due))
                if (evidence := count * np.log(count / due) + rest) > best:
                    used = start + own[start : start + width].nonzero()[0]
                    period = self._in_words(int(used[0]), int(used[-1]) + 1)
                    best, burst = evidence, Burst(period, int(count), float(count / due))
        return burst

    def _in_words(self, start: int, end: int) -> str:
        first, after = self.edges[start].item(), self.edges[end].item()
        last = (self.edges[end] - np.timedelta64(1, "s")).item()
        if first.hour or first.minute or after.hour or after.minute:
            if first.date() == last.date():
                return f"on {day(first)}, {first:%H:%M} to {after:%H:%M} {self.zone}"
            return f"from {day(first)} {first:%H:%M} to {day(after)} {after:%H:%M} {self.zone}"
        return f"on {day(first)}" if first.date() == last.date() else f"from {day(first)} to {day(last)}"


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def span_of(times: NDArray[np.datetime64]) -> list[datetime]:
    """The first and the last time, without strays. Empty if the posts have no times."""
    known = _without_strays(times)
    if not len(known):
        return []
    _, of_post, sizes = np.unique(known.astype("datetime64[D]"), return_inverse=True, return_counts=True)
    is_stray = sizes[of_post] < QUIET * np.median(sizes[of_post])
    return list((known[~is_stray] if is_stray.mean() < QUIET else known)[[0, -1]].tolist())


def days_covered(span: list[datetime]) -> int:
    """At least one. Dates with no clock count whole."""
    if not span:
        return 1
    has_clock = _has_clock(np.array(span, "datetime64[s]"))
    return max(round((max(span) - min(span)) / timedelta(1)) + (not has_clock), 1)


def make_timeline(times: NDArray[np.datetime64], zone: str = "UTC") -> Timeline | None:
    """None unless the posts have at least two different times."""
    known = _without_strays(times)
    if not len(known) or known[0] == known[-1]:
        return None
    for length, unit in LENGTHS[0 if _has_clock(known) else 3 :]:
        first, last = known[[0, -1]].astype(f"datetime64[{unit}]").astype(np.int64)
        if last - first < MOST_PERIODS:
            edges = np.arange(first, last + 2).astype(f"datetime64[{unit}]").astype("datetime64[s]")
            is_inside = (times >= edges[0]) & (times < edges[-1])
            period = np.where(is_inside, edges.searchsorted(times, "right") - 1, -1)
            return Timeline(length, edges, period, zone)
    return None


def _without_strays(times: NDArray[np.datetime64]) -> NDArray[np.datetime64]:
    """In order."""
    # Placeholders such as the year 1 or 9999 are not when anything was posted.
    known = np.sort(times[(times > np.datetime64("1971")) & (times < np.datetime64("2200"))])
    if not len(known):
        return known
    strays = int(len(known) * STRAY_SHARE)
    low, high = known[strays], known[-1 - strays]
    return np.asarray(known[(known >= low - (high - low)) & (known <= high + (high - low))])


def _has_clock(times: NDArray[np.datetime64]) -> bool:
    return bool((times != times.astype("datetime64[D]")).any())
