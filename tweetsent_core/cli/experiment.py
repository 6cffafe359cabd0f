from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_table
from tweetsent_core.errors import TweetsentError
from tweetsent_core.io.terminal import printable
from tweetsent_core.progress import log


def experiment(
    file: Annotated[
        str,
        Argument(
            metavar="FILE.yaml",
            help="An experiment file, or wicaksono2014, ntnu2016, balahur2012 or muniz2015.",
        ),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="The folder for the results.", show_default="FILE-results")
    ] = None,
    data: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Where the data files are.", show_default="beside the experiment file"),
    ] = None,
    study: Annotated[
        list[str] | None, Option(metavar="NAME", help="Run only this study. Repeatable.")
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Check the file and its data, and count the fits.")
    ] = False,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", help="Processes to use.", show_default="all cores")
    ] = None,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
    llm_posts: o.LlmPosts = None,
) -> None:
    """Compare recipes, search grids, ablate features and draw learning curves. Run it again to resume."""
    from tweetsent_core.bench.report import PAGE, sections
    from tweetsent_core.workflows import experiment as workflow

    large = o.large_model(llm, llm_url, llm_posts)
    if check:
        fits = workflow.check_experiment(file, data=data, studies=study or ())
        print(f"No faults found. Fits: at most {fits:,}.")
        return
    output = output or Path(f"{Path(file).stem}-results")
    results = workflow.experiment(file, output, data=data, studies=study or (), jobs=jobs, llm=large)
    for section in sections(results):
        for table in section.panels:
            print(printable(f"{section.name}: {table.title}"))
            print_table(table.headers, table.plain_rows(), right=range(1, len(table.headers)))
            print(*map(printable, table.remarks), "", sep="\n")
    log.info(f"Fits: {results.fits - results.reused:,} new, {results.reused:,} reused. Read {output / PAGE}.")
    if failed := dict.fromkeys(row.system for row in results.failures):
        raise TweetsentError(f"These systems failed, and the next run tries them again: {'; '.join(failed)}.")
