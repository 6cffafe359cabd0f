"""`state.json`, a stored format: themes' searches, topics' keywords from redacted text, counts and hashes."""

import json
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, NaiveDatetime, TypeAdapter

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.atomic import KEPT
from tweetsent_core.io.results import destination
from tweetsent_core.progress import log
from tweetsent_core.topics.changes import Baseline, Tallies
from tweetsent_core.topics.query import parse_query

STATE = "state.json"
FORMAT_VERSION = 2
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Hashes = Annotated[str, Field(pattern=r"^(?:[A-Za-z0-9+/]{8})*$")]


@dataclass
class KnownTopic:
    key: str
    entity: str
    keywords: dict[str, Amount]
    """The mean of its posts' keyword vectors."""
    weight: Amount
    """How many posts that mean stands for. Older ones count less."""
    last_run: int
    last_alert_run: int | None = None
    """The last run in which it was viral."""


@dataclass
class KnownTheme:
    name: str
    search: str
    is_own: bool
    first_run: int
    last_run: int
    """The last in which it had posts."""


@dataclass
class OpenPeriod:
    """The latest period. A run on the same day adds to it, and any other moves it into the baseline."""

    first_run: int = 0
    span: list[NaiveDatetime] = field(default_factory=list)
    """Its first and last time, if it has any."""
    posts: Hashes = ""
    last_input: str = ""
    """A hash, by which the same file is known even if its posts have no ids or times."""
    tallies: Tallies = field(default_factory=dict)


@dataclass
class State:
    format: int = FORMAT_VERSION
    runs: int = 0
    """The runs so far that had new posts."""
    keys_given: int = 0
    entities: list[str] = field(default_factory=list)
    topics: list[KnownTopic] = field(default_factory=list)
    themes: list[KnownTheme] = field(default_factory=list)
    period: OpenPeriod = field(default_factory=OpenPeriod)
    baseline: Baseline = field(default_factory=dict)
    """What the period is compared with."""
    counted_by: str = ""
    """A hash of the model and the options that gave the baseline."""
    former_names: dict[str, str] = field(default_factory=dict)
    """From version 1, whose themes had no search: each one's name, by its strongest keyword."""
    seen: list[Hashes] = field(default_factory=list)
    """For each recent run, the latest first: a six-byte hash of each post, end to end, in base 64."""
    answered_by: list[str] = field(default_factory=list)
    """The models behind the answers, if those came from `predict --llm`."""
    asked: tuple[int, int] = (0, 0)
    """If so, how many of the last run's posts a large model answered, and of how many."""

    def to_json(self) -> bytes:
        return TypeAdapter(State).dump_json(self) + b"\n"


def read_state(folder: Path, may_be_empty: bool = False) -> State:
    file = folder / STATE
    if not file.is_file():
        if (folder / "topics.csv").exists():
            raise InputError(
                f"{folder} has no {STATE}: it was deleted, or an earlier tweetsent wrote the folder. "
                "Run monitor once without --previous, on that folder's posts or on the new ones, "
                "and go on from the folder that it writes."
            )
        if may_be_empty:
            return State()
        raise InputError(
            f"{folder} is not a folder that monitor wrote. For a first run, leave --previous out."
        )
    try:
        data = json.loads(file.read_bytes())
        version = int(data["format"])
        if version <= FORMAT_VERSION:
            state = TypeAdapter(State).validate_python(_from_version_1(data) if version < 2 else data)
            for theme in state.themes:
                parse_query(theme.search)
            return state
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, UsageError):
        raise InputError(f"{file} is damaged. Restore it, or delete it and run without --previous.") from None
    raise InputError(f"{file} was written by a later tweetsent. Upgrade, or use another folder.")


def _from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Its rates were of groups that each run made anew. The next run counts the folder's posts instead."""
    learned = [theme for theme in data.get("themes", ()) if theme["keywords"]]
    names = {max(theme["keywords"], key=theme["keywords"].get): theme["name"] for theme in reversed(learned)}
    return data | {"format": FORMAT_VERSION, "themes": [], "former_names": names}


def first_state(output: Path) -> State:
    """For a run with no previous one, which must not end the daily job that uses `output`."""
    if (output / STATE).is_file() and (runs := read_state(output).runs) > 1:
        raise UsageError(
            f"{output} holds the history of {runs} runs. To go on from it, add --previous {output}. "
            "To start afresh, choose another folder."
        )
    return State()


def write_state(staging: Path, state: State, before: State) -> None:
    """A history that the folder holds, and that this run neither continues nor repeats, is kept."""
    (staging / STATE).write_bytes(state.to_json())
    folder = destination(staging)
    if not (folder / STATE).is_file():
        return
    old = read_state(folder)
    is_repeated = old == state or (old.seen and (old.runs, old.seen) == (state.runs, state.seen))
    # Where two folders take turns, `before` comes from `old`.
    is_continued = old == before or (old.runs < before.runs and set(old.seen[:1]) <= set(before.seen))
    if not (is_repeated or is_continued):
        kept = next(name for n in count(1) if not (folder / (name := Path(KEPT, f"history-{n}"))).exists())
        (staging / kept).mkdir(parents=True)
        (staging / kept / STATE).write_bytes((folder / STATE).read_bytes())
        log.warning(
            "%s held another history. To go on from that one, give --previous %s", folder, folder / kept
        )
