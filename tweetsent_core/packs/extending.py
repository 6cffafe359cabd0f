"""Lays a pack's tables over those of the pack that it extends, or of a close language that it mixes in."""

from dataclasses import replace
from typing import Any

from tweetsent_core.packs.own_words import ROLES, with_own_words
from tweetsent_core.packs.tables import PACK_TABLES, Tables

MEANINGFUL = ("lexicon", "slang", *ROLES)


def neutralised(own: Tables, removed: set[str], parent: Tables) -> Tables:
    """A word that loses its meaning gets the score 0, or a stem, a guest or a model would give it one."""
    meaningful = {term for name in MEANINGFUL for term in getattr(parent, name)}
    rules = {rule[0] for rule in (*parent.affixes, *parent.rewrites)}
    words = {term for term in removed - rules | own.stopwords.keys() & meaningful if " " not in term}
    return replace(own, lexicon=dict.fromkeys(sorted(words - own.slang.keys()), (0.0, None)) | own.lexicon)


def extended(parent: Tables, own: Tables, removed: set[str]) -> Tables:
    """The pack's entries replace whatever its parent says of the same terms, and its rules come first."""
    kept = {name: _without(getattr(parent, name), removed) for name in PACK_TABLES}
    tables = with_own_words(replace(parent, **kept), own)
    scale = sum(parent.words.values()) / sum(own.words.values()) if parent.words and own.words else 1
    has_other_list = own.wordfreq not in (None, parent.wordfreq)
    return replace(
        tables,
        code=own.code,
        root=parent.root or parent.code,
        wordfreq=own.wordfreq or parent.wordfreq,
        borrows=list(dict.fromkeys([*parent.borrows, *own.borrows])),
        scripts=own.scripts,
        dotless_i=own.dotless_i,
        elision=own.elision,
        protected=_without(tables.protected, own.slang.keys() - own.protected.keys()),
        ratings=tables.ratings | own.ratings,
        non_answers=tables.non_answers | own.non_answers,
        words=tables.words | {word: count * scale for word, count in own.words.items()},
        affixes=[*own.affixes, *(rule for rule in parent.affixes if rule[0] not in removed)],
        rewrites=[*own.rewrites, *(rule for rule in parent.rewrites if rule[0] not in removed)],
        # The parent's words are still no misspellings.
        neighbours=parent.neighbours + [Tables(parent.code, wordfreq=parent.wordfreq)] * has_other_list,
    )


def with_close_guest(tables: Tables, guest: Tables) -> Tables:
    """Close languages share most words, and which of them uses one more says nothing of its meaning."""
    listed = {term for name in (*MEANINGFUL, "stopwords", "protected") for term in getattr(tables, name)}
    shared = {name: _without(getattr(guest, name), listed) | getattr(tables, name) for name in MEANINGFUL}
    return replace(tables, **shared)


def _without(table: dict[str, Any], terms: set[str]) -> Any:
    return {term: value for term, value in table.items() if term not in terms}
