"""What the monitor found, as objects, tables and files."""

import json
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tweetsent_core.intervals import wilson
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.results import destination, results_folder
from tweetsent_core.io.writers import with_columns, write_table
from tweetsent_core.labels import LABELS, NEGATIVE
from tweetsent_core.model.model import Model
from tweetsent_core.model.results import COUNTED_AS, DECIMALS, VOICE, Predictions
from tweetsent_core.progress import stage
from tweetsent_core.public import public
from tweetsent_core.text.vocabulary import collector_paused
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.changes import Change
from tweetsent_core.topics.feed import rows_by_number
from tweetsent_core.topics.findings import QUOTES, Action, Complaint, Findings, largest_complaints, summary_of
from tweetsent_core.topics.recipes import MonitorRecipe
from tweetsent_core.topics.report import render_report
from tweetsent_core.topics.state import STATE, State, write_state
from tweetsent_core.topics.themes import THEMES_FILE, Theme, themes_text
from tweetsent_core.topics.topics import Reading, Topic
from tweetsent_core.views import Listed, Shown, Table, counted

POSTS, TOPICS, THEMES, ASPECTS = "posts.csv", "topics.csv", "themes.csv", "aspects.csv"
RECIPE, REPORT, SUMMARY = "recipe.yaml", "report.html", "summary.json"
COMPLAINTS, COMPLAINT_FIGURES = "top_complaints.csv", ("complaints", "copies", "share", "all_complaints")
FILES = COMPLAINTS, POSTS, TOPICS, THEMES, ASPECTS, RECIPE, REPORT, SUMMARY, STATE


@dataclass(repr=False)
class Monitored(Shown):
    """Hold the topics, themes and alerts that `monitor` found.

    Attributes:
        agreement: BCubed precision, recall and F against the known topics, if there were any.
        tried: The agreement at each threshold, after tuning.
        recipe: The recipe, with every default filled in.
        models: The model that read each language.
        state: What a later run needs in order to say what changed.

    Example:
        >>> tweetsent.monitor(posts, "en").topics[0].id
        1
    """

    _findings: Findings = field(repr=False)
    agreement: BCubed | None
    tried: dict[float, BCubed]
    recipe: MonitorRecipe = field(repr=False)
    models: dict[str, Model] = field(repr=False)
    state: State = field(repr=False)
    _before: State = field(repr=False)
    _seen: str = field(repr=False)

    @property
    def reading(self) -> Reading:
        """Return the distinct posts with their answers, from which the topics were made."""
        return self._findings.reading

    @cached_property
    def topics(self) -> list[Topic]:
        """List the topics, the most urgent first."""
        row = self.reading.feed.first_row
        return Listed(
            replace(t, posts=row[t.posts].tolist(), typical=row[t.typical].tolist())
            for t in self._findings.topics
        )

    @cached_property
    def themes(self) -> list[Theme]:
        """List the themes, the most urgent first. A theme's `negative` counts voices."""
        findings, row = self._findings, self.reading.feed.first_row[self._findings.aspects.post]
        negative = findings.counts[:, :, NEGATIVE].sum(axis=1).tolist()
        posts = [np.unique(row[at]).tolist() for at in rows_by_number(findings.aspects.theme, len(negative))]
        return Listed(
            replace(findings.themes[at], posts=posts[at], negative=negative[at])
            for at in findings.by_urgency()
        )

    @property
    def alerts(self) -> list[Topic]:
        """List the topics that need attention. With a focus, only that entity's."""
        return Listed(self.topics[topic.id - 1] for topic in self._findings.alerts)

    @property
    def new_alerts(self) -> list[Topic]:
        """List the alerts that no earlier run raised."""
        return Listed(topic for topic in self.alerts if topic.is_new_alert)

    @property
    def changes(self) -> list[Change]:
        """List what rose or fell beyond chance since the previous run. With a focus, only that entity's."""
        row = self.reading.feed.first_row
        return Listed(replace(change, posts=row[change.posts].tolist()) for change in self._findings.changes)

    @property
    def complaints(self) -> list[Complaint]:
        """List what the report opens with: the five themes with most complaints, for the entity in focus."""
        return Listed(self._complaints[:-1])

    @cached_property
    def _complaints(self) -> list[Complaint]:
        return largest_complaints(self._findings)

    @property
    def actions(self) -> list[Action]:
        """List the alerts in at most ten groups, by theme."""
        return [
            Action(name, [self.topics[t.id - 1] for t in alerts]) for name, alerts in self._findings.actions
        ]

    def summary(self) -> dict[str, Any]:
        """Return what summary.json holds.

        Example:
            >>> tweetsent.monitor(posts, "en").summary()["posts"]
            420
        """
        *largest, rest = map(asdict, self._complaints)
        return summary_of(self._findings) | {"top_complaints": largest, "in_no_theme": rest}

    @cached_property
    def predictions(self) -> Predictions:
        """Return the answer for each row of the input, toward its first entity."""
        return replace(self.reading.predictions[self.reading.feed.post_of_row], names_target=None)

    @property
    def threshold(self) -> float:
        """Return the clustering threshold that was used."""
        return self.recipe.steps.clusterer.threshold

    @cached_property
    def topic_ids(self) -> list[int | None]:
        """List, for each row of the input, its topic's id or None."""
        ids = self._findings.topic_of_post[self.reading.feed.post_of_row]
        return [number or None for number in ids.tolist()]

    def post_columns(self) -> dict[str, Any]:
        """Return the columns that posts.csv adds. `pandas.DataFrame` takes them as they are.

        Example:
            >>> len(tweetsent.monitor(posts, "en").post_columns()["topic_name"])
            420
        """
        findings, feed, posts = self._findings, self.reading.feed, self.reading.feed.post_of_row

        def of_topic(field: str) -> NDArray[Any]:
            cells = ["", *(str(getattr(topic, field)) for topic in findings.topics)]
            return np.array(cells, object)[findings.topic_of_post[posts]]

        first_copy = feed.first_row[self.reading.first_copy[posts]].tolist()
        themes = [*(theme.name for theme in findings.themes), ""]
        return self.predictions.columns() | {
            **{f"topic_{field}": of_topic(field) for field in ("id", "key", "name", "priority")},
            "topic_entity": np.array(feed.entities.names, object)[feed.entities.of_post[posts]],
            "theme": np.array(themes, object)[findings.theme_of_post[posts]],
            "copy_of": ["" if first == post else str(first + 1) for post, first in enumerate(first_copy)],
            "other_entities": self._other_entities()[feed.first_row[posts]],
        }

    def _other_entities(self) -> NDArray[Any]:
        """For each post's first row, such as `Norvale: positive, topic 3`."""
        feed, labels = self.reading.feed, LABELS.named(self.reading.classes)
        cells = np.full(len(feed.post_of_row), "", object)
        for post in feed.further:
            row, topic = feed.first_row[post], self._findings.topic_of_post[post]
            cell = f"{feed.entities.names[feed.entities.of_post[post]]}: {labels[post] or 'no answer'}"
            cells[row] += f"{'; ' if cells[row] else ''}{cell}{f', topic {topic}' if topic else ''}"
        return cells

    def topic_columns(self) -> dict[str, Any]:
        """Return the columns of topics.csv."""
        topics, texts = self._findings.topics, self.reading.feed.texts
        facts = [topic.facts for topic in topics]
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
            "topic_key": [topic.key for topic in topics],
            "theme": [topic.theme for topic in topics],
            "trend": [topic.trend for topic in topics],
            "new_alert": ["yes" if topic.is_new_alert else "" for topic in topics],
        }

    def theme_columns(self) -> dict[str, Any]:
        """Return the columns of themes.csv, which has a row for each theme and entity with posts."""
        findings, names = self._findings, self.reading.feed.entities.names
        order = np.array(findings.by_urgency(), int)
        rank, entity = np.nonzero(findings.counts[order].sum(axis=2))
        theme = order[rank]
        themes, counts = [findings.themes[at] for at in theme.tolist()], findings.counts[theme, entity]
        voices = counts.sum(axis=1, keepdims=True)
        more = wilson(counts / voices, voices).rounded(DECIMALS)._asdict()
        more["copies"] = findings.copies[theme, entity]
        return {
            "theme": [each.name for each in themes],
            "entity": [names[at] for at in entity.tolist()],
            "posts": voices[:, 0],
            **{label: counts[:, at] for at, label in enumerate(LABELS)},
            "keywords": [", ".join(each.keywords) for each in themes],
            **{f"{label}_{name}": more[name][:, at] for at, label in enumerate(LABELS) for name in more},
            "search": [each.search for each in themes],
        }

    def aspect_columns(self) -> dict[str, Any]:
        """Return the columns of aspects.csv, which has a row for each post, theme and entity.

        Example:
            >>> mixed = ["the food was delicious but the seat was horrible"]
            >>> found = tweetsent.monitor(mixed, "en", themes={"Food": "food"})
            >>> found.aspect_columns()["prediction"].tolist()
            ['positive']
        """
        aspects, feed = self._findings.aspects, self.reading.feed
        order = np.argsort(feed.first_row[aspects.post], kind="stable")
        post, probabilities = aspects.post[order], aspects.probabilities[order]
        answers = replace(self.reading.predictions[post], probabilities=probabilities, names_target=None)
        texts, parts = np.array(feed.texts, object)[post], np.array(aspects.parts, object)[order]
        return {
            "row": feed.first_row[post] + 1,
            "id": np.array(feed.ids, object)[post],
            "time": np.where(np.isnat(feed.times[post]), "", feed.times[post].astype(str).astype(object)),
            "author": np.array(feed.authors, object)[post],
            "entity": np.array(feed.entities.names, object)[feed.entities.of_post[post]],
            "theme": np.array([each.name for each in self._findings.themes], object)[aspects.theme[order]],
            "text": texts,
            **answers.columns(),
            COUNTED_AS: np.array(["copy", VOICE], object)[aspects.is_voice[order].astype(int)],
            "theme_part": np.where(parts == texts, "", parts),
        }

    def complaint_columns(self) -> dict[str, Any]:
        """Return the columns of top_complaints.csv. Its last row is of the complaints in no theme."""
        rows, focus = self._complaints, self._findings.focus or ""
        return {
            "theme": [row.theme or "(no theme)" for row in rows],
            "entity": [focus] * len(rows),
            **{name: np.array([getattr(row, name) for row in rows]) for name in COMPLAINT_FIGURES},
            "change": [row.change for row in rows],
            **{f"quote_{n + 1}": ["".join(row.quotes[n : n + 1]) for row in rows] for n in range(QUOTES)},
        }

    @public
    def save(self, folder: str | Path) -> None:
        """Write the folder that `monitor_files` writes. The text is posts.csv's only input column.

        Args:
            folder: The folder for the results.

        Example:
            >>> tweetsent.monitor(posts, "en").save("out")
        """
        with results_folder(folder, command="monitor") as staging:
            self.write(staging, pa.table({"text": string_array(self.reading.feed.row_texts)}))

    def write(self, folder: Path, posts: pa.Table) -> None:
        """Write the results' files.

        Args:
            folder: The unfinished folder.
            posts: The input's rows.
        """
        with stage("Writing results"), collector_paused():
            write_table(folder / POSTS, with_columns(posts, self.post_columns()))
            tables = {TOPICS: self.topic_columns, THEMES: self.theme_columns, ASPECTS: self.aspect_columns}
            for file, columns in (tables | {COMPLAINTS: self.complaint_columns}).items():
                write_table(folder / file, with_columns(pa.table({}), columns()))
            summary = json.dumps(self.summary(), ensure_ascii=False, indent=1)
            (folder / SUMMARY).write_text(summary + "\n", encoding="utf-8")
            write_state(folder, self.state, self._before)
            # If the user gave this very file, it is theirs.
            if self.recipe.steps.options.themes_file != str((destination(folder) / THEMES_FILE).resolve()):
                (folder / THEMES_FILE).write_text(themes_text(self._findings.themes, self._seen), "utf-8")
            (folder / RECIPE).write_text(self.recipe.to_yaml(destination(folder)), encoding="utf-8")
            page = render_report(self._findings, self._complaints, self.models, self.agreement)
            (folder / REPORT).write_bytes(page)

    def _headline(self) -> str:
        found = {"topic": len(self.topics), "theme": len(self.themes), "alert": len(self.alerts)}
        counts = ", ".join(counted(count, noun) for noun, count in found.items())
        return f"{counted(len(self.predictions), 'row')}; {counts}"

    def _details(self) -> list[Table]:
        columns = self.topic_columns()
        shown = "topic_id", "priority", "entity", "name", "posts", "negative", "typical_post"
        return [Table.of({name: columns[name] for name in shown})]
