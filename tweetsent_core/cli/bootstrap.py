from pathlib import Path
from typing import Annotated

from typer import Option

from tweetsent_core.cli import options as o
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.progress import log


@o.reads_posts("author", "label")
def bootstrap(
    reading: ReadOptions,
    files: o.Files,
    output: o.OutputFolder,
    lang: o.Lang = "auto",
    recipe: o.RecipeName = "default",
    codebook: Annotated[
        Path | None, Option(help="A YAML file with a question and a description of each class.")
    ] = None,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
    llm_posts: o.LlmPosts = None,
    overrides: o.Overrides = None,
    words: o.WordFiles = None,
    labels: o.LabelMap = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Turn unlabelled posts into a labelled corpus, a classifier and a report."""
    from tweetsent_core.annotation.folder import MODEL, REPORT
    from tweetsent_core.workflows.bootstrap import bootstrap_files

    result = bootstrap_files(
        files,
        output,
        lang,
        recipe,
        codebook=codebook,
        llm=o.large_model(llm, llm_url, llm_posts),
        options=reading,
        mapping=o.label_mapping(labels),
        overrides=overrides or (),
        word_files=words or (),
        jobs=jobs,
        scheduler=scheduler,
    )
    for seeder in result.summary.seeders:
        if seeder.trust:
            log.info(f"Trust in {seeder.title}: {seeder.trust.note}.")
    corpus = result.summary.corpus
    classes = ", ".join(f"{count:,} {label}" for label, count in corpus.items())
    log.info(f"Labelled {result.summary.kept:,} of {result.summary.posts:,} posts: {classes}.")
    log.info(f'Read {output / REPORT}, then try: tweetsent predict --model {output / MODEL} --text "…"')
