"""Streams files, or lines of JSON as they arrive, through a predictor: one row out for each row in."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from tweetsent_core.errors import InputError
from tweetsent_core.io.options import DEFAULT_OPTIONS, MAX_CELL_CHARS, MAX_POST_CHARS, ReadOptions
from tweetsent_core.io.roles import unused_name
from tweetsent_core.model.results import Columns, no_answer_notice
from tweetsent_core.model.targets import not_naming_notice
from tweetsent_core.per_language import Part, add_columns
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.text.intake import post_text
from tweetsent_core.workers import Workers

UNANSWERED, NOT_NAMING = "unanswered", "without the target"


def predict_files(
    paths: Sequence[str | Path],
    output: str | Path | None,
    predictor: Predictor | None = None,
    *,
    target: str | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int | None = None,
    scheduler: str | None = None,
    other_inputs: Sequence[str | Path] = (),
) -> Counter[str]:
    """Label the posts in some files, and write every row with its answer. Memory use stays flat.

    Args:
        paths: The files of posts.
        output: A .csv, .jsonl, .parquet or .xlsx file, or None for CSV on standard output.
        predictor: The language and models to use. By default, the shipped ones.
        target: A name, or "NAME=alias,alias", to give the sentiment toward. Without it, each row's cell in
            `options.target_column` is its target, if that is given.
        options: How to read the files.
        jobs: How many processes to use. By default, every core for a large input.
        scheduler: The address of a Dask cluster to run on.
        other_inputs: More files that `output` must never replace.

    Returns:
        How many posts got each label. "" counts empty posts, and "unanswered" those that no model read.

    Example:
        >>> tweetsent.predict_files(["posts.csv"], "labelled.csv").total()
        420
    """
    predictor = predictor or Predictor()
    counts: Counter[str] = Counter()
    unanswered: Counter[str] = Counter()
    not_naming = 0

    def columns_for(parts: Iterator[Part]) -> Iterator[Columns]:
        nonlocal not_naming
        aimed = parts if target is None else ((texts, target) for texts, _ in parts)
        for predictions in predictor.in_parts(aimed, workers):
            columns = predictions.columns()
            counts.update(columns["prediction"].tolist())
            unanswered.update(predictions.unanswered)
            not_naming += predictions.not_naming
            yield columns

    with Workers(jobs, scheduler) as workers:
        predictor.expect(paths, workers)
        add_columns(paths, output, options, other_inputs, "Predicting", columns_for)
    if unanswered:
        log.warning(no_answer_notice(unanswered))
    blank = Counter({UNANSWERED: unanswered.total(), NOT_NAMING: 0 if target is None else not_naming})
    if not_naming:
        log.warning(not_naming_notice(not_naming, target))
    return counts - Counter({"": blank.total()}) + blank


def predict_stream(
    source: IO[bytes],
    sink: IO[str],
    predictor: Predictor,
    text_column: str | None = None,
    target: str | None = None,
) -> int:
    """One line out for each line in that isn't blank. Returns how many got an `error` for an answer."""
    failures = 0
    for number, line in enumerate(_lines(source), 1):
        if not line.strip():
            continue
        try:
            answer = json.dumps(_answered(line, predictor, text_column, target), allow_nan=False)
        except (ValueError, RecursionError) as error:
            reason = error if isinstance(error, InputError) else f"This is not JSON: {error}"
            answer, failures = json.dumps({"error": str(reason), "line": number}), failures + 1
        print(answer, file=sink, flush=True)
    return failures


def _lines(source: IO[bytes]) -> Iterator[bytes]:
    """Of a line that is too long, only the start is kept."""
    while line := source.readline(MAX_CELL_CHARS + 1):
        rest = line
        while len(rest) > MAX_CELL_CHARS and not rest.endswith(b"\n"):
            rest = source.readline(MAX_CELL_CHARS + 1)
        yield line


def _answered(
    line: bytes, predictor: Predictor, text_column: str | None, target: str | None
) -> dict[str, Any]:
    if len(line) > MAX_CELL_CHARS:
        raise InputError(f"A line may have at most {MAX_CELL_CHARS:,} bytes.")
    post = json.loads(line)
    if isinstance(post, str):
        post = {text_column or "text": post}
    if not isinstance(post, dict):
        raise InputError(f"Give a string, or an object with the post under '{text_column or 'text'}'.")
    text = post_text(post, text_column)
    if len(text) > MAX_POST_CHARS:
        raise InputError(f"A post may have at most {MAX_POST_CHARS:,} characters.")
    added = {name: values[0] for name, values in predictor.predict([text], target).columns().items()}
    kept = {unused_name(f"{key}_input", {*post, *added}) if key in added else key: post[key] for key in post}
    return kept | added
