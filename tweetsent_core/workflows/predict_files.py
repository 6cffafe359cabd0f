"""Streams files, or lines of JSON as they arrive, through a predictor: one row out for each row in."""

import json
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from tweetsent_core.errors import InputError
from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.options import DEFAULT_OPTIONS, MAX_CELL_CHARS, MAX_POST_CHARS, ReadOptions
from tweetsent_core.io.roles import unused_name
from tweetsent_core.model.results import no_answer_notice
from tweetsent_core.model.targets import Targets, not_naming_notice
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log, stage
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
    """Returns how many posts got each label. `other_inputs` are never replaced.

    "" counts the empty posts, and "unanswered" those in a language that no model read.
    Labels are toward `target`, or else toward each row's cell in `options.target_column`, if given.
    """
    predictor = predictor or Predictor()
    counts: Counter[str] = Counter()
    unanswered: Counter[str] = Counter()
    not_naming = 0
    waiting: deque[Any] = deque()
    with Workers(jobs, scheduler) as workers:
        predictor.expect(paths, workers)
        # Imported here, so that Arrow loads while the workers start.
        from tweetsent_core.io.writers import table_writer, with_columns
        from tweetsent_core.reading import read_posts

        def texts() -> Iterator[tuple[ArrowTexts, Targets | None]]:
            for posts in read_posts(paths, options):
                waiting.append(posts.table)
                yield ArrowTexts(posts.text_array), posts.column("target") if target is None else target

        protected = options.protected([*paths, *other_inputs])
        with table_writer(output, protected) as writer, stage("Predicting") as advance:
            for predictions in predictor.predict_parts(texts(), workers):
                columns = predictions.columns()
                writer.write(with_columns(waiting.popleft(), columns, warn=not counts))
                counts.update(columns["prediction"].tolist())
                unanswered += predictions.unanswered
                not_naming += predictions.not_naming
                advance(len(predictions))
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
