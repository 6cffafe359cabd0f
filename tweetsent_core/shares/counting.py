"""Takes posts through a predictor once, keeping totals, the audited posts, and a sample to compare."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pyarrow as pa

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.arrays import string_array, to_arrow
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.labels import UNLABELLED, one_hot
from tweetsent_core.model.results import Predictions, no_answer_notice
from tweetsent_core.model.targets import Targets, not_naming_notice
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import stage
from tweetsent_core.shares.audit import Audit
from tweetsent_core.shares.estimator import Estimate, Estimator, Evidence, wilson
from tweetsent_core.shares.groups import Grouping, cells, chosen_rows, columns_named
from tweetsent_core.shares.matching import Matcher
from tweetsent_core.shares.randomness import check_random
from tweetsent_core.shares.reasons import TOPIC_COLUMNS, Sample
from tweetsent_core.shares.reservoir import Reservoir
from tweetsent_core.shares.tally import Tally
from tweetsent_core.workers import Workers

MOST_SAMPLED = 10_000


class Count:
    def __init__(
        self,
        predictor: Predictor,
        grouping: Grouping,
        audit: Audit | None,
        where: Mapping[str, str],
        topic_column: str | None,
        target: str | None = None,
    ) -> None:
        if audit is not None and not len(audit.classes):
            raise InputError(
                f"{audit.name} has no labels yet. Give each post one of: {', '.join(predictor.label_set)}."
            )
        self.predictor, self.grouping, self.where = predictor, grouping, where
        self.tally, self.unanswered = Tally(predictor.label_set), Counter[str]()
        self._matcher = None if audit is None else Matcher(audit)
        self._topic_column = topic_column
        self.target, self.not_naming = target, 0
        self._samples: dict[int, Reservoir] = {}

    def read(self, batches: Iterable[PostBatch], workers: Workers) -> None:
        waiting: deque[tuple[PostBatch, Ints, Ints]] = deque()

        def texts() -> Iterator[tuple[ArrowTexts, Targets | None]]:
            for posts in batches:
                rows = chosen_rows(posts, self.where)
                waiting.append((posts, rows, self.grouping.numbers(posts, rows)))
                column = posts.column("target")
                targets = self.target if column is None else [column[row] for row in rows.tolist()]
                yield ArrowTexts(posts.text_array.take(to_arrow(rows))), targets

        with stage("Predicting") as advance:
            for found in self.predictor.predict_parts(texts(), workers):
                self._add(*waiting.popleft(), found)
                advance(len(found))
        if not self.tally.posts.any():
            wanted = " and ".join(f"{name}={value}" for name, value in self.where.items())
            reason = no_answer_notice(self.unanswered) if self.unanswered else ""
            reason = (
                not_naming_notice(self.not_naming, self.target) if self.target and self.not_naming else reason
            )
            raise InputError(
                f"There are no posts {f'with {wanted} ' if wanted else ''}to count. {reason}".strip()
            )

    def estimate(self, estimator: Estimator) -> tuple[Estimate, Ints]:
        """The shares, which are NaN for a group with no answer, and each group's audited posts."""
        posts, label_set = self.tally.posts, self.predictor.label_set
        filled, audited = posts.nonzero()[0], np.zeros(len(posts), int)
        if self._matcher is None:
            found = wilson(self.tally.predicted[filled] / posts[filled, None], posts[filled, None])
        else:
            name = self._matcher.audit.name
            # A post that --where left out, or that got no answer, is in no share.
            usable = [pair for pair in self._matcher.finish() if not np.isnan(pair[0].probabilities[0])]
            if not usable:
                raise InputError(f"{name} has no label for any of the posts that are counted.")
            rows = ((post.group, post.place, post.probabilities, label) for post, label in usable)
            groups, places, probabilities, classes = map(np.array, zip(*rows, strict=True))
            check_random(name, self.tally, label_set, groups, places, probabilities)
            sums, labels = self.tally.trait_sums[filled, :-1], one_hot(classes, label_set).astype(float)
            found = estimator.estimate(
                Evidence(posts[filled], sums, filled.searchsorted(groups), probabilities, labels)
            )
            audited = np.bincount(groups, minlength=len(posts))
        values = np.full((len(found), len(posts), len(label_set)), np.nan)
        values[:, filled] = found
        return Estimate(*values), audited

    def sample(self, first: int, second: int) -> Sample:
        sides = [self._samples[group].rows for group in (first, second)]
        columns = pa.concat_tables(sides).to_pydict()
        is_second = np.arange(len(columns["text"])) >= len(sides[0])
        topics = columns.get("topic")
        return Sample(columns["text"], columns["language"], np.array(columns["class"]), is_second, topics)

    def _add(self, posts: PostBatch, rows: Ints, groups: Ints, predictions: Predictions) -> None:
        places = self.tally.add(groups, predictions)
        self.unanswered += predictions.unanswered
        self.not_naming += predictions.not_naming
        if self._matcher is not None:
            numbers = np.zeros((2, len(posts)), int)
            probabilities = np.full((len(posts), len(predictions.label_set)), np.nan)
            numbers[:, rows], probabilities[rows] = (groups, places), predictions.probabilities
            self._matcher.look_in(posts, numbers[0], numbers[1], probabilities)
        topic_column = self._topic_column or next((n for n in TOPIC_COLUMNS if columns_named(posts, n)), None)
        topics = {"topic": cells(posts, topic_column, "--topic-column")} if topic_column else {}
        if sides := self.grouping.may_be_compared():
            classes = predictions.classes
            table = pa.table({"text": posts.text_array, **topics}).take(to_arrow(rows))
            table = table.append_column("language", string_array(predictions.languages))
            table = table.append_column("class", to_arrow(classes))
            for side in sides:
                own = ((groups == side) & (classes != UNLABELLED)).nonzero()[0]
                self._samples.setdefault(side, Reservoir(MOST_SAMPLED)).add(table.take(to_arrow(own)))
