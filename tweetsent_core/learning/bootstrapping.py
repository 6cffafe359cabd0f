"""What a bootstrap run gives, the files that it is saved as, and a run on posts in memory."""

import tempfile
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.corrections import marks_of
from tweetsent_core.annotation.folder import COMMAND, CORPUS, RECIPE, Asked, AuditPost, ReturnedLabels
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import text_table
from tweetsent_core.io.results import results_folder
from tweetsent_core.io.writers import table_writer
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning.intake import PoolPart
from tweetsent_core.learning.labelling import Labelling, label_pool
from tweetsent_core.learning.pool_source import NO_FILES, PoolSource
from tweetsent_core.learning.report import Summary, render_report, summarise
from tweetsent_core.learning.worth_labelling import audit_posts, worth_labelling
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.progress import stage
from tweetsent_core.recipe import Recipe

MODEL, REPORT = "model.tweetsent", "report.html"
POSTS_PER_SHARD = 20_000


@dataclass
class Bootstrapped:
    model: TrainedModel
    recipe: Recipe
    summary: Summary
    to_label: list[str]
    """The posts most worth labelling."""
    corpus: pa.Table | None = None
    """`text`, `label`, `confidence` and `origin`. None after `bootstrap_files`, which streams it to disk."""
    audit: list[AuditPost] = field(default_factory=list)
    """A random sample of the pool, for the labelling page."""

    @classmethod
    def of(cls, labelling: Labelling, answered: Collection[str] = ()) -> "Bootstrapped":
        """The posts with the `answered` keys are not asked about again."""
        audit = audit_posts(labelling)
        to_label = worth_labelling(labelling, [post.text for post in audit], answered)
        return cls(labelling.model, labelling.recipe, summarise(labelling), to_label, audit=audit)

    def save(self, folder: str | Path) -> None:
        """Writes what `tweetsent bootstrap` writes."""
        if self.corpus is None:
            raise UsageError("bootstrap_files has already written its results. Copy their folder instead.")
        with results_folder(folder, command=COMMAND) as staging:
            returned = ReturnedLabels(Path(folder), self.recipe.lang, self.recipe.label_set)
            returned.take_in()
            self.write(staging, [(self.corpus, self.corpus["text"].to_pylist())], returned)

    def write(
        self,
        staging: Path,
        corpus: Iterable[tuple[pa.Table, list[str]]],
        returned: ReturnedLabels,
        source: PoolSource = NO_FILES,
    ) -> None:
        with stage("Writing results"):
            marks = []
            with table_writer(staging / CORPUS) as writer:
                for table, texts in corpus:
                    writer.write(table)
                    sure, labels = table["confidence"].to_pylist(), table["label"].to_pylist()
                    marks.append(marks_of(texts, sure, labels, self.recipe.label_set))
            self.model.save(staging / MODEL)
            (staging / RECIPE).write_text(self.recipe.to_yaml(returned.folder), encoding="utf-8")
            (staging / REPORT).write_text(render_report(self.summary), encoding="utf-8")
            source.write(staging, returned.folder)
            returned.write(staging, Asked(self.to_label, self.audit, table.column_names), marks)


def bootstrap_texts(
    recipe: Recipe,
    texts: list[str],
    authors: list[str] | None = None,
    labels: Ints | None = None,
    jobs: int | None = None,
) -> Bootstrapped:
    for name, column in (("authors", authors), ("labels", labels)):
        if column is not None and len(column) != len(texts):
            raise InputError(f"There are {len(texts)} posts but {len(column)} {name}.")
    texts = [text.encode(errors="replace").decode() for text in texts]
    authors = authors or [""] * len(texts)
    labels = np.full(len(texts), UNLABELLED) if labels is None else labels
    cuts = (slice(start, start + POSTS_PER_SHARD) for start in range(0, len(texts), POSTS_PER_SHARD))
    parts = (PoolPart(text_table({"text": texts[c]}), texts[c], authors[c], labels[c]) for c in cuts)
    with tempfile.TemporaryDirectory(prefix="tweetsent-") as folder:
        labelling = label_pool(recipe, parts, Path(folder), jobs)
        corpus = pa.concat_tables(table for table, _ in labelling.corpus())
        return replace(Bootstrapped.of(labelling), corpus=corpus)
