"""The `spelling` step. Deciding whether to change a word matters more than ranking."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from tweetsent.plugin import Kind, Language, PostNormalizer, Range, Rewrite, RewritePosts, UsageError, choices
from tweetsent_plugins.spelling.confusions import resolver
from tweetsent_plugins.spelling.thresholds import Thresholds
from tweetsent_plugins.spelling.weights import DEFAULT_WEIGHTS

# A ranker's score is frequency plus likeness. Nothing speaks for the word as typed.
RANKER_ALONE = {"frequency": 1.0, "likeness": 1.0, "keep": -1e9}


@dataclass
class SpellingCorrector(Thresholds, PostNormalizer):
    """Corrects a misspelt word, by learned weights, by fixed thresholds or by the ranker alone."""

    # `learned` uses the ranker and the settings below. `ranker` always takes the ranker's first choice.
    # `thresholds` uses the inherited settings; a stored model that names no method needs it as the default.
    method: Literal["thresholds", "learned", "ranker"] = "thresholds"
    # The probability that the best candidate must reach.
    confidence: Annotated[float, Range(0.01, 1)] = 0.7
    # Letters, and the sound that they stand for: with `ph: f`, `foto` sounds like `photo`.
    sounds: dict[str, str] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=DEFAULT_WEIGHTS.copy)
    # Each has the keys of a `Confusion`. A model file holds only plain data.
    confusions: list[dict[str, str | list[str]]] = field(default_factory=list)

    token_kinds: ClassVar[frozenset[int]] = frozenset({Kind.WORD})

    def prepare(self, language: Language) -> Rewrite:
        return super().prepare(language) if self.method == "thresholds" else lambda token: None

    def prepare_posts(self, language: Language) -> RewritePosts:
        if self.method == "thresholds":
            return lambda batch: batch
        from tweetsent_plugins.spelling.judge import Judge
        from tweetsent_plugins.spelling.signals import Signals

        signals = Signals(language, self.ranker, self.sounds)
        if self.method == "ranker":
            return Judge(signals, RANKER_ALONE, confidence=0.01)
        for name in self.weights.keys() - DEFAULT_WEIGHTS.keys():
            raise UsageError(
                f"normalize.spelling.weights.{name}: unknown key. {choices(name, DEFAULT_WEIGHTS)}"
            )
        correct = Judge(signals, DEFAULT_WEIGHTS | self.weights, self.confidence)
        resolve = resolver(language, self.confusions)
        return lambda batch: resolve(correct(batch))
