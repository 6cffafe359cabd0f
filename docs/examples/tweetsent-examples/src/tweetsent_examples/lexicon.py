from dataclasses import dataclass
from typing import ClassVar

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tweetsent.plugin import BorrowedLexicon


@dataclass
class StrongWords(BorrowedLexicon):
    """The words to which VADER gives 3 or more, either way."""

    package: ClassVar[str] = "vaderSentiment"

    def scores(self) -> dict[str, float]:
        listed = SentimentIntensityAnalyzer().lexicon
        return {word.lower(): score for word, score in listed.items() if word.isalpha() and abs(score) >= 3}
