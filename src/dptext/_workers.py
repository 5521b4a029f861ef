"""Sharing work between this process and others that it starts."""

import math
import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from typing import Any, Self, TypeVar

from dptext._errors import DptextError

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
_RESULTS_HELD_FOR_A_PROCESS = 4


def available_cores() -> int:
    """Respects a cluster's allocation. Each tagging process holds a model, hence the cap."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


class Workers:
    """This process, and the helpers that `start` adds. They end with the `with` block.

    A helper takes half a second to start, so one set serves every stage of a command.
    """

    def __init__(self, most: int) -> None:
        if most < 1:
            raise DptextError(f"{most} workers cannot do anything. Use 1 or more.")
        self._most = most
        self._helpers: dict[Executor, list[Future]] = {}  # with the tasks that each was given
        self._to_undo = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._helpers.clear()
        self._to_undo.close()
        if isinstance(error, BrokenExecutor):
            raise DptextError(
                "A process of dptext was killed, probably for lack of memory. Give it more "
                "memory, or fewer cores."
            ) from None

    @property
    def count(self) -> int:
        return 1 + len(self._helpers)

    def start(self, wanted: int, module: str) -> None:
        """Have `wanted` processes, if so many are allowed. New ones import `module` meanwhile."""
        while self.count < min(wanted, self._most):
            # Unlike multiprocessing, loky neither forks the caller nor runs its script again.
            from joblib.externals.loky import ProcessPoolExecutor
            from threadpoolctl import threadpool_limits

            if not self._helpers:
                self._to_undo.enter_context(threadpool_limits(1))
            helper = ProcessPoolExecutor(
                1, initializer=_become_helper, initargs=(os.getpid(),), env=_ONE_THREAD
            )
            self._to_undo.callback(helper.shutdown, kill_workers=True)
            helper.submit(_load, module)
            self._helpers[helper] = []

    def map(
        self, work: Callable[[_Task], _Result], tasks: Iterable[_Task], queued: int = 2
    ) -> Iterator[_Result]:
        """The results in order. This process takes a task whenever each helper has `queued`."""
        results: deque[Future[_Result]] = deque()
        most_held = _RESULTS_HELD_FOR_A_PROCESS * self.count
        for task in tasks:
            results.append(self.submit(work, task, queued))
            while results and (results[0].done() or len(results) > most_held):
                yield results.popleft().result()
        while results:
            yield results.popleft().result()

    def submit(
        self, work: Callable[[_Task], _Result], task: _Task, queued: float = math.inf
    ) -> Future[_Result]:
        """Give a task to the least busy helper, or do it now if none has fewer than `queued`."""
        for helper, given in self._helpers.items():
            self._helpers[helper] = [result for result in given if not result.done()]
        idlest = min(self._helpers, key=lambda each: len(self._helpers[each]), default=None)
        if idlest and len(self._helpers[idlest]) < queued:
            import cloudpickle

            # The executor would pickle in a thread, while work in this one changes the objects.
            result = idlest.submit(_do_pickled, cloudpickle.dumps(partial(work, task)))
            self._helpers[idlest].append(result)
        else:
            result = Future()
            result.set_result(work(task))
        return result


ALONE = Workers(1)


def _do_pickled(work: bytes) -> Any:
    return pickle.loads(work)()


def _load(module: str) -> None:
    import_module(module)


def _become_helper(caller_id: int) -> None:
    from joblib.externals.loky import process_executor

    # loky takes 300 MB of growth for a leak, warns, and starts the process anew. The dictionary
    # and the models come to more than that, and there is no setting for it.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    _end_with(caller_id)


def _end_with(caller_id: int) -> None:
    """Keep a helper, and the reviews it holds, from outliving a caller that was killed."""
    import psutil  # On Windows, os.getppid() goes on naming a parent that is dead.

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            caller = psutil.Process(caller_id)
            while caller.is_running() and caller.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
