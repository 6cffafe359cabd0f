"""One long piece of work in the background, and how far it has come."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tweetsent_core.errors import TweetsentError
from tweetsent_core.progress import Advance, showing


class Job:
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
