"""Normalizers that need a word's neighbours."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from tweetsent_core.language import Language
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.tokens import Normalizer

RewritePosts = Callable[[Batch], Batch]


@dataclass
class PostNormalizer(Normalizer):
    """Whole posts in, whole posts out. It runs after all the word normalizers, whatever the order says."""

    token_kinds: ClassVar[frozenset[int]] = frozenset()

    def prepare_posts(self, language: Language) -> RewritePosts:
        """A function that returns its batch, or what `Batch.replacing` makes of it."""
        raise NotImplementedError
