"""Ranks the entries that a pool has and a pack lacks, for a person to review."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from tweetsent_core.authoring.suggest_forms import unknown_forms
from tweetsent_core.authoring.suggest_polarity import polar_words
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.io.arrays import string_array
from tweetsent_core.progress import log

KINDS = ("lexicon", "slang", "protected")


@dataclass
class Suggestion:
    """`kind`, `term` and `value` are a row of a file of own words."""

    kind: str
    term: str
    value: str
    uses: int
    evidence: str
    example: str


def suggestions(usage: Usage, top: int, min_count: int) -> list[Suggestion]:
    found: dict[str, list[tuple[int, str, str]]] = {kind: [] for kind in KINDS}
    for felt, _, negative, positive in polar_words(usage, min_count):
        evidence = f"{felt.evidence}; in {negative} negative and {positive} positive posts"
        found["lexicon"].append((usage.number[felt.word], f"{felt.score:g}", evidence))
    if not found["lexicon"]:
        log.warning("No word that the lexicon lacks is clearly felt. A larger pool may hold some.")
    forms = list(unknown_forms(usage, min_count))
    # A sure repair of a fairly common word is worth more than a doubtful one of a very common word.
    for form in sorted(forms, key=lambda form: -(form.score + 0.5) * usage.uses[form.term] ** 0.25):
        if form.normal:
            found["slang"].append((form.term, form.normal, f"fit {form.score:.1f}"))
        else:
            found["protected"].append((form.term, "", "mostly written with a capital"))
    return [
        Suggestion(kind, usage.terms[term], value, int(usage.uses[term]), evidence, usage.example(term))
        for kind, rows in found.items()
        for term, value, evidence in rows[:top]
    ]


def suggestion_table(rows: Sequence[Suggestion]) -> pa.Table:
    def column(name: str) -> pa.Array:
        values = [getattr(suggestion, name) for suggestion in rows]
        return pa.array(values, pa.int64()) if name == "uses" else string_array(values)

    return pa.table({name: column(name) for name in Suggestion.__dataclass_fields__})
