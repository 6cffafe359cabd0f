"""A results folder: one command's, locked during a run, and with a record of what was written.

A file that the record doesn't vouch for is a person's work, and is copied to `kept/` before a result
takes its name.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tweetsent_core.errors import OutputError
from tweetsent_core.io.atomic import files_in, is_new_folder, keep_copy, output_errors, staged_folder

RECORD, LOCK = ".tweetsent-results.json", ".tweetsent-lock"
# Followed by a file's name, it holds the SHA-256 of what the product wrote there since the last run.
REWRITTEN = ".tweetsent-rewritten-"
FORMAT_VERSION = 1
# The first release kept no record, so its folders are known by what they hold.
_UNRECORDED = {
    "bootstrap": ("corpus.csv", "model.tweetsent", "recipe.yaml"),
    "monitor": ("posts.csv", "topics.csv", "recipe.yaml"),
    "experiment": (".tweetsent-fits", "report.html"),
}


@dataclass
class Record:
    command: str
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file as it was written."""
    format: int = FORMAT_VERSION

    @classmethod
    def read(cls, folder: Path, command: str) -> "Record":
        """Refuses another command's folder."""
        file = folder / RECORD
        if not file.exists():
            owners = [
                owner for owner, names in _UNRECORDED.items() if all((folder / n).exists() for n in names)
            ]
            record = cls(command if command in owners or not owners else owners[0])
        else:
            try:
                data = json.loads(file.read_bytes())
                record = cls(data["command"], dict(data["files"]), int(data["format"]))
            except (ValueError, KeyError, TypeError):
                raise OutputError(
                    f"{file} is damaged. Delete it: the files beside it will be kept."
                ) from None
        if record.format > FORMAT_VERSION:
            raise OutputError(
                f"{folder} was written by a later tweetsent. Upgrade, or choose another folder."
            )
        if record.command != command:
            raise OutputError(
                f"{folder} holds the results of {record.command}. Choose another folder for {command}."
            )
        return record

    def is_changed(self, folder: Path, name: str) -> bool:
        """Whether the file is there, and is not as the product wrote it."""
        return (folder / name).is_file() and sha256_of(folder / name) not in self.hashes(folder, name)

    def hashes(self, folder: Path, name: str) -> list[str]:
        note = folder / f"{REWRITTEN}{name}.sha256"
        since = note.read_text(encoding="ascii", errors="replace") if self.files and note.is_file() else ""
        return [*filter(None, [self.files.get(name)]), *since.split()]


@contextmanager
def results_folder(
    path: str | Path, inputs: Sequence[str | Path] = (), names: Iterable[str] = (), *, command: str
) -> Iterator[Path]:
    """Yield a staging folder, whose files appear in `path` if the block succeeds.

    `names` lists the files to come, so that a clash with an input is refused before the work.
    """
    folder = Path(path)
    with output_errors(folder), _locked(folder):
        record = Record.read(folder, command)
        with staged_folder(folder, inputs, names) as staging:
            yield staging
            written = {name.as_posix(): sha256_of(staging / name) for name in files_in(staging)}
            # Large files take long to hash. With sheets last, one is seldom saved between check and swap.
            for name in sorted(written, key=lambda name: -(staging / name).stat().st_size):
                if record.is_changed(folder, name):
                    keep_copy(folder / name)
            record.files |= written
            (staging / RECORD).write_text(json.dumps(asdict(record), indent=1) + "\n", encoding="utf-8")


@contextmanager
def rewritten(folder: Path, name: str, record: Record) -> Iterator[Path]:
    """Yield a path whose file then replaces one result. The record is left alone: a run may be writing it."""
    note = folder / f"{REWRITTEN}{name}.sha256"
    with staged_folder(folder) as staging:
        yield staging / name
        if record.is_changed(folder, name):
            keep_copy(folder / name)
        (staging / note.name).write_text(sha256_of(staging / name) + "\n", encoding="ascii")


def destination(staging: Path) -> Path:
    """The results folder in which a staging folder's files will appear."""
    return staging.parent.parent


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system frees the lock of a run that is killed."""
    from filelock import FileLock, Timeout

    is_new = is_new_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise OutputError(
            f"Another run is writing to {folder}. Wait for it, or choose another folder."
        ) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):
                (folder / LOCK).unlink()
                if is_new:
                    folder.rmdir()  # only if the run left nothing


def sha256_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
