"""Themes: broad subjects, the user's own or learned. Each is a search, and holds the posts that match it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import sparse

from tweetsent_core.arrays import Bools, Floats, Ints, Matrix, draw
from tweetsent_core.errors import InputError, PluginError, UsageError
from tweetsent_core.labels import NEGATIVE, UNLABELLED
from tweetsent_core.progress import log
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.naming import MOST_KEYWORDS, PROFILE_KEYWORDS, TopicText
from tweetsent_core.topics.query import Index, parse_query
from tweetsent_core.topics.steps import ThemeFinder, ThemeKeywords
from tweetsent_core.topics.topics import Reading, Topic

OwnThemes = Mapping[str, str] | str | Path | None
"""Searches by name, or a file with a line such as `Bags: bag* OR luggage` for each."""
LINE = re.compile(r"([^:=\t]+)[:=\t](.*)")
MOST_POSTS_TO_LEARN_FROM = 50_000
FEWEST_POSTS, LEAST_SHARE = 3, 0.01
# A topic has a theme if this share of its posts do.
LEAST_OF_TOPIC = 1 / 3


@dataclass(frozen=True)
class Definition:
    """All that is stored of a theme."""

    name: str
    search: str
    is_own: bool = False
    """Whether the user wrote it."""


class Matcher:
    """Applies definitions to any texts. The answer for a text doesn't depend on the others."""

    def __init__(self, analyzer_for: Callable[[str], Analyzer]) -> None:
        self._analyzer_for = analyzer_for

    def __call__(
        self, definitions: Sequence[Definition], texts: Sequence[str], languages: Sequence[str]
    ) -> Bools:
        """A row for each definition and a column for each text, which is in its plain form."""
        found = np.zeros((len(definitions), len(texts)), bool)
        if found.size:
            index = self.index(texts, languages)
            found[:] = [index.matches(parse_query(each.search)) for each in definitions]
        return found

    def index(self, texts: Sequence[str], languages: Sequence[str]) -> Index:
        return Index(texts, languages, self._analyzer_for)


def read_own_themes(source: Mapping[str, str] | str) -> list[Definition]:
    if isinstance(source, Mapping):
        written = [(f"The theme '{name}'", name, search) for name, search in source.items()]
    else:
        written = list(_lines(Path(source)))
    themes: dict[str, Definition] = {}
    for place, name, search in written:
        try:
            if not name.strip() or name.strip().casefold() in themes:
                raise UsageError("Each theme needs a name of its own.")
            parse_query(search)
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None
        themes[name.strip().casefold()] = Definition(name.strip(), search.strip(), is_own=True)
    return list(themes.values())


def _lines(file: Path) -> Iterator[tuple[str, str, str]]:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Can't read the themes in {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Can't read the themes in {file}. Save it as UTF-8 text.") from None
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()[:1] not in "#"]
    if not lines:
        raise InputError(f"{file} has no themes. Write a line for each, as in: Bags: bag* OR luggage")
    for number, line in lines:
        if not (found := LINE.fullmatch(line)):
            raise UsageError(
                f"{file}:{number}: Write a name, a colon and a search, as in: Bags: bag* OR luggage"
            )
        yield f"{file}:{number}", found[1], found[2]


@dataclass
class Theme:
    name: str
    search: str
    """Its definition, as a line of a themes file has it."""
    is_own: bool
    """Whether the user defined it."""
    keywords: list[str]
    posts: list[int] = field(repr=False)
    """Places in the input, from 0. A post that several rows hold has the first one's. Themes may overlap."""
    negative: int
    profile: dict[str, float] = field(default_factory=dict, repr=False)
    """Its keywords' weights, by which a later run knows it."""
    trend: str = "new"

    @property
    def definition(self) -> Definition:
        return Definition(self.name, self.search, self.is_own)


def find_themes(
    reading: Reading,
    spaces: Sequence[Space],
    wording: Wording,
    finder: ThemeFinder | None,
    known: Sequence[Definition],
    matcher: Matcher,
) -> list[Theme]:
    """Every `known` theme, and new ones from the posts that none of these holds. The most urgent leads."""

    def applied(definitions: Sequence[Definition]) -> list[Theme]:
        held = matcher(definitions, reading.feed.plain_texts, reading.predictions.languages)
        held &= reading.classes != UNLABELLED
        negative = (held & (reading.classes == NEGATIVE)).sum(axis=1).tolist()
        return [
            Theme(each.name, each.search, each.is_own, [], row.nonzero()[0].tolist(), count)
            for each, row, count in zip(definitions, held, negative, strict=True)
        ]

    themes = applied(known)
    for theme in themes:
        if theme.is_own and not theme.posts:
            log.warning("No post is in the theme '%s'.", theme.name)
    posts, present, weights = _keywords(spaces, len(wording.keywords))
    is_free = theme_of_posts(themes, len(reading.feed))[posts] == NONE
    posts, present = posts[is_free], present[is_free]
    learned = []
    if finder and present.nnz:
        for strengths in _strengths(finder, present, weights * wording.is_worded, wording):
            merit = present.sum(axis=0) * strengths
            best = [k for k in np.argsort(-merit, kind="stable")[:PROFILE_KEYWORDS].tolist() if merit[k]]
            rows = present[:, best].sum(axis=1).nonzero()[0]
            if len(rows) >= max(FEWEST_POSTS, LEAST_SHARE * len(reading.feed)):
                text = TopicText(wording, posts[rows], (merit > 0).nonzero()[0])
                if name := text.name(shown := text.among(best[:MOST_KEYWORDS]), shown):
                    stems = {wording.keywords[k]: float(merit[k] / merit[best[0]]) for k in shown}
                    words = [word for word, stem in wording.keyword_of_word.items() if stem in stems]
                    search = " OR ".join(f'"{word}"' for word in words)
                    learned.append((Definition(name, search), [text.spelling(k) for k in shown], stems))
    for theme, (_, keywords, profile) in zip(applied([each[0] for each in learned]), learned, strict=True):
        theme.keywords, theme.profile = keywords, profile
        themes.append(theme)
    return sorted(themes, key=lambda theme: (urgency_order(len(theme.posts), theme.negative), theme.search))


def urgency_order(posts: int, negative: int) -> tuple[float, int]:
    """By negative posts times their share, so that a large theme of thanks doesn't lead."""
    return -(negative**2) / max(posts, 1), -posts


def theme_of_posts(themes: Sequence[Theme], posts: int) -> Ints:
    """Each post's main theme, as a place in `themes`, or NONE: the user's own first, then the smallest."""
    found = np.full(posts, NONE)
    for number, theme in sorted(
        enumerate(themes), key=lambda each: (each[1].is_own, -len(each[1].posts), each[1].search)
    ):
        found[theme.posts] = number
    return found


def give_themes(topics: Sequence[Topic], themes: Sequence[Theme], posts: int) -> None:
    """Makes the themes' names differ, and gives each topic the theme of most of its posts."""
    names: set[str] = set()
    for theme in sorted(themes, key=lambda theme: not theme.is_own):
        while theme.name.casefold() in names:
            theme.name += " (other)"
        names.add(theme.name.casefold())
    of_post = theme_of_posts(themes, posts)
    for topic in topics if themes else ():
        counts = np.bincount(of_post[topic.posts] + 1, minlength=2)[1:]
        if counts.max() >= LEAST_OF_TOPIC * len(topic.posts):
            topic.theme = themes[int(counts.argmax())].name


def _keywords(spaces: Sequence[Space], width: int) -> tuple[Ints, Matrix, Floats]:
    """All entities' distinct posts, the keywords that each holds, and each keyword's mean weight."""
    parts, weights, uses = [], np.zeros(width, np.float32), np.zeros(width, np.float32)
    for space in spaces:
        held = space.present
        parts.append(
            sparse.csr_array((held.data, space.keywords[held.indices], held.indptr), (held.shape[0], width))
        )
        weights[space.keywords] += space.weights * space.uses
        uses[space.keywords] += space.uses
    weights /= np.maximum(uses, 1)
    # An entity's name must not become a theme through the posts about other entities that mention it.
    weights[[keyword for space in spaces for keyword in space.names]] = 0
    return np.concatenate([space.posts for space in spaces]), sparse.vstack(parts, "csr"), weights


def _strengths(finder: ThemeFinder, present: Matrix, weights: Floats, wording: Wording) -> Floats:
    sample = present[draw(present.shape[0], MOST_POSTS_TO_LEARN_FROM, 0)]
    found = np.asarray(finder.themes(ThemeKeywords(wording.keywords, weights, sample)), np.float32)
    if found.ndim != 2 or found.shape[1] != len(weights) or not (np.isfinite(found) & (found >= 0)).all():
        raise PluginError(
            "The theme finder must give a row for each theme: each keyword's strength, from zero."
        )
    return found
