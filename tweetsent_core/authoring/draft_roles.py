"""Finds negators, contrasts and modifiers: words that the encoder reads as it reads known ones."""

from collections.abc import Container, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.authoring.probe import PROBES, Probe, cosines
from tweetsent_core.authoring.usage import Usage

NO_ROLE = "none"
KNOWN = {word: table for table, words in PROBES["known_words"].items() for word in words}
COMMONEST, NEAREST = 200, 200
TITLE = "Looking for negators and modifiers"
LEAST_LIKENESS = {"negators": 0.4, "contrasts": 0.44, "intensifiers": 0.5, "diminishers": 0.48}
FACTORS = {"intensifiers": "1.4", "diminishers": "0.6"}
LEAST_FLIP = 1.2
# A look-alike of another language's negator flips frames too, but makes little difference to real posts:
# less than this, or than this share of what the strongest negator makes.
LEAST_EFFECT, LEAST_SHARE_OF_STRONGEST = 0.15, 0.45
PASSAGES, FEWEST_PASSAGES = 40, 10
FEWEST_TO_TELL_SIDE = 8


class Entry(NamedTuple):
    table: str
    term: str
    cells: tuple[str, ...]
    evidence: str


class Role(NamedTuple):
    word: str
    table: str
    like: str
    likeness: float
    flip: float
    """How much worse the word makes a good frame than a bad one. Below 0 for all but negators."""


def role_entries(
    probe: Probe, words: Sequence[str], felt: Container[str], usage: Usage | None
) -> tuple[list[Entry], set[str]]:
    """The entries, and the words that were read and show no sign of a role. The commonest come first."""
    vectors = probe.vectors(words, TITLE) if words else np.zeros((0, 0))
    is_read = np.isfinite(vectors.sum(axis=1)).tolist()
    if not (words := list(compress(words, is_read))):
        return [], set()
    roles = _nearest_roles(probe, words, vectors[is_read])
    alike = [
        r
        for table, least in LEAST_LIKENESS.items()
        for r in roles
        if r.table == table and r.likeness >= least
    ]
    flipping = [role.word for role in alike if role.table == "negators" and role.flip >= LEAST_FLIP]
    effects = probe.left_out(usage, flipping, PASSAGES) if usage else {}
    negators = set(flipping) - idle_negators(effects)
    entries = []
    for word, table, like, likeness, flip in alike:
        evidence = f"read like '{like}' ({likeness:.2f})"
        if table == "negators":
            if word not in negators:
                continue
            evidence += f"; flips frames by {flip:.1f}"
            if moved := effects.get(word):
                evidence += f"; moves {len(moved)} posts by {np.abs(moved).mean():.2f}"
        cells = [FACTORS[table]] if table in FACTORS else []
        if usage and table != "contrasts":
            cells += _side(word, felt, usage)
        entries.append(Entry(table, word, tuple(cells), evidence))
    suspects = {role.word for role in roles if role.flip > 0 or role.table == "negators"}
    return entries, set(words) - suspects - {entry.term for entry in entries}


def idle_negators(effects: dict[str, list[float]]) -> set[str]:
    """Those that enough passages show to do little. `effects` is what each passage owes to the word."""
    sizes = {word: np.abs(moved).mean() for word, moved in effects.items() if len(moved) >= FEWEST_PASSAGES}
    least = max(LEAST_EFFECT, LEAST_SHARE_OF_STRONGEST * max(sizes.values(), default=0))
    return {word for word, size in sizes.items() if size < least}


def _side(word: str, felt: Container[str], usage: Usage) -> list[str]:
    """`after` for a word that mostly follows sentiment words. The default needs no cell."""
    places = usage.places(word)
    follows, leads = (
        sum(usage.terms[term] in felt for term in usage.term_of_token[places + step].tolist())
        for step in (-1, 1)
    )
    return ["after"] if follows >= max(FEWEST_TO_TELL_SIDE, 3 * leads) else []


def _nearest_roles(probe: Probe, words: Sequence[str], vectors: Floats) -> list[Role]:
    """For the commonest `words`, which come first, and those most like a known word with a role."""
    known = list(KNOWN)
    alone = cosines(vectors, probe.vectors(known, TITLE))
    has_role = np.array([table != NO_ROLE for table in KNOWN.values()])
    nearest = np.argsort(-alone[:, has_role].max(axis=1), kind="stable")[:NEAREST]
    rows = np.union1d(np.arange(min(COMMONEST, len(words))), nearest)
    tried, frames = [words[row] for row in rows], PROBES["role_frames"]
    texts = [frame.format(word) for frame in frames for word in [*tried, *known]]
    framed = np.nan_to_num(probe.vectors(texts, TITLE)).reshape(len(frames), len(tried) + len(known), -1)
    in_frames = [cosines(part[: len(tried)], part[len(tried) :]) for part in framed]
    likeness = np.mean([alone[rows], *in_frames], axis=0)
    flips = (probe.feeling_of(framed[1]) - probe.feeling_of(framed[0])).tolist()
    return [
        Role(word, KNOWN[known[best]], known[best], float(likeness[row, best]), flips[row])
        for row, (word, best) in enumerate(zip(tried, likeness.argmax(axis=1).tolist(), strict=True))
    ]
