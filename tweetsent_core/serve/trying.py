"""The routes of the Try it view."""

import json
import threading
from dataclasses import asdict
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import APIRouter
from pydantic import Field

from tweetsent_core.model.model import Model
from tweetsent_core.model_choice import RULES
from tweetsent_core.packs.folder import load_tables, pack_folder
from tweetsent_core.packs.own_words import read_own_words, with_own_words
from tweetsent_core.serve.api import Body, ToExplain
from tweetsent_core.serve.models import Models, languages
from tweetsent_core.workflows.edit_words import add_word, listed_words, remove_word


class Word(Body):
    term: str = Field(max_length=200)
    score: float = Field(allow_inf_nan=False)


class Listed(Body):
    table: str
    term: str


def try_routes(models: Models) -> APIRouter:
    routes, editing = APIRouter(prefix="/page", include_in_schema=False), threading.Lock()
    # A model is loaded anew after any edit, so what is known of one stays true.
    outdated = WeakKeyDictionary[Model, list[str]]()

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
        listed = [
            {"table": w.table, "term": w.term, "cells": w.cells} for w in listed_words(models.own_words)
        ]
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
    if model.lang not in languages():
        return []
    now = load_tables(pack_folder(model.lang), model.lang)
    if models.word_files:
        now = with_own_words(now, read_own_words(models.word_files))
    held = model.analyzer.language.tables
    names = [name for name in vars(now) if name != "neighbours"]
    return [name for name in names if _as_stored(getattr(held, name)) != _as_stored(getattr(now, name))]


def _as_stored(table: object) -> str:
    return json.dumps(table, sort_keys=True, default=vars)
