from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tweetsent_core.cli import options as o
from tweetsent_core.errors import UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.progress import log

if TYPE_CHECKING:
    from tweetsent_core.shares.results import Shares

By = Annotated[str | None, Option("--by", help="Group by a column, or by day, week, month or file.")]
Timezone = Annotated[
    str | None,
    Option("--timezone", help="Where days start: Asia/Jakarta or +07:00. A time with no zone is UTC."),
]
Where = Annotated[
    list[str] | None, Option("--where", metavar="COLUMN=VALUE", help="Count only these posts. Repeatable.")
]
Compare = Annotated[
    tuple[str, str] | None,
    Option("--compare", metavar="A B", help="Two groups to compare.", show_default="if there are just two"),
]
TopicColumn = Annotated[str | None, Option("--topic-column", help="Topics that may explain a difference.")]
Draw = Annotated[int | None, Option("--draw", metavar="N", help="Write N random posts to label instead.")]
Seed = Annotated[int, Option("--seed", help="Another seed draws other posts.")]
Audit = Annotated[
    Path | None, Option("--audit", help="A labelled random sample, which corrects the model's error.")
]
EstimatorName = Annotated[str, Option("--estimator", help="The plugin that uses the audit.")]
Report = Annotated[Path | None, Option("--report", metavar="PAGE.html", help="Also draw the shares.")]


@o.reads_posts("id", "time", "label", "target")
def shares(
    reading: ReadOptions,
    files: o.Files,
    lang: o.Lang = "auto",
    model: o.ModelName = None,
    output: o.Output = None,
    target: o.Target = None,
    targeter: o.TargeterName = None,
    by: By = None,
    timezone: Timezone = None,
    where: Where = None,
    compare: Compare = None,
    topic_column: TopicColumn = None,
    draw: Draw = None,
    seed: Seed = 0,
    audit: Audit = None,
    labels: o.LabelMap = None,
    estimator: EstimatorName = "ppi",
    report: Report = None,
    words: o.WordFiles = None,
    overrides: o.Overrides = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Give each label's share of the posts with a 95% interval, and compare two periods or groups."""
    from tweetsent_core.predictor import Predictor
    from tweetsent_core.workflows.shares import draw_audit_files, estimate_shares_files

    wanted, name = _conditions(where or []), o.one_target(target, reading.target_column)
    predictor = Predictor(lang, model, words or (), overrides or (), targeter)
    if draw is not None:
        if audit or report:
            raise UsageError("--draw only writes posts to label. Use --audit and --report once they are.")
        drawn = draw_audit_files(
            files, output, draw, seed=seed, options=reading, where=wanted, target=name, predictor=predictor
        )
        log.info("Drew %s posts. Fill in the label column from the top, then use --audit.", f"{drawn:,}")
        if name or reading.target_column:
            log.info("Label what each post says about its target, not its mood as a whole.")
        return
    result = estimate_shares_files(
        files,
        output,
        predictor,
        target=name,
        options=reading,
        by=by,
        timezone=timezone,
        where=wanted,
        compare=compare,
        topic_column=topic_column,
        audit=audit,
        labels=o.label_mapping(labels),
        estimator=estimator,
        report=report,
        jobs=jobs,
        scheduler=scheduler,
        other_inputs=o.named_files(*(model or ()), *(words or ())),
    )
    _summarise(result)


def _conditions(written: list[str]) -> dict[str, str]:
    conditions = {
        name.strip(): value for name, equals, value in (w.partition("=") for w in written) if equals
    }
    if len(conditions) != len(written):
        raise UsageError("--where takes a column and its value, such as brand=Zuvira, once for each column.")
    return conditions


def _summarise(result: "Shares") -> None:
    log.info(
        f"Posts: {result.posts.sum():,}. Audited: {result.audited.sum():,}. Groups: {len(result.groups):,}."
    )
    if comparison := result.comparison:
        log.info("%s:", comparison.title)
        for change in comparison.changes:
            log.info("  %s", comparison.sentence(change))
    elif len(result.groups) == 1:
        for label, share, low, high in zip(
            result.label_set, *(row[0] for row in result.estimate), strict=True
        ):
            log.info("  %s: %s", label, f"{share:.1%} ({low:.1%} to {high:.1%})")
