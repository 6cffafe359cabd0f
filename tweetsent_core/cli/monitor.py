from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_table
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.progress import log
from tweetsent_core.workers import load_numpy_without_threads

if TYPE_CHECKING:
    from tweetsent_core.topics.results import Monitored

ALERTS_SHOWN = 5
NEW_ALERT = 10
Entities = Annotated[
    list[str] | None,
    Option(
        "--entity",
        "-e",
        metavar="NAME[=ALIAS,…]",
        help="An organisation, its other names and, after a minus, words that rule a post out. Repeatable.",
    ),
]
GoldColumn = Annotated[
    str | None,
    Option("--gold-column", help="A column of known topics: print BCubed precision, recall and F."),
]
Tune = Annotated[bool, Option("--tune", help="Use the threshold that best matches the known topics.")]
Themes = Annotated[
    Path | None,
    Option("--themes", metavar="FILE", help="Your own themes, a line each: Bags: bag* OR luggage"),
]
Focus = Annotated[
    str | None, Option("--focus", metavar="NAME", help="Report on one entity, with the others as comparison.")
]
Previous = Annotated[
    Path | None,
    Option(
        "--previous", metavar="DIR", help="The last run's folder, which may be the output: say what changed."
    ),
]
ExitOnAlert = Annotated[
    bool,
    Option("--exit-on-alert", help=f"Exit with status {NEW_ALERT} if there is an alert not raised before."),
]


@o.reads_posts("id", "entity", "time", "reposts", "author")
def monitor(
    reading: ReadOptions,
    files: o.Files,
    output: o.OutputFolder,
    lang: o.Lang = "auto",
    entities: Entities = None,
    focus: Focus = None,
    themes: Themes = None,
    previous: Previous = None,
    exit_on_alert: ExitOnAlert = False,
    timezone: o.Timezone = None,
    recipe: o.RecipeName = "monitor",
    overrides: o.Overrides = None,
    model: o.ModelName = None,
    words: o.WordFiles = None,
    gold_column: GoldColumn = None,
    tune: Tune = False,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
    llm_posts: o.LlmPosts = None,
) -> None:
    """Group posts about an organisation into topics, and say which need attention first."""
    load_numpy_without_threads()
    from tweetsent_core.topics.results import REPORT
    from tweetsent_core.workflows.monitor import monitor_files

    result = monitor_files(
        files,
        output,
        lang,
        recipe,
        options=reading,
        aliases=entities or (),
        gold_column=gold_column,
        tune=tune,
        model=model,
        overrides=overrides or (),
        word_files=words or (),
        themes=themes,
        focus=focus,
        previous=previous,
        timezone=timezone,
        llm=o.large_model(llm, llm_url, llm_posts),
    )
    _print_agreement(result)
    alerts, further = result.alerts, len(result.reading.feed.further)
    posts = len(result.reading.feed) - further
    found = f"Topics: {len(result.topics):,}. Themes: {len(result.themes)}."
    log.info(f"Posts: {posts:,}. {found} Alerts: {len(alerts):,}.")
    if further:
        log.info(f"Times that a post also counts for a further entity: {further:,}.")
    if previous:
        summary = result.summary()
        news = f"New posts: {summary['new_posts']:,}. Changes: {len(result.changes):,}."
        log.info(f"{news} New alerts: {len(result.new_alerts):,}.")
        for notice in summary["not_compared"]:
            log.warning("%s", notice)
    if repeats := len(result.predictions) - posts:
        log.info(f"Rows that repeat an earlier post, and count once: {repeats:,}.")
    for rank, each in enumerate(result.complaints, 1):
        log.info("  %d. %s", rank, f"{each.theme}: {each.complaints:,} of {each.all_complaints:,} complaints")
    for topic in result.new_alerts[:ALERTS_SHOWN] if previous or exit_on_alert else ():
        title = f"{topic.entity}: {topic.name}" if topic.entity else topic.name
        log.info("New alert: %s", ". ".join([title, *topic.reasons[:1]]))
    log.info("Read %s", output / REPORT)
    if exit_on_alert and result.new_alerts:
        raise Exit(NEW_ALERT)


def _print_agreement(result: "Monitored") -> None:
    if result.agreement is None:
        return
    rows = [
        (
            f"{threshold:g}",
            *(f"{100 * share:.1f}" for share in (score.precision, score.recall, score.f)),
            "chosen" if result.tried and threshold == result.threshold else "",
        )
        for threshold, score in (result.tried or {result.threshold: result.agreement}).items()
    ]
    print_table(["threshold", "BCubed precision", "recall", "F", ""], rows, right=range(4))
