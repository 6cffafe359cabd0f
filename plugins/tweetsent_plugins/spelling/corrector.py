"""The `spelling` step. Deciding whether to change a word matters more than ranking."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from tweetsent_core.language import Language
from tweetsent_core.strategy import Range
from tweetsent_core.text.post_normalizer import PostNormalizer, RewritePosts
from tweetsent_core.text.tokens import Kind, Rewrite
from tweetsent_plugins.spelling.confusions import Confusion, resolver
from tweetsent_plugins.spelling.thresholds import Thresholds
from tweetsent_plugins.spelling.weights import Weights


@dataclass
class SpellingCorrector(Thresholds, PostNormalizer):
    """Corrects a misspelt word, when a learned judge or the ranker is confident."""

    # `thresholds` reads one word, with the inherited settings. `learned` reads whole posts, with the
    # ranker and the settings below. A stored model that names no method needs the default to stay.
    method: Literal["thresholds", "learned"] = "thresholds"
    # The probability that the best candidate must reach.
    confidence: Annotated[float, Range(0.01, 1)] = 0.6
    # Letters, and the sound that they stand for: with `ph: f`, `foto` sounds like `photo`.
    sounds: dict[str, str] = field(default_factory=dict)
    weights: Weights = field(default_factory=Weights)
    confusions: list[Confusion] = field(default_factory=list)

    token_kinds: ClassVar[frozenset[int]] = frozenset({Kind.WORD})

    def prepare(self, language: Language) -> Rewrite:
        return super().prepare(language) if self.method == "thresholds" else lambda token: None

    def prepare_posts(self, language: Language) -> RewritePosts:
        if self.method == "thresholds":
            return lambda batch: batch
        from tweetsent_plugins.spelling.learned import LearnedSpelling
        from tweetsent_plugins.spelling.signals import Signals

        correct = LearnedSpelling(Signals(language, self.ranker, self.sounds), self.weights, self.confidence)
        resolve = resolver(language, self.confusions)
        return lambda batch: resolve(correct(batch))
