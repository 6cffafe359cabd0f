"""Measures a process from outside."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

# Looking costs CPU time, so it is done seldom.
SECONDS_BETWEEN_LOOKS = 0.2
# Only the first run that needs a table compiles it, as on a user's machine.
COMPILED = tempfile.TemporaryDirectory()


@dataclass
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: float = 0
    """The peak of a process and its children together."""


@contextmanager
def started(command):
    """A new process with an empty cache of encodings, and its cost, which is whole once it has ended."""
    cost, ended = Cost(), threading.Event()

    def watch():
        while not ended.wait(SECONDS_BETWEEN_LOOKS if cost.megabytes else 0.05):
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                held = sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)])
                cost.megabytes = max(cost.megabytes, held / 2**20)

    with tempfile.TemporaryDirectory() as cache:
        Path(cache, "compiled").symlink_to(COMPILED.name)
        start, used = time.perf_counter(), sum(os.times()[2:4])
        environment = os.environ | {"TWEETSENT_CACHE": cache}
        process = subprocess.Popen(
            list(map(str, command)), env=environment, stdout=subprocess.PIPE, text=True
        )
        threading.Thread(target=watch).start()
        try:
            with process:
                yield process, cost
        finally:
            ended.set()
        cost.seconds, cost.cpu_seconds = time.perf_counter() - start, sum(os.times()[2:4]) - used


def timed(command, times_itself=False):
    """A command that `times_itself` prints its seconds and CPU seconds."""
    with started(command) as (process, cost):
        printed = process.stdout.read()
    if process.returncode:
        sys.exit(f"Failed: {process.args}")
    if times_itself:
        cost.seconds, cost.cpu_seconds = map(float, printed.split())
    return cost
