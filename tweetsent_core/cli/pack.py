from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_json, say
from tweetsent_core.errors import InputError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.terminal import printable

app = typer.Typer(no_args_is_help=True, help="Start, check, train and extend a language pack.")

PACK_HELP = "An installed pack's code, or a pack's folder."
POOL = ("--pool", "--posts")


@app.command()
@o.reads_posts()
def new(
    reading: ReadOptions,
    code: Annotated[str, Argument(help="The language's ISO 639 code.")],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="The folder to create.",
            show_default="tweetsent-CODE; CODE with --data-only",
        ),
    ] = None,
    name: Annotated[str | None, Option("--name", help="The language's name.")] = None,
    extends: Annotated[
        str | None, Option("--extends", metavar="PACK", help="Build on this pack's tables and model.")
    ] = None,
    data_only: Annotated[bool, Option("--data-only", help="Write only the folder of tables.")] = False,
    pool: Annotated[
        list[str] | None,
        Option(
            *POOL, metavar="FILE", help="Unlabelled posts to draft from and train a model on. Repeatable."
        ),
    ] = None,
    empty: Annotated[bool, Option("--empty", help="Leave the tables empty, and train no model.")] = False,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
    llm_posts: o.LlmPosts = None,
) -> None:
    """Draft an installable pack, with a model if you give posts. Nothing is ever overwritten.

    Here --llm is sent words to review, not posts, and --llm-posts counts its questions.
    """
    from tweetsent_core.workflows.pack import new_pack

    posts = _texts(pool, reading) if pool else None
    large = o.large_model(llm, llm_url, llm_posts)
    made = new_pack(
        code, output, name=name, extends=extends, data_only=data_only, posts=posts, empty=empty, llm=large
    )
    say("\n".join(made.lines()))


@app.command()
@o.reads_posts()
def check(
    reading: ReadOptions,
    pack: Annotated[str, Argument(help=PACK_HELP)],
    pool: Annotated[
        list[str] | None, Option(*POOL, metavar="FILE", help="Posts to measure coverage on. Repeatable.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Name the file and line of each fault in a pack, and report how much of a pool it covers."""
    from tweetsent_core.workflows.pack import check_pack

    report = check_pack(pack, _texts(pool, reading) if pool else None)
    if as_json:
        faults = [fault._asdict() | {"file": str(fault.file)} for fault in report.faults]
        print_json(vars(report) | {"folder": str(report.folder), "faults": faults})
    else:
        for line in report.lines():
            print(printable(line))
    if report.faults:
        raise typer.Exit(InputError.exit_code)


@app.command()
@o.reads_posts()
def train(
    reading: ReadOptions,
    pack: Annotated[str, Argument(help=PACK_HELP)],
    pool: Annotated[list[str], Option(*POOL, metavar="FILE", help="Unlabelled posts. Repeatable.")],
    labelled: Annotated[
        list[Path] | None, Option("--labelled", metavar="FILE", help="Posts to compare the models on.")
    ] = None,
    labels: o.LabelMap = None,
) -> None:
    """Train a pack's model from its edited tables, as `pack new` did. The old model is kept."""
    from tweetsent_core.workflows.pack import train_pack

    trained = train_pack(
        pack, _texts(pool, reading), labelled=labelled or (), mapping=o.label_mapping(labels)
    )
    print("\n".join(map(printable, trained.lines())))


@app.command()
@o.reads_posts()
def suggest(
    reading: ReadOptions,
    files: o.Files,
    lang: Annotated[str, Option("--lang", "-l", help=PACK_HELP)],
    output: o.Output = None,
    top: Annotated[int, Option("--top", help="The most rows of each kind.")] = 50,
    min_count: Annotated[int, Option("--min-count", help="Leave out words used less often.")] = 3,
) -> None:
    """List for review a pool's likely sentiment words, slang with its normal forms, and names."""
    from tweetsent_core.authoring.opening import find_pack
    from tweetsent_core.authoring.suggestions import suggestion_table
    from tweetsent_core.io.writers import table_writer
    from tweetsent_core.workflows.pack import suggest_entries

    with table_writer(output, [*reading.protected(files), *find_pack(lang).iterdir()]) as writer:
        suggestions = suggest_entries(_texts(files, reading), lang, top=top, min_count=min_count)
        writer.write(suggestion_table(suggestions))


def _texts(files: Sequence[str], reading: ReadOptions) -> Iterator[str]:
    from tweetsent_core.reading import read_posts

    for batch in read_posts(files, reading):
        yield from batch.texts
