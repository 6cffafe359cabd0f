"""The models that a request may choose by name, kept loaded until their files change."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from tweetsent_core.annotation.folder import MODEL
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.kept import Slot
from tweetsent_core.model_choice import RULES
from tweetsent_core.packs.folder import SHIPPED
from tweetsent_core.predictor import Predictor
from tweetsent_core.recipe.loading import BASE
from tweetsent_core.registry import registry
from tweetsent_core.serve.guard import stop_if_abandoned
from tweetsent_core.workflows.normalize import TextNormalizer

T = TypeVar("T")
GIVEN, FOLDER = "given", "folder"
MOST_LOADED = 8
# The packs have too many files to be looked at for every request. A page takes longer than this to reload.
SECONDS_BETWEEN_LOOKS = 0.02


class Models:
    def __init__(
        self, folder: Path | None, lang: str, given: Sequence[str], words: Sequence[Path], own_words: Path
    ) -> None:
        self.lang, self.own_words, self._words = lang, own_words, words
        self.sources: dict[str, tuple[str, ...]] = {GIVEN: tuple(given)} if given else {}
        if folder:
            self.sources[FOLDER] = (str(folder / MODEL),)
        self.sources[SHIPPED] = ()
        self.sources |= {name: (name,) for name in registry().names("recipe") if _answers_untrained(name)}
        self._slot = lru_cache(MOST_LOADED)(self._filled_slot)
        # Many first requests at once load a model once.
        self._loading = threading.Lock()

    @property
    def word_files(self) -> tuple[Path, ...]:
        return (*self._words, *([self.own_words] if self.own_words.exists() else []))

    def predictor(self, lang: str | None, name: str | None) -> AbstractContextManager[Predictor]:
        """By default, the server's language and its first model."""
        name = name or next(iter(self.sources))
        if name not in self.sources:
            raise UsageError(f"There is no model named '{name}'. {choices(name, self.sources)}")
        return self._using(Predictor, lang or self.lang, self.sources[name] or None, self.word_files)

    def normalizer(self, lang: str | None) -> AbstractContextManager[TextNormalizer]:
        return self._using(TextNormalizer, lang or self.lang, RULES, (), self.word_files)

    @contextmanager
    def _using(self, kind: Callable[..., T], *arguments: Any) -> Iterator[T]:
        with self._loading:
            stop_if_abandoned()
            slot = self._slot(kind, arguments)
        with slot.holding(kind, arguments) as tool:
            stop_if_abandoned()
            yield tool

    def _filled_slot(self, kind: Callable[..., object], arguments: tuple[Any, ...]) -> Slot:
        """A request for an unknown language fails here, and so pushes no model out of the cache."""
        given = [Path(name) for names in self.sources.values() for name in names]
        slot = Slot(SECONDS_BETWEEN_LOOKS, urgent=[*given, *self.word_files])
        with slot.holding(kind, arguments):
            return slot


def _answers_untrained(recipe: str) -> bool:
    """Whether an installed recipe is a model as it stands. Loading each in full would slow the start."""
    data = read_mapping(registry().path("recipe", recipe))
    if recipe == BASE or data.get("classify") or data.keys() - {"description", "extends"} == {"monitor"}:
        return False
    parent = data.get("extends") or BASE
    return parent == BASE or (parent in registry().names("recipe") and _answers_untrained(parent))
