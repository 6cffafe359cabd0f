"""The lexicon that the English pack borrows."""

from dataclasses import dataclass
from typing import ClassVar

from tweetsent.plugin import BorrowedLexicon, package_folder


@dataclass
class VaderLexicon(BorrowedLexicon):
    """The English words of the vaderSentiment package. Its emoticons are left to the common table."""

    package: ClassVar[str] = "vaderSentiment"

    def scores(self) -> dict[str, float]:
        lines = (package_folder(self.package) / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
        entries = (line.split("\t", 2) for line in lines if line)
        return {term: float(score) for term, score, _ in entries if len(term) > 2 and term[:2].isalpha()}
