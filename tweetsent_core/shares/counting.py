"""Counts each group's answers, and corrects them by an audit."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tweetsent_core.annotation.audit import SampleCheck
from tweetsent_core.annotation.label_column import was_taught
from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.intervals import Estimate, wilson
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.io.roles import name_key
from tweetsent_core.labels import UNLABELLED, one_hot
from tweetsent_core.model.model import Model
from tweetsent_core.model.results import VOICE, Predictions, no_answer_notice, were_asked
from tweetsent_core.model.targets import not_naming_notice
from tweetsent_core.shares.auditing import Audit
from tweetsent_core.shares.comparison import TOPIC_COLUMNS, Sample
from tweetsent_core.shares.estimator import Estimator, Evidence, sums_by
from tweetsent_core.shares.groups import (
    Condition,
    Grouping,
    Values,
    cells,
    chosen_rows,
    columns_named,
    rows_of_files,
)
from tweetsent_core.shares.population import THEME, Population
from tweetsent_core.text.copies import copy_clusters

MOST_SAMPLED = 10_000
ONE_THEME = "posts.csv has only each post's main theme. For the shares in themes.csv, give aspects.csv."


class Count:
    """`rows`, `groups`, `answers` and `clusters` have a value for each post that has an answer."""

    def __init__(
        self,
        population: Population,
        answer: Callable[[Ints], Predictions],
        where: Sequence[Condition] = (),
        by: Sequence[str] = (),
        compare: Sequence[str] | None = None,
        chosen: Ints | None = None,
    ) -> None:
        """`answer` gives the answers for some rows. The rows `chosen` are by default those of `where`."""
        chosen = chosen_rows(population.posts, where) if chosen is None else chosen
        chosen, notices = _voices(population, chosen, where, by)
        grouping = Grouping(population.posts, chosen, by, compare, population.timezone)
        self.population, self.where, self.grouping = population, where, grouping
        once = population.once_each(chosen, grouping.of_row)
        rows, groups, size = chosen[once], grouping.of_row[once], len(grouping.names)
        found = answer(rows)
        kept = (found.classes != UNLABELLED).nonzero()[0]
        self.cautions = notices + _left_out(population, rows, found)
        if not len(kept):
            wanted = f"with {' and '.join(map(str, where))} " if where else ""
            raise InputError(" ".join([f"There are no posts {wanted}to count.", *self.cautions]))
        if repeats := len(chosen) - len(once):
            self.cautions.append(f"Rows that repeat an earlier post, and count once: {repeats:,}.")
        self.rows, self.groups, self.label_set = rows[kept], groups[kept], found.label_set
        languages = [found.languages[post] for post in kept.tolist()]
        self.answers = Predictions(found.probabilities[kept], languages, found.label_set)
        self.posts = np.bincount(self.groups, minlength=size)
        self.asked = np.bincount(self.groups[were_asked(found)[kept]], minlength=size)
        self.unanswered = np.bincount(groups, minlength=size) - self.posts
        self.clusters = kept if population.counted_as else copy_clusters(population.posts, self.rows)
        if self.label_set.several:
            self.cautions.append(
                "A post may have several classes or none, so the shares need not add to 100%."
            )
        said = one_hot(self.answers.classes, self.label_set)
        self.shares, self.sizes = effective_sizes(self.groups, self.clusters, said, size)

    def estimate(
        self, estimator: Estimator, audit: Audit | None, models: Iterable[Model]
    ) -> tuple[Estimate, Ints]:
        """The shares, which are NaN for a group with no answer, and each group's audited posts."""
        if audit is None:
            found, audited = wilson(self.shares, self.sizes), np.zeros(len(self.posts), int)
        else:
            found, audited = self._corrected(estimator, audit, models)
        return Estimate(*np.where(self.posts[:, None] > 0, np.array(found), np.nan)), audited

    def sample(self, first: int, second: int, topic_column: str | None) -> Sample:
        posts, random = self.population.posts, np.random.default_rng(0)
        sides = (random.permutation((self.groups == side).nonzero()[0]) for side in (first, second))
        drawn = np.concatenate([side[:MOST_SAMPLED] for side in sides])
        name = topic_column or next((name for name in TOPIC_COLUMNS if columns_named(posts, name)), None)
        rows, is_monitored = to_arrow(self.rows[drawn]), bool(self.population.entities)
        topics = cells(posts, name, "--topic-column").take(rows).to_pylist() if name else None
        if self.population.counted_as and not topic_column:  # these groups are of one theme each
            topics = [""] * len(drawn)
        return Sample(
            self.population.texts.take(rows).to_pylist(),
            [self.answers.languages[post] for post in drawn.tolist()],
            self.answers.classes[drawn],
            self.groups[drawn] == second,
            self.clusters[drawn],
            topics,
            self.label_set,
            list(rows_of_files(posts)) if is_monitored and name_key(topic_column or THEME) == THEME else (),
        )

    def _corrected(
        self, estimator: Estimator, audit: Audit, models: Iterable[Model]
    ) -> tuple[Estimate, Ints]:
        """Each stratum is estimated as a group is, and then weighs as much as it has posts."""
        population, probabilities, size = self.population, self.answers.probabilities, len(self.posts)
        posts = population.post_of_row[self.rows]
        strata, is_audited = audit.strata(posts, self.groups), audit.labels[posts] != UNLABELLED
        if not is_audited.any():
            raise InputError(f"{audit.name} has no label for any of the posts that are counted.")
        check = SampleCheck(audit.name, strata, is_audited)
        check.refuse_taught(was_taught(models, population.posts.texts)[self.rows])
        if not audit.is_known_random:
            for name in population.categories():
                values, of_row = Values.of(cells(population.posts, name, "--audit"))
                check.refuse_too_few(name, values, of_row[self.rows])
            check.refuse_unlike(population.texts.take(to_arrow(self.rows)), self.answers)
        sizes = np.bincount(strata)
        labels = one_hot(audit.labels[posts][is_audited], self.label_set).astype(float)
        sums = sums_by(strata, probabilities, len(sizes))
        evidence = Evidence(sizes, sums, strata[is_audited], probabilities[is_audited], labels)
        share, low, high = (
            _class_by_class(estimator, evidence) if self.label_set.several else estimator.estimate(evidence)
        )
        group = self.groups[np.unique(strata, return_index=True)[1]]
        weight = (sizes / self.posts[group])[:, None]
        whole = sums_by(group, weight * share, size)
        below, above = (np.sqrt(sums_by(group, (weight * (end - share)) ** 2, size)) for end in (low, high))
        found = Estimate(whole, (whole - below).clip(0), (whole + above).clip(max=1))
        return found, np.bincount(self.groups[is_audited], minlength=size)


def _voices(
    population: Population, chosen: Ints, where: Sequence[Condition], by: Sequence[str]
) -> tuple[Ints, list[str]]:
    """Of the monitor's aspects.csv only the voices count, as in its themes.csv. Also gives cautions."""
    is_by_theme = THEME in map(name_key, [*by, *(each.column for each in where if not each.is_negated)])
    if not population.counted_as:
        return chosen, [ONE_THEME] * (is_by_theme and bool(population.other_entities))
    if not (is_by_theme and all(population.counted_as)):
        raise UsageError(
            "aspects.csv has a post once for each of its themes. Give only such files, with --by theme or "
            "--where theme=NAME. For totals, give posts.csv."
        )
    voices = chosen[np.array(population.counted_as, object)[chosen] == VOICE]
    copies = len(chosen) - len(voices)
    return voices, [f"Each voice counts once. Copies left out: {copies:,}."] * bool(copies)


def _class_by_class(estimator: Estimator, evidence: Evidence) -> Estimate:
    """An estimator's shares add up to 1, so each class is put to it as a choice of yes or no."""
    posts, sums, groups, probabilities, labels = evidence
    found = []
    for n in range(labels.shape[1]):
        pairs = (
            np.column_stack([values[:, n], whole - values[:, n]])
            for values, whole in ((sums, posts), (probabilities, 1), (labels, 1))
        )
        found.append(np.array(estimator.estimate(Evidence(posts, next(pairs), groups, *pairs)))[:, :, 0])
    return Estimate(*np.stack(found, axis=2))


def effective_sizes(groups: Ints, clusters: Ints, labels: Floats, size: int) -> tuple[Floats, Floats]:
    """Each group's shares, and how many independent posts each is worth when copies count as one cluster.

    That is Kish's effective size, or less where the large clusters have an unusual label.
    """
    width = clusters.max() + 1
    pairs, cluster = np.unique(groups.astype(np.int64) * width + clusters, return_inverse=True)
    group, counts = pairs // width, sums_by(cluster, labels, len(pairs))
    copies = np.bincount(cluster)[:, None].astype(float)
    posts = sums_by(group, copies, size).clip(1)
    shares = sums_by(group, counts, size) / posts
    variance = (shares * (1 - shares)).clip(1e-12)
    scatter = sums_by(group, (counts - copies * shares[group]) ** 2, size) / variance
    return shares, posts**2 / np.maximum(sums_by(group, copies**2, size), scatter).clip(1)


def _left_out(population: Population, rows: Ints, found: Predictions) -> list[str]:
    notices = []
    if found.not_naming and population.is_target_given:
        notices.append(not_naming_notice(found.not_naming, population.target))
    if left := [population.posts.texts[row] for row in rows[found.classes == UNLABELLED].tolist()]:
        empty = sum(not text.strip() for text in left)
        is_stored = population.hides_target and found.names_target is None
        not_naming = len(left) - empty - found.unanswered.total() if is_stored else 0
        notices.append(
            f"The shares leave out {len(left):,} of {len(rows):,} posts."
            + (f" Empty posts: {empty:,}." if empty else "")
            + (f" Posts that don't name the target: {not_naming:,}." if not_naming else "")
            + (f" {no_answer_notice(found.unanswered)}" if found.unanswered else "")
        )
    return notices
