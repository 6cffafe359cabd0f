"""Streams files, or lines of JSON as they arrive, through a predictor: one row out for each row in."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import IO, Any

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.in_parts import Part, add_columns
from tweetsent_core.inputs import Llm
from tweetsent_core.io.options import DEFAULT_OPTIONS, MAX_CELL_CHARS, MAX_POST_CHARS, ReadOptions
from tweetsent_core.io.roles import unused_name
from tweetsent_core.model.results import Columns, Predictions, no_answer_notice
from tweetsent_core.model.targets import not_naming_notice
from tweetsent_core.model_choice import local_model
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
    text_columns: Sequence[str] = (),
    llm: Llm = None,
    labelled: str | Path | None = None,
    labels: Mapping[str, str] | None = None,
) -> Counter[Any]:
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
        text_columns: A survey's open questions. Each gets its own answer columns, which start with its name.
        llm: A `LargeModel`, or a function from posts to labels, to ask about the least sure posts. With it,
            the default model is "accurate".
        labelled: A file of a person's labels, which correct `llm` and overrule both models. Without it,
            those in `options.label_column` do, if that is given.
        labels: What the labels mean, where their names don't say.

    Returns:
        How many posts got each label. "" counts empty posts, and "unanswered" those that no model read.
        With several questions, the keys are pairs of a question and a label.

    Example:
        >>> tweetsent.predict_files(["posts.csv"], "labelled.csv").total()
        420
    """
    predictor, questions = predictor or Predictor(model=local_model(None, llm)), list(text_columns) or [""]
    if len({name.casefold() for name in questions}) < len(questions) or (
        text_columns and options.text_column
    ):
        raise UsageError("--text-column is given twice. Name each question once, and in one place.")
    options = replace(options, text_column=questions[0]) if text_columns else options
    if labelled is not None and llm is None:
        raise UsageError("--labelled goes with --llm. To teach a local model, use train.")
    if llm is not None and questions[1:] and (labelled or options.label_column):
        raise UsageError("Labels are for one question. Give one --text-column with them.")
    asker = None
    counts, unanswered, not_naming = Counter[Any](), Counter[str](), 0

    def answers(question: str, predictions: Predictions) -> Columns:
        nonlocal not_naming
        columns, missed = predictions.columns(), predictions.unanswered
        blank = Counter(
            {UNANSWERED: missed.total(), NOT_NAMING: predictions.not_naming * (target is not None)}
        )
        found = Counter(columns["prediction"].tolist()) - Counter({"": blank.total()}) + blank
        counts.update({(question, label): n for label, n in found.items()} if questions[1:] else found)
        unanswered.update(missed)
        not_naming += predictions.not_naming
        return (
            Columns({f"{question}_{name}": columns[name] for name in columns}) if questions[1:] else columns
        )

    def columns_for(parts: Iterator[Part]) -> Iterator[Mapping[str, Any]]:
        aimed = parts if target is None else ((texts, target) for texts, _ in parts)
        local = partial(predictor.in_parts, workers=workers)
        each = map(answers, cycle(questions), asker.answers(aimed, local) if asker else local(aimed))
        for row_of_parts in zip(*[each] * len(questions), strict=True):
            yield {name: columns[name] for columns in row_of_parts for name in columns}

    with Workers(jobs, scheduler) as workers, ExitStack() as cleanup:
        if llm is not None:
            from tweetsent_core.workflows.ask_files import FileAsker

            asker = FileAsker(llm, predictor, paths, options, target, labelled, labels)
            cleanup.callback(asker.close)
            options, other_inputs = asker.options, [*other_inputs, *filter(None, [labelled])]
        predictor.expect(paths, workers)
        further = questions[1:]
        add_columns(
            paths, output, options, other_inputs, "Predicting", columns_for, further, not further, asker
        )
    if unanswered:
        log.warning(no_answer_notice(unanswered))
    if not_naming:
        log.warning(not_naming_notice(not_naming, target))
    return counts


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
