"""The page's files, and the routes of its Label and Retrain views."""

from dataclasses import asdict
from importlib.resources import files
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from tweetsent_core.serve.api import Body
from tweetsent_core.serve.job import Job
from tweetsent_core.serve.models import FOLDER, Models, languages
from tweetsent_core.workflows.label import LabelDesk, Mix, Question

FILES = {
    "/": ("serve/templates/page.html", "text/html"),
    "/icon.svg": ("serve/templates/icon.svg", "image/svg+xml"),
    "/report.css": ("report/templates/report.css", "text/css"),
    "/page.css": ("serve/templates/page.css", "text/css"),
    **{
        f"/{name}.js": (f"serve/templates/{name}.js", "text/javascript")
        for name in ("page", "shared", "try", "words", "label", "retrain")
    },
}


class Turn(Body):
    tab: str = Field("", max_length=64)
    mix: Mix = "both"


class OfPost(Turn):
    key: str = Field(max_length=64)


class Answer(OfPost):
    label: str = Field("", max_length=1000)
    mark: str = Field("", max_length=64)


def page_routes(models: Models, desk: LabelDesk | None) -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    for path, (name, media_type) in FILES.items():
        _add_file(routes, path, (files("tweetsent_core") / name).read_bytes(), media_type)

    @routes.get("/page/setup")
    def setup() -> dict[str, Any]:
        models.notice_pack_edits()
        return {
            "languages": list(dict.fromkeys([models.lang, *languages()])),
            "models": list(models.sources),
            "folder": desk and desk.folder.resolve().name,
        }

    return routes


def label_routes(models: Models, desk: LabelDesk, retraining: Job) -> APIRouter:
    routes = APIRouter(prefix="/page", include_in_schema=False)

    def shown(question: Question | None) -> dict[str, Any]:
        """The model's answer for an audit post never leaves the server."""
        post, (lang, classes) = asdict(question) if question else {}, desk.task()
        if question and not question.is_audit:
            with models.predictor(lang, FOLDER) as predictor:
                answer = predictor.predict([question.text])
            post |= {"suggestion": answer.labels[0], "confidence": float(answer.probabilities.max())}
        return {"post": post or None, "lang": lang, "classes": classes, "counts": desk.counts()}

    @routes.post("/next")
    def next_post(turn: Turn) -> dict[str, Any]:
        return shown(desk.next(turn.tab, turn.mix))

    @routes.post("/answer")
    def answer(given: Answer) -> dict[str, str]:
        return {"earlier": desk.answer(given.key, given.label, given.mark, given.tab)}

    @routes.post("/undo")
    def undo(post: OfPost) -> dict[str, Any]:
        undone = desk.undo(post.key, post.tab)
        return shown(undone.question) | {"was_saved": undone.was_saved, "left": undone.left}

    @routes.post("/hold")
    def hold(post: OfPost) -> None:
        desk.hold(post.key, post.tab)

    @routes.post("/retrain")
    def retrain() -> dict[str, Any]:
        retraining.start()
        return retraining.state

    @routes.get("/retrain")
    def progress() -> dict[str, Any]:
        from tweetsent_core.workflows.retrain import last_retrained

        state = retraining.state
        if state["status"] in ("running", "failed"):
            return state
        # From the folder, so it outlasts a restart, and goes when another run replaces the model.
        result = last_retrained(desk.folder)
        return state | {"result": result} if result else {"status": "idle"}

    return routes


def _add_file(routes: APIRouter, path: str, content: bytes, media_type: str) -> None:
    @routes.get(path)
    async def file() -> Response:
        return Response(content, media_type=media_type)
