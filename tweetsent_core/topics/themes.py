"""Themes: a dozen or so broad subjects, the user's own or learned. A post is in at most one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import sparse

from tweetsent_core.arrays import Floats, Ints, Matrix, draw
from tweetsent_core.errors import InputError, PluginError, UsageError
from tweetsent_core.labels import NEGATIVE, UNLABELLED
from tweetsent_core.model.model import POSTS_PER_BATCH
from tweetsent_core.progress import log
from tweetsent_core.topics.feed import rows_by_number
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.naming import MOST_KEYWORDS, PROFILE_KEYWORDS, TopicText
from tweetsent_core.topics.query import Query, folded, parse_query
from tweetsent_core.topics.steps import ThemeFinder, ThemeKeywords
from tweetsent_core.topics.topics import Reading, Topic

OwnThemes = Mapping[str, str] | str | Path | None
"""Searches by name, or a file with a line such as `Bags: bag* OR luggage` for each."""
LINE = re.compile(r"([^:=\t]+)[:=\t](.*)")
MOST_POSTS_TO_LEARN_FROM = 50_000
FEWEST_POSTS, LEAST_SHARE = 3, 0.01
# A theme's keywords must carry this share of the weight of a post's keywords.
LEAST_FIT = 0.015
# A topic has a theme if this share of its posts do.
LEAST_OF_TOPIC = 1 / 3


def read_own_themes(source: Mapping[str, str] | str) -> dict[str, Query]:
    if isinstance(source, Mapping):
        written = [(f"The theme '{name}'", name, search) for name, search in source.items()]
    else:
        written = list(_lines(Path(source)))
    themes: dict[str, Query] = {}
    for place, name, search in written:
        try:
            if not name.strip() or name.strip().casefold() in map(str.casefold, themes):
                raise UsageError("Each theme needs a name of its own.")
            themes[name.strip()] = parse_query(search)
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None
    return themes


def own_theme_of(texts: Sequence[str], themes: Mapping[str, Query]) -> Ints:
    """For each post, the number of the first theme that it matches, or NONE."""
    theme = np.full(len(texts), NONE)
    for start in range(0, len(texts) if themes else 0, POSTS_PER_BATCH):
        part, plain = theme[start : start + POSTS_PER_BATCH], folded(texts[start : start + POSTS_PER_BATCH])
        for number, query in enumerate(themes.values()):
            part[query.matches(plain) & (part == NONE)] = number
    for number, name in enumerate(themes):
        if number not in theme:
            log.warning("No post is in the theme '%s'.", name)
    return theme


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
    is_own: bool
    """Whether the user defined it."""
    keywords: list[str]
    posts: list[int] = field(repr=False)
    """Places in the input, from 0. A post that several rows hold has the first one's."""
    negative: int
    profile: dict[str, float] = field(default_factory=dict, repr=False)
    """Its keywords' weights, by which a later run knows it."""
    trend: str = "new"


def find_themes(
    reading: Reading,
    spaces: Sequence[Space],
    wording: Wording,
    finder: ThemeFinder | None,
    own: Mapping[str, Query],
) -> list[Theme]:
    """The user's own take their posts first. The most urgent leads."""

    def theme(name: str, is_own: bool, keywords: list[str], posts: Ints) -> Theme:
        return Theme(name, is_own, keywords, posts.tolist(), int((reading.classes[posts] == NEGATIVE).sum()))

    taken = np.where(reading.classes == UNLABELLED, NONE, own_theme_of(reading.feed.plain_texts, own))
    themes = [
        theme(name, True, [], at) for name, at in zip(own, rows_by_number(taken, len(own)), strict=True)
    ]
    posts, present, weights = _keywords(spaces, len(wording.keywords))
    if own:
        posts, present = posts[taken[posts] == NONE], present[taken[posts] == NONE]
    if finder and present.nnz:
        strengths = _strengths(finder, present, weights * wording.is_worded, wording)
        found = np.full(len(reading.feed), NONE)
        found[posts] = _best(present @ strengths.T, present @ weights)
        found = np.where(taken == NONE, found[reading.first_copy], NONE)
        for number, members in enumerate(rows_by_number(found, len(strengths))):
            if len(members) >= max(FEWEST_POSTS, LEAST_SHARE * len(found)):
                rows = (found[posts] == number).nonzero()[0]
                merit = present[rows].sum(axis=0) * strengths[number]
                best = [k for k in np.argsort(-merit, kind="stable")[:PROFILE_KEYWORDS].tolist() if merit[k]]
                text = TopicText(wording, posts[rows], (merit > 0).nonzero()[0])
                if name := text.name(shown := text.among(best[:MOST_KEYWORDS]), shown):
                    themes.append(theme(name, False, [text.spelling(k) for k in shown], members))
                    themes[-1].profile = {wording.keywords[k]: float(merit[k] / merit[best[0]]) for k in best}
    return sorted(themes, key=lambda theme: urgency_order(len(theme.posts), theme.negative))


def urgency_order(posts: int, negative: int) -> tuple[float, int]:
    """By negative posts times their share, so that a large theme of thanks doesn't lead."""
    return -(negative**2) / max(posts, 1), -posts


def theme_of_posts(themes: Sequence[Theme], posts: int) -> Ints:
    """Each post's place in `themes`, or NONE."""
    found = np.full(posts, NONE)
    for number, theme in enumerate(themes):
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


def _best(scores: Floats, totals: Floats) -> Ints:
    """Each post's highest-scoring theme, or NONE if that is below LEAST_FIT of the post's weight."""
    best: Ints = np.column_stack([LEAST_FIT * totals, scores]).argmax(axis=1) + NONE
    return best
