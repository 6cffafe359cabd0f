"""The posts that shares are of: which rows are one post, what each is about, and what a model says of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tweetsent_core.annotation.label_column import own_column
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.in_parts import POSTS_PER_PART, Part
from tweetsent_core.inputs import ArrowTexts, as_texts, check_one_each
from tweetsent_core.io.arrays import as_text, text_table, to_arrow
from tweetsent_core.io.options import ROLES
from tweetsent_core.io.posts import PostBatch, joined
from tweetsent_core.io.roles import FileRoles, candidates
from tweetsent_core.io.times import comparable_times, time_zone
from tweetsent_core.model.results import ANSWERED_BY, COUNTED_AS, Predictions
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import stage
from tweetsent_core.shares.groups import columns_named
from tweetsent_core.text.copies import cells_in_role, files_of, known
from tweetsent_core.text.intake import post_texts
from tweetsent_core.text.mentions import Target, read_targets
from tweetsent_core.text.overlaps import same_posts
from tweetsent_core.workers import Workers

PREDICTION, LANGUAGE, NAMES_TARGET, ENTITY = "prediction", "prediction_lang", "names_target", "topic_entity"
OTHER_ENTITIES, TOPIC_ID, THEME = "other_entities", "topic_id", "theme"
# The posts are held in memory, at about a kilobyte each.
MOST_POSTS = 2_000_000
MOST_CATEGORIES = 50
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
        self.has_targets = NAMES_TARGET in later
        self.hides_target = self.has_targets and not self.is_target_given
        self.entities, self.other_entities, self.answered_by, self.counted_as = (
            own_column(posts, name) if name in later else []
            for name in (ENTITY, OTHER_ENTITIES, ANSWERED_BY, COUNTED_AS)
        )
        self.targets = posts.column("target") or self.entities
        if target is not None or not self.targets:
            self.targets = ["" if target is None else read_targets(target)[0].name] * len(posts)

    @classmethod
    def read(
        cls, batches: Iterable[PostBatch], wanted: Sequence[str], timezone: str | None, target: str | None
    ) -> "Population":
        """To save memory, a column is emptied unless it is `wanted`, has a role or has few values."""
        kept, unused = list[PostBatch](), None
        for posts in batches:
            if sum(map(len, kept)) + len(posts) > MOST_POSTS:
                raise InputError(
                    f"shares takes at most {MOST_POSTS:,} rows, which it holds in memory. "
                    "Give one period at a time, or a random sample of the posts."
                )
            unused = _unused_columns(posts, wanted) if unused is None else unused
            names = posts.table.column_names
            columns = [pa.nulls(len(posts)) if name in unused else posts.table[name] for name in names]
            kept.append(replace(posts, table=pa.table(columns, names)))
        return cls(joined(kept), timezone, target)

    @classmethod
    def of_lists(
        cls, texts: Iterable[object], timezone: str | None, target: str | None, columns: Mapping[str, Column]
    ) -> "Population":
        posts = post_texts(texts)
        more = {
            name: one_each(cells, len(posts), name) for name, cells in columns.items() if cells is not None
        }
        table = text_table({"text": posts, **more})
        roles = FileRoles(columns={role: role for role in ("text", "time") if role in table.column_names})
        batch = PostBatch(table, table["text"], roles.columns, [(len(posts), roles)], installed_spellings())
        return cls(batch, timezone, target)

    @cached_property
    def ids(self) -> list[str]:
        return cells_in_role(self.posts, "id")

    @cached_property
    def times(self) -> NDArray[np.datetime64]:
        written = self.posts.with_clocks(cells_in_role(self.posts, "time"))
        return comparable_times(written, self.posts.spellings)

    @cached_property
    def post_of_row(self) -> Ints:
        """The first row that holds the same post, by the monitor's rule."""
        entities, authors = (cells_in_role(self.posts, role) for role in ("entity", "author"))
        subjects = own_column(self.posts, THEME) if self.counted_as else self.targets
        about = list(map(str.__add__, entities, subjects))
        return same_posts(self.ids, self.posts.texts, about, known(authors), self.times, files_of(self.posts))

    def once_each(self, rows: Ints, groups: Ints) -> Ints:
        """The places in `rows` at which a post first comes in a group."""
        return np.sort(np.unique(groups * len(self.posts) + self.post_of_row[rows], return_index=True)[1])

    def categories(self) -> list[str]:
        """The columns with few values, such as a brand. Labels don't count: only a sample may have them."""
        table, names = self.posts.table, self.posts.table.column_names
        ours = {name for name in names if name.startswith("p_")}
        labels = candidates("label", names, self.posts.spellings)
        return [name for name in names if name not in (*ours, *labels) and _has_few_values(table[name])]

    def predicted(self, rows: Ints, predictor: Predictor, workers: Workers) -> Predictions:
        has_own_targets = self.target is None and any(self.targets)
        found = Predictions.empty(len(rows), predictor.label_set, has_own_targets or self.target is not None)
        parts = [range(len(rows))[start:][:POSTS_PER_PART] for start in range(0, len(rows), POSTS_PER_PART)]

        def task(part: range) -> Part:
            own = [Target.of(self.targets[row]) for row in rows[part]] if has_own_targets else None
            return ArrowTexts(self.texts.take(to_arrow(rows[part]))), self.target or own

        with stage("Predicting", len(rows)) as advance:
            for part, answers in zip(parts, predictor.in_parts(map(task, parts), workers), strict=True):
                found.put(part, answers)
                advance(len(part))
        return found


def one_each(values: Iterable[object], posts: int, name: str) -> list[str]:
    check_one_each(posts, cells := as_texts(values), f"{name} values")
    return cells


def _unused_columns(posts: PostBatch, wanted: Sequence[str]) -> set[str]:
    names = posts.table.column_names
    used = {PREDICTION, LANGUAGE, ENTITY, OTHER_ENTITIES, TOPIC_ID}
    used.update(name for name in names if name.startswith("p_"))
    used.update(name for each in wanted for name in columns_named(posts, each))
    # Files may differ in which columns have the roles, and those of later files have no values yet.
    used.update(name for role in ROLES for name in candidates(role, names, posts.spellings))
    used.update(posts.columns.values(), posts.runs[0][1].text_columns, [posts.runs[0][1].clock_column or ""])
    return {name for name in set(names) - used if not _has_few_values(posts.table[name])}


def _has_few_values(column: pa.ChunkedArray) -> bool:
    return not pa.types.is_nested(column.type) and len(pc.unique(as_text(column))) <= MOST_CATEGORIES
