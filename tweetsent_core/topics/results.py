"""What the monitor found, as objects, tables and files."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tweetsent_core.io.arrays import string_array, to_arrow
from tweetsent_core.io.results import destination, results_folder
from tweetsent_core.io.writers import with_columns, write_table
from tweetsent_core.model.model import Model
from tweetsent_core.model.results import Predictions
from tweetsent_core.progress import stage
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.recipes import MonitorRecipe
from tweetsent_core.topics.report import render_report
from tweetsent_core.topics.topics import Reading, Topic

POSTS, TOPICS, RECIPE, REPORT = FILES = "posts.csv", "topics.csv", "recipe.yaml", "report.html"


@dataclass
class Monitored:
    _ranked: list[Topic] = field(repr=False)
    """These number the feed's posts, where `topics` number the input's rows."""
    agreement: BCubed | None
    """With the gold topics, if there were any."""
    tried: dict[float, BCubed]
    """The agreement at each threshold, after tuning."""
    recipe: MonitorRecipe = field(repr=False)
    reading: Reading = field(repr=False)
    models: dict[str, Model] = field(repr=False)

    @cached_property
    def topics(self) -> list[Topic]:
        """The most urgent first."""
        row = self.reading.feed.first_row
        return [
            replace(t, posts=row[t.posts].tolist(), typical=row[t.typical].tolist()) for t in self._ranked
        ]

    @property
    def alerts(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.priority == "alert"]

    @cached_property
    def predictions(self) -> Predictions:
        """For each row of the input."""
        found, posts = self.reading.predictions, self.reading.feed.post_of_row
        return Predictions(found.probabilities[posts], [found.languages[post] for post in posts.tolist()])

    @property
    def threshold(self) -> float:
        return self.recipe.steps.clusterer.threshold

    @cached_property
    def topic_ids(self) -> list[int | None]:
        """For each row of the input, its topic's id or None."""
        ids = {post: topic.id for topic in self._ranked for post in topic.posts}
        return [ids.get(post) for post in self.reading.feed.post_of_row.tolist()]

    def post_columns(self) -> dict[str, Any]:
        """The columns that posts.csv adds; `pandas.DataFrame` takes them as they are."""
        topics = [None if number is None else self.topics[number - 1] for number in self.topic_ids]
        feed, entities = self.reading.feed, self.reading.feed.entities
        first_copy = feed.first_row[self.reading.first_copy[feed.post_of_row]].tolist()
        return self.predictions.columns() | {
            "topic_id": [str(topic.id) if topic else "" for topic in topics],
            "topic_name": [topic.name if topic else "" for topic in topics],
            "topic_priority": [topic.priority if topic else "" for topic in topics],
            "topic_entity": [
                entities.names[entity] for entity in entities.of_post[feed.post_of_row].tolist()
            ],
            "copy_of": ["" if first == post else str(first + 1) for post, first in enumerate(first_copy)],
        }

    def topic_columns(self) -> dict[str, Any]:
        """The columns of topics.csv."""
        topics, facts, texts = self._ranked, [topic.facts for topic in self._ranked], self.reading.feed.texts
        return {
            "topic_id": [str(topic.id) for topic in topics],
            "priority": [topic.priority for topic in topics],
            "name": [topic.name for topic in topics],
            "entity": [topic.entity for topic in topics],
            "score": np.round([topic.score for topic in topics], 3),
            "reasons": ["; ".join(topic.reasons) for topic in topics],
            "posts": np.array([each.posts for each in facts], int),
            "distinct_posts": np.array([topic.distinct_posts for topic in topics], int),
            "negative": np.array([each.negative for each in facts], int),
            "neutral": np.array([each.posts - each.negative - each.positive for each in facts], int),
            "positive": np.array([each.positive for each in facts], int),
            "negative_share": np.round([each.negative_share for each in facts], 3),
            "strength": np.round([float(each.strength) for each in facts], 3),
            "reposts": np.array([each.reposts for each in facts], int),
            "burst": [each.burst.period if each.burst else "" for each in facts],
            "keywords": [", ".join(topic.keywords) for topic in topics],
            "typical_post": [texts[topic.typical[0]] for topic in topics],
        }

    def save(self, folder: str | Path) -> None:
        """Writes what `tweetsent monitor` writes. The text is posts.csv's only input column."""
        with results_folder(folder, command="monitor") as staging:
            self.write(staging, pa.table({"text": string_array(self.reading.feed.row_texts)}))

    def write(self, folder: Path, posts: pa.Table) -> None:
        with stage("Writing results"):
            write_table(folder / POSTS, with_columns(posts, self.post_columns()))
            topics = {name: to_arrow(values) for name, values in self.topic_columns().items()}
            write_table(folder / TOPICS, pa.table(topics))
            (folder / RECIPE).write_text(self.recipe.to_yaml(destination(folder)), encoding="utf-8")
            page = render_report(self._ranked, self.reading, self.models, self.agreement)
            (folder / REPORT).write_text(page, encoding="utf-8")
