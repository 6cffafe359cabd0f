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
from tweetsent_core.labels import LABELS, NEUTRAL
from tweetsent_core.model.model import read_model
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL, Fault, read_table, rows
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE, PACK_TABLES
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.tokens import Kind

GROUPS = {word: kind for kind, words in PROBES["groups"].items() for word in words}
# A word's cosine with a known group, and by how much that must beat its cosine with any other known word.
LEAST_LIKE_A_GROUP, LEAST_MARGIN = 0.75, 0.06
# Many words that the encoder hardly knows lie near the short words for men and women.
LEAST_LIKENESS = np.array([0.89 if kind == "sex" else LEAST_LIKE_A_GROUP for kind in GROUPS.values()])
# A word that is spelt like a listed term must be read like it too. Short words are alike by chance.
LEAST_LIKE_IN_SPELLING, LEAST_LIKE_ITS_COGNATE, SHORTEST_COGNATE, SHARED_OPENING = 0.8, 0.87, 5, 3
# With this comment, a lexicon's author says that the words which follow are slurs, or have another sense.
EXCUSE = "# Not for people:"


@cache
def shipped_terms(table: str) -> dict[str, object]:
    files = sorted(RESOURCES.glob(f"*/{table}.tsv"))
    return {term: value for file in files for term, value in read_table(file, PACK_TABLES[table]).items()}


def group_words(words: Iterable[str]) -> dict[str, str]:
    """The words that are read like a group's name, or are a cognate of a shipped pack's, with their kind."""
    if not (words := list(words)):
        return {}
    vectors, kinds = meanings(words), list(GROUPS.values())
    to_groups, to_others = np.split(vectors @ _known_vectors().T, [len(GROUPS)], axis=1)
    to_groups *= to_groups >= LEAST_LIKENESS
    is_group = to_groups.max(axis=1) >= to_others.max(axis=1).clip(min=0) + LEAST_MARGIN
    found = {words[row]: kinds[to_groups[row].argmax()] for row in is_group.nonzero()[0]}
    if cognates := list(_cognates(words)):
        for (row, _, kind), theirs in zip(cognates, meanings([c[1] for c in cognates]), strict=True):
            if vectors[row] @ theirs >= LEAST_LIKE_ITS_COGNATE:
                found[words[row]] = kind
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
    return meanings([*GROUPS, *PROBES["near_groups"]])


def people_faults(folder: Path, analyzer: Analyzer) -> Iterator[Fault]:
    """Words for groups that the rules or the model score, whether or not people.tsv lists them."""
    file, language = folder / "lexicon.tsv", analyzer.language
    comments = re.findall(rf"(?mi)^{EXCUSE}(.*)", file.read_text("utf-8-sig") if file.exists() else "")
    excused = set(" ".join(comments).lower().replace(",", " ").split())
    lines = {language.writing.term(cells[0]): line for line, cells in rows(file)}
    listed = {term: kind for term, kind in language.tables.people.items() if kind in GROUPS_OF_PEOPLE}
    # The shipped lexicons need no encoder: their people.tsv says which words are for people.
    unread = lines.keys() - shipped_terms("lexicon").keys() - listed.keys()
    scored = [term for term in sorted(unread) if any(language.tables.lexicon.get(term, ()))]
    groups = group_words(scored) | listed
    terms = [term for term in groups if " " not in term and term not in excused]
    batch, lexicon = analyzer(terms), language.lexicon
    for post in batch.sum(lexicon.bears_sentiment[batch.entries]).nonzero()[0].tolist():
        term = terms[post]
        yield Fault(
            file,
            lines.get(term, 1),
            f"'{term}' has a score, but {'is' if term in listed else 'seems to be'} a word for people "
            f"({groups[term]}). List it in people.tsv, and delete its row or score it 0. "
            f"If it is a slur or means something else, add the line '{EXCUSE} {term}'",
        )
    with suppress(TweetsentError):  # a missing model is no fault, and a damaged one is reported elsewhere
        model = read_model(folder / SHIPPED_MODEL)
        read, labels = model.analyzer(terms), model.predict(terms).labels
        is_moved = (read.sum(read.kinds == Kind.WORD) > 0) & (np.array(labels) != LABELS[NEUTRAL])
        if moved := list(compress(terms, is_moved)):
            message = f"the model scores words for people, such as '{moved[0]}'; run `tweetsent pack train`"
            yield Fault(folder / SHIPPED_MODEL, 1, message)
