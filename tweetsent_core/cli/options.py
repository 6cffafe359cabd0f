"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tweetsent_core.errors import UsageError
from tweetsent_core.io.options import ReadOptions

if TYPE_CHECKING:
    from tweetsent_core.llm.asking import LargeModel

_FILES = Argument(metavar="FILE...", help="Files of posts; - is standard input.")
Files = Annotated[list[str], _FILES]
OptionalFiles = Annotated[list[str] | None, _FILES]
Text = Annotated[str | None, Option("--text", help="One post, in place of files.")]
Lang = Annotated[
    str, Option("--lang", "-l", help="A language that `tweetsent plugins` lists, xx (no word lists) or auto.")
]
ModelName = Annotated[
    list[str] | None,
    Option(
        "--model",
        "-m",
        help="A model file, or shipped, accurate or rules. Repeatable, one for each language.",
        show_default="each pack's shipped model",
    ),
]
RecipeName = Annotated[str, Option("--recipe", "-r", help="A built-in recipe's name, or a YAML file.")]
Overrides = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override one key of the recipe. Repeatable.")
]
WordFiles = Annotated[
    list[Path] | None,
    Option("--words", "-w", help="A file of your own lexicon entries, slang and more. Repeatable."),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        help="A .csv, .jsonl, .parquet or .xlsx file.",
        show_default="CSV on standard output",
    ),
]
OutputFolder = Annotated[Path, Option("--output", "-o", help="The folder for the results.")]
LabelMap = Annotated[
    str | None,
    Option("--labels", metavar="0=negative,…", help="What the labels mean, where their names don't say."),
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", help="Processes to use.", show_default="all cores for large inputs")
]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Target = Annotated[
    str | None,
    Option(
        "--target", metavar="NAME=ALIAS,…", help="Give the sentiment toward this name, in posts that name it."
    ),
]
TargeterName = Annotated[
    str | None,
    Option(
        "--targeter", help="The plugin that turns the model toward a target.", show_default="the model's own"
    ),
]
Timezone = Annotated[
    str | None,
    Option(
        "--timezone",
        help="Asia/Jakarta or +07:00: where days start, and where a time with no zone is.",
        show_default="UTC",
    ),
]
Disagreements = Annotated[Path | None, Option(help="A file for the rows whose answer is not their label.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

_ASKING = "Asking a large model"
Llm = Annotated[
    str | None,
    Option(
        "--llm",
        metavar="MODEL",
        help="Send posts to this model, or labeller plugin.",
        rich_help_panel=_ASKING,
    ),
]
LlmUrl = Annotated[
    str | None,
    Option("--llm-url", metavar="URL", help="Its OpenAI-compatible server.", rich_help_panel=_ASKING),
]
LlmPosts = Annotated[
    int | None,
    Option("--llm-posts", help="The most posts to send.", show_default="200", rich_help_panel=_ASKING),
]

_READING = {
    "format": "The reader to use, where the extension misleads.",
    "encoding": "The files' encoding, such as cp1252.",
    "rejects": "Skip malformed rows, and save them in this file.",
}


def reads_posts(*roles: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Replaces a command's `reading: ReadOptions` parameter with options for files and for these columns."""
    helps = {f"{role}_column": f"The {role} column's name." for role in ("text", *roles)} | _READING

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            first, *more = texts = given.pop("text_column") or [None]
            if more and "questions" not in own:
                raise UsageError(
                    "Only predict takes a second --text-column. Run this once for each question."
                )
            files = {name: given.pop(name) for name in helps if name != "text_column"}
            reading = ReadOptions(text_column=None if more else first, **files)
            command(reading=reading, **given, **({"questions": texts} if more else {}))

        own = inspect.signature(command).parameters
        kept = [p for p in own.values() if p.name not in ("reading", "questions")]
        added = [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(name, text)
            )
            for name, text in helps.items()
        ]
        run.__signature__ = inspect.Signature([*kept, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in [*kept, *added]}
        return run

    return decorate


def _annotation(name: str, text: str) -> Any:
    option = Option(f"--{name.replace('_', '-')}", help=text, rich_help_panel="Reading files")
    kind = {"rejects": Path | None, "text_column": list[str] | None}.get(name, str | None)
    return Annotated[kind, option]


def label_mapping(written: str | None) -> dict[str, str] | None:
    if written is None:
        return None
    pairs = [pair.rpartition("=") for pair in written.split(",")]
    if not all(value.strip() and equals for value, equals, _ in pairs):
        raise UsageError(f"--labels takes pairs such as 0=negative,1=neutral,2=positive; not '{written}'.")
    if len({value.strip() for value, _, _ in pairs}) < len(pairs):
        raise UsageError(f"--labels gives one value two meanings in '{written}'.")
    return {value: label for value, _, label in pairs}


def large_model(name: str | None, url: str | None, posts: int | None) -> "LargeModel | None":
    if name is None:
        if url is not None or posts is not None:
            raise UsageError("--llm-url and --llm-posts go with --llm, which names the model.")
        return None
    from tweetsent_core.llm.asking import DEFAULT_POSTS, LargeModel

    return LargeModel(name, url, DEFAULT_POSTS if posts is None else posts)


def files_or_text(files: list[str] | None, text: str | None) -> None:
    if (text is None) == (not files):
        raise UsageError('Give either files of posts (- is standard input) or --text "…".')


def one_target(given: str | None, column: str | None) -> str | None:
    if given is not None and column is not None:
        raise UsageError("Give one --target or a --target-column. For several names at once, use monitor.")
    return given


def named_files(*names: str | Path | None) -> list[str | Path]:
    """The models, recipes and word lists that a run reads, which its output must not replace."""
    return [name for name in names if name and Path(name).is_file()]
