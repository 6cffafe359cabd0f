"""The posts that shipped models learn from: public sets in a data folder, and resources/labels."""

import csv
import gzip
import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tweetsent_core.packs.folder import RESOURCES, rows
from tweetsent_core.recipe import Recipe, load_recipe

LANGUAGES = ("en", "es", "id")
LABEL_FOLDER = RESOURCES / "labels"
EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u2300-\u23ff\ufe0f\u200d]")
# These steps take a third of a cold run's time, and with letter n-grams a model hardly needs them.
QUICK_ENGLISH = {f"normalize.{step}": False for step in ("vowels", "rewrites", "affixes")} | {
    "normalize.stretch.known": 0
}
# Three stars say nothing sure about the text.
BY_STARS = {"1": "negative", "2": "negative", "4": "positive", "5": "positive"}
STRONG_SCORE, STRONG_TERMS = 2.0, 400
HANDLE, ANONYMOUS = re.compile(r"(?<!\w)@\w+"), ("@user", "@usuario")
# Their labels may not be learned from, but their texts may.
UNLABELLED_SETS = {"id": ("id/idsa-train.csv", "id/indolem-train.csv")}


class Example(NamedTuple):
    lang: str
    text: str
    label: str
    target: str = ""


@cache
def fast_recipe(lang: str) -> Recipe:
    """How a language's shipped model reads posts, and so how the encoder does."""
    return load_recipe(Path(__file__).with_name("fast.yaml"), lang, QUICK_ENGLISH if lang == "en" else {})


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _likeness(text: str) -> str:
    """Equal for copies of a post that differ in links, handles, case or punctuation."""
    return re.sub(r"https?://\S+|@\w+|\W", "", text.lower())[:60]


@dataclass(frozen=True)
class Sources:
    folder: Path

    def examples(self, name: str) -> list[Example]:
        """A public set such as `en/dynasent1-train`, or one of ours such as `labels/es-written`.

        `reviews/es` is labelled by its writers' stars. `addressed/es` has the customers' messages that name
        one account, each with its own label as the label toward that account. `lexicon/es` has the
        commonest terms to which the pack gives a strong score.
        """
        place, stem = name.split("/")
        lang = place if place in LANGUAGES else stem[:2]
        if place == "labels":
            found = self._ours(lang, stem)
        elif place == "reviews":
            table = _table(self.folder / lang / "pool-reviews.csv.gz")
            found = [Example(lang, r["text"], BY_STARS[r["stars"]]) for r in table if r["stars"] in BY_STARS]
        elif place == "lexicon":
            found = _strong_terms(lang)
        elif place == "addressed":
            found = [
                example._replace(target=handles[0])
                for example in self._ours(lang, f"{lang}-customers")
                if len(handles := HANDLE.findall(example.text)) == 1 and handles[0] not in ANONYMOUS
            ]
        else:
            table = _table(self.folder / f"{name}.csv")
            found = [Example(lang, row["text"], row["label"], row.get("target", "")) for row in table]
        if name.endswith("-dev"):
            return found
        return [example for example in found if _likeness(example.text) not in _held_out(self.folder)]

    def pools(self, lang: str) -> dict[str, list[str]]:
        """Each pool's distinct posts, less any that a dev or test set holds."""
        return {
            file.name: [text for text in _texts(file) if _likeness(text) not in _held_out(self.folder)]
            for file in self._pool_files(lang)
        }

    def _pool_files(self, lang: str) -> list[Path]:
        return [
            *sorted((self.folder / lang).glob("pool*.csv*")),
            *(self.folder / name for name in UNLABELLED_SETS.get(lang, ())),
        ]

    def _ours(self, lang: str, stem: str) -> list[Example]:
        cells = [cells for _, cells in rows(LABEL_FOLDER / f"{stem}.tsv")]
        if "-written" in stem:
            return [Example(lang, text, label, *target) for _, label, text, *target in cells]
        files = [*self._pool_files(lang), *sorted((self.folder / lang).glob("*-train.csv"))]
        texts = {key_of(text): text for file in files for text in _texts(file)}
        if missing := {key for key, *_ in cells} - texts.keys():
            raise SystemExit(f"The pools in {self.folder} lack {len(missing)} of the posts in {stem}.tsv.")
        if stem.endswith("-targets"):
            return [Example(lang, texts[k], label, texts[k][int(a) : int(b)]) for k, label, a, b in cells]
        if stem.endswith("-parts"):
            return [Example(lang, texts[key][int(a) : int(b)], label) for key, label, a, b in cells]
        without_emoji = stem.endswith("-without-emoji")
        return [
            Example(lang, EMOJI.sub(" ", texts[key]) if without_emoji else texts[key], label)
            for key, label in cells
        ]


def _strong_terms(lang: str) -> list[Example]:
    language = fast_recipe(lang).analyzer.language
    scores = dict(zip(language.lexicon.terms, language.lexicon.score.tolist(), strict=True))
    terms = [term for term, score in scores.items() if abs(score) >= STRONG_SCORE and term.isalpha()]
    commonest = sorted(terms, key=lambda term: (-language.dictionary.zipf(term), term))[:STRONG_TERMS]
    return [Example(lang, term, "positive" if scores[term] > 0 else "negative") for term in commonest]


def _table(file: Path) -> list[dict[str, str]]:
    """Labels are tied to the hash of a cell as it stands, so nothing here may repair or trim it."""
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


@cache
def _texts(file: Path) -> list[str]:
    return sorted({row["text"] for row in _table(file)})


@cache
def _held_out(folder: Path) -> set[str]:
    """The older SemEval test sets are not among these: `semeval-all-train` is made of them."""
    files = [*folder.glob("*/*-dev.csv"), *folder.glob("*/*-test.csv"), *folder.glob("monitor/airlines.csv")]
    kept = (file for file in files if not re.search(r"20\d\d-", file.name))
    return {_likeness(text) for file in kept for text in _texts(file)} - {""}
