"""The `tweetsent` command."""

import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from tweetsent_core.cli.terminal import notices_and_progress, say
from tweetsent_core.errors import TweetsentError

INTERRUPTED = 130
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


def application(arguments: list[str]) -> typer.Typer:
    """Building every command takes a twentieth of `predict --text`'s time, so a named one comes alone."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(start)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        module = import_module(f"{__package__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def main() -> None:
    # A polite kill unwinds as Ctrl-C does, so that unfinished files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            application(sys.argv[1:])()
        finally:
            sys.stdout.flush()
    except TweetsentError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"Error: {error}")
        sys.exit(TweetsentError.exit_code)
