import csv
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from tweetsent_core.cli import options as o
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import as_text
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.terminal import printable, standard_input
from tweetsent_core.progress import log
from tweetsent_core.workers import load_numpy_without_threads


@o.reads_posts("target", "label")
def predict(
    reading: ReadOptions,
    files: o.OptionalFiles = None,
    text: o.Text = None,
    lang: o.Lang = "auto",
    model: o.ModelName = None,
    output: o.Output = None,
    target: o.Target = None,
    targeter: o.TargeterName = None,
    words: o.WordFiles = None,
    overrides: o.Overrides = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    stream: Annotated[
        bool, Option("--stream", help="With -, answer each line of JSON as it arrives.")
    ] = False,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
    llm_posts: o.LlmPosts = None,
    labelled: Annotated[
        Path | None,
        Option(help="Your labels, which correct it and overrule it.", rich_help_panel="Asking a large model"),
    ] = None,
    labels: o.LabelMap = None,
    questions: Sequence[str] = (),
) -> None:
    """Label posts as negative, neutral or positive, or with a model's own classes. Every row is kept.

    For a survey with several open questions, repeat --text-column.
    """
    load_numpy_without_threads()
    from tweetsent_core.labels import BETWEEN
    from tweetsent_core.model.results import no_answer_notice
    from tweetsent_core.model_choice import local_model
    from tweetsent_core.predictor import Predictor

    o.files_or_text(files, text)
    name = o.one_target(target, reading.target_column)
    large = o.large_model(llm, llm_url, llm_posts)
    if large and stream:
        raise UsageError(
            "--llm picks the least sure of all the posts, which --stream never has. Give a file."
        )
    if (labelled or labels or reading.label_column) and (large is None or text is not None):
        raise UsageError("predict uses labels only with files and --llm. To measure a model, use evaluate.")
    predictor = Predictor(lang, local_model(model, large), words or (), overrides or (), targeter)
    if stream:
        from tweetsent_core.workflows.predict_files import predict_stream

        if files != ["-"] or output or questions or reading != ReadOptions(text_column=reading.text_column):
            raise UsageError(
                "--stream reads JSON lines from -, and prints. Its only file option is one --text-column."
            )
        if failures := predict_stream(standard_input(), sys.stdout, predictor, reading.text_column, name):
            raise InputError(f"Lines that got an error for an answer: {failures:,}.")
        return
    protected = o.named_files(*(model or ()), *(words or ()))
    if text is not None:
        if questions or reading != ReadOptions():
            raise UsageError("--text takes no options for files or columns. A target is named with --target.")
        text = as_text(text)
        answer = predictor.predict([text], name, large)
        if answer.unanswered:
            log.warning(no_answer_notice(answer.unanswered))
        columns = {"text": [text]} | answer.columns()
        if output is None and not text.lstrip().startswith(tuple("=+-@")):
            # Arrow doubles the start-up, and is only needed for files and for cells that may be formulas.
            row = [printable(text), *("" if v[0] != v[0] else v[0] for v in list(columns.values())[1:])]
            if name is not None:
                place = list(columns).index("names_target")
                row[place] = str(row[place]).lower()  # as files spell it
            csv.writer(sys.stdout, lineterminator="\n").writerows([columns, row])
        else:
            import pyarrow as pa

            from tweetsent_core.io.writers import with_columns, write_table

            write_table(output, with_columns(pa.table({}), columns), protected)
        return

    from tweetsent_core.workflows.predict_files import predict_files

    counts = predict_files(
        files or [],
        output,
        predictor,
        target=name,
        options=reading,
        jobs=jobs,
        scheduler=scheduler,
        other_inputs=protected,
        text_columns=questions,
        llm=large,
        labelled=labelled,
        labels=o.label_mapping(labels),
    )
    by_question = {
        f"{each}: ": {key[1]: n for key, n in counts.items() if key[0] == each} for each in questions
    }
    for title, own in (by_question or {"": counts}).items():
        # A post counts for each of its classes, since their combinations could fill a screen.
        each = Counter[str]()
        for label, posts in own.items():
            each.update(
                dict.fromkeys(label.split(BETWEEN) if predictor.label_set.several else [label], posts)
            )
        parts = "".join(
            f", {each[label]:,} {label or 'empty'}" for label in sorted(each, key=lambda n: n or "~")
        )
        log.info("%s%s posts%s.", title, f"{sum(own.values()):,}", parts)
