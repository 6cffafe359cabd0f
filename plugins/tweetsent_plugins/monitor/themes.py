"""Finds themes from what keywords mean and what they are used with, so that synonyms and languages meet."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated

import numpy as np
import yaml
from scipy import sparse

from tweetsent.plugin import Bools, Count, Floats, Ints, Matrix, Range, Share, ThemeFinder, ThemeKeywords
from tweetsent_plugins import RESOURCES
from tweetsent_plugins.classifiers.multilingual import TOPIC_ENCODER, network, unit

# Words that are subjects and words that aren't, and what tools/learn_subjects.py learned from them.
LISTED, LEARNED = RESOURCES / "common" / "subject_words.yaml", RESOURCES / "common" / "subjects.json"
FAMILIES = RESOURCES / "common" / "subject_families.yaml"
# In log-odds, how sure that model must be of a subject.
SURE = 0.25
# Words this alike are one subject, however much of the feed it takes up.
INSEPARABLE = 0.5
# The cosines of unrelated words and of synonyms: as the encoder gives them, centred, and between languages.
PLAIN_COSINES, CENTRED_COSINES, TRANSLATED_COSINES = (0.4, 0.8), (0, 0.6), (0.45, 1)
# How alike a word must be to join a family. Groups that share these parts of their posts are one subject.
AKIN, OF_SMALLER, OF_LARGER = 0.6, 0.5, 0.2
# Fewer words than this are a poor sample of a language, so their mean counts for less.
FEW_WORDS = 20
# What the same company, or the very same meaning, counts for without the other.
ALONE = 0.2
# A word names the whole domain if, at these shares of the posts, it has faded to these parts of the usual
# weight; or if it is nearly everywhere. So does any word with this cosine to such a one.
PERVASIVE, FADED, EVERYWHERE, LIKE_DOMAIN = (0.12, 0.25), (0.6, 1.2), 0.6, 0.7
# A family in more of the posts than this may be the domain too.
WIDEST = 0.4
# Fewer posts may well have one subject.
FEWEST_POSTS = 200


@dataclass
class WordGroups(ThemeFinder):
    """Groups the weightiest keywords that are subjects, by their meaning and the words used with them."""

    most: Count = 22
    keywords: Annotated[int, Range(2, 2_000)] = 200
    threshold: Share = 0.15
    # A theme's largest share of all the keywords' weight. Without a limit, one swallows its neighbours.
    largest_share: Share = 0.25

    def families(self, language: str) -> list[list[str]]:
        lines = yaml.safe_load(FAMILIES.read_bytes()).get(language, ())
        return [[term.replace("_", " ") for term in line.split()] for line in lines]

    def themes(self, keywords: ThemeKeywords) -> Floats:
        uses, weights = keywords.present.sum(axis=0), keywords.weights
        merit = weights * np.sqrt(uses) * (uses > 1)
        used = np.argsort(-merit, kind="stable")[: min(self.keywords, np.count_nonzero(merit))]
        if not len(used):
            return np.zeros((0, len(weights)))
        share = uses / max(keywords.present.shape[0], FEWEST_POSTS)
        is_faded = weights < np.median(weights[used]) * np.interp(share, PERVASIVE, FADED, left=0)
        is_domain = is_faded | (share > EVERYWHERE)
        is_family = used >= len(weights) - keywords.families
        domain = [keywords.words[k] for k in (is_domain & (weights > 0)).nonzero()[0]]
        kept, vectors = _subjects(
            [keywords.words[k] for k in used], domain, is_family & (share[used] < WIDEST)
        )
        company = _company(keywords.present[:, used])[np.ix_(kept, kept)]
        used, is_family = used[kept], is_family[kept]
        mass = uses[used] * weights[used]
        language = np.array([keywords.languages[k] if keywords.languages else "" for k in used])
        centred = _centred(vectors, language)
        meaning = np.minimum(_alike(vectors, PLAIN_COSINES), _alike(centred, CENTRED_COSINES))
        likeness = company * (meaning + ALONE) + ALONE * meaning**4
        # A family is a whole subject: it takes in words that are very like it, but no other family.
        likeness *= np.where(is_family | is_family[:, None], np.maximum(meaning, company) > AKIN, 1)
        likeness[is_family & is_family[:, None]] = -np.inf
        group = self._groups(likeness, mass)
        # Words of two languages share no company, so their groups meet by meaning alone.
        firsts, group = np.unique(group, return_inverse=True)
        parts = (group == np.arange(len(firsts))[:, None]) * mass
        across = _alike(unit(parts @ centred), TRANSLATED_COSINES)
        across[language[firsts] == language[firsts, None]] = -1
        group = self._groups(across, parts.sum(axis=1))[group]
        sizes = np.bincount(group, mass)
        members = group == np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes), None]
        members = members[~_echoes(keywords.present[:, used], members, members @ is_family)][: self.most]
        strengths = np.zeros((len(members), len(weights)), np.float32)
        strengths[:, used] = members * weights[used]
        return strengths

    def _groups(self, likeness: Floats, mass: Floats) -> Ints:
        """Average linkage that passes over a merge whose result would be too large."""
        between, group = likeness.copy(), np.arange(len(mass))
        merge_weight, share = np.sqrt(mass), mass / mass.sum()
        np.fill_diagonal(between, -1)
        while len(mass):
            kept, lost = divmod(int(between.argmax()), len(mass))
            if between[kept, lost] <= self.threshold:
                break
            if share[kept] + share[lost] > self.largest_share and between[kept, lost] < INSEPARABLE:
                between[kept, lost] = between[lost, kept] = 0
                continue
            mean = (merge_weight[kept] * between[kept] + merge_weight[lost] * between[lost]) / (
                merge_weight[kept] + merge_weight[lost]
            )
            between[kept] = between[:, kept] = mean
            between[lost] = between[:, lost] = between[kept, kept] = -1
            merge_weight[kept] += merge_weight[lost]
            share[kept] += share[lost]
            group[group == lost] = kept
        return group


def _echoes(present: Matrix, members: Bools, has_family: Bools) -> Bools:
    """Which groups hold much the same posts as a larger one, as "lost" does beside "bag"."""
    held = (present @ sparse.csr_array(members.T)).sign()
    shares = (held.T @ held).toarray() / held.sum(axis=0)
    is_inside = (shares > OF_SMALLER) & (shares.T > OF_LARGER) & (shares > shares.T)
    found: Bools = (is_inside & ~np.outer(has_family, has_family)).any(axis=0)
    return found


def _company(present: Matrix) -> Floats:
    """How alike the keywords are in the words that they are used with."""
    together = (present.T @ present).toarray()
    uses = together.diagonal().copy()
    np.fill_diagonal(together, 0)
    # Chance goes by how many partners a word has, so that the words of long posts aren't all alike.
    partners = together.sum(axis=1)
    chance = np.outer(partners, partners) / max(partners.sum(), 1)
    excess = np.maximum(together - chance - np.sqrt(chance) / 2 - 0.5, 0)
    company = np.sqrt(excess / np.sqrt(np.outer(uses, uses)))
    # A word is part of its own company, which relates words that occur together as well as alike.
    np.fill_diagonal(company, np.maximum(company.max(axis=1), 1e-3))
    company /= np.linalg.norm(company, axis=1, keepdims=True)
    likeness: Floats = company @ company.T
    return likeness


def _centred(vectors: Floats, language: Ints) -> Floats:
    """Words that the encoder hardly knows are all alike to it, until their language's mean is taken off."""
    is_same = language == language[:, None]
    return unit(vectors - is_same @ vectors / is_same.sum(axis=1, keepdims=True).clip(FEW_WORDS))


def _alike(vectors: Floats, cosines: tuple[float, float]) -> Floats:
    return np.interp(vectors @ vectors.T, cosines, (0, 1))


def _subjects(words: list[str], domain: list[str], is_known: Bools) -> tuple[Ints, Floats]:
    """Which words are neither feelings, vague, names nor like the `domain`'s own; and their vectors."""
    listed, head = listed_words(), json.loads(LEARNED.read_bytes())
    # A word of three letters that isn't listed is mostly a code or an abbreviation.
    kept = np.flatnonzero(
        is_known | [listed.get(word, len(word) > 3 or not word.isascii()) for word in words]
    )
    vectors = word_vectors([words[place] for place in kept])
    is_subject = vectors @ head["coef"] + head["intercept"] > SURE
    is_subject &= (vectors @ word_vectors(domain).T).max(axis=1, initial=0) < LIKE_DOMAIN
    # A word that the encoder can't read has the benefit of the doubt.
    is_subject |= (is_known | [word in listed for word in words])[kept] | ~vectors.any(axis=1)
    return kept[is_subject], vectors[is_subject]


@cache
def listed_words() -> dict[str, bool]:
    """Whether each is a subject."""
    kinds = yaml.safe_load(LISTED.read_bytes())
    return {
        word: kind == "subjects" for kind, lists in kinds.items() for word in " ".join(lists.values()).split()
    }


def word_vectors(words: Sequence[str]) -> Floats:
    """Of length one, or zero for a word in a script that the encoder can't read."""
    return unit(np.nan_to_num(network(TOPIC_ENCODER).vectors(words)))
