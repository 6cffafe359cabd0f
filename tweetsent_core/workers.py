"""Runs one function over many shards: here, in local processes, or on a Dask cluster."""

import atexit
import io
import os
import pickle
import platform
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache, partial
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self, TypeVar

from tweetsent_core.errors import PluginError, TweetsentError, UsageError, missing_extra
from tweetsent_core.progress import stage
from tweetsent_core.public import keeping_options
from tweetsent_core.registry import registry

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")
# Starting processes and warming their caches costs about as much as this many shards.
WORTH_PROCESSES = 4
WORTH_PROCESSES_BYTES = 5_000_000
MOST_KEPT = 2
CLUSTER_WAIT_SECONDS, SECONDS_BETWEEN_CHECKS = 30, 1
WORKER_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

_unpacking = threading.Lock()
_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


def usable_cores() -> int:
    """How many threads a step that uses all cores may start: the present run's `jobs`, if it has any."""
    import loky

    return _jobs.get() or int(loky.cpu_count())


@contextmanager
def limited_to(jobs: int | None) -> Iterator[None]:
    earlier = _jobs.get()
    _jobs.set(jobs or earlier)
    try:
        yield
    finally:
        _jobs.set(earlier)


def _packed(shared: object) -> bytes:
    """A worker can't import a notebook's classes, so their code goes along."""
    import cloudpickle

    def pickled(value: Any) -> bytes:
        try:
            return bytes(cloudpickle.dumps(value))
        except (pickle.PicklingError, TypeError) as error:
            name = getattr(value, "__name__", "A step")
            raise PluginError(f"{name} can't be sent to another process: {error}. Use one job.") from error

    return pickle.dumps(list(map(pickled, registry().unpackaged.values()))) + pickled(shared)


@lru_cache(MOST_KEPT)
def _unpacked(parcel: bytes) -> Any:
    """The parcel comes from this run's own main process, never from a user's file."""
    stream = io.BytesIO(parcel)
    for cls in pickle.load(stream):
        registry().add_class(pickle.loads(cls))
    return pickle.load(stream)


def _call(function: Callable[[Any, T], R], parcel: bytes, item: T) -> R:
    """Runs in a worker, which keeps the shared object, and so its warm caches, between shards."""
    with _unpacking:
        shared = _unpacked(parcel)
    # The other workers have the other cores, and the main process words the errors for its caller.
    with limited_to(1), keeping_options():
        return function(shared, item)


def _call_on_cluster(function: Callable[[Any, T], R], parcel: bytes, item: T) -> R:
    try:
        return _call(function, parcel, item)
    except (ImportError, UsageError) as error:
        raise PluginError(
            f"A worker on {platform.node()} can't do its part. "
            f"Install the same plugins and packs on every worker. {error}"
        ) from None


def reuse_freed_memory() -> None:
    """glibc hands each batch's arrays back to the system, and faults them in again for the next.

    It stops doing so for blocks up to the size of the largest that it has freed.
    """
    bytes(30 << 20)


def _prepare_worker() -> None:
    """Runs in each local worker, never in the user's process."""
    from loky import process_executor

    # Ctrl-C is the main process's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork has the command's handler, which acts as Ctrl-C
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    # A forked worker gets neither loky's `env` nor a second reading of loky's own variables.
    os.environ.update(WORKER_ENVIRONMENT)
    reuse_freed_memory()
    # loky would take a worker's growing caches for a leak, and restart it cold.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    # Freeing its caches one object at a time would keep the main process waiting.
    atexit.register(os._exit, 0)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts meanwhile inherits this, so no signal reaches it before it is prepared."""
    with ExitStack() as undo:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    parent: Any = parent_process()
    # Windows never changes an orphan's parent id, but gives a handle to wait on. So does a fork.
    if parent.sentinel is not None:
        parent.join()
    else:
        while os.getppid() == parent.pid:
            time.sleep(0.5)
    os._exit(1)


def _fork_if_safe() -> Any:
    """A fork starts with our imports done, but is safe only on Linux and while no library has a thread."""
    if sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1:
        import multiprocessing

        return multiprocessing.get_context("fork")
    return None


def load_numpy_without_threads() -> None:
    """For work with no large matrices, where BLAS's threads only slow the start and rule out a fork.

    OpenBLAS starts them as it loads, and takes their number only from this variable.
    """
    name = "OPENBLAS_NUM_THREADS"
    if name not in os.environ:
        os.environ[name] = "1"
        try:
            import_module("numpy")
        finally:
            del os.environ[name]


def _applied(shared: S, function: Callable[[S], R]) -> R:
    return function(shared)


def _load(module: str) -> None:
    import_module(module)


def _same(value: T) -> T:
    return value


@contextmanager
def _lost_workers_reported() -> Iterator[None]:
    """A worker's death shows at whichever comes next: a wait for a result, or a new task."""
    try:
        yield
    except Exception as error:
        library = type(error).__module__.partition(".")[0]
        if library not in ("loky", "distributed", "concurrent") and not isinstance(error, BrokenPipeError):
            raise
        # Dask names the worker. loky only guesses at causes.
        detail = f" {error}" if library == "distributed" else ""
        raise TweetsentError(
            f"The workers stopped, perhaps for lack of memory. Try again, or use fewer.{detail}"
        ) from error


def _kill_all_if_one_died(pool: Any) -> None:
    """loky waits for the rest of a dead worker's half-sent result, as long as others hold the pipe open."""
    from multiprocessing.connection import wait

    workers = {worker.sentinel: worker for worker in list(pool._processes.values())}
    if dead := wait(list(workers), 0):
        for sentinel in workers.keys() - dead:
            with suppress(OSError):
                os.kill(workers[sentinel].pid, getattr(signal, "SIGKILL", signal.SIGTERM))


class Workers:
    """`jobs` of None uses every core once there are enough shards. Results never depend on the choice."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise UsageError("--jobs must be at least 1.")
        if jobs is not None and scheduler:
            raise UsageError(
                "Give --jobs or --scheduler, not both: a cluster sets its own number of workers."
            )
        self._jobs, self._scheduler = jobs, scheduler
        self._executor: Any = None
        self._size = 1
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler:
            self._connect(self._scheduler)
        self._cleanup.enter_context(limited_to(self._jobs))
        return self

    def __exit__(self, *failure: Any) -> None:
        self._cleanup.__exit__(*failure)

    def expect(self, paths: Sequence[str | Path]) -> None:
        """If these files are large, starts the processes now: a fork is safe only before they are opened."""
        size = sum(Path(path).stat().st_size for path in paths if os.path.isfile(path))  # noqa: PTH113 (it never raises)
        if self._executor is None and self._jobs != 1 and size >= WORTH_PROCESSES_BYTES:
            self._start_processes()

    def start_one(self, module: str) -> None:
        """Starts one process for `beside`, if there is a core for it. It imports `module` meanwhile."""
        if usable_cores() > 1:
            self._open_pool()
        if self._executor is not None:
            self._submit(_load, module)

    def beside(self, function: Callable[[S], R], shared: S, title: str) -> Callable[[], R]:
        """Begins `function(shared)`, if a process was started. Call what it returns for the result."""
        if self._executor is None:
            return partial(function, shared)
        future = self._submit(_call, _applied, _packed(shared), function)

        def wait() -> Any:
            with stage(title):  # that process shows no progress of its own
                return self._result(future)

        return wait

    def map(
        self, function: Callable[[S, T], R], shared: S, items: Iterable[T], local: bool = False
    ) -> Iterator[R]:
        """`function(shared, item)` for each item, in order. Only a few items are held at a time."""
        items = iter(items)
        if self._executor is None and self._jobs != 1 and not local:
            first = list(islice(items, WORTH_PROCESSES))
            if len(first) >= (2 if self._jobs else WORTH_PROCESSES):
                self._start_processes()
            items = chain(first, items)
        if self._executor is None or (local and not self._scheduler):
            return (function(shared, item) for item in items)
        return self._in_order(function, shared, items)

    def _in_order(self, function: Callable[[S, T], R], shared: S, items: Iterator[T]) -> Iterator[R]:
        parcel = _packed(shared)
        call, options = _call, {}
        if self._scheduler:
            # As a task's result it is sent to each worker once, and made again if that worker dies.
            call, options = _call_on_cluster, {"pure": False}
            parcel = self._submit(_same, parcel, **options)
        pending: deque[Any] = deque()
        for item in items:
            pending.append(self._submit(call, function, parcel, item, **options))
            if len(pending) > 2 * self._size:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _submit(self, function: Callable[..., R], *arguments: Any, **options: Any) -> Any:
        with _lost_workers_reported():
            return self._executor.submit(function, *arguments, **options)

    def _result(self, future: Any) -> Any:
        from concurrent.futures import wait

        while not self._scheduler and wait([future], SECONDS_BETWEEN_CHECKS).not_done:
            _kill_all_if_one_died(self._executor)
        with _lost_workers_reported():
            return future.result()

    def _start_processes(self) -> None:
        import loky

        self._size = self._jobs or loky.cpu_count()
        if self._size > 1:
            self._open_pool()

    def _open_pool(self) -> None:
        from multiprocessing import current_process, resource_tracker

        import loky

        if current_process().daemon:  # such as one of a `multiprocessing.Pool`, which may start none
            return
        if (context := _fork_if_safe()) is None and sys.platform != "win32":
            resource_tracker.ensure_running()  # later, its start would end `_interrupts_held`
        self._executor = loky.ProcessPoolExecutor(
            self._size, context=context, initializer=_prepare_worker, env=WORKER_ENVIRONMENT
        )
        # Only a failed run leaves work that is not worth waiting for.
        self._cleanup.push(lambda failure, *_: self._executor.shutdown(kill_workers=bool(failure)))
        # The first task forks the workers, before a library that is imported later starts a thread.
        with _interrupts_held():
            self._submit(_same, None)
        self._executor._result_queue._writer.close()  # for `_kill_all_if_one_died`
        self._cleanup.callback(_kill_all_if_one_died, self._executor)

    def _connect(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise missing_extra("--scheduler", "dask") from error
        try:
            client = Client(address, set_as_default=False, timeout=CLUSTER_WAIT_SECONDS)
            self._executor = self._cleanup.enter_context(client)
            client.wait_for_workers(1, timeout=CLUSTER_WAIT_SECONDS)
        except (OSError, ValueError) as error:
            raise UsageError(f"No Dask scheduler with workers answers at {address}. {error}") from None
        self._size = sum(client.nthreads().values())
        try:
            client.run(_same, None)
        except ImportError as error:
            raise PluginError(f"A worker lacks tweetsent. Install it on every worker. {error}") from None
