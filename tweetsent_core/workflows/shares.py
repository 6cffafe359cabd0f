"""Posts in; each label's share out, with an interval."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from tweetsent_core.annotation.audit import AuditSheet
from tweetsent_core.annotation.journal import AUDIT_ROW
from tweetsent_core.annotation.label_column import is_corpus, own_column, parse_labels
from tweetsent_core.errors import OutputError, UsageError
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.questions import with_own_answers
from tweetsent_core.io.roles import unused_name
from tweetsent_core.io.writers import table_writer, with_columns
from tweetsent_core.language import AUTO
from tweetsent_core.model_choice import ModelSource
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.reading import read_posts
from tweetsent_core.registry import registry
from tweetsent_core.shares.auditing import Audit, audit_from, draw_sheet
from tweetsent_core.shares.comparison import TOPIC_COLUMNS
from tweetsent_core.shares.counting import Count
from tweetsent_core.shares.estimator import Estimator
from tweetsent_core.shares.groups import PERIODS, Where, cells, read_conditions
from tweetsent_core.shares.population import Column, Population, one_each
from tweetsent_core.shares.results import Shares, summarise
from tweetsent_core.shares.stored import StoredAnswers, with_further_entities
from tweetsent_core.workers import Workers

CLASSES_NOT_COUNTED = (
    "These are shares of sentiment, not of the classes in the column 'label'. To count those, add "
    "--model DIR, where DIR is the folder that bootstrap wrote."
)


def estimate_shares(
    texts: Iterable[object],
    lang: str = AUTO,
    model: ModelSource | Predictor = None,
    *,
    target: str | None = None,
    by: Any = None,
    times: Column = None,
    timezone: str | None = None,
    compare: Sequence[str] | None = None,
    topics: Column = None,
    audit: Column = None,
    labels: Mapping[str, str] | None = None,
    estimator: str | Estimator = "ppi",
) -> Shares:
    """Estimate each label's share of the posts with a 95% interval, and compare two periods or groups.

    Args:
        texts: The posts, as a list, a Series or an Arrow array.
        lang: A pack's code, or "auto" to detect each post's language.
        model: None for the shipped models, "accurate", "rules", a model or its file, or a list of those,
            or a `Predictor`.
        target: A name, or "NAME=alias,alias": only posts that name it count, with their sentiment toward
            it.
        by: Each post's group, or "day", "week" or "month" of `times`. A list or a frame of several of
            these gives a cross-table.
        times: Each post's time.
        timezone: Such as "Asia/Jakarta" or "+07:00": where days start, and where a time with no zone is.
        compare: Two groups to compare. By default, the only two.
        topics: Each post's topic, which may explain a difference.
        audit: A person's label for each post that `draw_audit` chose, and None for the rest. It corrects
            the model's error.
        labels: What the audit's labels mean, where their names don't say.
        estimator: The plugin that corrects the shares with the audit.

    Example:
        >>> shares = tweetsent.estimate_shares(posts, "en")
        >>> shares.columns()["label"].tolist()
        ['negative', 'neutral', 'positive']
    """
    groups = _groups(by, has_times=times is not None)
    predictor = model if isinstance(model, Predictor) else Predictor(lang, model)
    strategy, labelled = _estimator(estimator), None
    population = Population.of_lists(texts, timezone, target, {"time": times, "topic": topics} | groups)
    if (written := set(population.posts.texts) - {""}) and written <= set(predictor.label_set):
        raise UsageError("`texts` holds labels. Give the posts themselves.")
    if audit is not None:
        given = one_each(audit, len(population.posts), "audit")
        labelled = Audit("The audit", parse_labels(given, labels, predictor.label_set))
    answer = partial(population.predicted, predictor=predictor, workers=Workers(jobs=1))
    return _finished(Count(population, answer, (), list(groups), compare), strategy, labelled, predictor)


def estimate_shares_files(
    paths: Sequence[str | Path],
    output: str | Path | None,
    predictor: Predictor | None = None,
    *,
    lang: str = AUTO,
    options: ReadOptions = DEFAULT_OPTIONS,
    target: str | None = None,
    by: str | Sequence[str] | None = None,
    timezone: str | None = None,
    where: Where | None = None,
    compare: Sequence[str] | None = None,
    topic_column: str | None = None,
    audit: str | Path | Sequence[str | Path] | None = None,
    labels: Mapping[str, str] | None = None,
    estimator: str | Estimator = "ppi",
    report: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    other_inputs: Sequence[str | Path] = (),
) -> Shares:
    """Estimate each label's share of the posts in some files, and write the table.

    Args:
        paths: The files of posts.
        output: The file for the table, or None for standard output.
        predictor: The models to use. Without it and a target, the answers that `predict` or `monitor`
            left in the files are counted, or else the shipped models give them.
        lang: A pack's code, or "auto" to detect each post's language.
        options: How to read the files, and which columns are which.
        target: A name, or "NAME=alias,alias": only posts that name it count, with their sentiment toward
            it.
        by: A column, or "day", "week", "month" or "file", or a list of those for a cross-table.
        timezone: Such as "Asia/Jakarta" or "+07:00": where days start, and where a time with no zone is.
        where: Which rows to keep, such as ["brand=Zuvira"] or ["brand!=Zuvira"].
        compare: Two groups to compare. By default, the only two.
        topic_column: A column of topics, which may explain a difference.
        audit: Labelled sheets from `draw_audit_files`, which correct the model's error.
        labels: What the audit's labels mean, where their names don't say.
        estimator: The plugin that corrects the shares with the audit.
        report: An HTML file to draw the shares in.
        jobs: How many processes to use. By default, every core for a large input.
        scheduler: The address of a Dask cluster to run on.
        other_inputs: More files that the results must never replace.

    Example:
        >>> tweetsent.estimate_shares_files(["posts.csv"], "shares.csv", lang="en").posts.tolist()
        [420]
    """
    conditions, strategy, audits = read_conditions(where), _estimator(estimator), _listed(audit)
    protected = options.protected([*paths, *other_inputs, *audits])
    is_model_named, predictor = predictor is not None, predictor or Predictor(lang)
    with ExitStack() as files:
        page = report and files.enter_context(atomic_file(report, [*protected, *filter(None, [output])]))
        writer = files.enter_context(table_writer(output, protected))
        workers = files.enter_context(Workers(jobs, scheduler))
        predictor.expect(paths, workers)
        sheets = [AuditSheet(path, options) for path in audits]
        wanted = [*_listed(by), *(each.column for each in conditions), topic_column or "", *TOPIC_COLUMNS]
        wanted += [name for sheet in sheets for name in sheet.columns_drawn_by()]
        batches = read_posts(paths, replace(options, label_column=None))  # it is the audit's
        batches = batches if is_model_named else map(with_own_answers, batches)
        population = Population.read(batches, wanted, timezone, target)
        if topic_column:
            cells(population.posts, topic_column, "--topic-column")
        cautions = []
        if all(sheet.has_targets for sheet in sheets):
            population = with_further_entities(population)
        elif any(population.other_entities) and not population.is_target_given:
            cautions.append("The audit names no targets, so each post counts only for its first entity.")
        stored = StoredAnswers(population) if population.has_answers and not is_model_named else None
        stored = stored if stored and stored.are_as_asked(lang) else None
        label_set = (stored or predictor).label_set
        own = own_column(population.posts, "label") if is_corpus(population.posts) else []
        if label_set.is_sentiment and not is_model_named and set(own) - {"", *label_set}:
            cautions.append(CLASSES_NOT_COUNTED)
        labelled = audit_from(sheets, population, labels, label_set, predictor) if sheets else None
        if stored:
            cautions += stored.check(labelled)
            log.info("Counting the answers that the file has for its text. To predict anew, name a --model.")
        elif population.has_answers:
            log.info("Predicting anew: the answers in the column 'prediction' are not used.")
        answer = stored or partial(population.predicted, predictor=predictor, workers=workers)
        count = Count(population, answer, conditions, _listed(by), compare)
        count.cautions += cautions
        result = _finished(count, strategy, labelled, None if stored else predictor, topic_column)
        model = "stored there" if stored else f"of the {'chosen' if is_model_named else 'shipped'} model"
        toward = ", toward each post's target" if any(population.targets) or population.hides_target else ""
        names = ", ".join(Path(path).name for path in paths)
        result.source = f"From {names}, by the answers {model}{toward}."
        writer.write(with_columns(pa.table({}), result.columns()))
        if page:
            Path(page).write_text(result.html(), encoding="utf-8")
    return result


def draw_audit(texts: Iterable[object], size: int, seed: int = 0, *, target: str | None = None) -> list[int]:
    """Draw a random sample for a person to label, with which `estimate_shares` corrects the model's error.

    Args:
        texts: The posts, as a list, a Series or an Arrow array.
        size: How many posts to draw.
        seed: Another number draws other posts.
        target: Draw only posts that name this target.

    Returns:
        The posts' places, from 0 and in random order.

    Example:
        >>> len(tweetsent.draw_audit(posts, 50))
        50
    """
    sheet = draw_sheet(Population.of_lists(texts, None, target, {}), size, seed, [], [], Predictor())
    return [int(row) - 1 for row in sheet[AUDIT_ROW].to_pylist()]


def draw_audit_files(
    paths: Sequence[str | Path],
    output: str | Path | None,
    size: int,
    *,
    seed: int = 0,
    options: ReadOptions = DEFAULT_OPTIONS,
    where: Where | None = None,
    by: str | Sequence[str] | None = None,
    timezone: str | None = None,
    target: str | None = None,
    predictor: Predictor | None = None,
) -> int:
    """Write a sheet of random posts for a person to label, and return how many it has.

    Args:
        paths: The files of posts.
        output: The sheet to write, or None for standard output.
        size: How many posts to draw.
        seed: Another number draws other posts.
        options: How to read the files, and which columns are which.
        where: Which rows to keep, such as ["brand=Zuvira"] or ["brand!=Zuvira"].
        by: Groups that get as many posts each: a column or a period, or a list of those.
        timezone: Such as "Asia/Jakarta" or "+07:00": where days start, and where a time with no zone is.
        target: Draw only posts that name this target.
        predictor: The models whose languages decide which posts can be drawn.

    Example:
        >>> tweetsent.draw_audit_files(["posts.csv"], "audit.csv", 50)
        50
    """
    if output is not None and Path(output).is_file() and Path(output).stat().st_size:
        raise OutputError(f"{output} exists, and may hold labels. Delete it or choose another output name.")
    conditions = read_conditions(where)
    wanted = [*_listed(by), *(each.column for each in conditions)]
    with table_writer(output, options.protected(paths)) as writer:
        population = Population.read(read_posts(paths, options), wanted, timezone, target)
        population = with_further_entities(population)
        sheet = draw_sheet(population, size, seed, conditions, _listed(by), predictor or Predictor())
        writer.write(sheet)
    if any(population.targets):
        log.info("Label what each post says about its target, not its mood as a whole.")
    if (predictor and predictor.label_set.several) or (
        population.has_answers and StoredAnswers(population).label_set.several
    ):
        log.info(
            "Write all of a post's classes, with ';' between them, or 'none'. An empty cell is no label."
        )
    return len(sheet)


def _finished(
    count: Count,
    estimator: Estimator,
    audit: Audit | None,
    predictor: Predictor | None,
    topic_column: str | None = None,
) -> Shares:
    """`predictor` is the one that gave the answers, if they were not read from a file."""
    languages = set(count.answers.languages)
    result = summarise(count, estimator, audit, map(predictor.model_for, languages) if predictor else ())
    if result.comparison and any(change.is_clear for change in result.comparison.changes):
        from tweetsent_core.workflows.share_reasons import add_reasons  # the monitor is slow to import

        first, second = count.grouping.compared()
        add_reasons(result.comparison, count.sample(first, second, topic_column))
    for caution in result.cautions:
        log.warning("%s", caution)
    return result


def _groups(by: Any, has_times: bool) -> dict[str, Column]:
    """The columns that `by` stands for, by name. A period has no column of its own."""
    if hasattr(by, "columns") or isinstance(by, Mapping):
        # An Arrow table's `columns` are its arrays.
        names = getattr(by, "column_names", None) or getattr(by, "columns", by)
        return {str(name): by[name] for name in names}
    is_several = isinstance(by, list | tuple) and any(
        isinstance(each, Sized) and not isinstance(each, str) for each in by
    )
    groups: dict[str, Column] = {}
    for each in by if is_several else [] if by is None else [by]:
        if not isinstance(each, str):
            groups[unused_name("group", set(groups))] = each
        elif each in PERIODS and has_times:
            groups[each] = None
        else:
            raise UsageError(
                f"by takes each post's group, or one of {', '.join(PERIODS)} together with times."
            )
    return groups


def _estimator(given: str | Estimator) -> Estimator:
    return registry().create(Estimator, given) if isinstance(given, str) else given


def _listed(given: str | Path | Sequence[str | Path] | None) -> list[str]:
    return [str(each) for each in ([given] if isinstance(given, str | Path) else given or ())]
