"""Puts the routes together behind the guard, and listens."""

import socket
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import Route

from tweetsent_core.annotation.desk import LabelDesk
from tweetsent_core.annotation.folder import OWN_WORDS
from tweetsent_core.errors import TweetsentError, UsageError
from tweetsent_core.language import AUTO
from tweetsent_core.progress import log
from tweetsent_core.serve.api import Models, api_routes
from tweetsent_core.serve.guard import Guard, is_loopback
from tweetsent_core.serve.page import Job, label_routes, try_routes

SHORTEST_TOKEN = 16
SCRIPTS = "page", "shared", "try", "words", "label", "retrain"
FILES = {
    "/": ("serve/templates/page.html", "text/html"),
    "/icon.svg": ("serve/templates/icon.svg", "image/svg+xml"),
    "/report.css": ("report/templates/report.css", "text/css"),
    "/page.css": ("serve/templates/page.css", "text/css"),
} | {f"/{name}.js": (f"serve/templates/{name}.js", "text/javascript") for name in SCRIPTS}


def run_server(
    folder: str | Path | None = None,
    host: str = "127.0.0.1",
    port: int = 8765,
    token: str | None = None,
    *,
    lang: str = AUTO,
    model: Sequence[str] = (),
    word_files: Sequence[Path] = (),
    save_words: Path | None = None,
) -> None:
    """Serve the page for trying and labelling posts, and the HTTP API, until interrupted.

    Args:
        folder: A `bootstrap_files` folder, to label its posts and use its model.
        host: The address to listen on. Any but the loopback address needs a token.
        port: The port. 0 takes any free one, and the address is printed.
        token: A secret that every request must carry.
        lang: A pack's code, or "auto" to detect each post's language.
        model: Model files or names, one for each language.
        word_files: Files of your own words.
        save_words: The file to which the page adds your words.

    Example:
        >>> tweetsent.run_server("out", port=8765)  # doctest: +SKIP
    """
    if (token or not is_loopback(host)) and not (token and token.isascii() and len(token) >= SHORTEST_TOKEN):
        raise UsageError(
            f"Any but the loopback address needs a token, and a token needs {SHORTEST_TOKEN} or more ASCII "
            "characters. Put a random one in the environment variable TWEETSENT_TOKEN."
        )
    desk = None if folder is None else LabelDesk(folder)
    own_words = save_words or Path(folder or "", OWN_WORDS)
    models = Models(desk.folder if desk else None, lang, model, word_files, own_words)
    if own_words.exists():
        log.info("Using your words in %s.", own_words)
    with models.predictor(lang, None) as predictor:
        predictor.predict(["a"])  # A wrong option is refused now, and the first request is quick.

    def retrain_folder() -> object:
        from tweetsent_core.workflows.retrain import retrain

        return desk and retrain(desk.folder, models.word_files)

    retraining = Job(retrain_folder)
    app = Guard(_application(models, desk, retraining), token, frozenset(FILES))
    config = uvicorn.Config(
        app, lifespan="off", ws="none", log_level="warning", access_log=False, proxy_headers=False
    )
    with _listening(host, port) as listener:
        print(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/", flush=True)
        log.info("Open that address in a browser. Ctrl-C stops the server.")
        try:
            uvicorn.Server(config).run([listener])
        finally:
            retraining.stop()


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UsageError(
            f"Can't listen on {host}:{port}: {error}. Choose another --port or --host."
        ) from None
    # asyncio sets this only on sockets of its own making. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _application(models: Models, desk: LabelDesk | None, retraining: Job) -> FastAPI:
    app = FastAPI(
        title="tweetsent",
        version=version("tweetsent"),
        # These pages load their scripts from the internet, and telemetry could carry posts to it.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.include_router(api_routes(models))
    for path, (name, media_type) in FILES.items():
        file = Response((files("tweetsent_core") / name).read_bytes(), media_type=media_type)
        app.routes.append(Route(path, file, methods=["GET"]))
    app.include_router(try_routes(models, desk))
    if desk:
        app.include_router(label_routes(models, desk, retraining))
    for kind in (TweetsentError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    return app


async def _refusal(_: Request, error: Exception) -> JSONResponse:
    status, reason = 422 if isinstance(error, ValueError) else 500, str(error)
    if isinstance(error, HTTPException):
        status, reason = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))[:100] or "The body"
        status, reason = 422, f"{place}: {first['msg'].removeprefix('Value error, ')}."
        if first["type"] == "json_invalid":
            status, reason = 400, f"The body is not JSON: {first['ctx']['error']}, at character {place}."
    return JSONResponse({"error": reason.encode(errors="replace").decode()}, status)
