from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tweetsent_core.cli import options as o
from tweetsent_core.errors import UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.progress import log

if TYPE_CHECKING:
    from tweetsent_core.shares.results import Shares

By = Annotated[
    list[str] | None,
    Option("--by", help="Group by a column, or by day, week, month or file. Repeat it for a cross-table."),
]
Where = Annotated[
    list[str] | None,
    Option(
        "--where", metavar="COLUMN=VALUE", help="Count only these posts; with !=, all but these. Repeatable."
    ),
]
Compare = Annotated[
    tuple[str, str] | None,
    Option("--compare", metavar="A B", help="Two groups to compare.", show_default="if there are just two"),
]
TopicColumn = Annotated[str | None, Option("--topic-column", help="Topics that may explain a difference.")]
Draw = Annotated[int | None, Option("--draw", metavar="N", help="Write N random posts to label instead.")]
Seed = Annotated[int | None, Option("--seed", help="Another seed draws other posts.")]
Audit = Annotated[
    list[Path] | None,
    Option("--audit", help="A labelled random sample, which corrects the model's error. Repeatable."),
]
EstimatorName = Annotated[
    str | None, Option("--estimator", help="The plugin that uses the audit.", show_default="ppi")
]
Report = Annotated[Path | None, Option("--report", metavar="PAGE.html", help="Also draw the shares.")]


@o.reads_posts("id", "time", "author", "label", "target")
def shares(
    reading: ReadOptions,
    files: o.Files,
    lang: o.Lang = "auto",
    model: o.ModelName = None,
    output: o.Output = None,
    target: o.Target = None,
    targeter: o.TargeterName = None,
    by: By = None,
    timezone: o.Timezone = None,
    where: Where = None,
    compare: Compare = None,
    topic_column: TopicColumn = None,
    draw: Draw = None,
    seed: Seed = None,
    audit: Audit = None,
    labels: o.LabelMap = None,
    estimator: EstimatorName = None,
    report: Report = None,
    words: o.WordFiles = None,
    overrides: o.Overrides = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Give each label's share of the posts with a 95% interval, and compare two periods or groups."""
    from tweetsent_core.predictor import Predictor
    from tweetsent_core.workflows.shares import draw_audit_files, estimate_shares_files

    target = o.one_target(target, reading.target_column)
    # A draw and a count choose their posts alike.
    which: Any = {"where": where, "by": by, "timezone": timezone, "target": target, "options": reading}
    is_model_named = any([model, words, overrides, targeter])
    predictor = Predictor(lang, model, words or (), overrides or (), targeter) if is_model_named else None
    if draw is not None:
        if audit or report or compare or topic_column or labels or estimator:
            raise UsageError(
                "--draw only writes posts to label. Once they are, use --audit, and with it any of "
                "--report, --compare, --topic-column, --labels and --estimator."
            )
        predictor = predictor or Predictor(lang)
        drawn = draw_audit_files(files, output, draw, seed=seed or 0, predictor=predictor, **which)
        log.info("Drew %s posts. Fill in the label column from the top, then use --audit.", f"{drawn:,}")
        return
    if seed is not None:
        raise UsageError("--seed needs --draw.")
    if not audit and (estimator or labels or reading.label_column):
        raise UsageError("--estimator, --labels and --label-column are for the labels of an --audit.")
    result = estimate_shares_files(
        files,
        output,
        predictor,
        lang=lang,
        **which,
        compare=compare,
        topic_column=topic_column,
        audit=audit,
        labels=o.label_mapping(labels),
        estimator=estimator or "ppi",
        report=report,
        jobs=jobs,
        scheduler=scheduler,
        other_inputs=o.named_files(*(model or ()), *(words or ())),
    )
    _summarise(result)


def _summarise(result: "Shares") -> None:
    log.info(
        f"Posts: {result.posts.sum():,}. Audited: {result.audited.sum():,}. Groups: {len(result.groups):,}."
    )
    if comparison := result.comparison:
        log.info("%s:", comparison.title)
        for change in comparison.changes:
            log.info("  %s", comparison.sentence(change))
    elif len(result.groups) == 1:
        share, low, high = (values[0] for values in result.estimate)
        for n, label in enumerate(result.label_set):
            log.info("  %s: %s", label, f"{share[n]:.1%} ({low[n]:.1%} to {high[n]:.1%})")
