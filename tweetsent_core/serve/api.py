"""The routes for other programs."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Annotated, Any, Self

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import to_json

from tweetsent_core.io.options import MAX_POST_CHARS
from tweetsent_core.model.results import Explanation, Predictions
from tweetsent_core.model.targets import each_target
from tweetsent_core.serve.guard import stop_if_abandoned
from tweetsent_core.serve.models import Models
from tweetsent_core.text.intake import post_text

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
