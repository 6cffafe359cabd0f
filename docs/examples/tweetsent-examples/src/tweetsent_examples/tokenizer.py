import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tweetsent.plugin import Kind, Language, Piece, Tokenizer


@dataclass
class LetterRuns(Tokenizer):
    """Keeps runs of letters, and nothing else."""

    def prepare(self, language: Language) -> Callable[[str], Iterable[Piece]]:
        letters = re.compile(r"[^\W\d_]+")
        return lambda chunk: [(*found.span(), Kind.WORD) for found in letters.finditer(chunk)]
