"""What happens to a row that can't be read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import text_table
from tweetsent_core.io.reader import BadRow
from tweetsent_core.io.writers import table_writer
from tweetsent_core.progress import log

Reject = Callable[[str, BadRow], None]
_COLUMNS = ["file", "line", "reason", "content"]


@contextmanager
def rejecting(path: Path | None, inputs: Sequence[str | Path]) -> Iterator[Reject]:
    """Yield a function that takes a file's name and its bad row, and stops the run or saves the row."""
    if path is None:
        yield _stop
        return
    if str(path) == "-":
        raise UsageError("--rejects needs a file name, such as rejects.csv.")
    skipped = 0
    with table_writer(path, inputs, default_extension=".csv") as writer:

        def save(file: str, row: BadRow) -> None:
            nonlocal skipped
            skipped += 1
            cells = [file, str(row.line), row.reason, row.content]
            valid = [[cell.encode(errors="backslashreplace").decode()] for cell in cells]
            writer.write(text_table(dict(zip(_COLUMNS, valid, strict=True))))

        writer.write(text_table(dict.fromkeys(_COLUMNS, ())))
        yield save
    if skipped:
        log.warning("Skipped %d malformed row(s) and saved them to %s.", skipped, path)


def _stop(file: str, row: BadRow) -> None:
    raise InputError(
        f"{file}, line {row.line}: {row.reason}. Fix the row, or skip such rows with --rejects FILE."
    )
