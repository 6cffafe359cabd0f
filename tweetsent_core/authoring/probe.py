"""Asks a shipped encoder how short texts feel, and which words name groups of people."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from tweetsent_core.arrays import Floats, softmax
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.errors import PluginError
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.packs.folder import RESOURCES, pack_folder, read_table
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE, PACK_TABLES
from tweetsent_core.progress import stage
from tweetsent_core.recipe import load_recipe
from tweetsent_core.registry import registry

PROBES = read_mapping(RESOURCES / "authoring" / "probes.yaml")
TEXTS_PER_STEP = 256
DIRECTIONS, DAMPED_FROM = 200, 30
LEAST_LIKENESS = 0.5
SHARED_LETTERS = 6
# A few words alone don't show which directions are ordinary.
BACKGROUND = [word for words in PROBES["known_words"].values() for word in words]


class Probe:
    """It reads with no pack, so what a pack already lists never sways it."""

    def __init__(self) -> None:
        recipe = load_recipe("accurate", ANY_LANGUAGE, PROBES["recipe"])
        if recipe.blend is None:
            raise PluginError("The recipe 'accurate' has no encoder to draft with.")
        self._analyzer, self._encoder = recipe.analyzer, recipe.blend

    def vectors(self, texts: Sequence[str], title: str) -> Floats:
        """A row for each text. It is NaN where the encoder can't read the script."""
        parts = []
        with stage(title, len(texts)) as advance:
            for start in range(0, len(texts), TEXTS_PER_STEP):
                parts.append(self._encoder.vectors(self._analyzer(texts[start : start + TEXTS_PER_STEP])))
                advance(len(parts[-1]))
        return np.concatenate(parts)

    def feeling_of(self, vectors: Floats) -> Floats:
        """From -1, surely negative, to 1, surely positive."""
        shares = softmax(self._encoder.pretrained_scores(vectors, ANY_LANGUAGE))
        feeling: Floats = shares[:, -1] - shares[:, 0]
        return feeling

    def feeling(self, texts: Sequence[str], title: str) -> Floats:
        return self.feeling_of(self.vectors(texts, title)) if texts else np.zeros(0)

    def left_out(self, usage: Usage, words: Sequence[str], most: int) -> dict[str, list[float]]:
        """For each word, the feeling that up to `most` passages of the pool owe to it."""
        passages = [(word, passage) for word in words for passage in usage.passages(word, most)]
        texts = [
            " ".join([*before, *middle, *after])
            for word, (before, after) in passages
            for middle in ([word], [])
        ]
        whole, without = self.feeling(texts, "Leaving words out of posts").reshape(-1, 2).T
        effects: dict[str, list[float]] = {}
        for (word, _), effect in zip(passages, (whole - without).tolist(), strict=True):
            if not np.isnan(effect):
                effects.setdefault(word, []).append(effect)
        return effects


def cosines(vectors: Floats, others: Floats) -> Floats:
    """Taken once the few directions that hold sentiment no longer drown those that hold meaning."""
    centre = vectors.mean(axis=0)
    spreads, directions = np.linalg.eigh((vectors - centre).T @ (vectors - centre))
    spreads, directions = np.sqrt(spreads[::-1].clip(min=1e-6)), directions[:, ::-1]
    evened = directions[:, :DIRECTIONS] / (spreads[:DIRECTIONS] + spreads[DAMPED_FROM])
    left, right = ((part - centre) @ evened for part in (vectors, others))
    lengths = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=1))
    found: Floats = left @ right.T / (lengths + 1e-9)
    return found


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
