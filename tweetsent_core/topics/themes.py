"""Themes: broad subjects, the user's own or learned. Each is a search, and holds the posts that match it.

A file of themes, the user's own or the one that a run writes, has a name and a search on each line.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tweetsent_core.arrays import Bools, Floats, Ints, Matrix, draw
from tweetsent_core.errors import InputError, PluginError, UsageError
from tweetsent_core.labels import NEGATIVE, UNLABELLED, Codebook
from tweetsent_core.llm.asking import LargeModel
from tweetsent_core.progress import log
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.privacy import masked
from tweetsent_core.text.vocabulary import Splitter
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.query import Index, parse_query
from tweetsent_core.topics.steps import ThemeFinder, ThemeKeywords
from tweetsent_core.topics.topics import MOST_KEYWORDS, THEME_PHRASE_SHARE, Reading, Topic, TopicText
from tweetsent_core.views import counted

MOST_POSTS_TO_LEARN_FROM = 50_000
FEWEST_POSTS, LEAST_SHARE = 3, 0.005
# A new theme needs as many posts again for each so many that are known, or every day would add the next few.
KNOWN_PER_STEP = 6
# A learned search has the forms that make up this share of a keyword's uses, for at most so many keywords.
LEAST_FORM, MOST_SEARCHED = 0.03, 15
# A keyword that is a handle in this share of its uses is somebody's name.
HANDLE_SHARE = 0.1
# What a post that is no complaint counts for in naming; and the least frequency of a word that joins a name.
OTHER_POST, USUAL_WORD = 0.1, 1e-6
# A family names a theme if it holds this share of its posts. The name has the opening letters of a used word.
FAMILY_SHARE, STEM_LETTERS = 1 / 3, 5
BETWEEN = " OR "
# A topic has a theme if this share of its posts do.
LEAST_OF_TOPIC = 1 / 3
NAMING = Codebook(
    "These are the keywords of one subject of people's posts, and some of the posts. Name the subject in "
    "one to three plain words of the posts' language, as the heading of a report would. Name no feeling.",
    {},
)
POSTS_SHOWN, LETTERS_SHOWN, LONGEST_NAME = 8, 300, 40
SAID_NAME = re.compile(r"[^\W_][^\s:@=<>{}*]*(?: [^\s:@=<>{}*]+){0,4}")
Forms = Counter[str]
Codes = NDArray[np.str_]

OwnThemes = Mapping[str, str] | str | Path | None
"""Searches by name, or a file with a line such as `Bags: bag* OR luggage` for each."""
THEMES_FILE = "themes.txt"
# The line of this name is no theme. Its posts teach no new one, so that a deleted theme stays away.
SEEN = "Learn nothing from"
# A name in quotes may hold anything. A quotation mark in it is doubled, as spreadsheets do.
LINE = re.compile(r'(?:"((?:[^"]|"")++)" *|([^:\uff1a=\t]+))[:\uff1a=\t](.*)')
NEEDS_QUOTES = re.compile(r'^[#"]|[:\uff1a=]')
EXAMPLE = "Bags: bag* OR luggage"
HEADER = """\
# This run's themes. Rename, edit or delete any, and give the file back with --themes.
# To merge two, give them the same name. The last line keeps those that you delete from being learned again.
"""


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
        self._analyzer_for, self._splitter = analyzer_for, Splitter()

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
        return Index(self._splitter.as_written(texts), languages, self._analyzer_for)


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
    seen: str = "",
    llm: LargeModel | None = None,
) -> list[Theme]:
    """Every `known` theme, and new ones from the posts that none of these holds, nor the search `seen`."""
    index, classes = matcher.index(reading.feed.plain_texts, reading.predictions.languages), reading.classes

    def applied(definition: Definition) -> Theme:
        name, search, is_own = astuple(definition)
        posts = (index.matches(parse_query(search)) & (classes != UNLABELLED)).nonzero()[0]
        terms = search.removeprefix("(").partition(") NOT (")[0].replace('"', "").split(BETWEEN)
        keywords = [] if is_own else terms[:MOST_KEYWORDS]
        return Theme(name, search, is_own, keywords, posts.tolist(), int((classes[posts] == NEGATIVE).sum()))

    themes = list(map(applied, known))
    is_free = theme_of_posts(themes, len(classes)) == NONE
    if seen:
        is_free &= ~index.matches(parse_query(seen))
    if finder:
        found = _learned(finder, spaces, wording, is_free, reading, len(known), index)
        learned = [applied(_apart(definition, known)) for definition in found]
        if llm and learned:
            _ask_for_names(llm, learned, themes, reading)
        themes += learned
    _make_names_differ(themes)
    return sorted(themes, key=lambda theme: (urgency_order(len(theme.posts), theme.negative), theme.search))


def _apart(learned: Definition, known: Sequence[Definition]) -> Definition:
    """One with the name of a theme of the user's holds only the posts that theirs misses."""
    for own in known:
        if own.is_own and own.name.casefold() == learned.name.casefold():
            log.warning("To widen your theme '%s', add: %s", own.name, learned.search)
            return Definition(learned.name, f"({learned.search}) NOT ({own.search})")
    return learned


def _learned(
    finder: ThemeFinder,
    spaces: Sequence[Space],
    wording: Wording,
    is_free: Bools,
    reading: Reading,
    known: int,
    index: Index,
) -> Iterator[Definition]:
    posts, present, weights = _keywords(spaces, len(wording.keywords))
    fewest = max(FEWEST_POSTS, LEAST_SHARE * len(posts)) * (1 + known // KNOWN_PER_STEP)
    posts, present, spellings = posts[is_free[posts]], present[is_free[posts]], wording.spellings(is_free)
    if len(posts) < fewest or not present.nnz:
        return
    words = [max(forms, key=forms.__getitem__, default="") for forms in spellings]
    as_handle = [forms[f"@{stem}"] for stem, forms in zip(wording.keywords, spellings, strict=True)]
    weights *= as_handle < HANDLE_SHARE * np.array([forms.total() for forms in spellings])
    codes = np.array(reading.predictions.languages)[posts]
    languages = np.unique(codes)[((codes == np.unique(codes)[:, None]) @ present).argmax(axis=0)].tolist()
    single = ThemeKeywords(words, weights, present, languages)
    keywords, terms = _with_families(finder, single, spellings, index, posts, codes)
    present, is_family = keywords.present, np.arange(len(keywords.words)) >= len(words)
    uses, is_taken = present.sum(axis=0), np.zeros(len(posts), bool)
    # A theme is named as its complaints name it, and so not after praise.
    in_complaints = np.where(reading.classes[posts] == NEGATIVE, 1, OTHER_POST) @ present
    sample = present[draw(len(posts), MOST_POSTS_TO_LEARN_FROM, 0)]
    for strengths in _strengths(finder, keywords._replace(present=sample)):
        merit = uses * strengths * (keywords.weights > 0)
        best = [k for k in np.argsort(-merit, kind="stable")[:MOST_SEARCHED].tolist() if merit[k]]
        holds = present[:, best].sum(axis=1) > 0
        if (holds & ~is_taken).sum() >= fewest:
            may_name = is_family & (uses >= FAMILY_SHARE * holds.sum())
            is_usual = in_complaints >= in_complaints[best].max() / 2
            head = max(best, key=lambda k: (may_name[k], is_usual[k], in_complaints[k] * strengths[k]))
            name = keywords.words[head].capitalize()
            if not is_family[head]:
                may_join = (weights >= weights[head] / 2) & (wording.expected_rate > USUAL_WORD)
                usable = (may_join | (merit[~is_family] > 0)).nonzero()[0]
                text = TopicText(wording, posts[present[:, [head]].nonzero()[0]], usable)
                name = text.name([head], merit > 0, THEME_PHRASE_SHARE)
            if name:
                is_taken |= holds
                yield Definition(name, _search([terms.get(k) or _usual(spellings[k]) for k in best]))


def _with_families(
    finder: ThemeFinder,
    single: ThemeKeywords,
    spellings: list[Forms],
    index: Index,
    posts: Ints,
    codes: Codes,
) -> tuple[ThemeKeywords, dict[int, Forms]]:
    """Adds a keyword for each family that the posts use, and gives the uses of each one's terms."""
    words, weights, languages = list(single.words), single.weights.tolist(), list(single.languages)
    number = {form: k for k in single.weights.nonzero()[0].tolist() for form in spellings[k]}
    columns, terms = [present := single.present.tocsc()], {}
    usual = np.median(single.weights[single.present.indices])
    for code, family in [(one, each) for one in sorted(set(languages)) for each in finder.families(one)]:
        own = sorted({number[term] for term in family if term in number})
        # Of a word's other forms, only those that hold it whole: stemming joins unrelated ones.
        forms = {f: n for k in own for f, n in _usual(spellings[k]).items() if any(t in f for t in family)}
        forms |= {term: spellings[number[term]][term] for term in family if term in number}
        phrases = {term: index.matches(parse_query(f'"{term}"'))[posts] for term in family if " " in term}
        holds = np.any([present[:, own].sum(axis=1), *phrases.values()], axis=0) & (codes == code)
        if holds.any():
            used = terms[len(words)] = +Counter(forms | {p: int(at.sum()) for p, at in phrases.items()})
            stems = {form.split()[-1][:STEM_LETTERS] for form in used}
            words.append(next(term for term in family if any(stem in term for stem in stems)))
            weights.append(max(single.weights[own], default=usual))
            languages.append(code)
            columns.append(sparse.csc_array(holds[:, None]))
            for keyword in own:
                weights[keyword] *= languages[keyword] != code
    whole = sparse.hstack(columns).tocsr()
    return ThemeKeywords(words, np.array(weights, np.float32), whole, languages, len(terms)), terms


def _usual(forms: Forms) -> Forms:
    """A keyword's common forms, but not its handle."""
    least = min(LEAST_FORM * forms.total(), max(forms.values()))
    return Counter({form: uses for form, uses in forms.items() if form[0] != "@" and uses >= least})


def _search(keywords: list[Forms]) -> str:
    """Any of the forms, the commonest first."""
    terms = dict.fromkeys(
        form.lstrip("#").replace('"', "") for form, _ in sum(keywords, Forms()).most_common()
    )
    is_bare = re.compile(r"(?!(?:and|or|not)$)[^\W_]+").fullmatch
    return BETWEEN.join(term if is_bare(term) else f'"{term}"' for term in terms)


def _ask_for_names(llm: LargeModel, themes: list[Theme], known: list[Theme], reading: Reading) -> None:
    """Those with the most complaints are asked about first. Each post that is shown counts in the limit."""
    asked, messages = sorted(themes, key=lambda theme: -theme.negative)[: llm.left // POSTS_SHOWN], []
    for theme in asked:
        posts = np.unique(reading.first_copy[theme.posts])
        texts = [reading.feed.plain_texts[post] for post in posts[draw(len(posts), POSTS_SHOWN, 0)]]
        shown = [" ".join(masked(text).split())[:LETTERS_SHOWN] for text in texts]
        messages.append("\n- ".join([f"Keywords: {', '.join(theme.keywords)}\nPosts:", *shown]))
    llm.announce(POSTS_SHOWN * len(asked))
    taken, failures, named = {theme.name.casefold() for theme in known}, llm.failures.copy(), 0
    for theme, answer in zip(asked, llm.ask(messages, NAMING), strict=True):
        if answer is None:
            continue
        name = str(answer).strip(' ."“”')
        if len(name) > LONGEST_NAME or not SAID_NAME.fullmatch(name) or name.casefold() in taken:
            llm.failures["with no usable name"] += 1
        else:
            theme.name, named = name[0].upper() + name[1:], named + 1
            taken.add(name.casefold())
    log.info("%s named %d of %s.", llm.name, named, counted(len(themes), "new theme"))
    if reasons := ", ".join(f"{count} {reason}" for reason, count in (llm.failures - failures).items()):
        log.warning("Replies that left a theme the name from its own posts: %s.", reasons)


def _make_names_differ(themes: Sequence[Theme]) -> None:
    names: set[str] = set()
    for theme in sorted(themes, key=lambda theme: not theme.is_own):
        while theme.name.casefold() in names:
            theme.name += " (other)"
        names.add(theme.name.casefold())


def urgency_order(posts: int, negative: int) -> tuple[float, int]:
    """By negative posts times their share, so that a large theme of thanks doesn't lead."""
    return -(negative**2) / max(posts, 1), -posts


def theme_of_posts(themes: Sequence[Theme], posts: int) -> Ints:
    """Each post's main theme, as a place in `themes`, or NONE: the user's own first, then the largest."""
    found = np.full(posts, NONE)
    for number, theme in sorted(
        enumerate(themes), key=lambda each: (each[1].is_own, len(each[1].posts), each[1].search)
    ):
        found[theme.posts] = number
    return found


def give_themes(topics: Sequence[Topic], themes: Sequence[Theme], posts: int) -> None:
    """Makes the themes' names differ, and gives each topic the theme of most of its posts."""
    _make_names_differ(themes)
    # Of two that hold as many, the smaller says more.
    themes = sorted(themes, key=lambda theme: (len(theme.posts), theme.search))
    held = np.zeros((posts, len(themes)), bool)
    for column, theme in zip(held.T, themes, strict=True):
        column[theme.posts] = True
    for topic in topics if themes else ():
        counts = held[topic.posts].sum(axis=0)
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


def _strengths(finder: ThemeFinder, keywords: ThemeKeywords) -> Floats:
    found = np.asarray(finder.themes(keywords), np.float32)
    if found.shape[1:] != keywords.weights.shape or not (np.isfinite(found) & (found >= 0)).all():
        raise PluginError(
            "The theme finder must give a row for each theme: each keyword's strength, from zero."
        )
    return found


def read_own_themes(source: Mapping[str, str] | str) -> tuple[list[Definition], str]:
    """The themes, and the search of the SEEN line or "". Lines that share a name are one theme."""
    if isinstance(source, Mapping):
        written = [(f"The theme '{name}'", name, search) for name, search in source.items()]
    else:
        written = list(_lines(Path(source)))
    themes: dict[str, tuple[str, list[str]]] = {}
    for place, name, search in written:
        try:
            if not (name := " ".join(name.split())):
                raise UsageError("Each theme needs a name.")
            parse_query(search)
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None
        themes.setdefault(name.casefold(), (name, []))[1].append(" ".join(search.split()))
    seen = _either(themes.pop(SEEN.casefold(), (SEEN, []))[1])
    return [Definition(name, _either(searches), is_own=True) for name, searches in themes.values()], seen


def themes_text(themes: Sequence[Theme], seen: str) -> str:
    lines = [f"{_quoted(theme.name)}: {theme.search}\n" for theme in themes]
    searches = [theme.search for theme in themes if not theme.is_own]
    seen = " OR ".join(filter(None, [seen, *searches]))
    return HEADER + "".join(lines) + f"\n{SEEN}: {seen}\n" * bool(seen)


def _either(searches: list[str]) -> str:
    return searches[0] if len(searches) == 1 else " OR ".join(f"({search})" for search in searches)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if NEEDS_QUOTES.search(name) else name


def _lines(file: Path) -> Iterator[tuple[str, str, str]]:
    try:
        text = (content := file.read_bytes()).decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"Can't read the themes in {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Can't read the themes in {file}. Save it as UTF-8 text.") from None
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()[:1] not in "#"]
    if not lines:
        raise InputError(f"{file} has no themes. Write a line for each, as in: {EXAMPLE}")
    for number, line in lines:
        if not (found := LINE.fullmatch(line)):
            raise UsageError(f"{file}:{number}: Write a name, a colon and a search, as in: {EXAMPLE}")
        yield f"{file}:{number}", found[2] or found[1].replace('""', '"'), found[3]
