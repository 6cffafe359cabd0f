"""Each test runs a program of its own, in which workers are forked or, if it has a thread, started afresh."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

TASKS = """
import os, time

def variable(_, name):
    return os.environ.get(name)

def nap(_, seconds):
    time.sleep(seconds)
    return os.getpid()

def die(_, __):
    os._exit(9)

def terminate(_, __):
    os.kill(os.getpid(), 15)
    time.sleep(600)

def die_while_answering(_, __):
    from multiprocessing.connection import Connection

    def half(self, content):
        os.write(self.fileno(), (1_000).to_bytes(4) + b"half")
        os._exit(9)

    Connection._send_bytes = half
"""
START = """
import os, threading, tasks
from tweetsent_core import TweetsentError
from tweetsent_core.workers import Workers
"""
THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"


@pytest.fixture(params=["", THREAD], ids=["forked", "afresh"])
def run(request, tmp_path):
    """The program has no pgrep. Its output ends only when its workers have gone too."""
    (tmp_path / "tasks.py").write_text(TASKS)

    def run(code, **variables):
        with subprocess.Popen(
            [sys.executable, "-c", START + request.param + code],
            env=os.environ | {"PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                printed, errors = process.communicate(timeout=60)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        assert "Traceback" not in errors, errors
        return printed.split()

    return run


def test_a_run_ends_with_neither_pgrep_nor_psutil(run, tmp_path):
    (tmp_path / "psutil.py").write_text("raise ImportError")
    code = "with Workers(2) as w: print(os.getpid() in w.map(tasks.nap, None, [0] * 4))"
    assert run(code) == ["False"]


@pytest.mark.parametrize(
    "task",
    ["tasks.die, None, [0, 0]", "tasks.die_while_answering, None, [0, 0]", "tasks.nap, None, [-1, 600, 600]"],
)
def test_a_failure_stops_the_other_workers(run, task):
    code = f"""
try:
    with Workers(2) as w: list(w.map({task}))
except (TweetsentError, ValueError):
    print("stopped")
"""
    assert run(code) == ["stopped"]


@pytest.mark.parametrize("work", ["list(w.map(pow, 2, [1]))", "w.beside(abs, -1, '')()"])
def test_work_given_after_a_worker_died_gets_the_same_message(run, work):
    code = f"""
with Workers(2) as w:
    for attempt in lambda: list(w.map(tasks.die, None, [0, 0])), lambda: {work}:
        try:
            attempt()
        except TweetsentError as error:
            print(str(error).startswith("The workers stopped"))
"""
    assert run(code) == ["True", "True"]


def test_a_polite_kill_of_a_worker_is_not_taken_for_ctrl_c(run):
    code = """
import signal
signal.signal(signal.SIGTERM, signal.default_int_handler)
try:
    with Workers(2) as w: list(w.map(tasks.terminate, None, [0, 0]))
except TweetsentError as error:
    print(str(error).endswith("use fewer."))
"""
    assert run(code) == ["True"]


def test_waiting_for_another_process_shows_as_a_stage(run):
    code = """
from contextlib import nullcontext
from tweetsent_core.progress import showing
with Workers(2) as w, showing(lambda title, total: nullcontext(print(title))):
    w.start_one("json")
    print(w.beside(abs, -32, "Waiting")())
"""
    assert run(code) == ["Waiting", "32"]


def test_workers_leave_when_the_main_process_is_killed(run):
    code = """
with Workers(2) as w:
    next(w.map(tasks.nap, None, [0, 600, 600]))
    print("working", flush=True)
    os.kill(os.getpid(), 9)
"""
    assert run(code) == ["working"]


def test_workers_get_the_present_environment_and_leave_ours_alone(run):
    code = """
for value in "ab":
    os.environ["CHANGING"] = value
    before = dict(os.environ)
    with Workers(2) as w: print(*w.map(tasks.variable, None, ["CHANGING", "OMP_NUM_THREADS"]))
    print(os.environ == before)
"""
    assert run(code) == ["a", "1", "True", "b", "1", "True"]


def test_a_worker_is_not_restarted_for_its_memory(run):
    code = "with Workers(2) as w: print(len(set(w.map(tasks.nap, None, [1.1] * 5))) <= 2)"
    assert run(code, LOKY_MAX_MEMORY_LEAK_SIZE="-1e12") == ["True"]


def test_only_large_files_start_the_workers_early(run, tmp_path):
    (tmp_path / "small").write_bytes(bytes(1_000))
    (tmp_path / "large").write_bytes(bytes(8_000_000))
    code = f"""
import psutil
for name in "small", "large":
    with Workers(2) as w:
        w.expect([{str(tmp_path)!r} + "/" + name])
        print(len(psutil.Process().children()) >= 2)
"""
    assert run(code) == ["False", "True"]


def test_ctrl_c_does_not_stop_a_worker_that_is_starting(run):
    code = """
import psutil, signal
with Workers(2) as w:
    w._start_processes()
    for child in psutil.Process().children():
        child.send_signal(signal.SIGINT)
    print(*w.map(pow, 2, range(4)), signal.pthread_sigmask(signal.SIG_BLOCK, []) == set())
"""
    assert run(code) == ["1", "2", "4", "8", "True"]


def test_a_polite_kill_between_two_forks_leaves_no_worker_behind(run):
    code = """
import signal
signal.signal(signal.SIGTERM, signal.default_int_handler)
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGTERM))
try:
    with Workers(2) as w:
        w._start_processes()
        raise KeyboardInterrupt
except KeyboardInterrupt:
    print("stopped")
"""
    assert run(code) == ["stopped"]


def test_a_process_that_may_start_none_does_the_work_itself(run):
    code = """
import multiprocessing
multiprocessing.current_process().daemon = True
with Workers(2) as workers:
    workers.start_one('json')
    print(workers.beside(abs, -32, '')(), *workers.map(pow, 2, range(4)))
"""
    assert run(code) == ["32", "1", "2", "4", "8"]
