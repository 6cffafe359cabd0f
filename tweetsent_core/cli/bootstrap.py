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
        options=reading,
        mapping=o.label_mapping(labels),
        overrides=overrides or (),
        word_files=words or (),
        jobs=jobs,
        scheduler=scheduler,
    )
    corpus = result.summary.corpus
    classes = ", ".join(f"{count:,} {label}" for label, count in corpus.items())
    log.info(f"Labelled {sum(corpus.values()):,} of {result.summary.posts:,} posts: {classes}.")
    log.info(f'Read {output / REPORT}, then try: tweetsent predict --model {output / MODEL} --text "…"')
