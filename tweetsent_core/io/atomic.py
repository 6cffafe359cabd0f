"""Results appear whole or not at all, and never in place of an input or of a person's labels."""

import errno
import filecmp
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tweetsent_core.errors import OutputError
from tweetsent_core.progress import log

KEPT = "kept"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".gz")
_FIXES = {
    errno.ENOSPC: "Free some space or write to another disk.",
    errno.EDQUOT: "Free some space or write to another disk.",
    errno.ENOENT: "Create its folder first.",
    errno.EACCES: "Close it in other programs, or choose a place where you may write.",
}


@contextmanager
def atomic_file(path: str | Path, inputs: Sequence[str | Path] = ()) -> Iterator[Path]:
    """Yield a temporary path, which becomes `path` if the block succeeds."""
    path = Path(path)
    with output_errors(path):
        if path.is_char_device() or path.is_fifo():
            yield path  # such as /dev/null, which must not be renamed over
            return
        _check_replaceable(path, inputs)
        target = path.resolve()
        may_hold_labels = _check_not_labelled(path)
        draft = _draft_in(target.parent, "".join(target.suffixes[-2:]))
        draft.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            _flush(draft)
            if may_hold_labels and _loses_labels(target, draft):
                keep_copy(path)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def staged_folder(
    path: str | Path, inputs: Sequence[str | Path] = (), names: Iterable[str] = ()
) -> Iterator[Path]:
    """Yield a staging folder, whose files replace their namesakes in `path` if the block succeeds.

    `names` lists the files to come, so that a clash with an input is refused before the work.
    """
    folder = Path(path)
    with output_errors(folder):
        is_new = is_new_folder(folder)
        for name in names:
            _check_replaceable(folder / name, inputs)
        work = _draft_in(folder.parent if is_new else folder)
        staging = work / "new"
        staging.mkdir(parents=True)
        try:
            yield staging
            results = files_in(staging)
            for result in results:
                _check_replaceable(folder / result, inputs)
                _flush(staging / result)
            if folder.exists():
                _swap_in(results, staging, folder, backups=work)
            else:
                staging.rename(folder)
        finally:
            shutil.rmtree(work, ignore_errors=True)


def keep_copy(file: Path) -> Path:
    places = (file.parent / KEPT / f"{file.stem}-{number}{file.suffix}" for number in count(1))
    place = next(place for place in places if not place.exists() or filecmp.cmp(place, file, shallow=False))
    place.parent.mkdir(exist_ok=True)
    if not place.exists():
        with atomic_file(place) as draft:
            shutil.copyfile(file, draft)
        shutil.copymode(file, place)
    log.warning("%s may hold your own work, so it is kept whole as %s.", file, place)
    return place


def is_new_folder(folder: Path) -> bool:
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder} is a file. Name a folder for the results.")
    return not folder.exists()


def files_in(folder: Path) -> list[Path]:
    return sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())


@contextmanager
def output_errors(name: str | Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        fix = _FIXES.get(error.errno or 0, "Choose another place for the output.")
        raise OutputError(f"Can't write {name}: {reason}. {fix}") from error


def _swap_in(results: list[Path], staging: Path, folder: Path, backups: Path) -> None:
    """Replace every file or none."""
    earlier = {result: backups / str(n) for n, result in enumerate(results) if (folder / result).exists()}
    for result, backup in earlier.items():
        shutil.copymode(folder / result, staging / result)
        try:
            backup.hardlink_to(folder / result)
        except OSError:  # not every file system has links
            shutil.copy2(folder / result, backup)
    try:
        for result in results:
            (folder / result).parent.mkdir(parents=True, exist_ok=True)
            (staging / result).replace(folder / result)
    except BaseException:
        for result in results:
            with suppress(OSError):
                if result in earlier:
                    earlier[result].replace(folder / result)
                else:
                    (folder / result).unlink()
        raise


def _check_replaceable(path: Path, inputs: Sequence[str | Path]) -> None:
    if any(_is_same_file(path, source) for source in inputs):
        raise OutputError(f"{path} is also an input, and would be replaced. Choose another output name.")
    if path.is_dir():
        raise OutputError(f"{path} is a folder. Name a file for the output.")
    if path.exists() and not os.access(path, os.W_OK):
        raise OutputError(f"{path} is read-only. Make it writable or choose another output name.")


def _check_not_labelled(path: Path) -> bool:
    """True for an earlier result with its input's label column, in which a person may have typed since."""
    if path.suffix.lower() not in TABLE_SUFFIXES or not path.is_file():
        return False
    from tweetsent_core.io.labelled_files import LabelledFile  # Arrow is slow to import

    file = LabelledFile(path)
    if not file.are_passed_on and file.labels():
        raise OutputError(
            f"{path} has labels in its column '{file.columns[-1]}', which would be lost. "
            "Choose another output name, or delete the file."
        )
    return bool(file.columns)


def _loses_labels(file: Path, draft: Path) -> bool:
    from tweetsent_core.io.labelled_files import LabelledFile

    is_same = filecmp.cmp(file, draft, shallow=False)
    return not is_same and bool(LabelledFile(file).labels() - LabelledFile(draft).labels())


def _is_same_file(path: Path, source: str | Path) -> bool:
    is_stdin = str(source) == "-"
    try:
        return os.path.samestat(path.stat(), os.fstat(0) if is_stdin else Path(source).stat())
    except OSError:
        return not is_stdin and os.path.realpath(path) == os.path.realpath(source)


def _draft_in(folder: Path, suffix: str = "") -> Path:
    return folder / f".tweetsent-unfinished-{os.urandom(6).hex()}{suffix}"


def _flush(file: Path) -> None:
    """Some disks report that they are full only now."""
    with file.open("rb+") as written:
        os.fsync(written.fileno())
