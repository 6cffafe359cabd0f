"""The audit sheet: a random sample of the posts, written for a person to label and read back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import as_text, string_array, to_arrow
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.labels import UNLABELLED, LabelSet
from tweetsent_core.learning import sheets
from tweetsent_core.learning.labelled import labels_of
from tweetsent_core.packs.posts import read_all
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.shares.groups import cells, chosen_rows, columns_named
from tweetsent_core.shares.reservoir import Reservoir
from tweetsent_core.text.mentions import Target, read_targets

# A spreadsheet rounds long ids, and leaves this alone.
ROW = "audit_row"
DRAW_ONE = "Draw a sample with --draw, and label its posts from the top."


@dataclass
class Audit:
    """The labelled rows of a sheet."""

    name: str
    keys: list[str]
    are_ids: bool
    """Otherwise the keys are the posts' row numbers."""
    texts: list[str]
    classes: Ints


def post_keys(posts: PostBatch, rows_before: int, use_ids: bool) -> pa.Array:
    """Ids, where wanted and present. Otherwise row numbers, from 1 and through all the files."""
    if use_ids and "id" in posts.columns:
        return pc.utf8_trim_whitespace(string_array(posts.column("id") or []))
    return as_text(to_arrow(np.arange(len(posts)) + rows_before + 1))


def draw_sheet(
    batches: Iterable[PostBatch],
    size: int,
    seed: int,
    where: Mapping[str, str],
    target: str | None = None,
    predictor: Predictor | None = None,
) -> pa.Table:
    """It shows no answer of the model's, which would sway the labeller.

    With a `target`, it is drawn from the posts in which `predictor` finds that name.
    """
    predictor = predictor or Predictor()
    if size < 1 or seed < 0:
        raise UsageError("--draw must be at least 1, and --seed at least 0.")
    sample, rows_before = Reservoir(size, seed), 0
    for posts in batches:
        rows = chosen_rows(posts, where)
        lengths = np.from_dlpack(pc.binary_length(pc.utf8_trim_whitespace(posts.text_array)))
        sheet = {
            "id": post_keys(posts, rows_before, use_ids=True),
            sheets.TEXT: posts.text_array,
            sheets.LABEL: string_array([""] * len(posts)),
            ROW: post_keys(posts, rows_before, use_ids=False),
        }
        names = posts.column("target")
        if target is not None:
            named = predictor.named([posts.texts[row] for row in rows.tolist()], read_targets(target))
            rows, names = rows[np.array(list(map(bool, named)), bool)], [Target.of(target).name] * len(posts)
        if names is not None:
            sheet["target"] = string_array(names)
        sample.add(pa.table(sheet).take(to_arrow(rows[lengths[rows] > 0])))
        rows_before += len(posts)
    if not len(sample.rows):
        raise InputError("There are no posts to draw from.")
    return sample.rows


def read_sheet(
    path: str | Path, options: ReadOptions, mapping: Mapping[str, str] | None, label_set: LabelSet
) -> Audit:
    """`options` are the posts', whose column names a sheet cut from them has too."""
    own = ReadOptions(label_column=options.label_column)
    try:
        named = {role: getattr(options, role) for role in ("text_column", "id_column", "label_column")}
        sheet = read_all([path], ReadOptions(**named))
    except UsageError:
        sheet = read_all([path], own)
    is_drawn = bool(columns_named(sheet, ROW))
    if not is_drawn and any(columns_named(sheet, name) for name in (sheets.KEY, sheets.ENTRY)):
        raise InputError(
            f"{path} is a sheet of bootstrap's. Its posts were picked for teaching a model, "
            f"not at random, so it is no audit. {DRAW_ONE}"
        )
    keys = cells(sheet, ROW, "--audit").to_pylist() if is_drawn else [""] * len(sheet)
    if not is_drawn and "id" in sheet.columns:
        keys = sheet.column("id")
    classes = labels_of(sheet, [path], mapping, label_set)
    rows = (classes != UNLABELLED).nonzero()[0].tolist()
    # Stopping early leaves a random sample, but passing over the hard posts doesn't.
    if rows and (skipped := rows[-1] + 1 - len(rows)):
        log.warning(
            "%s: %d posts were passed over with no label. If they are unlike the rest, so are the shares.",
            path,
            skipped,
        )
    texts = [sheet.texts[row] for row in rows]
    return Audit(str(path), [keys[row].strip() for row in rows], not is_drawn, texts, classes[rows])
