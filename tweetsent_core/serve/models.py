"""The models that a request may choose by name, kept loaded until their files change."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from tweetsent_core.annotation.folder import MODEL
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.language import AUTO
from tweetsent_core.packs.folder import RESOURCES, SHIPPED, pack_folder
from tweetsent_core.predictor import Predictor
from tweetsent_core.recipe.loading import BASE
from tweetsent_core.registry import registry
from tweetsent_core.serve.guard import stop_if_abandoned
from tweetsent_core.workflows.normalize import TextNormalizer

GIVEN, FOLDER = "given", "folder"
MOST_LOADED = 8
# The packs have too many files to be looked at for every request.
SECONDS_BETWEEN_LOOKS = 1


class Models:
    def __init__(
        self,
        folder: Path | None,
        lang: str,
        given: Sequence[str],
        word_files: Sequence[Path],
        own_words: Path,
    ) -> None:
        self.lang, self.own_words, self._word_files = lang, own_words, word_files
        self.sources: dict[str, Sequence[str]] = {GIVEN: given} if given else {}
        if folder:
            self.sources[FOLDER] = [str(folder / MODEL)]
        self.default = next(iter(self.sources), SHIPPED)
        self._files = [*(Path(n) for names in self.sources.values() for n in names), *word_files, own_words]
        self.sources[SHIPPED] = []
        self.sources |= {name: [name] for name in registry().names("recipe") if _answers_untrained(name)}
        self._file_stamps, self._pack_stamps = _stamps(self._files), _stamps(_pack_files())
        self._next_look_at_packs = 0.0
        self._load = lru_cache(MOST_LOADED)(self._loaded)
        # Many first requests at once load a model once.
        self._loading = threading.Lock()

    @property
    def word_files(self) -> list[Path]:
        return [*self._word_files, *([self.own_words] if self.own_words.exists() else [])]

    @contextmanager
    def predictor(self, lang: str | None = None, name: str | None = None) -> Iterator[Predictor]:
        name = name or self.default
        if name not in self.sources:
            raise UsageError(f"There is no model named '{name}'. {choices(name, self.sources)}")
        with self._using(lang, name) as predictor:
            yield predictor

    @contextmanager
    def normalizer(self, lang: str | None = None) -> Iterator[TextNormalizer]:
        with self._using(lang, None) as normalizer:
            yield normalizer

    def notice_pack_edits(self) -> None:
        """Makes the next request look for edits to the packs, however soon it comes."""
        self._next_look_at_packs = 0.0

    @contextmanager
    def _using(self, lang: str | None, name: str | None) -> Iterator[Any]:
        with self._loading:
            stop_if_abandoned()
            self._forget_if_edited()
            tool, lock = self._load(lang or self.lang, name)
        with lock:
            stop_if_abandoned()
            yield tool

    def _forget_if_edited(self) -> None:
        files, packs = _stamps(self._files), self._pack_stamps
        if (now := time.monotonic()) >= self._next_look_at_packs:
            packs, self._next_look_at_packs = _stamps(_pack_files()), now + SECONDS_BETWEEN_LOOKS
        if (files, packs) != (self._file_stamps, self._pack_stamps):
            self._file_stamps, self._pack_stamps = files, packs
            self._load.cache_clear()

    def _loaded(self, lang: str, name: str | None) -> tuple[Predictor | TextNormalizer, threading.Lock]:
        if name is None:
            return TextNormalizer(lang, word_files=self.word_files), threading.Lock()
        return Predictor(lang, self.sources[name] or None, self.word_files), threading.Lock()


def languages() -> list[str]:
    return [AUTO, *registry().names("language")]


def _answers_untrained(recipe: str) -> bool:
    """Whether an installed recipe is a model as it stands. Loading each in full would slow the start."""
    data = read_mapping(registry().path("recipe", recipe))
    if recipe == BASE or data.get("classify") or data.keys() - {"description", "extends"} == {"monitor"}:
        return False
    parent = data.get("extends") or BASE
    return parent == BASE or (parent in registry().names("recipe") and _answers_untrained(parent))


def _pack_files() -> list[Path]:
    folders = [RESOURCES / "common", *map(pack_folder, registry().names("language"))]
    # An editor's hidden files change with every key.
    return sorted(file for folder in folders for file in folder.glob("[!.]*"))


def _stamps(files: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for file in files:
        with suppress(FileNotFoundError):
            stat = file.stat()
            stamps[file] = stat.st_mtime_ns, stat.st_size
    return stamps
