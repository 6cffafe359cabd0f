"""Finds sentiment words, negators, contrasts and modifiers by how the shipped encoder reads them.

A *frame* is a short text with a gap for the word, and a *passage* is a use of the word in the pool.
"""

from collections.abc import Container, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, draw, softmax
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.errors import PluginError
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.progress import stage
from tweetsent_core.recipe import load_recipe

PROBES = read_mapping(RESOURCES / "authoring" / "probes.yaml")
# The words that others are compared with, each with the table of its role.
KNOWN = {word: table for table, words in PROBES["known_words"].items() for word in words}
NO_ROLE = "none"
TEXTS_PER_STEP = 256
# Whitening keeps this many directions. From the second number on, it evens them out only partly.
DIRECTIONS, DAMPED_FROM = 200, 30

# Sentiment words. These are on the scale of a feeling, from -1 to 1.
WORTH_TESTING, CLEAR = 0.4, 0.3
# In the sureness of a word: what its mean move of posts weighs, and the move that is assumed with no posts.
POSTS_WEIGHT, USUAL_MOVE = 0.2, 0.3
TYPICAL_WORDS = 200
PASSAGES, PASSAGE_WEIGHT = 3, 0.4
MOST_TESTED_IN_POSTS = 1_000

# Negators, contrasts and modifiers.
COMMONEST, NEAREST = 200, 100
TITLE_OF_ROLES = "Looking for negators and modifiers"
LEAST_LIKENESS = {"negators": 0.4, "contrasts": 0.44, "intensifiers": 0.5, "diminishers": 0.52}
FACTORS = {"intensifiers": "1.4", "diminishers": "0.6"}
LEAST_FLIP, SURE_FLIP = 0.6, 1.1
# A language's usual contrast is among this many of its commonest words, and at least this like a known one.
CONTRAST_AMONG, LIKE_A_CONTRAST = 60, 0.3
# A look-alike of another language's negator flips frames too, but makes little difference to real posts:
# less than this, or than this share of what the strongest negator makes.
LEAST_EFFECT, LEAST_SHARE_OF_STRONGEST = 0.15, 0.45
ROLE_PASSAGES, FEWEST_PASSAGES = 40, 10
FEWEST_TO_TELL_SIDE = 8


class Probe:
    """A shipped encoder, reading with no pack, so that what a pack already lists never sways it."""

    def __init__(self, encoder: str = "quick") -> None:
        changes = PROBES["recipe"] | {"blend.encoder": PROBES["encoders"][encoder]}
        recipe = load_recipe("accurate", ANY_LANGUAGE, changes)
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
        probabilities = softmax(self._encoder.pretrained_scores(vectors, ANY_LANGUAGE))
        feeling: Floats = probabilities[:, -1] - probabilities[:, 0]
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
    """Cosines of whitened embeddings. Unwhitened, the few directions of sentiment drown all the others."""
    centre = vectors.mean(axis=0)
    spreads, directions = np.linalg.eigh((vectors - centre).T @ (vectors - centre))
    spreads, directions = np.sqrt(spreads[::-1].clip(min=1e-6)), directions[:, ::-1]
    evened = directions[:, :DIRECTIONS] / (spreads[:DIRECTIONS] + spreads[DAMPED_FROM])
    left, right = ((part - centre) @ evened for part in (vectors, others))
    lengths = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=1))
    found: Floats = left @ right.T / (lengths + 1e-9)
    return found


def meanings(words: Sequence[str]) -> Floats:
    """Embeddings of length 1, in which a word lies near its translations."""
    vectors = np.nan_to_num(Probe("translating").vectors(words, "Looking up meanings"))
    unit: Floats = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return unit


class Felt(NamedTuple):
    """The sentiment that the encoder finds in one word."""

    word: str
    in_frames: list[float]
    """How much better than a typical word it makes each frame."""
    in_posts: list[float]
    """What each passage loses when the word is left out."""

    @property
    def feeling(self) -> float:
        total = sum(self.in_frames) + PASSAGE_WEIGHT * sum(self.in_posts)
        return total / (len(self.in_frames) + PASSAGE_WEIGHT * len(self.in_posts))

    @property
    def is_clear(self) -> bool:
        return abs(self.feeling) >= CLEAR

    @property
    def sureness(self) -> float:
        """Its weakest frame decides, since a topic or a look-alike seldom moves them all."""
        sign = np.sign(self.feeling)
        in_posts = sign * np.mean(self.in_posts) if self.in_posts else USUAL_MOVE
        return float((sign * np.array(self.in_frames)).min() + POSTS_WEIGHT * in_posts)

    @property
    def is_plain(self) -> bool:
        return all(abs(effect) < CLEAR for effect in self.in_frames)

    @property
    def score(self) -> float:
        """On the lexicon's scale, in halves."""
        return float(np.sign(self.feeling) * np.clip(round((abs(self.feeling) - 0.1) * 7) / 2, 0.5, 3))

    @property
    def evidence(self) -> str:
        parts = {"in frames": self.in_frames, "in posts": self.in_posts}
        return "; ".join(f"{name} {' '.join(f'{x:+.1f}' for x in xs)}" for name, xs in parts.items() if xs)


def felt_words(
    probe: Probe, words: Sequence[str], usage: Usage | None, weighty: Container[str] = ()
) -> list[Felt]:
    """The words that move the first frame, and the `weighty` ones, in order. Only some are `is_clear`."""
    if not words:
        return []
    typical = [words[row] for row in draw(len(words), TYPICAL_WORDS, 0).tolist()]

    def effects(frame: str, tried: Sequence[str]) -> Floats:
        found = probe.feeling([frame.format(word) for word in [*tried, *typical]], "Trying words in frames")
        moved: Floats = found[: len(tried)] - np.median(np.nan_to_num(found[len(tried) :]))
        return moved

    first, *others = PROBES["neutral_frames"]
    screened = effects(first, words)
    rows = ((np.abs(screened) >= WORTH_TESTING) | [word in weighty for word in words]).nonzero()[0]
    tried = [words[row] for row in rows.tolist()]
    framed = np.column_stack([screened[rows], *(effects(frame, tried) for frame in others)])
    found = [Felt(word, row, []) for word, row in zip(tried, framed.tolist(), strict=True)]
    if not usage:
        return found
    clear = sorted((felt.word for felt in found if felt.is_clear), key=usage.uses_of, reverse=True)
    in_posts = probe.left_out(usage, clear[:MOST_TESTED_IN_POSTS], PASSAGES)
    return [felt._replace(in_posts=in_posts.get(felt.word, [])) for felt in found]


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
    contrast: float
    """How like a known contrast it is between two opposites."""


def role_entries(
    probe: Probe, words: Sequence[str], felt: Container[str], usage: Usage | None
) -> tuple[list[Entry], set[str]]:
    """The entries, and the words that show no sign of a role. `words` has the commonest first."""
    vectors = probe.vectors(words, TITLE_OF_ROLES) if words else np.zeros((0, 0))
    is_read = np.isfinite(vectors.sum(axis=1)).tolist()
    if not (words := list(compress(words, is_read))):
        return [], set()
    roles = _nearest_roles(probe, words, vectors[is_read], felt)
    alike, commonest = [], set(words[:COMMONEST])
    usual_contrast = max(roles[:CONTRAST_AMONG], key=lambda role: role.contrast)
    for role in roles:
        # Alone, a short common word may be read like anything, so what it does in a frame decides.
        if role.word in commonest and role.flip >= SURE_FLIP:
            alike.append(role._replace(table="negators"))
        elif role.likeness >= LEAST_LIKENESS.get(role.table, np.inf):
            alike.append(role)
        elif role is usual_contrast and role.contrast >= LIKE_A_CONTRAST:
            like = PROBES["known_words"]["contrasts"][0]
            alike.append(role._replace(table="contrasts", like=like, likeness=role.contrast))
    alike.sort(key=lambda role: list(LEAST_LIKENESS).index(role.table))
    flipping = [role.word for role in alike if role.table == "negators" and role.flip >= LEAST_FLIP]
    effects = probe.left_out(usage, flipping, ROLE_PASSAGES) if usage else {}
    negators = set(flipping) - idle_negators(effects)
    entries = []
    for word, table, like, likeness, flip, _ in alike:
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
    suspects = {role.word for role in roles if role.flip > 0 or role.table in ("negators", "contrasts")}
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


def _nearest_roles(probe: Probe, words: Sequence[str], vectors: Floats, felt: Container[str]) -> list[Role]:
    """For the commonest `words`, which come first, and those most like a known word with a role."""
    known, tables = list(KNOWN), np.array(list(KNOWN.values()))
    alone = cosines(vectors, probe.vectors(known, TITLE_OF_ROLES))
    nearest = np.argsort(-alone[:, tables != NO_ROLE].max(axis=1), kind="stable")[:NEAREST]
    rows = np.union1d(np.arange(min(COMMONEST, len(words))), nearest)
    tried = [words[row] for row in rows]

    def framed(frames: list[str], *fillers: str) -> tuple[list[Floats], Floats]:
        """The likeness to each known word in each frame, and the flip between the first two frames."""
        texts = [frame.format(word, *fillers) for frame in frames for word in [*tried, *known]]
        parts = np.split(np.nan_to_num(probe.vectors(texts, TITLE_OF_ROLES)), len(frames))
        flips = (probe.feeling_of(parts[1]) - probe.feeling_of(parts[0]))[: len(tried)]
        return [cosines(part[: len(tried)], part[len(tried) :]) for part in parts], flips

    likeness = np.mean([alone[rows], *framed(PROBES["role_frames"])[0]], axis=0)
    own = [framed(PROBES["own_frames"], *pair) for pair in _opposites([w for w in words if w in felt])]
    flips = np.mean([flip for _, flip in own], axis=0).tolist()
    between = np.max([in_frames[-1] for in_frames, _ in own], axis=0)[:, tables == "contrasts"].max(axis=1)
    return [
        Role(word, KNOWN[known[best]], known[best], float(likeness[row, best]), flips[row], between[row])
        for row, (word, best) in enumerate(zip(tried, likeness.argmax(axis=1).tolist(), strict=True))
    ]


def _opposites(felt: Sequence[str]) -> list[list[str]]:
    """The sentiment words that are nearest to each known pair. With none, it is the pair itself."""
    pairs: list[list[str]] = PROBES["opposites"]
    if not (own := [word for word in felt if not any(word in pair for pair in pairs)]):
        return pairs
    vectors = meanings(own)
    return [[own[row] for row in (vectors @ meanings(pair).T).argmax(axis=0)] for pair in pairs]
