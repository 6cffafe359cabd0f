import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tweetsent_core.cli import options as o

TOKEN_VARIABLE = "TWEETSENT_TOKEN"


def serve(
    folder: Annotated[
        Path | None,
        Argument(metavar="[DIR]", help="A bootstrap folder, to label its posts and use its model."),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, Option(help=f"Any but the loopback address needs a token in {TOKEN_VARIABLE}.")
    ] = "127.0.0.1",
    lang: o.Lang = "auto",
    model: o.ModelName = None,
    words: o.WordFiles = None,
    save_words: Annotated[
        Path | None,
        Option(help="Where the page adds your words.", show_default="own-words.csv in DIR, or else here"),
    ] = None,
) -> None:
    """Serve a page for trying and labelling posts, and an HTTP API for other programs."""
    from tweetsent_core.serve.server import run_server

    token = os.environ.get(TOKEN_VARIABLE)
    run_server(
        folder, host, port, token, lang=lang, model=model or (), word_files=words or (), save_words=save_words
    )
