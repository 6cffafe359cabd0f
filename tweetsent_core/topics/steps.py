"""A recipe's `monitor` key, and its four kinds of plugin. Every recipe imports this: keep it light."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from tweetsent_core.arrays import Floats, Ints, Matrix
from tweetsent_core.strategy import Count, Share, Strategy


class KeywordCounts(NamedTuple):
    """One entity's keywords. Copies of a post count once."""

    observed: Floats
    """How many posts hold each keyword: at least one."""
    expected: Floats
    """How many would, if the posts were ordinary text of their languages: above zero."""
    present: Matrix
    """Sparse, with a row for each post and a 1 for each keyword that it holds."""

    @property
    def posts(self) -> int:
        return int(self.present.shape[0])


class ThemeKeywords(NamedTuple):
    """The keywords of all entities' posts."""

    words: Sequence[str]
    """Each as the posts mostly spell it."""
    weights: Floats
    """From the weighting. Zero for a handle or an entity's name."""
    present: Matrix
    """Sparse, with a row for each of up to 50,000 distinct posts and a 1 for each keyword that it holds."""
    languages: Sequence[str] = ()
    """For each keyword, the code of the language that uses it most."""
    families: int = 0
    """So many of the last keywords each stand for one of `ThemeFinder.families`, whose words weigh zero."""


class Burst(NamedTuple):
    """A period in which a topic's complaints came faster than posts in general."""

    period: str
    """Reads after a verb, as in "came on 3 Jun 2025"."""
    complaints: int
    ratio: float


@dataclass(frozen=True)
class TopicFacts:
    """What a priority is decided from."""

    posts: int
    negative: int
    positive: int
    voices: int
    """Authors of the posts that aren't reposts. Without an author, each post is a voice."""
    complaints: int
    """The voices with a negative post."""
    strength: float
    """The mean probability of `negative` over the negative posts; 0 if there is none."""
    reposts: int
    negative_reposts: int
    burst: Burst | None
    entity_posts: int
    entity_negative: int = 0

    @property
    def negative_share(self) -> float:
        return self.negative / self.posts


class Verdict(NamedTuple):
    """Alerts come first, and then higher scores."""

    is_alert: bool
    score: float
    reasons: Sequence[str] = ()
    is_viral: bool = False
    """Whether reposts make it an alert. That is news even if no more people complain than before."""


@dataclass
class Weighting(Strategy):
    kind: ClassVar[str] = "weighting"

    def weights(self, counts: KeywordCounts) -> Floats:
        """How much each keyword says about a post's topic. Zero ignores it."""
        raise NotImplementedError


@dataclass
class Clusterer(Strategy):
    """A higher `threshold` must give tighter topics, since tuning varies it."""

    kind: ClassVar[str] = "clusterer"
    # Whether it depends on nothing but its parameters, so that a large run may give it another process.
    is_self_contained: ClassVar[bool] = False
    threshold: Share = 0.2

    def cluster(self, vectors: Matrix) -> Ints:
        """A cluster number for each row of a sparse matrix of keyword weights. Rows have length one."""
        raise NotImplementedError


@dataclass
class Priority(Strategy):
    """Decides how urgently a topic needs attention."""

    kind: ClassVar[str] = "priority"

    def judge(self, topic: TopicFacts) -> Verdict:
        """Rate one topic."""
        raise NotImplementedError


@dataclass
class ThemeFinder(Strategy):
    kind: ClassVar[str] = "themes"

    def families(self, language: str) -> Sequence[Sequence[str]]:
        """Words and phrases that are known to be one subject, in lower case, the best name first."""
        return ()

    def themes(self, keywords: ThemeKeywords) -> Floats:
        """A row for each theme, with each keyword's strength in it, from zero to about its weight."""
        raise NotImplementedError


@dataclass
class Memory:
    """How a run builds on the one before."""

    # The cosine from which a cluster continues a known topic.
    threshold: Share = 0.35
    # A topic with no posts, or an alert that no longer holds, is forgotten after this many runs.
    runs: Count = 30


@dataclass
class RunOptions:
    """The command's options, kept in a saved recipe. One that is given again replaces the saved one."""

    models: list[str] = field(default_factory=list)
    model_files: list[str] = field(default_factory=list)
    themes: dict[str, str] = field(default_factory=dict)
    themes_file: str | None = None
    entities: list[str] = field(default_factory=list)
    focus: str | None = None
    timezone: str | None = None


@dataclass(kw_only=True)
class MonitorSteps:
    weighting: Weighting
    clusterer: Clusterer
    priority: Priority
    themes: ThemeFinder | None = None
    memory: Memory = field(default_factory=Memory)
    # For each language, groups of words that count as one keyword, with spaces between them.
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    # "shipped" is what `predict` uses; "recipe" is this recipe's own `score` step.
    sentiment: Literal["shipped", "recipe"] = "shipped"
    fewest_keywords: Count = 1
    options: RunOptions = field(default_factory=RunOptions)
    # Recipe keys that apply to one language's posts only.
    by_language: dict[str, dict[str, Any]] = field(default_factory=dict)
