"""Explains a difference in shares with the monitor's keywords and topics."""

import csv
from itertools import compress
from operator import eq
from pathlib import Path

import numpy as np

from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.model.model import Model
from tweetsent_core.model_choice import RULES
from tweetsent_core.recipe import load_recipe
from tweetsent_core.registry import registry
from tweetsent_core.shares.comparison import Comparison, Sample, Terms, reasons
from tweetsent_core.text.vocabulary import Splitter
from tweetsent_core.topics.feed import make_feed
from tweetsent_core.topics.keywords import NONE, read_wording
from tweetsent_core.topics.monitor import Monitor
from tweetsent_core.topics.results import THEMES
from tweetsent_core.topics.state import State


def add_reasons(comparison: Comparison, sample: Sample) -> None:
    """Fills in the topics and words of each change that is clear. One that may be chance gets none."""
    installed = registry().names("language")
    languages = [code if code in installed else ANY_LANGUAGE for code in sample.languages]
    words = _words(sample, languages, f"{comparison.first} {comparison.second} {comparison.about}")
    topics = _topics(sample, set(languages))
    for label, change in enumerate(comparison.changes):
        if change.is_clear:
            change.topics = reasons(sample, topics, label, change.difference, must_go_with_label=False)
            change.words = reasons(sample, words, label, change.difference, must_go_with_label=True)


def _words(sample: Sample, languages: list[str], names: str) -> Terms:
    """Keywords in their commonest spelling, without handles and the words in `names`."""
    rows: dict[str, list[int]] = {}
    for row, code in enumerate(languages):
        rows.setdefault(code, []).append(row)
    analyzers = {code: load_recipe(RULES, code).analyzer for code in rows}
    wording = read_wording(Splitter()(sample.texts), rows, analyzers)
    own = {*names.lower().split()}
    unwanted = [n for n, word in enumerate(wording.words) if wording.is_handle[n] or word.lstrip("#") in own]
    posts, words, keywords = wording.tokens_of(np.arange(len(sample.texts)))
    kept = (keywords != NONE) & ~np.isin(words, unwanted)
    keywords, spellings = keywords[kept], list(wording.keywords)
    pairs, uses = np.unique(np.stack([keywords, words[kept]]), axis=1, return_counts=True)
    for keyword, word in pairs.T[np.argsort(uses, kind="stable")].tolist():
        spellings[keyword] = wording.words[word]
    return Terms(spellings, posts[kept].astype(np.intp), keywords)


class _AnyWords(Model):
    """The rules give no answer for words that they can't read, and such a post would get no topic."""


def _topics(sample: Sample, languages: set[str]) -> Terms:
    """One run's themes may be unknown to another, so one list of themes is applied to both groups here."""
    files = [Path(name).with_name(THEMES) for name in sample.monitored]
    known = {theme[0].casefold(): theme for file in files if file.is_file() for theme in _searches(file)}
    if sample.topics:
        sides = (set(compress(sample.topics, side)) for side in (sample.is_second, ~sample.is_second))
        if not sample.monitored or (len(sample.monitored) == 1 and not known and eq(*sides)):
            return Terms.one_each(sample.topics)
    lang = languages.pop() if len(languages) == 1 else AUTO
    model = _AnyWords(load_recipe(RULES, lang).analyzer) if lang == ANY_LANGUAGE else None
    feed = make_feed(sample.texts, None, None, (), None, None, None, None)
    setup = Monitor(lang, "monitor", model, (), (), dict(known.values()))
    found = setup.run(feed, tune=False, before=State(), earlier=lambda: feed)
    aspects = found.aspect_columns()
    posts, (names, themes) = aspects["row"] - 1, np.unique(aspects["theme"], return_inverse=True)
    # "Good food, awful seat" is a negative post, but no complaint about food.
    said = aspects["prediction"]
    fits = (said == np.array(found.predictions.labels)[posts]) | (not sample.label_set.is_sentiment)
    fits |= said == sample.label_set.named(sample.classes)[posts]
    return Terms(names.tolist(), posts[fits], themes[fits])


def _searches(file: Path) -> list[tuple[str, str]]:
    """Each theme's name and search. An earlier release's themes.csv has none."""
    with file.open(encoding="utf-8-sig", errors="replace", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row.get("theme") and row.get("search")]
    return [(row["theme"], row["search"].removeprefix("'")) for row in rows]  # it may look like a formula
