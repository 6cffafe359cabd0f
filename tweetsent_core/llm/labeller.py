"""The kind of plugin that labels posts at a cost, as a large language model does."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from tweetsent_core.labels import BETWEEN, NONE, Codebook
from tweetsent_core.registry import code_checksum
from tweetsent_core.strategy import Strategy

Answer = str | list[str] | None
"""A class, or a list of classes where a post may have several. None is no answer."""


def as_label(answer: str | list[str]) -> str:
    """The answer as a label set writes it."""
    return answer if isinstance(answer, str) else BETWEEN.join(answer) or NONE


class Reply(NamedTuple):
    """An answer with the tokens that it cost. `failure` says in a word or two why there is none."""

    answer: Answer
    failure: str = "with no label"
    tokens_in: int = 0
    tokens_out: int = 0


@dataclass
class Labeller(Strategy):
    kind: ClassVar[str] = "labeller"
    posts_per_call: ClassVar[int] = 16
    # Above 1, `label` is called from several threads.
    calls_at_once: ClassVar[int] = 1
    # What else the opening notice should say.
    terms: ClassVar[str] = ""
    # One that sends requests counts them here, retries too.
    requests = 0

    def label(self, posts: Sequence[str], codebook: Codebook) -> Sequence[Answer | Reply]:
        """An answer for each post. Raise TweetsentError where going on makes no sense."""
        raise NotImplementedError

    def destination(self) -> str:
        """Where the posts go, for the opening notice."""
        return type(self).__name__

    def identity(self, codebook: Codebook) -> object:
        """All that an answer depends on, apart from the post. Answers are cached under its `repr`."""
        return type(self).__module__, self, code_checksum(type(self)), codebook


@dataclass
class FunctionLabeller(Labeller):
    """A function of a list of posts, and of `codebook` if it has such a parameter."""

    function: Callable[..., Any]

    @property
    def takes_codebook(self) -> bool:
        return "codebook" in inspect.signature(self.function).parameters

    def label(self, posts: Sequence[str], codebook: Codebook) -> Sequence[Answer | Reply]:
        return list(self.function(posts, **({"codebook": codebook} if self.takes_codebook else {})))

    def destination(self) -> str:
        return str(getattr(self.function, "__name__", type(self.function).__name__))

    def identity(self, codebook: Codebook) -> object:
        """What a function's answers depend on can't be seen, so its caller must name that."""
        return codebook
