"""The main job: unlabelled posts in; a labelled corpus, a classifier and a report out."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, TweetsentError, UsageError
from tweetsent_core.inputs import as_texts
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.atomic import output_errors
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.results import results_folder
from tweetsent_core.io.writers import table_writer
from tweetsent_core.labels import UNLABELLED, parse_labels
from tweetsent_core.language import AUTO
from tweetsent_core.learning.corrections import marks_of
from tweetsent_core.learning.labelling import Labelling, PoolPart, label_pool
from tweetsent_core.learning.pool_files import of_the_same_pool, pool_parts
from tweetsent_core.learning.report import Summary, render_report, summarise
from tweetsent_core.learning.returned import COMMAND, CORPUS, RECIPE, TO_LABEL, ReturnedLabels, labelled_name
from tweetsent_core.learning.store import key_of
from tweetsent_core.learning.worth_labelling import worth_labelling
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.packs.posts import read_posts
from tweetsent_core.progress import stage
from tweetsent_core.recipe import Overrides, Recipe, RecipeSource, load_recipe
from tweetsent_core.text.detection import LanguageTally, main_language
from tweetsent_core.workers import Workers

MODEL, REPORT = "model.tweetsent", "report.html"
WORK_FOLDER = ".tweetsent-shards"
POSTS_PER_SHARD = 20_000


@dataclass
class Bootstrapped:
    model: TrainedModel
    recipe: Recipe
    summary: Summary
    to_label: list[str]
    """The posts most worth labelling."""
    corpus: pa.Table | None = None
    """`text`, `label`, `confidence` and `origin`. None after `bootstrap_files`, which streams it to disk."""

    def save(self, folder: str | Path) -> None:
        """Writes what `tweetsent bootstrap` writes."""
        if self.corpus is None:
            raise UsageError("bootstrap_files has already written its results. Copy their folder instead.")
        with results_folder(folder, command=COMMAND) as staging:
            returned = ReturnedLabels(Path(folder))
            returned.take_in(self.recipe.lang)
            self.write(staging, [(self.corpus, self.corpus["text"].to_pylist())], returned)

    def write(
        self, staging: Path, corpus: Iterable[tuple[pa.Table, list[str]]], returned: ReturnedLabels
    ) -> None:
        with stage("Writing results"):
            marks = []
            with table_writer(staging / CORPUS) as writer:
                for table, texts in corpus:
                    writer.write(table)
                    marks.append(marks_of(texts, table["confidence"].to_pylist(), table["label"].to_pylist()))
            self.model.save(staging / MODEL)
            (staging / RECIPE).write_text(self.recipe.to_yaml(returned.folder), encoding="utf-8")
            (staging / REPORT).write_text(render_report(self.summary), encoding="utf-8")
            returned.write(staging, self.to_label, table.column_names, marks)


def bootstrap(
    texts: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource = "default",
    *,
    authors: Iterable[object] | None = None,
    labels: Iterable[object] | None = None,
    mapping: Mapping[str, str] | None = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
    jobs: int | None = None,
) -> Bootstrapped:
    """Takes lists or pandas Series. `labels` may hold the user's own for some posts, else None."""
    posts = as_texts(texts)
    chosen = load_recipe(recipe, main_language(posts) if lang == AUTO else lang, overrides, word_files)
    own = None if labels is None else parse_labels(labels, mapping)
    return bootstrap_texts(chosen, posts, None if authors is None else as_texts(authors), own, jobs)


def bootstrap_texts(
    recipe: Recipe,
    texts: list[str],
    authors: list[str] | None = None,
    labels: Ints | None = None,
    jobs: int | None = None,
) -> Bootstrapped:
    for name, column in (("authors", authors), ("labels", labels)):
        if column is not None and len(column) != len(texts):
            raise InputError(f"There are {len(texts)} posts but {len(column)} {name}.")
    texts = [text.encode(errors="replace").decode() for text in texts]
    authors = authors or [""] * len(texts)
    labels = np.full(len(texts), UNLABELLED) if labels is None else labels
    cuts = (slice(start, start + POSTS_PER_SHARD) for start in range(0, len(texts), POSTS_PER_SHARD))
    parts = (
        PoolPart(pa.table({"text": string_array(texts[c])}), texts[c], authors[c], labels[c]) for c in cuts
    )
    with tempfile.TemporaryDirectory(prefix="tweetsent-") as folder, Workers(jobs) as workers:
        labelling = label_pool(recipe, parts, Path(folder), workers)
        return replace(_result(labelling), corpus=pa.concat_tables(table for table, _ in labelling.corpus()))


def bootstrap_files(
    paths: Sequence[str | Path],
    output: str | Path,
    lang: str = AUTO,
    recipe: RecipeSource = "default",
    *,
    options: ReadOptions = DEFAULT_OPTIONS,
    mapping: Mapping[str, str] | None = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Bootstrapped:
    """Streams a pool of any size. Run again after an interruption, it reuses the finished shards."""
    output = Path(output)
    sheets = {(output / name).resolve() for name in (TO_LABEL, labelled_name(output))}
    # The folder's own sheets are taken in on their own.
    inputs = [path for path in paths if Path(path).resolve() not in sheets]
    batches = read_posts(inputs, options, POSTS_PER_SHARD)
    first = next(batches)
    batches = chain([first], batches)
    if lang == AUTO:
        lang = main_language(first.texts)
        batches = _in_one_language(batches, lang)
    chosen = load_recipe(recipe, lang, overrides, word_files)
    names = [CORPUS, MODEL, RECIPE, REPORT, TO_LABEL]
    with results_folder(output, options.protected(inputs), names, command=COMMAND) as staging:
        returned = ReturnedLabels(output, mapping, options.text_column)
        labelled = returned.take_in(lang)
        if labelled and len(inputs) == len(paths):
            keys = {*labelled, *map(key_of, returned.asked)}
            batches = of_the_same_pool(batches, keys, output / returned.labelled)
        parts = pool_parts(batches, inputs, mapping, labelled, chosen.uses_labels)
        with _work_folder(output) as work, Workers(jobs, scheduler) as workers:
            labelling = label_pool(chosen, parts, work, workers)
            result = _result(labelling)
            result.write(staging, labelling.corpus(), returned)
    return result


def _result(labelling: Labelling) -> Bootstrapped:
    return Bootstrapped(labelling.model, labelling.recipe, summarise(labelling), worth_labelling(labelling))


def _in_one_language(batches: Iterable[PostBatch], lang: str) -> Iterator[PostBatch]:
    """The language was guessed from the first batch. The rest must bear that out."""
    tally = LanguageTally()
    for posts in batches:
        tally.add(posts.texts)
        yield posts
    if tally.main() != lang:
        raise UsageError(f"The first posts are in '{lang}', most in '{tally.main()}'. Choose with --lang.")


@contextmanager
def _work_folder(output: Path) -> Iterator[Path]:
    """Kept after an interruption or a machine's failure; removed after success or a fault in the input."""
    work = (output / WORK_FOLDER).resolve()
    with output_errors(output):
        work.mkdir(parents=True, exist_ok=True)
    try:
        yield work
    except TweetsentError as error:
        if isinstance(error, ValueError):
            shutil.rmtree(work, ignore_errors=True)
        raise
    shutil.rmtree(work, ignore_errors=True)
