"""The posts that shares are of: which rows are one post, what each is about, and the answer for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.annotation.label_column import own_column, spellings_of
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.inputs import ArrowTexts, as_texts
from tweetsent_core.io.arrays import as_text, filled_text, string_array, text_table, to_arrow
from tweetsent_core.io.options import ROLES
from tweetsent_core.io.posts import PostBatch, joined
from tweetsent_core.io.roles import FileRoles, candidates
from tweetsent_core.io.times import comparable_times, time_zone
from tweetsent_core.labels import UNLABELLED, LabelReader, LabelSet, one_hot
from tweetsent_core.model.results import Predictions
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import stage
from tweetsent_core.shares.groups import columns_named
from tweetsent_core.text.copies import (
    cells_in_role,
    files_of,
    first_rows,
    known,
    marked_as_reposts,
    outer_reposts,
    text_families,
)
from tweetsent_core.text.intake import post_texts
from tweetsent_core.text.mentions import Target, read_targets
from tweetsent_core.workers import Workers

PREDICTION, LANGUAGE, NAMES_TARGET, ENTITY = "prediction", "prediction_lang", "names_target", "topic_entity"
MOST_CATEGORIES = 50
POSTS_AT_ONCE = 20_000
# Many people write "very good", each for themselves.
FEWEST_WORDS_IN_A_COPY = 4
Column = Iterable[object] | None


class Population:
    """Each list and array has a value for every row of the input."""

    def __init__(self, posts: PostBatch, timezone: str | None = None, target: str | None = None) -> None:
        time_zone(timezone)
        self.posts, self.timezone, self.target = posts, timezone, target
        self.texts = pa.chunked_array(posts.text_array).combine_chunks()
        names = posts.table.column_names
        self.has_answers = {PREDICTION, LANGUAGE} <= set(names)
        # A later command adds its columns after those of an earlier one.
        later = names[names.index(LANGUAGE) :] if self.has_answers else []
        self.is_target_given = target is not None or "target" in posts.columns
        self.hides_target = NAMES_TARGET in later and not self.is_target_given
        self.targets = posts.column("target") or (own_column(posts, ENTITY) if ENTITY in later else [])
        if target is not None or not self.targets:
            self.targets = ["" if target is None else read_targets(target)[0].name] * len(posts)

    @classmethod
    def read(
        cls, batches: Iterable[PostBatch], wanted: Sequence[str], timezone: str | None, target: str | None
    ) -> "Population":
        """To save memory, a column is emptied unless it is `wanted`, has a role or has few values."""
        kept, unused = list[PostBatch](), None
        for posts in batches:
            unused = _unused_columns(posts, wanted) if unused is None else unused
            names = posts.table.column_names
            columns = [pa.nulls(len(posts)) if name in unused else posts.table[name] for name in names]
            kept.append(replace(posts, table=pa.table(columns, names)))
        return cls(joined(kept), timezone, target)

    @classmethod
    def of_lists(
        cls, texts: Iterable[object], timezone: str | None = None, target: str | None = None, **given: Column
    ) -> "Population":
        posts = post_texts(texts)
        more = {name: one_each(cells, len(posts), name) for name, cells in given.items() if cells is not None}
        table = text_table({"text": posts, **more})
        roles = FileRoles(columns={role: role for role in ("text", "time") if role in table.column_names})
        batch = PostBatch(table, table["text"], roles.columns, [(len(posts), roles)], installed_spellings())
        return cls(batch, timezone, target)

    @cached_property
    def ids(self) -> list[str]:
        return cells_in_role(self.posts, "id")

    @cached_property
    def post_of_row(self) -> Ints:
        """The first row that holds the same post, by the monitor's rule."""
        posts, texts = self.posts, self.posts.texts
        entities, authors, typed = (cells_in_role(posts, role) for role in ("entity", "author", "time"))
        about = list(map(str.__add__, entities, self.targets))
        times = comparable_times(posts.with_clocks(typed), posts.spellings)
        return first_rows(self.ids, texts, about, known(authors), times, files_of(posts))

    def once_each(self, rows: Ints, groups: Ints) -> Ints:
        """The places in `rows` at which a post first comes in a group."""
        return np.sort(np.unique(groups * len(self.posts) + self.post_of_row[rows], return_index=True)[1])

    def clusters(self, rows: Ints) -> Ints:
        """For each of these rows, a number that it shares with its copies."""
        family, words = text_families(self.texts.take(to_arrow(rows)))
        short = (words < FEWEST_WORDS_IN_A_COPY).nonzero()[0]
        is_repost = marked_as_reposts([self.posts.texts[row] for row in rows[short].tolist()])
        alone = short[~(is_repost | outer_reposts(self.posts)[rows[short]])]
        family[alone] = len(rows) + alone
        return family

    def categories(self) -> list[str]:
        """The columns with few values, such as a brand. Labels don't count: only a sample may have them."""
        table, names = self.posts.table, self.posts.table.column_names
        ours = {name for name in names if name.startswith("p_")}
        labels = candidates("label", names, self.posts.spellings)
        return [name for name in names if name not in (*ours, *labels) and _has_few_values(table[name])]

    def predicted(self, rows: Ints, predictor: Predictor, workers: Workers) -> Predictions:
        has_targets = self.target is not None or any(self.targets)
        found = Predictions.empty(len(rows), predictor.label_set, has_targets)
        parts = [range(len(rows))[start:][:POSTS_AT_ONCE] for start in range(0, len(rows), POSTS_AT_ONCE)]
        tasks = (
            (
                ArrowTexts(self.texts.take(to_arrow(rows[part]))),
                self.target
                or ([Target.of(self.targets[row]) for row in rows[part]] if has_targets else None),
            )
            for part in parts
        )
        with stage("Predicting", len(rows)) as advance:
            for part, answers in zip(parts, predictor.predict_parts(tasks, workers), strict=True):
                found.put(part, answers)
                advance(len(part))
        return found

    def stored(self, rows: Ints) -> Predictions:
        """The answers that `predict` or `monitor` wrote. Where a label was changed since, it counts."""
        table, start = self.posts.table, 0
        for file, runs in groupby(self.posts.runs, key=lambda run: run[1].file):
            size = sum(size for size, _ in runs)
            if size and table[LANGUAGE].slice(start, size).null_count == size:
                raise InputError(
                    f"{file} holds no answers, but another file does, and the two would not be alike. "
                    "To predict all posts anew, name a model: --model shipped."
                )
            start += size
        table, label_set = table.take(to_arrow(rows)), self.stored_labels
        reader = LabelReader(label_set, spellings_of(label_set), source=f"The column '{PREDICTION}'")
        classes = reader.read_all(filled_text(table[PREDICTION]).to_pylist())
        probabilities = np.column_stack([_numbers(table, f"p_{label}") for label in label_set])
        is_lost = np.isnan(probabilities).any(axis=1) | (label_set.most_likely(probabilities) != classes)
        probabilities[is_lost] = one_hot(classes[is_lost], label_set)
        probabilities[classes == UNLABELLED] = np.nan
        return Predictions(probabilities, filled_text(table[LANGUAGE]).to_pylist(), label_set)

    @cached_property
    def stored_labels(self) -> LabelSet:
        names = self.posts.table.column_names
        between = names[names.index(PREDICTION) : names.index(LANGUAGE)]
        return LabelSet.of([name.removeprefix("p_") for name in between if name.startswith("p_")])


def one_each(values: Iterable[object], posts: int, name: str) -> list[str]:
    if len(cells := as_texts(values)) != posts:
        raise InputError(f"There are {posts:,} posts but {len(cells):,} {name} values.")
    return cells


def _unused_columns(posts: PostBatch, wanted: Sequence[str]) -> set[str]:
    names = posts.table.column_names
    used = {name for name in names if name.startswith("p_")} | {PREDICTION, LANGUAGE, ENTITY}
    used.update(name for each in wanted for name in columns_named(posts, each))
    # Files may differ in which columns have the roles, and those of later files have no values yet.
    used.update(name for role in ROLES for name in candidates(role, names, posts.spellings))
    used.update(posts.columns.values(), posts.runs[0][1].text_columns, [posts.runs[0][1].clock_column or ""])
    return {name for name in set(names) - used if not _has_few_values(posts.table[name])}


def _has_few_values(column: pa.ChunkedArray) -> bool:
    return not pa.types.is_nested(column.type) and len(pc.unique(as_text(column))) <= MOST_CATEGORIES


def _numbers(table: pa.Table, name: str) -> pa.Array:
    """NaN where there is none. A spreadsheet may have saved them with decimal commas."""
    cells = filled_text(table[name]) if name in table.column_names else string_array([""] * len(table))
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), ",", ".")
    is_number = pc.match_substring_regex(cells, r"^\d+(\.\d+)?([eE]-\d+)?$")
    numbers = pc.if_else(is_number, cells, string_array(["nan"])[0]).cast(pa.float64())
    return np.from_dlpack(pa.chunked_array(numbers).combine_chunks())
