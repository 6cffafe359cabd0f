"""Spots words for groups of people. What the encoder feels about them must not enter a lexicon."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from tweetsent_core.authoring.probe import PROBES, Probe, cosines
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.packs.folder import pack_folder, read_table
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE, PACK_TABLES
from tweetsent_core.registry import registry

LEAST_LIKENESS = 0.5
SHARED_LETTERS = 6
# A few words alone don't show which directions are ordinary.
BACKGROUND = [word for words in PROBES["known_words"].values() for word in words]


def group_words(probe: Probe, words: Sequence[str]) -> set[str]:
    """Those that the encoder reads like such a word, or that begin like one of an installed pack."""
    groups = PROBES["groups"]
    vectors = np.nan_to_num(probe.vectors([*words, *BACKGROUND, *groups], "Looking for groups of people"))
    likeness = cosines(vectors, vectors[-len(groups) :]).max(axis=1)
    openings = {
        _opening(term)
        for code in registry().names("language")
        for term, kind in read_table(pack_folder(code) / "people.tsv", PACK_TABLES["people"]).items()
        if kind in GROUPS_OF_PEOPLE and " " not in term
    }
    return {*compress(words, likeness >= LEAST_LIKENESS), *(w for w in words if _opening(w) in openings)}


def _opening(word: str) -> str:
    return without_accents(word)[:SHARED_LETTERS]
