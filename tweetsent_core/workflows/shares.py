"""Posts in; each label's share out, with an interval."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from tweetsent_core.errors import OutputError, UsageError
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.writers import table_writer, with_columns
from tweetsent_core.language import AUTO
from tweetsent_core.model_choice import ModelSource
from tweetsent_core.packs.posts import read_posts
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.registry import registry
from tweetsent_core.shares.audit import ROW, draw_sheet, read_sheet
from tweetsent_core.shares.counting import Count
from tweetsent_core.shares.estimator import Estimator
from tweetsent_core.shares.groups import Grouping
from tweetsent_core.shares.in_memory import GROUP, Column, audit_of, batch_of
from tweetsent_core.shares.periods import PERIODS, LocalTimes
from tweetsent_core.shares.results import Shares, summarise
from tweetsent_core.workers import Workers


def estimate_shares(
    texts: Iterable[object],
    lang: str = AUTO,
    model: ModelSource | Predictor = None,
    *,
    target: str | None = None,
    by: Column | str = None,
    times: Column = None,
    timezone: str | None = None,
    compare: Sequence[str] | None = None,
    topics: Column = None,
    audit: Column = None,
    labels: Mapping[str, str] | None = None,
    estimator: str | Estimator = "ppi",
) -> Shares:
    """Takes lists or pandas Series, each with a value for every post.

    `by` is each post's group, or "day", "week" or "month" of `times`. `audit` is each post's
    label, or None. With a `target`, shares are of the sentiment toward it, in the posts that name it.
    """
    if isinstance(by, str) and (by not in PERIODS or times is None):
        raise UsageError(f"by takes each post's group, or one of {', '.join(PERIODS)} together with times.")
    predictor = model if isinstance(model, Predictor) else Predictor(lang, model)
    posts = batch_of(texts, None if isinstance(by, str) else by, times, topics)
    grouping = Grouping(by if by is None or isinstance(by, str) else GROUP, compare, LocalTimes(timezone))
    sheet = None if audit is None else audit_of(posts, audit, labels, predictor.label_set)
    count, strategy = Count(predictor, grouping, sheet, {}, None, target), _estimator(estimator)
    count.read([posts], Workers(jobs=1))
    return _finish(count, strategy)


def estimate_shares_files(
    paths: Sequence[str | Path],
    output: str | Path | None,
    predictor: Predictor | None = None,
    *,
    options: ReadOptions = DEFAULT_OPTIONS,
    target: str | None = None,
    by: str | None = None,
    timezone: str | None = None,
    where: Mapping[str, str] | None = None,
    compare: Sequence[str] | None = None,
    topic_column: str | None = None,
    audit: str | Path | None = None,
    labels: Mapping[str, str] | None = None,
    estimator: str | Estimator = "ppi",
    report: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    other_inputs: Sequence[str | Path] = (),
) -> Shares:
    """Writes the table to `output` and a page to `report`. `other_inputs` are never replaced."""
    predictor, strategy = predictor or Predictor(), _estimator(estimator)
    sheet = None if audit is None else read_sheet(audit, options, labels, predictor.label_set)
    options = replace(options, label_column=None)  # it is the audit's
    grouping = Grouping(by, compare, LocalTimes(timezone, paths, options))
    count = Count(predictor, grouping, sheet, where or {}, topic_column, target)
    protected = options.protected([*paths, *other_inputs, *filter(None, [audit])])
    with ExitStack() as files:
        page = report and files.enter_context(atomic_file(report, [*protected, *filter(None, [output])]))
        writer = files.enter_context(table_writer(output, protected))
        with Workers(jobs, scheduler) as workers:
            predictor.expect(paths, workers)
            count.read(read_posts(paths, options), workers)
        result = _finish(count, strategy)
        writer.write(with_columns(pa.table({}), result.columns()))
        if page:
            Path(page).write_text(result.html(), encoding="utf-8")
    return result


def draw_audit(texts: Iterable[object], size: int, seed: int = 0, *, target: str | None = None) -> list[int]:
    """The places of `size` posts to label, from 0 and in random order."""
    return [int(row) - 1 for row in draw_sheet([batch_of(texts)], size, seed, {}, target)[ROW].to_pylist()]


def draw_audit_files(
    paths: Sequence[str | Path],
    output: str | Path | None,
    size: int,
    *,
    seed: int = 0,
    options: ReadOptions = DEFAULT_OPTIONS,
    where: Mapping[str, str] | None = None,
    target: str | None = None,
    predictor: Predictor | None = None,
) -> int:
    """Writes a sheet to label, and returns how many posts it has."""
    if output is not None and Path(output).is_file() and Path(output).stat().st_size:
        raise OutputError(f"{output} exists, and may hold labels. Delete it or choose another output name.")
    with table_writer(output, options.protected(paths)) as writer:
        sheet = draw_sheet(read_posts(paths, options), size, seed, where or {}, target, predictor)
        writer.write(sheet)
    return len(sheet)


def _estimator(given: str | Estimator) -> Estimator:
    return registry().create(Estimator, given) if isinstance(given, str) else given


def _finish(count: Count, estimator: Estimator) -> Shares:
    result = summarise(count, estimator)
    if result.comparison:
        from tweetsent_core.workflows.share_reasons import add_reasons  # the monitor is slow to import

        add_reasons(result.comparison, count.sample(*count.grouping.compared()), count.predictor)
    for caution in result.cautions:
        log.warning(caution)
    return result
