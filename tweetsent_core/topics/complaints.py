"""The largest complaints: for each, one count, its share, its change and quotes that fit it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tweetsent_core.arrays import Ints, draw
from tweetsent_core.inputs import as_posted
from tweetsent_core.labels import NEGATIVE
from tweetsent_core.text.batch import redacted
from tweetsent_core.topics.findings import Findings

MOST_COMPLAINTS, QUOTES = 5, 3
# Quotes are chosen among this many of a theme's complaints, which are set against as many other posts.
MOST_READ = 400
SHORTEST_QUOTE, LONGEST_QUOTE = 50, 200
WORD = re.compile(r"(?<![@\w/.])[^\W\d_]{3,}")


@dataclass
class Complaint:
    theme: str
    """Its name. It is empty for the complaints in no theme."""
    complaints: int
    """Its negative voices."""
    copies: int
    all_complaints: int
    share: float
    """Of `all_complaints`, in which a post counts once, whatever its themes."""
    change: str
    """A sentence, if it changed beyond chance."""
    quotes: list[str]


def largest_complaints(findings: Findings) -> list[Complaint]:
    """For the entities in focus. The last is of the complaints in no theme, even if there are none."""
    post, theme, classes, is_voice = findings.counted
    is_negative = (classes == NEGATIVE) & np.isin(post, findings.posts_in_focus)
    total, names = len(np.unique(post[is_negative & is_voice])), [*(t.name for t in findings.themes), ""]
    counts, copies = (
        np.bincount(theme[is_negative & own], minlength=len(names)) for own in (is_voice, ~is_voice)
    )
    largest = [at for at in np.argsort(-counts[:-1], kind="stable")[:MOST_COMPLAINTS].tolist() if counts[at]]
    changed = {
        change.theme: change.sentence for change in findings.changes if change.entity == findings.focus
    }
    quoter, found = Quoter(findings), []
    for at in [*largest, len(findings.themes)]:
        name, count = names[at], int(counts[at])
        quotes = quoter.quotes((is_negative & is_voice & (theme == at)).nonzero()[0], name)
        share = round(count / max(total, 1), 4)
        found.append(Complaint(name, count, int(copies[at]), total, share, changed.get(name, ""), quotes))
    return found


class Quoter:
    """Picks typical complaints. It quotes no author or text twice."""

    def __init__(self, findings: Findings) -> None:
        self._findings, self._reading, self._used = findings, findings.reading, set[int | frozenset[str]]()
        self._texts, posts = self._reading.feed.plain_texts, findings.posts_in_focus
        self._usual = _rates([_words(self._texts[post]) for post in posts[draw(len(posts), MOST_READ, 0)]])
        self._themes_of_post = np.bincount(findings.counted[0])

    def quotes(self, rows: Ints, name: str) -> list[str]:
        """`rows` are places in `Findings.counted`."""
        rows, parts = rows[draw(len(rows), MOST_READ, 0)], self._findings.aspects.parts
        posts = self._findings.counted[0][rows].tolist()
        said = [parts[row] if name else self._texts[post] for row, post in zip(rows, posts, strict=True)]
        words, named = list(map(_words, said)), _words(name)
        # A word is typical if many of these complaints have it, and few other posts.
        weight = {
            word: rate * max(math.log(rate / (self._usual.get(word, 0) + 1 / MOST_READ)), 0)
            + 0.2 * (word in named)
            for word, rate in _rates(words).items()
        }
        texts = list(map(self._quoted, posts, said))
        merit, found = list(map(self._merit, posts, texts)), list[str]()
        while len(found) < QUOTES:
            fits = {
                at: (0.01 + sum(map(weight.__getitem__, sorted(words[at])))) ** 0.5 * merit[at]
                for at, post in enumerate(posts)
                if self._used.isdisjoint((self._reading.voice[post], _words(texts[at])))
            }
            if not fits:
                break
            best = max(fits, key=fits.__getitem__)
            self._used |= {self._reading.voice[posts[best]], _words(texts[best])}
            found.append(as_posted(redacted(texts[best], "…")))
            weight |= {word: weight[word] * 0.7 for word in words[best] - named}  # the next says more
        return found

    def _quoted(self, post: int, part: str) -> str:
        """The whole post or, if that is long, what it says of the theme."""
        whole, part = " ".join(self._texts[post].split()), " ".join(part.split())
        if len(whole) <= LONGEST_QUOTE:
            return whole
        shown = part if len(part) <= LONGEST_QUOTE else part[:LONGEST_QUOTE].rsplit(" ", 1)[0]
        return f"{'' if whole.startswith(shown) else '…'}{shown}{'' if whole.endswith(shown) else '…'}"

    def _merit(self, post: int, quote: str) -> float:
        """A good quote is surely negative, about one theme, and can be read on its own."""
        negative = self._reading.predictions.probabilities[post, NEGATIVE]
        faults = ("://" in quote) + quote.count("…") + max(quote.count("@") - 1, 0) + quote.isupper()
        length = min(len(quote) / SHORTEST_QUOTE, 1) / max(len(quote), 2 * SHORTEST_QUOTE) ** 0.25
        return float(negative**2 * length * 0.6**faults / self._themes_of_post[post] ** 0.5)


def _words(text: str) -> frozenset[str]:
    return frozenset(WORD.findall(text.casefold()))


def _rates(words: Sequence[frozenset[str]]) -> dict[str, float]:
    """The share of the posts that have each word."""
    return {word: uses / len(words) for word, uses in Counter(w for each in words for w in each).items()}
