"""Notices and progress on standard error, and tables and JSON on standard output."""

import dataclasses
import json
import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from tweetsent_core.io.terminal import printable
from tweetsent_core.progress import Advance, log, showing
from tweetsent_core.public import keeping_options
from tweetsent_core.views import Table

SECONDS_BETWEEN_LINES = 5


def say(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=dataclasses.asdict))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[int] = ()) -> None:
    """`right` lists the columns to align on the right. Cells are never read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    table = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, header in enumerate(headers):
        table.add_column(
            Text(printable(header)), justify="right" if place in right else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def print_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        print()
        print_table(table.headers, table.rows, table.right)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@contextmanager
def notices_and_progress(quiet: bool) -> Iterator[None]:
    handler, level = _Notices(), log.level
    log.addHandler(handler)
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    try:
        with keeping_options(), showing(None if quiet else _Bars() if sys.stderr.isatty() else _Lines()):
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


class _Lines:
    """For a log file: nothing while the work is quick, then a line every few seconds."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    @contextmanager
    def __call__(self, title: str, total: int | None) -> Iterator[Advance]:
        done = 0

        def advance(steps: int) -> None:
            nonlocal done
            done += steps
            if time.monotonic() - self._last > SECONDS_BETWEEN_LINES:
                self._last = time.monotonic()
                say(title + (f": {done:,}" if done else "") + (f" of {total:,}" if total and done else ""))

        advance(0)
        yield advance


class _Bars:
    """For a terminal: a bar for each stage under way."""

    def __init__(self) -> None:
        self._progress: Any = None

    @contextmanager
    def __call__(self, title: str, total: int | None) -> Iterator[Advance]:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        with ExitStack() as cleanup:
            if self._progress is None:
                columns = "{task.description}", BarColumn(), "{task.completed:,.0f}", TimeElapsedColumn()
                bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
                self._progress = cleanup.enter_context(bars)
                cleanup.callback(setattr, self, "_progress", None)
            task = self._progress.add_task(title, total=total)
            cleanup.callback(self._progress.remove_task, task)
            yield lambda steps: self._progress.advance(task, steps)
