"""Explains a difference in shares with the monitor's keywords and topics."""

import numpy as np

from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.model.model import Model
from tweetsent_core.model_choice import RULES
from tweetsent_core.recipe import load_recipe
from tweetsent_core.registry import registry
from tweetsent_core.shares.comparison import TOPIC_COLUMNS, Comparison, Sample, Terms, reasons
from tweetsent_core.topics.keywords import NONE, is_handle, read_wording
from tweetsent_core.workflows.monitor import monitor


def add_reasons(comparison: Comparison, sample: Sample) -> None:
    """Fills in the topics and words of each change that is clear. One that may be chance gets none."""
    installed = registry().names("language")
    languages = [code if code in installed else ANY_LANGUAGE for code in sample.languages]
    words = _words(sample, languages, f"{comparison.first} {comparison.second} {comparison.about}")
    topics = Terms.one_each(sample.topics or _topics(sample, set(languages)))
    for label, change in enumerate(comparison.changes):
        if change.is_clear:
            change.topics = reasons(sample, topics, label, change.difference, must_go_with_label=False)
            change.words = reasons(sample, words, label, change.difference, must_go_with_label=True)


def _words(sample: Sample, languages: list[str], names: str) -> Terms:
    """Keywords in their commonest spelling, without handles and the words in `names`."""
    rows: dict[str, list[int]] = {}
    for row, code in enumerate(languages):
        rows.setdefault(code, []).append(row)
    wording = read_wording(sample.texts, rows, {code: load_recipe(RULES, code).analyzer for code in rows})
    own = {*names.lower().split()}
    unwanted = [n for n, word in enumerate(wording.words) if is_handle(word) or word.lstrip("#") in own]
    posts, words, keywords = wording.tokens_of(np.arange(len(sample.texts)))
    kept = (keywords != NONE) & ~np.isin(words, unwanted)
    keywords, spellings = keywords[kept], list(wording.keywords)
    pairs, uses = np.unique(np.stack([keywords, words[kept]]), axis=1, return_counts=True)
    for keyword, word in pairs.T[np.argsort(uses, kind="stable")].tolist():
        spellings[keyword] = wording.words[word]
    return Terms(spellings, posts[kept].astype(np.intp), keywords)


class _AnyWords(Model):
    """The rules give no answer for words that they can't read, and such a post would get no topic."""


def _topics(sample: Sample, languages: set[str]) -> list[str]:
    """The monitor needs sentiment, which is not used here, so the quick rules give it."""
    lang = languages.pop() if len(languages) == 1 else AUTO
    model = _AnyWords(load_recipe(RULES, lang).analyzer) if lang == ANY_LANGUAGE else RULES
    columns = monitor(sample.texts, lang, model=model).post_columns()
    return list(next(columns[name] for name in TOPIC_COLUMNS if name in columns))
