"""The page's routes: Try it, Label and Retrain."""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import APIRouter
from pydantic import Field

from tweetsent_core.annotation.desk import LabelDesk, Mix, Question
from tweetsent_core.errors import TweetsentError
from tweetsent_core.language import AUTO
from tweetsent_core.model.model import Model
from tweetsent_core.model_choice import RULES
from tweetsent_core.packs.folder import load_tables, pack_folder
from tweetsent_core.packs.own_words import read_own_words, with_own_words
from tweetsent_core.progress import Advance, showing
from tweetsent_core.registry import registry
from tweetsent_core.serve.api import FOLDER, Body, Models, ToExplain
from tweetsent_core.workflows.edit_words import add_word, listed_words, remove_word


class Job:
    """Runs some work in a thread, and keeps its `state` for the page to poll."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work, self._is_stopping = work, False
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()
        self.state: dict[str, Any] = {"status": "idle"}

    def start(self) -> None:
        """Does nothing while the work is under way."""
        with self._lock:
            if self.state["status"] != "running":
                self.state = {"status": "running", "stage": "Starting", "done": 0, "total": None}
                self._thread = threading.Thread(target=self._run)
                self._thread.start()

    def stop(self) -> None:
        """At its next step the work unwinds as on Ctrl-C, which leaves no unfinished file."""
        self._is_stopping = True
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        try:
            with showing(self._stage):
                self._work()
            self.state = {"status": "done"}
        except KeyboardInterrupt:
            self.state = {"status": "idle"}
        except Exception as error:
            if not isinstance(error, TweetsentError):
                logging.getLogger("uvicorn.error").exception("Retraining failed.")
            self.state = {"status": "failed", "error": str(error) or type(error).__name__}

    @contextmanager
    def _stage(self, title: str, total: int | None) -> Iterator[Advance]:
        done = 0

        def advance(steps: int) -> None:
            nonlocal done
            if self._is_stopping:
                raise KeyboardInterrupt
            done += steps
            self.state = {"status": "running", "stage": title, "done": done, "total": total}

        advance(0)
        yield advance


class Word(Body):
    term: str = Field(max_length=200)
    score: float = Field(allow_inf_nan=False)


class Listed(Body):
    table: str
    term: str


def try_routes(models: Models, desk: LabelDesk | None) -> APIRouter:
    routes, editing = APIRouter(prefix="/page", include_in_schema=False), threading.Lock()
    # The pack is read while the model is held, so an edit to it loads a new model, which has no entry here.
    outdated = WeakKeyDictionary[Model, list[str]]()

    @routes.get("/setup")
    def setup() -> dict[str, Any]:
        return {
            "languages": list(dict.fromkeys([models.lang, AUTO, *registry().names("language")])),
            "models": list(models.sources),
            "folder": desk and desk.folder.resolve().name,
        }

    @routes.post("/try")
    def try_post(post: ToExplain) -> dict[str, Any]:
        """The answer, the post as that model reads it, and which edits to the pack the model lacks."""
        with models.predictor(post.lang, post.model) as predictor:
            why = predictor.explain(post.within())
            if not why.prediction:
                return asdict(why)
            model = predictor.model_for(why.language)
            if model not in outdated:
                outdated[model] = _outdated_tables(model, models)
            found = {"normalized": model.analyzer([why.text]).joined()[0], "outdated": outdated[model]}
        if found["outdated"]:
            with models.predictor(why.language, RULES) as rules:
                found["by_rules"] = rules.predict([post.text]).labels[0]
        return asdict(why) | found

    # A POST, because a browser names the site that asks only for those.
    @routes.post("/words/list")
    def words() -> dict[str, Any]:
        rows = listed_words(models.own_words)
        listed = [{"table": row.table, "term": row.term, "cells": row.cells} for row in rows]
        return {"file": models.own_words.name, "words": listed}

    @routes.post("/words")
    def add(word: Word) -> dict[str, Any]:
        with editing:
            add_word(models.own_words, word.term, word.score)
        return words()

    @routes.post("/words/remove")
    def remove(word: Listed) -> dict[str, Any]:
        with editing:
            remove_word(models.own_words, word.table, word.term)
        return words()

    return routes


def _outdated_tables(model: Model, models: Models) -> list[str]:
    """Those of which a trained model holds another copy than the pack and the user's words now give."""
    if model.lang not in registry().names("language"):
        return []
    now = load_tables(pack_folder(model.lang), model.lang)
    if models.word_files:
        now = with_own_words(now, read_own_words(models.word_files))
    held = model.analyzer.language.tables
    names = [name for name in vars(now) if name != "neighbours"]
    return [name for name in names if _as_stored(getattr(held, name)) != _as_stored(getattr(now, name))]


def _as_stored(table: object) -> str:
    return json.dumps(table, sort_keys=True, default=vars)


class Turn(Body):
    tab: str = Field("", max_length=64)
    mix: Mix = "both"


class OfPost(Turn):
    key: str = Field(max_length=64)


class Answer(OfPost):
    label: str = Field("", max_length=10_000)
    mark: str = Field("", max_length=64)


def label_routes(models: Models, desk: LabelDesk, retraining: Job) -> APIRouter:
    routes = APIRouter(prefix="/page", include_in_schema=False)

    def shown(question: Question | None) -> dict[str, Any]:
        """The model's answer for an audit post never leaves the server."""
        post, (lang, classes) = asdict(question) if question else {}, desk.task()
        if question and not question.is_audit:
            with models.predictor(lang, FOLDER) as predictor:
                answer = predictor.predict([question.text])
            confidence = None if classes.several else float(answer.probabilities.max())
            post |= {"suggestion": answer.labels[0], "confidence": confidence}
        of_folder = {"lang": lang, "classes": classes, "counts": desk.counts(), "fault": desk.sheet_fault()}
        return {"post": post or None, "codebook": desk.codebook(), **of_folder}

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
