"""What a bootstrap run gives, the posts that it asks a person to label, and its files."""

import tempfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation import audit
from tweetsent_core.annotation.folder import (
    COMMAND,
    CORPUS,
    MODEL,
    NO_FILES,
    RECIPE,
    REPORT,
    Asked,
    AuditPost,
    PoolSource,
    ReturnedLabels,
    held_out,
)
from tweetsent_core.annotation.journal import key_of
from tweetsent_core.annotation.sheets import row_hashes
from tweetsent_core.arrays import Floats, Ints, draw, has_any
from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import check_one_each
from tweetsent_core.io.arrays import text_table
from tweetsent_core.io.results import results_folder
from tweetsent_core.io.writers import table_writer
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning.pipeline import Labelling, label_pool
from tweetsent_core.learning.pool import seeder_columns
from tweetsent_core.learning.replies import Replies
from tweetsent_core.learning.report import Summary, is_right, render_report, summarise
from tweetsent_core.learning.shards import PoolPart
from tweetsent_core.llm.asking import LargeModel
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.progress import stage
from tweetsent_core.public import public
from tweetsent_core.recipe import Recipe
from tweetsent_core.text.copies import copies_of
from tweetsent_core.views import MOST_ROWS, Passage, Shown, Table, counted, listed

HOW_MANY, MOST_AUDITED = 200, 300
MOST_CONSIDERED = 20_000
# An audit's labels are never learned from, so a small pool must keep most of its posts for teaching.
LARGEST_AUDITED_SHARE = 1 / 3
POSTS_PER_SHARD = 20_000


def audit_posts(labelling: Labelling) -> list[AuditPost]:
    """A random sample of the pool, marked where a post is a copy of one whose label taught the model."""
    pool, sample = labelling.pool, labelling.sample
    size = min(MOST_AUDITED, int((~pool.empty).sum() * LARGEST_AUDITED_SHARE))
    rows, found = audit.draw(~pool.empty, size, labelling.recipe.random_seed), dict[int, str]()
    for shard in pool.shards:
        own = rows[(rows >= shard.rows.start) & (rows < shard.rows.stop)]
        found.update(zip(own.tolist(), shard.column("text", own - shard.start), strict=True))
    texts = [found[row] for row in rows.tolist()]
    taught = [sample.texts[post] for post in pool.is_labelled[labelling.sample_rows].nonzero()[0].tolist()]
    return list(map(AuditPost, rows.tolist(), texts, copies_of(texts, taught).tolist()))


def worth_labelling(labelling: Labelling, audited: Sequence[str], answered: Collection[str]) -> list[str]:
    """The chooser's pick of the posts that are not labelled, `answered` (by key) or copies of `audited`."""
    recipe, sample = labelling.recipe, labelling.sample
    is_open = labelling.pool.labels[labelling.sample_rows] == UNLABELLED
    rows = (is_open & ~copies_of(sample.texts, audited)).nonzero()[0]
    if answered:
        rows = rows[[key_of(sample.texts[row]) not in answered for row in rows]]
    if not len(rows):
        return []
    batch = sample.select(rows := rows[draw(len(rows), MOST_CONSIDERED, recipe.random_seed)])
    probabilities, count = labelling.probabilities[labelling.sample_rows[rows]], min(HOW_MANY, len(batch))
    # A codebook's seeder has already had the encoder read these posts.
    if not (recipe.codebook and labelling.model.uses_all_cores and probabilities.any(axis=1).all()):
        probabilities = labelling.model.probabilities(batch)
    if recipe.label_set.several:  # the chooser sees the no and yes of the class that is most in doubt
        probabilities = 0.5 + np.outer(np.abs(probabilities - 0.5).min(axis=1), [-1, 1])
    return [
        batch.texts[post] for post in recipe.choose.choose(batch, probabilities, count, recipe.random_seed)
    ]


@dataclass(repr=False)
class Bootstrapped(Shown):
    """Hold what `bootstrap` made of a pool of unlabelled posts.

    Attributes:
        model: The classifier that was trained on the corpus.
        recipe: The recipe, with every default filled in.
        summary: The counts and examples that the report shows.
        to_label: The posts most worth labelling.
        corpus: An Arrow table of `text`, `label`, `confidence` and `origin`. None after
            `bootstrap_files`, which streams it to disk.
        rows: The place among the given posts of each row of the corpus, which leaves out those with no label.
        audit: A random sample of the pool, for the labelling page.
        replies: What a large model said, which the folder keeps.

    Example:
        >>> tweetsent.bootstrap(posts, "en", "lexicon-em").corpus.column_names
        ['text', 'label', 'confidence', 'origin']
    """

    model: TrainedModel
    recipe: Recipe
    summary: Summary
    to_label: list[str]
    corpus: pa.Table | None = None
    audit: list[AuditPost] = field(default_factory=list)
    rows: Ints | None = None
    replies: Replies = field(default_factory=Replies)

    @classmethod
    def of(cls, labelling: Labelling, answered: Collection[str] = ()) -> "Bootstrapped":
        """Sum up a finished run.

        Args:
            labelling: The run.
            answered: The keys of posts that are not to be asked about again.
        """
        audit = audit_posts(labelling)
        to_label = worth_labelling(labelling, [post.text for post in audit], answered)
        return cls(
            labelling.model,
            labelling.recipe,
            summarise(labelling),
            to_label,
            audit=audit,
            replies=labelling.replies,
        )

    @public
    def save(self, folder: str | Path) -> None:
        """Write the folder that `bootstrap_files` writes.

        Args:
            folder: The folder for the results.

        Example:
            >>> tweetsent.bootstrap(posts, "en", "lexicon-em").save("out")
        """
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
        """Write the results' files.

        Args:
            staging: The unfinished folder.
            corpus: The corpus in parts, each a table and its texts.
            returned: The labels that people have given in this folder.
            source: The files that the pool was read from.
        """
        with stage("Writing results"):
            hashes = []
            with table_writer(staging / CORPUS) as writer:
                for table, texts in corpus:
                    writer.write(table)
                    confidences, labels = table["confidence"].to_pylist(), table["label"].to_pylist()
                    hashes.append(row_hashes(texts, confidences, labels, self.recipe.label_set))
            self.model.save(staging / MODEL)
            (staging / RECIPE).write_text(self.recipe.to_yaml(returned.folder), encoding="utf-8")
            tests = held_out(returned.store.audited(), [*Asked.read(returned.folder).audit, *self.audit])
            audits = {key_of(post.text) for post in self.audit if not post.is_taught}
            answered = returned.store.answered().keys()
            waiting = len(audits - answered), len(set(map(key_of, self.to_label)) - answered)
            page = render_report(self.summary, is_right(self.model, tests), *waiting, bool(source.files))
            (staging / REPORT).write_text(page, encoding="utf-8")
            self.replies.write(staging, returned.folder)
            source.write(staging, returned.folder)
            returned.write(staging, Asked(self.to_label, self.audit, table.column_names), hashes)

    def _headline(self) -> str:
        corpus, pool = self.summary.corpus, counted(self.summary.posts, "post")
        return f"labelled {self.summary.kept:,} of {pool} in {self.model.lang}; {listed(corpus)}"

    def _details(self) -> list[Table | Passage]:
        rows = self.corpus.slice(0, MOST_ROWS).to_pydict() if self.corpus else {}
        return [
            Passage(self.summary.collapse or self.summary.comparison),
            Table.of(rows, len(self.corpus or ())),
        ]


def bootstrap_texts(
    recipe: Recipe,
    texts: list[str],
    authors: list[str] | None = None,
    labels: Ints | None = None,
    jobs: int | None = None,
    llm: LargeModel | None = None,
    soft_labels: Floats | None = None,
    columns: object = None,
) -> Bootstrapped:
    cells = seeder_columns(recipe, columns)
    for name, column in (("authors", authors), ("labels", labels), *cells.items()):
        check_one_each(len(texts), column, name)
    texts = [text.encode(errors="replace").decode() for text in texts]
    authors = authors or [""] * len(texts)
    labels = np.full(len(texts), UNLABELLED) if labels is None else labels
    cuts = (slice(start, start + POSTS_PER_SHARD) for start in range(0, len(texts), POSTS_PER_SHARD))
    parts = (
        PoolPart(
            text_table({"text": texts[c]}), texts[c], authors[c], labels[c], {n: cells[n][c] for n in cells}
        )
        for c in cuts
    )
    with tempfile.TemporaryDirectory(prefix="tweetsent-") as folder:
        labelling = label_pool(recipe, parts, Path(folder), jobs, llm=llm, soft_labels=soft_labels)
        corpus = pa.concat_tables(table for table, _ in labelling.corpus())
        return replace(
            Bootstrapped.of(labelling), corpus=corpus, rows=has_any(labelling.probabilities).nonzero()[0]
        )
