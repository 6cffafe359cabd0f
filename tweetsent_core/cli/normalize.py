from typing import Annotated

from typer import Option

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_table
from tweetsent_core.errors import UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.terminal import printable
from tweetsent_core.workers import load_numpy_without_threads


@o.reads_posts()
def normalize(
    reading: ReadOptions,
    files: o.OptionalFiles = None,
    text: o.Text = None,
    lang: o.Lang = "auto",
    recipe: o.RecipeName = "rules",
    output: o.Output = None,
    overrides: o.Overrides = None,
    words: o.WordFiles = None,
    jobs: o.Jobs = None,
    trace: Annotated[
        bool, Option("--trace", help="Show each token's span and the steps that changed it.")
    ] = False,
) -> None:
    """Repair spelling. A table gains a `normalized` column; a .norm file gives raw<TAB>normal lines."""
    load_numpy_without_threads()
    from tweetsent_core.workflows.normalize import TextNormalizer

    o.files_or_text(files, text)
    normalizer = TextNormalizer(lang, recipe, overrides or (), words or ())
    if text is None:
        from tweetsent_core.workflows.normalize import normalize_files

        protected = o.named_files(recipe, *(words or ()))
        normalize_files(
            files or [], output, normalizer, trace=trace, options=reading, jobs=jobs, other_inputs=protected
        )
    elif output is not None:
        raise UsageError("--text prints its result. Leave --output out, or give a file of posts.")
    elif trace:
        rows = []
        for piece in normalizer.trace(text):
            span, bases = f"{piece.start}-{piece.end}", " ".join(token.base for token in piece.tokens)
            rows.append((span, piece.original, piece.normalized, bases, ", ".join(piece.steps)))
        print_table(["span", "original", "normalized", "looked up as", "steps"], rows)
    else:
        print(printable(normalizer.normalize([text])[0]))
