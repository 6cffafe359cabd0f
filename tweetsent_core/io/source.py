"""One input, which a reader may open as often as it likes, as bytes or as text."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import IO, Any, cast

from charset_normalizer import from_bytes

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.options import ReadOptions, Spellings
from tweetsent_core.io.terminal import standard_input
from tweetsent_core.progress import log

HEAD_BYTES = 2**18
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]  # the first that fits is taken
UNDECODED = re.compile("[\udc80-\udcff]")  # how Python marks bytes that the encoding lacks
ZIP_MARK = b"PK\3\4"
XLS_MARK = b"\xd0\xcf\x11\xe0\xa1\xb1"
PARQUET_MARK = b"PAR1\x15"
_ZSTD_MARK = b"\x28\xb5\x2f\xfd"
_ZSTD_WINDOW_BITS = 31  # Reddit's dumps need more than the default allows


@dataclass
class Source:
    """What a reader is given: a file, with the user's options and the packs' column names."""

    name: str
    path: Path
    options: ReadOptions
    spellings: Spellings = field(default_factory=Spellings)
    notices: set[str] = field(default_factory=set, init=False, repr=False)

    @property
    def extension(self) -> str:
        """In lower case, and without `.gz` or `.zst`."""
        return Path(self.name.lower().removesuffix(".gz").removesuffix(".zst")).suffix

    def notify(self, notice: str) -> None:
        """Tell the user once, however often the file is read."""
        if notice not in self.notices:
            self.notices.add(notice)
            log.warning("%s: %s", self.name, notice)

    def open_bytes(self) -> IO[bytes]:
        """The content, unpacked if it is gzip or Zstandard."""
        with self.path.open("rb") as file:
            mark = file.read(4)
        if mark == _ZSTD_MARK:
            window = {_zstd().DecompressionParameter.window_log_max: _ZSTD_WINDOW_BITS}
            return cast(IO[bytes], _zstd().open(self.path, options=window))
        return cast(IO[bytes], gzip.open(self.path)) if mark.startswith(b"\x1f\x8b") else self.path.open("rb")

    def open_text(self) -> IO[str]:
        """The content with its line ends as they are. Bytes that don't decode match `UNDECODED`."""
        return io.TextIOWrapper(self.open_bytes(), self.encoding, errors="surrogateescape", newline="")

    @cached_property
    def head_bytes(self) -> bytes:
        with self.open_bytes() as file:
            return file.read(HEAD_BYTES)

    @property
    def is_binary(self) -> bool:
        return self.head_bytes.startswith((ZIP_MARK, XLS_MARK, PARQUET_MARK))

    @cached_property
    def head(self) -> str:
        """The start of the text, for telling formats apart."""
        with self.open_text() as file:
            head = file.read(HEAD_BYTES)
        if head.count("\0") > max(len(head) // 4, 3):
            raise self._not_text()
        return head

    @cached_property
    def encoding(self) -> str:
        name = self.options.encoding or self._detected_encoding()
        try:
            return "utf-8-sig" if "é".encode(name, "replace") == "é".encode() else name
        except (LookupError, UnicodeError):
            raise UsageError(f"--encoding {name} is not an encoding. Try utf-8, cp1252 or utf-16.") from None

    def undecodable(self) -> str:
        name = self.encoding.removesuffix("-sig")
        return f"it has bytes that are not {name} (use --encoding if the whole file has another encoding)"

    def _detected_encoding(self) -> str:
        sample = _whole_characters(self.head_bytes)
        # Posts are too messy for the library's default threshold.
        matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1e9, preemptive_behaviour=False)
        fitting = [
            name for name in ENCODINGS if any(name in match.could_be_from_charset for match in matches)
        ]
        if fitting in ([], ["cp1252"]) and _is_mostly_utf8(sample):
            return "utf_8"
        if not fitting:
            raise self._not_text()
        if not fitting[0].startswith("utf"):
            log.warning("%s is read as %s. If accents look wrong, use --encoding.", self.name, fitting[0])
        return fitting[0]

    def _not_text(self) -> InputError:
        return InputError(
            f"{self.name} is not text in UTF-8, cp1252, or UTF-16 with a byte-order mark. "
            "Name its encoding with --encoding, or save it as CSV in UTF-8."
        )


def _zstd() -> Any:
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def _is_mostly_utf8(sample: bytes) -> bool:
    """charset_normalizer rules UTF-8 out for one stray byte. Here that spoils only its own row."""
    text = sample.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd") > 0


def _whole_characters(head: bytes) -> bytes:
    """Cut at a multiple of four after two ASCII bytes: a character ends there in all `ENCODINGS`."""
    if len(head) < HEAD_BYTES:
        return head
    return head[: next((end for end in range(HEAD_BYTES, 0, -4) if head[end - 2 : end].isascii()), 0)]


def open_source(path: str | Path, options: ReadOptions, spellings: Spellings, cleanup: ExitStack) -> Source:
    """A pipe can be read only once, so it is first copied to a temporary file."""
    is_stdin = str(path) == "-"
    name = "standard input" if is_stdin else str(path)
    with input_errors(name):
        if not is_stdin and Path(path).is_file():
            return Source(name, Path(path), options, spellings)
        pipe = standard_input() if is_stdin else cleanup.enter_context(Path(path).open("rb"))  # noqa: SIM115
        copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="tweetsent-"))) / "input"
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        return Source(name, copy, options, spellings)


@contextmanager
def input_errors(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"There is no file {name}. Check its name and folder.") from None
    except IsADirectoryError:
        raise InputError(
            f"{name} is a folder. Name the files in it, such as {Path(name, '*.csv')}."
        ) from None
    except (gzip.BadGzipFile, zlib.error, _zstd().ZstdError, EOFError) as error:
        raise InputError(f"{name} is damaged or cut off ({error}). Fetch or pack it again.") from error
    except UnicodeError as error:
        raise InputError(f"Can't decode {name} ({error}). Name its encoding with --encoding.") from error
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror or error}.") from error
