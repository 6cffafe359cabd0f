"""The `tweetsent` command."""

import atexit
import errno
import gc
import os
import signal
import sys
from collections import Counter
from glob import glob
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand

from tweetsent_core.cli.terminal import notices_and_progress, say
from tweetsent_core.errors import OutputError, TweetsentError, UsageError
from tweetsent_core.workers import reuse_freed_memory

INTERRUPTED = 130
# Most commands keep their models to the end, so a search for garbage finds none. These drop some on the way.
DROPPING_MODELS = ("bootstrap", "train", "serve", "experiment", "pack")
OBJECTS_PER_COLLECTION, IF_MODELS_ARE_KEPT = 20_000, 1_000_000
COMMANDS = (
    "predict",
    "bootstrap",
    "train",
    "evaluate",
    "explain",
    "normalize",
    "monitor",
    "shares",
    "serve",
    "experiment",
    "plugins",
    "pack",
)
# Parameters that name files, beside those of the type Path.
FILE_PARAMETERS = ("files", "pool", "model", "recipe")
SHELL_EXPANDS_NAMES = os.name != "nt"


class Command(TyperCommand):
    """Every command's arguments come through here."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for option, times in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if times > 1 and not option.multiple:
                raise UsageError(f"{max(option.opts, key=len)} is given {times} times. It takes one value.")
        rest = super().parse_args(ctx, args)
        for param in () if SHELL_EXPANDS_NAMES else self.params:
            if (param.name in FILE_PARAMETERS or param.type.name == "path") and ctx.params[param.name]:
                ctx.params[param.name] = _expanded(ctx.params[param.name])
        return rest


def _expanded(given: Any) -> Any:
    """File names as a Unix shell gives them. Click would do this to every argument, a post's text too."""
    if not isinstance(given, list | tuple):
        return os.path.expanduser(given)  # noqa: PTH111
    names = [str(_expanded(name)) for name in given]
    matches = ([] if Path(name).exists() else sorted(glob(name, recursive=True)) for name in names)  # noqa: PTH207
    return [file for name, files in zip(names, matches, strict=True) for file in files or [name]]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tweetsent {version('tweetsent')}")
        raise typer.Exit


def start(
    context: typer.Context,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show only warnings and errors.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Sentiment of social posts. `tweetsent plugins` lists the installed languages."""
    context.with_resource(notices_and_progress(quiet))
    if context.invoked_subcommand not in DROPPING_MODELS:
        gc.set_threshold(IF_MODELS_ARE_KEPT)


def application(arguments: list[str]) -> typer.Typer:
    """Building every command takes a twentieth of `predict --text`'s time, so a named one comes alone."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(start)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        module = import_module(f"{__package__}.{name}")
        if hasattr(module, "app"):
            for command in module.app.registered_commands:
                command.cls = Command
            app.add_typer(module.app, name=name)
        else:
            app.command(cls=Command)(getattr(module, name))
    return app


def main() -> None:
    # A polite kill unwinds as Ctrl-C does, so that unfinished files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Word tables hold no garbage, and searching them for it, often and at exit, takes a sixth of a short run.
    atexit.register(gc.freeze)
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    reuse_freed_memory()
    _prepare_output()
    try:
        try:
            application(sys.argv[1:])(windows_expand_args=False)
        finally:
            # This makes every object old, or the collector would search them all just before the exit.
            gc.freeze()
            gc.unfreeze()
            gc.set_threshold(*thresholds)
            sys.stdout.flush()
    except TweetsentError as error:
        _stop(f"Error: {error}", error.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _stop("", 0)
    except OSError as error:
        if error.errno == errno.EBADF:
            _stop("Error: standard input or output is closed.", OutputError.exit_code)
        _stop(f"Error: {error}", TweetsentError.exit_code)


def _prepare_output() -> None:
    """A pipe gets UTF-8 as a file does, whatever the system's code page. A terminal keeps its own."""
    # Python has None for a closed stream. Notices may be lost, but writing a result must fail.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]


def _stop(message: str, status: int) -> NoReturn:
    # What could not be written would fail once more when Python exits.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message:
        say(message)
    sys.exit(status)
