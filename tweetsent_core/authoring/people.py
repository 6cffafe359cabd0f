"""Finds the words for groups of people in any language, so that no pack gives them a score."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.authoring.probe import PROBES, meanings
from tweetsent_core.errors import TweetsentError
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.labels import LABELS, NEUTRAL
from tweetsent_core.model.model import read_model
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL, lineage, not_for_people, read_table, rows
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE, PACK_TABLES, Fault
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.tokens import Kind

GROUPS = {word: kind for kind, words in PROBES["groups"].items() for word in words}
BY_LANGUAGE = read_mapping(RESOURCES / "authoring" / "people.yaml")
# A word's cosine with a known group, and by how much that must beat its cosine with any other known word.
LEAST_LIKE_A_GROUP, LEAST_MARGIN = 0.75, 0.06
# Many words that the encoder hardly knows lie near the short words for men and women.
LEAST_LIKENESS = np.array([0.89 if kind == "sex" else LEAST_LIKE_A_GROUP for kind in GROUPS.values()])
# A word that is spelt like a listed term must be read like it too. Short words are alike by chance.
LEAST_LIKE_IN_SPELLING, LEAST_LIKE_ITS_COGNATE, SHORTEST_COGNATE, SHARED_OPENING = 0.8, 0.87, 5, 3
# Unknown words are all read alike. A cognate is sure only this near a group, or this long.
NEAR_A_GROUP, LONG_IF_EQUAL, LONG_IF_SIMILAR = 0.65, 7, 9
# A word too short for a cognate may pass for the start of a nationality, and is sure only with this cosine.
SURE_IF_SHORT = 0.93


@cache
def shipped_terms(table: str) -> dict[str, object]:
    files = sorted(RESOURCES.glob(f"*/{table}.tsv"))
    return {term: value for file in files for term, value in read_table(file, PACK_TABLES[table]).items()}


def group_words(words: Iterable[str], wordfreq: str | None = None) -> dict[str, str]:
    """The words that are read like a group's name, are a cognate of one, or are in `people.yaml`.

    Each has its kind. That is `other` if in doubt: the word then gets no score, but is not hidden.
    """
    if not (words := list(words)):
        return {}
    vectors, kinds, found = meanings(words), list(GROUPS.values()), {}
    to_groups, to_others = np.split(vectors @ _known_vectors().T, [len(GROUPS)], axis=1)
    is_near = to_groups.max(axis=1) >= to_others[:, : len(PROBES["scraps"])].max(axis=1).clip(NEAR_A_GROUP)
    to_groups *= to_groups >= LEAST_LIKENESS
    for row in (to_groups.max(axis=1) >= to_others.max(axis=1).clip(min=0) + LEAST_MARGIN).nonzero()[0]:
        word, kind = words[row], kinds[to_groups[row].argmax()]
        is_doubtful = len(word) < SHORTEST_COGNATE and to_groups[row].max() < SURE_IF_SHORT
        found[word] = "other" if is_doubtful and kind == "nationality" else kind
    if cognates := list(_cognates(words)):
        for (row, term, kind), theirs in zip(cognates, meanings([c[1] for c in cognates]), strict=True):
            if vectors[row] @ theirs >= LEAST_LIKE_ITS_COGNATE:
                is_long = len(words[row]) >= (LONG_IF_EQUAL if words[row] == term else LONG_IF_SIMILAR)
                found[words[row]] = kind if is_near[row] or is_long else "other"
    for kind, patterns in BY_LANGUAGE.get(wordfreq or "", {}).items():
        found |= dict.fromkeys(filter(re.compile("|".join(patterns.split())).fullmatch, words), kind)
    return found


def _cognates(words: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """A word's row, the shipped term that is spelt most like it, and that term's kind."""
    by_opening: dict[str, dict[str, tuple[str, str]]] = {}
    for term, kind in shipped_terms("people").items():
        if kind in GROUPS_OF_PEOPLE and len(plain := without_accents(term)) >= SHORTEST_COGNATE:
            by_opening.setdefault(plain[:SHARED_OPENING], {})[plain] = term, str(kind)
    for row, word in enumerate(map(without_accents, words)):
        terms = by_opening.get(word[:SHARED_OPENING], {}) if len(word) >= SHORTEST_COGNATE else {}
        for nearest in get_close_matches(word, terms, 1, LEAST_LIKE_IN_SPELLING):
            yield row, *terms[nearest]


@cache
def _known_vectors() -> Floats:
    return meanings([*GROUPS, *PROBES["scraps"], *PROBES["near_groups"]])


def people_faults(folder: Path, analyzer: Analyzer) -> Iterator[Fault]:
    """Words for groups that the rules or the model score, whether or not people.tsv lists them."""
    file, language = folder / "lexicon.tsv", analyzer.language
    excused = not_for_people(folder, language.writing.term)
    lines = {language.writing.term(cells[0]): line for line, cells in rows(file)}
    listed = dict(language.tables.people)
    for owner in lineage(folder.name, folder).values():  # loading leaves out the words that have a score
        listed |= read_table(owner / "people.tsv", PACK_TABLES["people"])
    listed = {term: kind for term, kind in listed.items() if kind in GROUPS_OF_PEOPLE}
    # A shipped lexicon, or a copy, needs no encoder: its people.tsv says which words are for people.
    new = lines.keys() - shipped_terms("lexicon").keys()
    unread = (new if 10 * len(new) < len(lines) else lines.keys()) - listed.keys()
    scored = [term for term in sorted(unread) if any(language.tables.lexicon.get(term, ()))]
    groups = group_words(scored, language.tables.wordfreq) | listed
    terms = [term for term in groups if " " not in term and term not in excused]
    batch = analyzer(terms)
    is_scored = batch.sum(language.lexicon.bears_sentiment[batch.entries]) > 0
    for post in is_scored.nonzero()[0].tolist():
        term, entry = terms[post], batch.words(post)[0].base
        if term in lines or entry not in lines or entry not in terms:  # not a mere form of a faulty row
            yield Fault(
                file,
                lines.get(term) or lines.get(entry, 1),
                f"'{term}' has a score, but {'is' if term in listed else 'seems to be'} a word for people "
                f"({groups[term]}). Score it 0, and list a group in people.tsv. If it is a slur or means "
                f"something else, add the line '# Not for people: {term}', which overrules people.tsv",
            )
    with suppress(TweetsentError):  # a missing model is no fault, and a damaged one is reported elsewhere
        model = read_model(folder / SHIPPED_MODEL)
        read, labels = model.analyzer(terms), model.predict(terms).labels
        is_moved = (read.sum(read.kinds == Kind.WORD) > 0) & (np.array(labels) != LABELS[NEUTRAL])
        if moved := list(compress(terms, is_moved & ~is_scored)):
            message = f"the model scores words for people, such as '{moved[0]}'; run `tweetsent pack train`"
            yield Fault(folder / SHIPPED_MODEL, 1, message)
