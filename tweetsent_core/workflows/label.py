"""Hands out a bootstrap folder's posts one at a time, and stores what a person says of each."""

import threading
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.results import Record
from tweetsent_core.labels import LabelSet
from tweetsent_core.learning.bootstrapping import MODEL
from tweetsent_core.learning.returned import COMMAND, RECIPE, Asked
from tweetsent_core.learning.store import AUDIT, MARK, NOT_RELEVANT, SKIPPED, Entry, LabelStore, key_of
from tweetsent_core.model.file import read_about

Mix = Literal["both", "teach", "audit"]
PAGE, UNDO = "page", "undo"
AUDIT_EVERY = 4
# For so long, a post that one person sees is not shown to another.
SECONDS_HELD = 60


@dataclass
class Question:
    key: str
    text: str
    is_audit: bool


class LabelDesk:
    """Every call reads the folder anew, since a run or another program may have changed it."""

    def __init__(self, folder: str | Path) -> None:
        self.folder, self._store = Path(folder), LabelStore(folder)
        if not all((self.folder / name).is_file() for name in (MODEL, RECIPE)):
            raise InputError(
                f"{folder} holds no results of bootstrap. Run: tweetsent bootstrap FILE -o {folder}"
            )
        Record.read(self.folder, COMMAND)
        self._lock = threading.Lock()
        self._held: dict[str, tuple[str, float]] = {}
        # A run may replace the questions while one is on a screen.
        self._shown: dict[str, Question] = {}

    def task(self) -> tuple[str, LabelSet]:
        """The posts' language, and the labels to choose from."""
        about = read_about(self.folder / MODEL)["recipe"]
        return about["lang"], LabelSet.of(about["classes"])

    def counts(self) -> dict[str, int]:
        marks = Counter(entry.mark for entry in self._store.answered().values())
        return {"teach": marks[""], **{mark: marks[mark] for mark in (AUDIT, SKIPPED, NOT_RELEVANT)}}

    def next(self, asker: str = "", mix: Mix = "both") -> Question | None:
        """None when nothing is left. Until a post is answered, the same `asker` gets it again."""
        answered, now = self._store.answered(), time.monotonic()
        is_audits_turn = len(answered) % AUDIT_EVERY == AUDIT_EVERY - 1
        waiting = {
            key: question
            for key, question in self._questions().items()
            if key not in answered and mix in ("both", "audit" if question.is_audit else "teach")
        }
        with self._lock:
            own = self._held.pop(asker, ("", 0))[0]
            self._held = {other: held for other, held in self._held.items() if now - held[1] < SECONDS_HELD}
            taken = {key for key, _ in self._held.values()}
            question = min(
                waiting.values(),
                key=lambda q: (q.key in taken, q.key != own, q.is_audit != is_audits_turn),
                default=None,
            )
            return question and self._show(asker, question)

    def answer(self, key: str, label: str = "", mark: str = "") -> str:
        """Takes a label, or a mark in its place. It is on disk on return. Gives the answer it replaced."""
        question = self._question(key)
        if bool(label) == bool(mark) or mark not in ("", SKIPPED, NOT_RELEVANT):
            raise UsageError(f"Give either a label, or the mark '{SKIPPED}' or '{NOT_RELEVANT}'.")
        if label and label not in (classes := self.task()[1]):
            raise UsageError(f"There is no class '{label}'. {choices(label, classes)}")
        earlier = self._store.answered().get(key)
        if earlier and earlier.label and mark == SKIPPED:
            return earlier.label
        # A label that a model may have learned from can't become a held-out one.
        is_held_out = question.is_audit and not (earlier and earlier.label and not earlier.mark)
        self._store.add(
            [Entry(key, question.text, label, {MARK: mark or (AUDIT if is_held_out else "")}, PAGE)]
        )
        return earlier.answer if earlier else ""

    def undo(self, key: str, asker: str = "") -> Question:
        """Gives the post what it had before its last answer. The journal keeps both."""
        states = [Entry(key, "", "")]
        for entry in (entry for entry in self._store.history() if entry.key == key):
            states = states[:-1] if entry.source == UNDO else [*states, entry]
        if states[-1].source != PAGE:
            raise UsageError("That answer has been undone or changed elsewhere, so it is left as it is.")
        before, last = states[-2:]
        self._store.add([Entry(key, last.text, before.label, {MARK: before.notes.get(MARK, "")}, UNDO)])
        with self._lock:
            return self._show(asker, self._questions().get(key, Question(key, last.text, last.mark == AUDIT)))

    def _show(self, asker: str, question: Question) -> Question:
        self._held[asker], self._shown[question.key] = (question.key, time.monotonic()), question
        return question

    def _question(self, key: str) -> Question:
        if question := self._shown.get(key) or self._questions().get(key):
            return question
        raise UsageError("That post is not one of this folder's questions. Reload the page.")

    def _questions(self) -> dict[str, Question]:
        asked = Asked.read(self.folder)
        audit = {key_of(post.text): Question(key_of(post.text), post.text, True) for post in asked.audit}
        teach = (Question(key_of(text), text, False) for text in asked.posts)
        return audit | {question.key: question for question in teach if question.key not in audit}
