"""Measures the local model, a large one and the two together on the same labelled posts."""

from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from tweetsent_core.codebook import Codebook
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.llm.asking import LargeModel
from tweetsent_core.llm.correction import Known, corrected, gain, margins, verdict
from tweetsent_core.llm.doubts import ONE_CLASS_ONLY, Answered
from tweetsent_core.views import Table, counted

FOLDS = 5


@dataclass
class Trial:
    """`systems` has each one's macro-F1, and its difference from the local model with a 95% interval."""

    posts: int
    systems: dict[str, dict[str, float]]
    verdict: str

    def table(self) -> Table:
        rows = [
            (
                name,
                f"{s['macro_f1']:.1f}",
                *(f"{s[key]:+.1f}" * bool(n) for key in ("difference", "low", "high")),
            )
            for n, (name, s) in enumerate(self.systems.items())
        ]
        return Table(["system", "macro-F1", "difference", "95% from", "to"], rows, range(1, 5))


def try_out(llm: LargeModel, codebook: Codebook, posts: Answered) -> Trial:
    """Asks about a random sample. It is drawn by hash, so a larger limit pays only for the added posts."""
    if codebook.several:
        raise UsageError(ONE_CLASS_ONLY)
    labels, local, keys = posts.local.label_set, posts.local.probabilities, posts.keys()
    gold = np.asarray(posts.gold)
    rows = ((gold != UNLABELLED) & (posts.local.classes != UNLABELLED)).nonzero()[0].tolist()
    rows.sort(key=lambda row: sha256(ascii(keys[row]).encode()).digest())
    llm.announce(len({keys[row] for row in rows}))
    answers = llm.ask([posts.texts[row] for row in rows], codebook, [keys[row][1] for row in rows])
    llm.report()
    if not (said := {row: labels.index(a) for row, a in zip(rows, answers, strict=True) if a is not None}):
        raise InputError(f"{llm.name} labelled no post, so it can't be measured.")
    known = Known(local[list(said)], np.array(list(said.values())), gold[list(said)])
    is_doubtful = margins(known.local).argsort(kind="stable").argsort() < len(said) / 4
    # Copies are next to each other, and so share a fold.
    held_out, fold = known.local.copy(), np.arange(len(said)) * FOLDS // len(said)
    for is_out in (fold == number for number in range(FOLDS)):
        others = Known(*(each[~is_out] for each in known))
        held_out[is_out] = corrected(known.local[is_out], known.said[is_out], others)
    systems = {
        "local": known.local,
        "large": corrected(known.local, known.said),
        "large on the least sure quarter": corrected(
            known.local, np.where(is_doubtful, known.said, UNLABELLED)
        ),
        "large, corrected by the other labels": held_out,
    }
    gains = {name: gain(known, probabilities, labels) for name, probabilities in systems.items()}
    return Trial(
        len(said),
        {
            name: {"macro_f1": score, "difference": lead.value, "low": lead.low, "high": lead.high}
            for name, (score, lead) in gains.items()
        },
        f"On a random {counted(len(said), 'post')} that both answered, {verdict(known, labels, llm.name)}.",
    )
