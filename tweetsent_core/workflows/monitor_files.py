"""Runs the monitor on files of posts."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Bools
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.results import results_folder
from tweetsent_core.io.roles import candidates
from tweetsent_core.language import AUTO
from tweetsent_core.packs.posts import read_all
from tweetsent_core.packs.spellings import installed_spellings
from tweetsent_core.predictor import ModelSource
from tweetsent_core.recipe import Overrides, RecipeSource
from tweetsent_core.topics.entities import EntityNames
from tweetsent_core.topics.pool import make_pool, marked_as_reposts
from tweetsent_core.workflows.monitor import DEFAULT_RECIPE, Setup
from tweetsent_core.workflows.monitor_results import FILES, Monitored


def monitor_files(
    paths: Sequence[str | Path],
    output: str | Path,
    lang: str = AUTO,
    recipe: RecipeSource = DEFAULT_RECIPE,
    *,
    options: ReadOptions = DEFAULT_OPTIONS,
    aliases: EntityNames = (),
    gold_column: str | None = None,
    tune: bool = False,
    model: ModelSource = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
) -> Monitored:
    """Writes posts.csv, topics.csv, report.html and recipe.yaml into the folder `output`."""
    setup = Setup(lang, recipe, model, overrides, word_files)
    with results_folder(
        output, options.protected([*paths, *setup.recipe.word_files]), FILES, command="monitor"
    ) as staging:
        posts = read_all(paths, options)
        pool = make_pool(
            posts.texts,
            ids=_ids(posts),
            entities=posts.column("entity"),
            aliases=aliases,
            authors=posts.column("author"),
            times=posts.times(),
            reposts=posts.column("reposts"),
            gold=None if gold_column is None else _gold(posts, gold_column),
            is_repost=_outer_reposts(posts),
        )
        result = setup.run(pool, tune)
        result.write(staging, posts.table)
    return result


def _ids(posts: PostBatch) -> list[str]:
    """Where several columns could be the id, rows hold one post only if they agree in all of them."""
    ids: list[str] = []
    for rows, roles in posts.runs:
        names = [roles.columns["id"]] if "id" in roles.columns else []
        if "id" in roles.doubts:
            names = candidates("id", posts.table.column_names, installed_spellings())
        columns = [filled_text(posts.table[name].slice(len(ids), rows)).to_pylist() for name in names]
        ids += map(" ".join, zip(*columns, strict=True)) if columns else [""] * rows
    return ids


def _outer_reposts(posts: PostBatch) -> Bools:
    """In a platform's export the text to score is the original's, and only the outer one says RT."""
    marked = np.zeros(len(posts), bool)
    for name in {name for _, roles in posts.runs for name in roles.text_columns[1:]}:
        marked |= marked_as_reposts(filled_text(posts.table[name]).to_pylist())
    return marked


def _gold(posts: PostBatch, wanted: str) -> list[str]:
    names = posts.table.column_names
    found = candidates("label", names, installed_spellings(), wanted)
    if len(found) != 1:
        raise UsageError(
            f"There is no column '{wanted}', which --gold-column names. {choices(wanted, names)}"
        )
    return list(filled_text(posts.table[found[0]]).to_pylist())
