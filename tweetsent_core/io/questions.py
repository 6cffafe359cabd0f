"""A survey's open questions: each has a column of texts, and answer columns that start with its name."""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.options import MAX_POST_CHARS
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.repair import repaired
from tweetsent_core.io.roles import candidates
from tweetsent_core.io.terminal import printable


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
    for question in own[-1:]:
        ours = re.compile(rf"^{re.escape(question)}_(?=prediction$|prediction_lang$|names_target$|p_)")
        posts = replace(posts, table=posts.table.rename_columns([ours.sub("", name) for name in names]))
    return posts
