"""What an experiment finds. Each list in `ExperimentResults` is also a CSV file. Scores are percentages."""

from dataclasses import dataclass
from typing import Any

from tweetsent_core.bench.spec import ExperimentSettings, StudySpec
from tweetsent_core.model.metrics import Metric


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
    """Rows with no text, no label, or a class outside the data set's."""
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


@dataclass
class ExperimentResults:
    settings: ExperimentSettings
    studies: dict[str, StudySpec]
    scores: list[Score]
    classes: list[ClassScore]
    grid: list[GridPoint]
    files: list[DataFile]
    overlap: list[Overlap]
    versions: dict[str, str]
    recipes: list[dict[str, Any]]
    """Each resolved recipe or model that was scored, with the hashes of its pack and files."""
    notes: list[str]
    fits: int
    reused: int
    """How many of the fits an earlier run had finished."""
