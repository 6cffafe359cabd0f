"""The routes for other programs, and the models that a request may choose."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import to_json

from tweetsent_core.annotation.folder import MODEL
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.options import MAX_POST_CHARS
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.kept import Slot
from tweetsent_core.model.results import Explanation, Predictions
from tweetsent_core.model.targets import each_target
from tweetsent_core.model_choice import RULES
from tweetsent_core.packs.folder import SHIPPED
from tweetsent_core.predictor import Predictor
from tweetsent_core.recipe.loading import BASE
from tweetsent_core.registry import registry
from tweetsent_core.serve.guard import stop_if_abandoned
from tweetsent_core.text.intake import post_text
from tweetsent_core.workflows.normalize import TextNormalizer

T = TypeVar("T")
GIVEN, FOLDER = "given", "folder"
MOST_LOADED = 8
# The packs have too many files to be looked at for every request. A page takes longer than this to reload.
SECONDS_BETWEEN_LOOKS = 0.02

MOST_POSTS = 20_000
# An encoder reads a few hundred posts a second, and others wait for it.
MOST_POSTS_FOR_ENCODER, MOST_CHARS_FOR_ENCODER = 500, 1_000_000
MOST_EXPLAINED_CHARS = 10_000
# Each is a few tenths of a second's work.
CHARS_PER_STEP, CHARS_PER_ENCODER_STEP = 500_000, 8_000
# A platform's record, such as a tweet's JSON, gives its whole text.
Post = Annotated[
    str,
    BeforeValidator(lambda post: post_text(post) if isinstance(post, dict) else post, str | dict[str, Any]),
]
TargetName = Annotated[str, Field(max_length=1000)]


class Models:
    """The models that a request may choose by name, kept loaded until their files change."""

    def __init__(
        self, folder: Path | None, lang: str, given: Sequence[str], words: Sequence[Path], own_words: Path
    ) -> None:
        self.lang, self.own_words, self._words = lang, own_words, words
        self.sources: dict[str, tuple[str, ...]] = {GIVEN: tuple(given)} if given else {}
        if folder:
            self.sources[FOLDER] = (str(folder / MODEL),)
        self.sources[SHIPPED] = ()
        self.sources |= {name: (name,) for name in registry().names("recipe") if _answers_untrained(name)}
        self._slot = lru_cache(MOST_LOADED)(self._filled_slot)
        # Many first requests at once load a model once.
        self._loading = threading.Lock()

    @property
    def word_files(self) -> tuple[Path, ...]:
        return (*self._words, *([self.own_words] if self.own_words.exists() else []))

    def predictor(self, lang: str | None, name: str | None) -> AbstractContextManager[Predictor]:
        """By default, the server's language and its first model."""
        name = name or next(iter(self.sources))
        if name not in self.sources:
            raise UsageError(f"There is no model named '{name}'. {choices(name, self.sources)}")
        return self._using(Predictor, lang or self.lang, self.sources[name] or None, self.word_files)

    def normalizer(self, lang: str | None) -> AbstractContextManager[TextNormalizer]:
        return self._using(TextNormalizer, lang or self.lang, RULES, (), self.word_files)

    @contextmanager
    def _using(self, kind: Callable[..., T], *arguments: Any) -> Iterator[T]:
        with self._loading:
            stop_if_abandoned()
            slot = self._slot(kind, arguments)
        with slot.holding(kind, arguments) as tool:
            stop_if_abandoned()
            yield tool

    def _filled_slot(self, kind: Callable[..., object], arguments: tuple[Any, ...]) -> Slot:
        """A request for an unknown language fails here, and so pushes no model out of the cache."""
        given = [Path(name) for names in self.sources.values() for name in names]
        slot = Slot(SECONDS_BETWEEN_LOOKS, urgent=[*given, *self.word_files])
        with slot.holding(kind, arguments):
            return slot


def _answers_untrained(recipe: str) -> bool:
    """Whether an installed recipe is a model as it stands. Loading each in full would slow the start."""
    data = read_mapping(registry().path("recipe", recipe))
    if recipe == BASE or data.get("classify") or data.keys() - {"description", "extends"} == {"monitor"}:
        return False
    parent = data.get("extends") or BASE
    return parent == BASE or (parent in registry().names("recipe") and _answers_untrained(parent))


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class InLanguage(Body):
    lang: str | None = Field(
        None, max_length=64, description="A pack's code or auto; else the server's --lang."
    )


class ForModel(InLanguage):
    model: str | None = Field(None, max_length=64, description="A name that /health lists, never a file.")
    target: TargetName | None = Field(None, description="As --target: a name, or NAME=alias,alias.")


class Posts(InLanguage):
    text: Post | None = Field(None, description="One post, or a tweet's object.", examples=["not bad at all"])
    texts: list[Post | None] | None = Field(None, description="Many posts, in place of text.")

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either 'text', for one post, or 'texts', for a list")
        return self

    def within(self, most: int) -> list[str]:
        texts = [text or "" for text in ([self.text] if self.texts is None else self.texts)]
        _limit(len(texts), most, "Send at most {:,} posts at a time to this model.")
        _limit(max(map(len, texts), default=0), MAX_POST_CHARS, "A post may have at most {:,} characters.")
        return texts

    def reply(self, columns: dict[str, list[Any]]) -> Response:
        """Written without a check against the schema, which would cost more than the answers."""
        shaped = {name: values[0] for name, values in columns.items()} if self.texts is None else columns
        return Response(to_json(shaped), media_type="application/json")


class ToPredict(Posts, ForModel):
    targets: list[TargetName | None] | None = Field(
        None, description="As --target-column: one for each post."
    )

    @model_validator(mode="after")
    def _one_kind_of_target(self) -> Self:
        if self.target is not None and self.targets is not None:
            raise ValueError("give 'target', for all posts, or 'targets', for each; not both")
        return self


class ToExplain(ForModel):
    text: Post

    def within(self) -> str:
        _limit(len(self.text), MOST_EXPLAINED_CHARS, "A post to explain may have at most {:,} characters.")
        return self.text


class Predicted(BaseModel):
    """A value in each field for `text`, a list for `texts`. Each class also has a `p_` field."""

    prediction: str | list[str] = Field(
        description="Empty for an empty post, or one that no model reads. A model that gives a post several "
        "classes writes them as 'baggage; delay', or 'none'."
    )
    prediction_lang: str | list[str]
    names_target: bool | list[bool] | None = Field(None, description="Only with a target.")
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, float | list[float | None] | None]


class Normalized(BaseModel):
    normalized: str | list[str]


class Health(BaseModel):
    status: str
    version: str
    models: list[str] = Field(description="The first answers when a request names none.")


class Refusal(BaseModel):
    error: str


def api_routes(models: Models) -> APIRouter:
    routes = APIRouter(responses={"4XX": {"model": Refusal, "description": "Refused, with the reason."}})
    state = Health(status="ok", version=version("tweetsent"), models=list(models.sources))

    @routes.post("/predict", response_model=Predicted)
    def predict(posts: ToPredict) -> Response:
        """The columns that `tweetsent predict` adds."""
        with models.predictor(posts.lang, posts.model) as predictor:
            is_slow = predictor.uses_all_cores
            texts = posts.within(MOST_POSTS_FOR_ENCODER if is_slow else MOST_POSTS)
            if is_slow:
                refusal = "Send at most {:,} characters at a time to this model."
                _limit(sum(map(len, texts)), MOST_CHARS_FOR_ENCODER, refusal)
            each = None if posts.targets is None else each_target(posts.targets, len(texts))
            has_targets = each is not None or posts.target is not None
            predictions = Predictions.empty(len(texts), predictor.label_set, has_targets)
            for step in _steps(texts, CHARS_PER_ENCODER_STEP if is_slow else CHARS_PER_STEP):
                answers = predictor.predict(texts[step], posts.target if each is None else each[step])
                predictions.put(range(len(texts))[step], answers)
        return posts.reply(dict(predictions.columns().items()))

    @routes.post("/explain")
    def explain(post: ToExplain) -> Explanation:
        """What `tweetsent explain --json` prints."""
        with models.predictor(post.lang, post.model) as predictor:
            return predictor.explain(post.within(), post.target)

    @routes.post("/normalize", response_model=Normalized)
    def normalize(posts: Posts) -> Response:
        """The column that `tweetsent normalize` adds."""
        with models.normalizer(posts.lang) as normalizer:
            texts = posts.within(MOST_POSTS)
            parts = [normalizer.normalize(texts[step]) for step in _steps(texts, CHARS_PER_STEP)]
        return posts.reply({"normalized": [text for part in parts for text in part]})

    @routes.get("/health")
    async def health() -> Health:
        return state

    return routes


def _limit(count: int, most: int, refusal: str) -> None:
    if count > most:
        raise HTTPException(413, refusal.format(most))


def _steps(texts: list[str], most_chars: int) -> Iterator[slice]:
    """A request's posts, a few at a time, for as long as its client waits."""
    start, chars = 0, 0
    for end, text in enumerate(texts, 1):
        chars += len(text)
        if end == len(texts) or chars >= most_chars:
            stop_if_abandoned()
            yield slice(start, end)
            start, chars = end, 0
