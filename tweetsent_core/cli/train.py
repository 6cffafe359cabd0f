from pathlib import Path
from typing import Annotated

from typer import Option

from tweetsent_core.cli import options as o
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.progress import log


@o.reads_posts("label", "target")
def train(
    reading: ReadOptions,
    files: o.Files,
    output: Annotated[Path, Option("--output", "-o", help="The model file to write, such as m.tweetsent.")],
    lang: o.Lang = "auto",
    recipe: Annotated[
        str | None,
        Option(
            "--recipe",
            "-r",
            help="A built-in recipe or a YAML file. By default linear; for classes of your own, meaning, "
            "which is more accurate and much slower.",
        ),
    ] = None,
    codebook: Annotated[
        Path | None, Option(help="A YAML file that names the classes, and may let a post have several.")
    ] = None,
    overrides: o.Overrides = None,
    words: o.WordFiles = None,
    labels: o.LabelMap = None,
    targeter: o.TargeterName = None,
    pool: Annotated[
        list[str] | None, Option(help="A file of unlabelled posts to learn from too. Repeatable.")
    ] = None,
) -> None:
    """Learn a model from labelled posts. The model file holds its resolved recipe."""
    from tweetsent_core.views import listed
    from tweetsent_core.workflows.train import train_files

    model = train_files(
        files,
        output,
        lang,
        recipe,
        codebook=codebook,
        pool=pool or (),
        targeter=targeter,
        options=reading,
        mapping=o.label_mapping(labels),
        overrides=overrides or (),
        word_files=words or (),
    )
    log.info("Wrote %s, trained on %s posts.", output, listed(model.about["posts"]))
