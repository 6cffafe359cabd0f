"""Puts a budget, a cache and masking between the posts and a labeller."""

import hashlib
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from tweetsent_core.errors import OutputError, PluginError, UsageError
from tweetsent_core.kept import cache_folder
from tweetsent_core.labels import Codebook, LabelSet
from tweetsent_core.llm.labeller import Answer, FunctionLabeller, Labeller, Reply
from tweetsent_core.model.results import BY_LLM
from tweetsent_core.progress import log, stage
from tweetsent_core.public import public
from tweetsent_core.registry import registry
from tweetsent_core.text.privacy import masked
from tweetsent_core.views import Shown, counted

DEFAULT_POSTS = 200
# Some servers cut a prompt of a few thousand tokens without saying so.
MOST_CHARACTERS = 4000
# If so many replies came and none could be used, the rest would be a waste.
HOPELESS = 50
SERVER, MALFORMED = "openai", "malformed"
# What differs between copies of a post: the mark of a repost, and shortened links.
NOT_WORDING = re.compile(r"^\s*rt\s+@[\w.]+:|https?://t\.co/\w+")
SENTIMENT = Codebook(
    "What sentiment does the author of this social media post express?",
    {
        "negative": "a complaint, criticism, anger, sadness or sarcasm",
        "neutral": "a fact, a question or a request, with no clear feeling or opinion",
        "positive": "praise, thanks, joy or support",
    },
)


def codebook_for(label_set: LabelSet, stored: Codebook | None = None) -> Codebook:
    """A model's own codebook, or else that of sentiment, or else the bare names of its classes."""
    if stored:
        return replace(stored, classes={n: text for n, text in stored.classes.items() if n in label_set})
    by_name = Codebook("Which class does this post belong to?", dict.fromkeys(label_set, ""))
    return SENTIMENT if label_set.is_sentiment else by_name


def wording(text: str) -> str:
    """What copies of a post have in common. It is empty where there is nothing to ask about."""
    return " ".join(NOT_WORDING.sub("", masked(text).casefold()).split())


@public
class LargeModel(Shown):
    """Ask a large language model about at most so many posts, over all the calls that it is given to.

    E-mail addresses and long numbers are masked, copies are asked once, and replies are cached on disk.
    A cached or failed post counts toward the limit too, so a rerun asks about the same posts.

    Args:
        model: A model's name at `url`. Or an installed labeller's name, a `Labeller`, or a function that
            takes a list of posts (and `codebook`, if it has that parameter) and gives each a label or None.
        url: The address of an OpenAI-compatible server, such as "http://localhost:11434/v1".
        posts: The most posts to ask about.
        cache_as: A name to cache the replies under. Change it whenever the replies would change. Without
            it, a function's replies last only as long as this object.

    Attributes:
        name: What `answered_by` shows for its answers.
        limit: The most posts to ask about.
        counts: How many posts were "answered" and "cached", and the "tokens in" and "tokens out".
        failures: How many posts got no label, by the reason.

    Example:
        >>> def cheerful(posts):
        ...     return ["positive"] * len(posts)
        >>> tweetsent.LargeModel(cheerful, posts=10).name
        'llm:cheerful'
    """

    def __init__(
        self, model: Any, url: str | None = None, posts: int = DEFAULT_POSTS, cache_as: str | None = None
    ) -> None:
        if posts < 0:
            raise UsageError("--llm-posts can't be negative.")
        self._labeller, self.limit = _labeller(model, url), posts
        self._destination = self._labeller.destination()
        self.name = f"{BY_LLM}{model if isinstance(model, str) else self._destination}"
        self.counts, self.failures = Counter[str](), Counter[str]()
        self._answers: dict[str, Answer] = {}
        self._cache_as, self._is_kept = (
            cache_as,
            bool(cache_as) or not isinstance(self._labeller, FunctionLabeller),
        )

    def __call__(self, posts: Sequence[str], codebook: Codebook = SENTIMENT) -> list[Answer]:
        return self.ask(posts, codebook)

    @property
    def left(self) -> int:
        """Tell how many more posts may be asked about."""
        return self.limit - len(self._answers)

    def announce(self, most: int | None = None) -> None:
        """Say how many posts may go where.

        Args:
            most: How many there are to ask about, if that is known.
        """
        posts = counted(self.left if most is None else min(most, self.left), "post")
        terms = self._labeller.terms if self._is_kept else "With no `cache_as`, a later run asks again."
        log.info("%s", f"Sending up to {posts} to {self._destination}. {terms}".strip())

    def ask(
        self, posts: Sequence[str], codebook: Codebook, targets: Sequence[str] | None = None
    ) -> list[Answer]:
        """Give each post's label, or None: for an empty post, a failed reply, or one past the limit.

        Args:
            posts: The posts, the most important first.
            codebook: The question and the classes. With no classes, the answer is free text.
            targets: For each post, what to judge it toward, or "".
        """
        if any(targets or ()) and not getattr(self._labeller, "takes_codebook", True):
            raise UsageError("To be told the target, the function needs a `codebook` parameter.")
        prompt = cache(lambda target: repr(self._labeller.identity(_toward(codebook, target))))
        keys, new = [], dict[str, tuple[str, str]]()
        for post, target in zip(posts, targets or [""] * len(posts), strict=True):
            words = wording(post)
            keys.append(
                key := hashlib.sha256(
                    json.dumps([self._cache_as, prompt(target), words]).encode()
                ).hexdigest()
            )
            if words and key not in self._answers and self.left:
                self._answers[key], new[key] = None, (post, target)
        with _cache(self._is_kept) as stored:
            for key in list(new):
                for (answer,) in stored.execute("SELECT answer FROM replies WHERE key = ?", [key]):
                    self._answers[key] = json.loads(answer)
                    self.counts["cached"] += 1
                    del new[key]
        try:
            self._send(new, codebook)
        except BaseException:
            # A later call may then ask about the posts that this one did not get to.
            self._answers = {key: a for key, a in self._answers.items() if a is not None or key not in new}
            if self.counts or self._labeller.requests:
                self.report()
            raise
        return [self._answers.get(key) for key in keys]

    def report(self) -> None:
        """Say how many posts were answered, at what cost, and how many were not."""
        log.info("%s.", self._headline())
        if self.counts["shortened"]:
            log.info(
                "Of %s only the start and the end were sent.", counted(self.counts["shortened"], "long post")
            )
        if self.failures:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.failures.most_common())
            posts = counted(self.failures.total(), "post")
            log.warning(
                "%s gave no label for %s: %s. A rerun asks about those again.", self.name, posts, reasons
            )

    def _headline(self) -> str:
        counts, requests = self.counts, self._labeller.requests
        return (
            f"{self.name} labelled {counted(counts['answered'] + counts['cached'], 'post')}, "
            f"{counts['cached']:,} from the cache; "
            + f"{counted(requests, 'request')}, " * bool(requests)
            + f"{counts['tokens in']:,} tokens in, {counts['tokens out']:,} out"
        )

    def _send(self, new: dict[str, tuple[str, str]], codebook: Codebook) -> None:
        labeller, of_target = self._labeller, dict[str, list[str]]()
        for key, (_, target) in new.items():
            of_target.setdefault(target, []).append(key)
        step = labeller.posts_per_call
        calls = [keys[at : at + step] for keys in of_target.values() for at in range(0, len(keys), step)]
        is_stopped = False

        def call(keys: list[str]) -> dict[str, Reply]:
            nonlocal is_stopped
            if is_stopped or (self.failures.total() >= HOPELESS and not any(self._answers.values())):
                return dict.fromkeys(keys, Reply(None, "not sent after so many failures"))
            try:
                posts = [_shortened(masked(new[key][0])) for key in keys]
                return self._stored(keys, labeller.label(posts, _toward(codebook, new[keys[0]][1])), codebook)
            except BaseException:
                is_stopped = True
                raise

        with stage(f"Asking {self.name}", len(new)) as advance:
            for replies in _side_by_side(call, calls, labeller.calls_at_once):
                for key, reply in replies.items():
                    self._answers[key] = reply.answer
                    self.counts.update({"tokens in": reply.tokens_in, "tokens out": reply.tokens_out})
                    if reply.answer is None:
                        self.failures[reply.failure] += 1
                    else:
                        self.counts.update(answered=1, shortened=len(new[key][0]) > MOST_CHARACTERS)
                advance(len(replies))

    def _stored(
        self, keys: list[str], given: Sequence[Answer | Reply], codebook: Codebook
    ) -> dict[str, Reply]:
        """Each reply is stored by the thread that got it, so an interrupted run keeps what it paid for."""
        if len(given) != len(keys):
            raise PluginError(f"{self.name} gave {len(given)} labels for {counted(len(keys), 'post')}.")
        replies = {key: checked(each, codebook) for key, each in zip(keys, given, strict=True)}
        rows = [(key, json.dumps(reply.answer)) for key, reply in replies.items() if reply.answer is not None]
        with _cache(self._is_kept) as stored:
            stored.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", rows)
        return replies


def large_model(given: Any) -> LargeModel:
    """What a caller gave as `llm`: a function or a labeller gets the default budget."""
    return given if isinstance(given, LargeModel) else LargeModel(given)


def _labeller(model: Any, url: str | None) -> Labeller:
    if isinstance(model, str) and model.strip() and url is not None:
        return registry().create(Labeller, SERVER, model=model, url=url)
    if isinstance(model, str) and model != SERVER and model in registry().names(Labeller.kind):
        return registry().create(Labeller, model)
    if url is None and (isinstance(model, Labeller) or callable(model)):
        return model if isinstance(model, Labeller) else FunctionLabeller(model)
    raise UsageError(
        "A large model needs its name and its server's address: --llm and --llm-url, such as "
        "http://localhost:11434/v1. A labeller plugin or a function takes no address."
    )


def _toward(codebook: Codebook, target: str) -> Codebook:
    name = json.dumps(masked(target)[:200], ensure_ascii=False)
    question = f"{codebook.question} Judge only what the post says about {name}."
    return replace(codebook, question=question) if target else codebook


def _shortened(post: str) -> str:
    half = MOST_CHARACTERS // 2
    return post if len(post) <= MOST_CHARACTERS else f"{post[:half]} … {post[-half:]}"


def checked(given: Answer | Reply, codebook: Codebook) -> Reply:
    """The reply in the codebook's own spelling. Anything but its classes is no answer."""
    reply = given if isinstance(given, Reply) else Reply(given)
    if reply.answer is None:
        return reply
    names = {name.casefold(): name for name in codebook.classes}
    said = reply.answer if isinstance(reply.answer, list | tuple | set) else [reply.answer]
    if not names:  # an open question: the caller must check what the texts say
        is_text = all(isinstance(each, str) and each.isprintable() for each in said)
        if is_text and isinstance(reply.answer, list if codebook.several else str):
            return reply
        return reply._replace(answer=None, failure=MALFORMED)
    found = {names.get(str(each).strip().casefold()) for each in said}
    if None in found or not (codebook.several or len(found) == 1):
        return reply._replace(answer=None, failure=MALFORMED)
    ordered = [name for name in codebook.classes if name in found]
    return reply._replace(answer=ordered if codebook.several else ordered[0])


def _side_by_side(call: Callable[[Any], Any], jobs: list[Any], threads: int) -> Iterator[Any]:
    """The first job runs alone, so that a wrong key, model or address costs one post."""
    alone = 1 if threads > 1 else len(jobs)
    yield from map(call, jobs[:alone])
    pool = ThreadPoolExecutor(threads)
    try:
        for done in as_completed([pool.submit(call, job) for job in jobs[alone:]]):
            yield done.result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cache(is_kept: bool) -> Iterator[sqlite3.Connection]:
    """It holds hashes and answers, never a post or a key."""
    try:
        file = cache_folder() / "replies.sqlite" if is_kept else ":memory:"
        with closing(sqlite3.connect(file, timeout=600)) as stored, stored:
            stored.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, answer TEXT)")
            yield stored
    except (sqlite3.Error, OSError) as error:
        raise OutputError(
            f"Can't use replies.sqlite in the cache: {error}. Set TWEETSENT_CACHE to another folder."
        ) from None
