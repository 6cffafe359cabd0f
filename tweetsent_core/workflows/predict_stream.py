"""Answers each line of JSON as it arrives, for a program that keeps a pipe open."""

import json
from collections.abc import Iterator
from typing import IO, Any

from tweetsent_core.errors import InputError
from tweetsent_core.io.limits import MAX_CELL_CHARS, MAX_POST_CHARS
from tweetsent_core.io.roles import unused_name
from tweetsent_core.predictor import Predictor
from tweetsent_core.text.intake import post_text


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
