"""What an experiment finds. Each list in `ExperimentResults` is also a CSV file. Scores are percentages."""

from dataclasses import dataclass
from typing import Any

from tweetsent_core.bench.spec import ExperimentSettings, StudySpec
from tweetsent_core.model.agreement import Agreement
from tweetsent_core.model.metrics import Metric
from tweetsent_core.views import Passage, Shown, Table, counted


@dataclass
class Place:
    """Which line of which table."""

    study: str
    data: str
    test: str
    system: str
    without: str | None
    """The feature that an ablation left out."""
    size: int | None
    """The labelled or pool posts at this point of a curve."""


@dataclass
class Score(Place):
    learned_from: str
    trained_on: int | None
    """The posts that the classifier saw (a bootstrapped one's corpus), as a mean over folds and repeats."""
    test_posts: int
    metric: Metric
    score: float
    low: float
    high: float
    lowest_repeat: float
    highest_repeat: float
    # Only the study's first metric is tested.
    baseline: str | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    p: float | None = None
    p_adjusted: float | None = None
    significant: bool | None = None


@dataclass
class Failure(Place):
    failure: str
    """Its cause."""


@dataclass
class Lead:
    """The best system on a test set against the second, with `p` corrected for all the study's `pairs`."""

    study: str
    data: str
    test: str
    best: str
    second: str
    metric: Metric
    difference: float
    difference_low: float
    difference_high: float
    p: float
    pairs: int
    p_adjusted: float
    significant: bool


@dataclass
class Annotation(Agreement):
    data: str
    files: str


@dataclass
class ClassScore(Place):
    seed: int
    label: str
    posts: int
    precision: float
    recall: float
    f1: float
    said: dict[str, int]
    """What the system called these posts. The CSV file has a `said_` column for each label."""


@dataclass
class GridPoint:
    study: str
    data: str
    system: str
    without: str | None
    size: int | None
    seed: int
    outer_fold: int | None
    settings: str
    metric: Metric
    mean: float
    deviation: float
    """The standard deviation of the folds' scores."""
    chosen: bool


@dataclass
class DataFile:
    data: str
    role: str
    file: str
    posts: int
    left_out: int
    """Rows with no text, no label or a class outside the data set's, repeats, and ties in a test."""
    sha256: str


@dataclass
class Overlap:
    data: str
    test: str
    test_posts: int
    repeated: int
    """Copies of an earlier post of the same set."""
    in_train: int
    in_pool: int
    handling: str


@dataclass(repr=False)
class ExperimentResults(Shown):
    """Hold an experiment's scores, and all that is needed to repeat it.

    Attributes:
        settings: The settings that all studies share.
        studies: Each study, by name.
        scores: A `score` in percent, with its 95% interval, for each study, test set, system and metric.
        classes: Each class's precision, recall and F1.
        grid: The score at each point of a grid search.
        files: The data files, with their hashes.
        overlap: How many test posts have a copy among the posts that were learned from.
        versions: The versions of the packages that were used.
        recipes: Each resolved recipe or model that was scored, with the hashes of its pack and files.
        notes: What a reader of the scores must be told.
        fits: How many fits the experiment has.
        reused: How many of them an earlier run had finished.
        failures: The lines that have no score, each with its cause as `failure`.
        leads: For each comparison and test set, whether the best system beats the second.
        agreement: How well the annotators agree, where posts have several labels.
        predictions: A row for each test post, with its label and each system's answer.

    Example:
        >>> data = {"mine": {"lang": "en", "test": "posts.csv", "label_column": "intended"}}
        >>> results = tweetsent.experiment({"data": data, "systems": {"rules": None}}, jobs=1)
        >>> results.scores[0].system
        'rules'
    """

    settings: ExperimentSettings
    studies: dict[str, StudySpec]
    scores: list[Score]
    classes: list[ClassScore]
    grid: list[GridPoint]
    files: list[DataFile]
    overlap: list[Overlap]
    versions: dict[str, str]
    recipes: list[dict[str, Any]]
    notes: list[str]
    fits: int
    reused: int
    failures: list[Failure]
    leads: list[Lead]
    agreement: list[Annotation]
    predictions: list[dict[str, Any]]

    def _headline(self) -> str:
        counts = f"{counted(len(self.scores), 'score')} from {counted(self.fits, 'fit')}"
        return f"{counts}; {', '.join(self.studies)}" + f"; {len(self.failures)} failed" * bool(self.failures)

    def _details(self) -> list[Table | Passage]:
        shown = "study", "data", "test", "system", "without", "size", "metric", "score", "low", "high"
        used = [name for name in shown if any(getattr(each, name) is not None for each in self.scores)]
        return [
            Table.of({name: [getattr(s, name) for s in self.scores] for name in used}),
            *map(Passage, self.notes),
        ]
