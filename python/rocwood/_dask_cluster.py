"""A Dask client, and the few patterns in which rocwood gives it tasks.

Nothing is scattered. Every value comes from a task, so Dask can make it again if its worker dies.
"""

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any

from dask.delayed import Delayed
from distributed import (
    Client,
    Future,
    LocalCluster,
    Reschedule,
    as_completed,
    get_client,
    get_worker,
    system,
    worker_client,
)

from rocwood import _core
from rocwood._running import Progress

# How many values one task adds up.
_FAN_IN = 8

# A call's own client is the current one of every thread, and no other call may take it up.
_OWN_CLUSTER = threading.Lock()


class Tasks:
    """The tasks of one call. A future among a function's arguments arrives as its value."""

    def __init__(self, client: Any, progress: Progress | None) -> None:
        self._client = client
        self._progress = progress
        self._futures: weakref.WeakSet[Future] = weakref.WeakSet()

    def submit(self, function: Callable[..., Any], *arguments: Any, **placing: Any) -> Future:
        future: Future = self._client.submit(function, *arguments, pure=False, **placing)
        self._futures.add(future)
        return future

    def share(self, value: Any) -> Future:
        """A value that many tasks need, so that it goes to each worker only once."""
        return self.submit(_shared, value)

    def compute(self, values: list[Delayed]) -> list[Future]:
        futures: list[Future] = self._client.compute(values)
        self._futures.update(futures)
        return futures

    def beside(
        self, function: Callable[..., Any], large: Sequence[Future], *arguments: Any
    ) -> list[Future]:
        """Call function(value, *arguments) for each of the large values, where it lies.

        These tasks go before others, which may be waiting for them on other workers.
        """
        homes = self._homes(large)
        return [
            self.submit(
                function, value, *arguments, workers=home, allow_other_workers=True, priority=1
            )
            if home
            else self.submit(function, value, *arguments, priority=1)
            for value, home in zip(large, homes, strict=True)
        ]

    def add_in_order(self, add: Callable[..., Any], parts: list[Future], *first: Any) -> Future:
        """The sum by add(*first, list of neighbours), as a tree of tasks."""
        while len(parts) > 1:
            starts = range(0, len(parts), _FAN_IN)
            parts = [self.submit(add, *first, parts[at : at + _FAN_IN]) for at in starts]
        return parts[0]

    def add_beside(
        self, function: Callable[..., Any], large: Sequence[Future], add: Callable[..., Any]
    ) -> Future:
        """The sum of function(value) over the large values, each worker's own first."""
        homes = self._homes(large)
        by_home = [large[place] for place in sorted(range(len(large)), key=homes.__getitem__)]
        return self.add_in_order(add, self.beside(function, by_home))

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if self._progress is not None:
            self._progress(stage, done, total)

    def wait(self, stage: str, futures: Iterable[Future], total: int, at_once: int = 0) -> None:
        """Raise the first error among the tasks. With `at_once`, take no more than that ahead."""
        self.report(stage)
        running = as_completed(loop=self._client.loop)
        done = 0

        def finish_one() -> None:
            nonlocal done
            future = next(running)
            if future.status in ("error", "cancelled"):
                future.result()
            done += 1
            self.report(stage, done, total)

        for future in futures:
            running.add(future)
            if running.count() == at_once:
                finish_one()
        while not running.is_empty():
            finish_one()

    def results(self, futures: list[Future]) -> list[Any]:
        values: list[Any] = self._client.gather(futures)
        return values

    def threads(self) -> int:
        return sum(worker["nthreads"] for worker in self._workers())

    def rooms(self) -> list[tuple[int, int]]:
        """Each worker's bytes of memory, and its threads."""
        return [
            (worker["memory_limit"] or self.submit(_machine_memory).result(), worker["nthreads"])
            for worker in self._workers()
        ]

    def release(self) -> None:
        """Drop whatever is left. After an error, its traceback would keep the futures alive."""
        for future in list(self._futures):
            future.release()

    def _workers(self) -> list[dict[str, Any]]:
        while not (workers := self._client.scheduler_info(n_workers=-1)["workers"]):
            self.submit(_shared, None).result()  # a task makes an adaptive cluster start one
        return list(workers.values())

    def _homes(self, futures: Sequence[Future]) -> list[list[str]]:
        holders = self._client.who_has(list(futures))
        return [sorted(holders.get(future.key, ())) for future in futures]


def _shared(value: Any) -> Any:
    return value


def call(owner: Any, method: str, *arguments: Any) -> Any:
    """A method of the library's as a task, since the method itself cannot be pickled."""
    return getattr(owner, method)(*arguments)


def _machine_memory() -> int:
    return int(system.MEMORY_LIMIT)


def watch() -> Callable[..., None]:
    """For the library to call during a long task, which Dask has no means to stop."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_unwanted(*_: Any) -> None:
        if task.state == "cancelled" or worker.status.name in ("closing", "closed"):
            raise Reschedule  # no error, in case it is wanted again by the time it has stopped

    return stop_if_unwanted


def ranges(count: int, size: int) -> list[tuple[int, int]]:
    """(first, how many) for as few nearly equal ranges as keep to this size."""
    pieces = -(-count // size)
    ends = [count * piece // pieces for piece in range(pieces + 1)]
    return [(ends[piece], ends[piece + 1] - ends[piece]) for piece in range(pieces)]


def local_cluster() -> Any:
    """One worker in this process, as the library releases the GIL. It listens only on loopback."""
    # With no address for the dashboard, Dask would serve its routes on every interface.
    return LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


def _in_task() -> bool:
    try:
        get_worker()
    except ValueError:
        return False
    return True


def _open_client(opened: ExitStack) -> Any:
    if _in_task():
        # This task gives up its thread meanwhile, or its own tasks might never get one.
        return opened.enter_context(worker_client())
    with ExitStack() as own:
        own.enter_context(_OWN_CLUSTER)
        with suppress(ValueError):
            return get_client()
        client = own.enter_context(Client(own.enter_context(local_cluster())))
        opened.enter_context(own.pop_all())
        return client


def _require_one_version(client: Any) -> None:
    """The library refuses another version's values, but Dask may then try for ever to send them."""
    # A lambda travels as code, so any version can run it. A worker that fails to answer is dying,
    # or its first task will say what it lacks.
    versions = client.run(lambda: import_module("rocwood").__version__, on_error="ignore")
    for worker, version in versions.items():
        if version != _core.version:
            raise ValueError(
                f"The client has rocwood {_core.version}, but the worker {worker} has {version}; "
                "install the same version on all"
            )


@contextmanager
def cluster_tasks(progress: Progress | None) -> Iterator[Tasks]:
    """On the current client, or else on a local cluster that is closed afterwards."""
    with ExitStack() as opened:
        client = _open_client(opened)
        _require_one_version(client)
        tasks = Tasks(client, progress)
        opened.callback(tasks.release)
        yield tasks
