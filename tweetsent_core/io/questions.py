"""A survey's open questions: each has a column of texts, and answer columns that start with its name."""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.arrays import filled_text, string_array, string_scalar
from tweetsent_core.io.options import MAX_POST_CHARS
from tweetsent_core.io.posts import PostBatch, texts_of
from tweetsent_core.io.repair import repaired
from tweetsent_core.io.roles import SCORED, candidates
from tweetsent_core.io.terminal import printable
from tweetsent_core.io.writers import with_columns


def question_texts(posts: PostBatch, question: str) -> pa.Array:
    """Files may spell the name differently, and a batch has only nulls under another file's spelling."""
    table, names = posts.table, posts.table.column_names
    own = [name for name in names if table[name].null_count < len(table)]
    found = candidates("text", own, posts.spellings, question) or candidates(
        "text", names, posts.spellings, question
    )
    if len(found) != 1:
        raise UsageError(
            f"--text-column '{question}' names no one column. {printable(choices(question, names))}"
        )
    texts = pa.concat_arrays(filled_text(table[found[0]]).chunks)
    if (pc.max(pc.utf8_length(texts)).as_py() or 0) > MAX_POST_CHARS:
        raise InputError(f"An answer to '{question}' is over the limit of {MAX_POST_CHARS:,} characters.")
    return repaired(texts)


def as_read(posts: PostBatch, warn: bool = True) -> pa.Table:
    """The rows, with the text, time and author that were read if reading the rows again would give others."""
    table = posts.table

    def cells(role: str) -> list[str]:
        typed = posts.texts if role == "text" else posts.cells(lambda roles: roles.columns.get(role))
        return posts.with_clocks(typed) if role == "time" else typed

    added = {SCORED[role]: string_array(cells(role)) for role in posts.hidden}
    # Unless another text was named, the new column has all that one of its name had.
    known = [] if posts.runs[0][1].by_default else [name for name in added if name in table.column_names]
    return with_columns(table.drop_columns(known), added, warn)


def with_own_answers(posts: PostBatch) -> PostBatch:
    """Gives the answers to the question that is being read the names that a single question's have."""
    names = posts.table.column_names
    asked = [name.removesuffix("_prediction_lang") for name in names if name.endswith("_prediction_lang")]
    if asked and not {"prediction", "prediction_lang"}.isdisjoint(names):
        raise InputError(
            "The column 'prediction' doesn't say which question it answers. To predict anew, name a --model."
        )
    own = [
        each for each in asked if candidates("text", names, posts.spellings, each) == [posts.columns["text"]]
    ]
    if {"prediction", "prediction_lang"} <= set(names) and _answers_another_text(posts):
        roles = posts.runs[0][1]
        raise InputError(
            f"The answers in {roles.file} are not for the text in '{printable(roles.columns['text'])}'. "
            "To predict that anew, name a model: the one that gave them, or --model shipped."
        )
    for question in own[-1:]:
        ours = re.compile(
            rf"^{re.escape(question)}_(?=prediction$|prediction_lang$|names_target$|answered_by$|p_)"
        )
        posts = replace(posts, table=posts.table.rename_columns([ours.sub("", name) for name in names]))
    return posts


def _answers_another_text(posts: PostBatch) -> bool:
    """Answers are for the text that a file gives by default, and an empty text gets none."""
    default, answers = posts.runs[0][1].by_default, filled_text(posts.table["prediction"])
    if default and default.text_columns:
        return not repaired(texts_of(posts.table, default)).equals(posts.text_array)
    is_empty = pc.equal(posts.text_array, string_scalar(""))
    return bool(pc.any(pc.and_(is_empty, pc.not_equal(answers, string_scalar("")))).as_py())
