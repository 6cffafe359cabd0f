"""Keeps the labels that teach a model apart from those that audit it."""

from collections.abc import Iterable, Sequence

import numpy as np

from tweetsent_core.annotation.journal import AUDIT, AUDIT_ROW, MARK, key_of
from tweetsent_core.annotation.label_column import own_column
from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.progress import log
from tweetsent_core.text.copies import copies_of

# Under this key of its `about`, a model keeps a trace of the posts whose labels it learned from: so many
# digits of each one's key, which is too few to work a post out from, and for so many posts at most.
TAUGHT, DIGITS, MOST_TRACED = "taught", 6, 5_000


def audited_texts(posts: PostBatch, labels: Ints) -> list[str]:
    """The labelled rows that come from an audit sheet, or that labelled.csv marks as audit."""
    numbers, marks = own_column(posts, AUDIT_ROW), own_column(posts, MARK)
    rows = (labels != UNLABELLED).nonzero()[0].tolist()
    return [posts.texts[n] for n in rows if (numbers and numbers[n]) or (marks and marks[n].lower() == AUDIT)]


def without_audit(labels: Ints, labelled_texts: Sequence[str], audited: Sequence[str]) -> Ints:
    """Less the labels of the audited posts and their copies. There is a text for each label that is given."""
    held_out = (labels != UNLABELLED).nonzero()[0][copies_of(labelled_texts, audited)]
    if len(held_out):
        log.warning("%d labels are of audit posts or their copies, which never teach a model.", len(held_out))
    kept = labels.copy()
    kept[held_out] = UNLABELLED
    return kept


def trace_taught(model: TrainedModel, texts: Iterable[str]) -> None:
    if keys := sorted(set(map(key_of, texts))):
        model.about[TAUGHT] = "".join(key[-DIGITS:] for key in keys[:MOST_TRACED])


def was_taught(models: Iterable[Model], texts: Sequence[str]) -> Bools:
    trace = "".join(model.about.get(TAUGHT, "") for model in models if isinstance(model, TrainedModel))
    taught = {trace[start : start + DIGITS] for start in range(0, len(trace), DIGITS)}
    return np.array([bool(taught) and key_of(text)[-DIGITS:] in taught for text in texts], bool)
