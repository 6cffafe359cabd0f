"""How right a drafted pack is, against a finished one. docs/add-a-language.md gives the method.

python tests/benchmarks/drafts.py PACK POOL.csv FOLDER [LABELLED.csv ...]

PACK is the finished pack. The draft is written to FOLDER, unless one is already there.
"""

import csv
import sys
from pathlib import Path

import numpy as np

from tweetsent_core import evaluate, load_model, new_pack
from tweetsent_core.annotation.label_column import read_labelled
from tweetsent_core.arrays import draw
from tweetsent_core.authoring import people
from tweetsent_core.authoring.opening import find_pack, pack_analyzer
from tweetsent_core.io.options import DEFAULT_OPTIONS
from tweetsent_core.labels import LABELS
from tweetsent_core.model.model import Model
from tweetsent_core.packs.folder import RESOURCES, read_pack, read_table
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE, PACK_TABLES
from tweetsent_core.reading import read_all

POOL_POSTS, MOST_USED = 3_000, 200
ROLES = ("negators", "contrasts", "intensifiers", "diminishers")


def hold_out(code):
    """The draft may not look at the finished pack's own tables."""
    people.BY_LANGUAGE.pop(code, None)
    for table in ("people", "lexicon"):
        terms = people.shipped_terms(table)
        terms.clear()
        for file in sorted(RESOURCES.glob(f"*/{table}.tsv")):
            terms |= {} if file.parent.name == code else read_table(file, PACK_TABLES[table])


def compare_lexicon(folder, finished):
    """An entry is right if the finished pack gives the word a score of the same sign."""
    with (folder / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == "lexicon"]
    words = [row["term"] for row in sorted(rows, key=lambda row: -int(row["uses"]))]
    lexicon, batch = read_pack(folder).lexicon, finished(words[:MOST_USED])
    theirs = batch.sum(finished.language.lexicon.score[batch.entries])
    wrong = [word for word, score in zip(words, theirs, strict=False) if lexicon[word][0] * score <= 0]
    print(f"lexicon: {len(words):,} entries; {len(theirs) - len(wrong)} of the {len(theirs)} most used right")
    print("  the others:", *wrong)


def compare_small_tables(draft, finished):
    for table in ROLES:
        terms, theirs = list(getattr(draft, table)), finished.language.table(table)
        wrong = [term for term in terms if finished.language.slang.get(term, term) not in theirs]
        print(
            f"{table}: {len(terms) - len(wrong)} of {len(terms)} are right;", *terms, "- the others:", *wrong
        )


def compare_people(draft, finished):
    listed = [t for t, kind in finished.language.tables.people.items() if kind in GROUPS_OF_PEOPLE]
    if words := [term for term in listed if term.isalpha()]:
        found, zipf = people.group_words(words), finished.language.dictionary.zipf
        common = [word for word in words if zipf(word) >= 3.5]
        print(
            f"people: {len(found)} of {len(words):,} are recognised; of the {len(common)} common ones,",
            f"{len(draft.people.keys() & common)} listed, {len(draft.lexicon.keys() & common)} scored",
        )


def main(pack, pool, output, *labelled):
    finished = pack_analyzer(find_pack(pack))
    hold_out(code := finished.language.code)
    if not (folder := Path(output, f"{code}-d")).exists():
        posts = read_all([pool], DEFAULT_OPTIONS).texts
        new_pack(
            folder.name, folder, data_only=True, posts=[posts[n] for n in draw(len(posts), POOL_POSTS, 0)]
        )
    compare_lexicon(folder, finished)
    compare_small_tables(read_pack(folder), finished)
    compare_people(read_pack(folder), finished)
    models = {"rules": Model(pack_analyzer(folder)), "model": load_model(folder / "model.tweetsent")}
    for file in labelled:
        texts, gold = read_labelled([file])
        scores = {
            name: evaluate(m.predict(texts), np.array(LABELS)[gold]).macro_f1 for name, m in models.items()
        }
        print(f"{Path(file).name}: macro-F1", *(f"{name} {score:.1f}" for name, score in scores.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
