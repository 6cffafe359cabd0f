"""The routes of the Try it view."""

import threading

from fastapi import APIRouter
from pydantic import Field

from tweetsent_core.serve.api import Body
from tweetsent_core.serve.models import Models
from tweetsent_core.workflows.add_word import add_word


class Word(Body):
    term: str = Field(max_length=200)
    score: float = Field(allow_inf_nan=False)


def try_routes(models: Models) -> APIRouter:
    routes, editing = APIRouter(prefix="/page", include_in_schema=False), threading.Lock()

    @routes.post("/words")
    def add(word: Word) -> dict[str, str]:
        with editing:
            add_word(models.own_words, word.term, word.score)
        return {"file": models.own_words.name}

    return routes
