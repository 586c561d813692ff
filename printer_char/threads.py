"""One pool of threads for work that releases the interpreter lock."""

import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from threadpoolctl import ThreadpoolController

_MOST_THREADS = 5  # More only queue for the lock.
_WORKER = "printer-char"

Job = TypeVar("Job")
Result = TypeVar("Result")


class computed_once(Generic[Result]):
    """`functools.cached_property` without the lock that, in Python 3.11, all instances share."""

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Result:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


def thread_count() -> int:
    """How many threads are worth running."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def worker_pool(count: int) -> ThreadPoolExecutor:
    """Threads that keep the cores busy, so that what they run need not use more."""
    return ThreadPoolExecutor(count, thread_name_prefix=_WORKER)


@functools.cache
def _pools(process: int) -> tuple[ThreadPoolExecutor, ThreadpoolController]:
    """Each process has its own, since a forked child has none of its parent's threads."""
    return worker_pool(thread_count()), ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On matrices as small as ours, BLAS's own threads only spin and take the cores."""
    with _pools(os.getpid())[1].limit(limits=1, user_api="blas"):
        yield


def side_by_side(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """`work` on each job, with each result in order as soon as it is there."""
    if len(jobs) < 2 or threading.current_thread().name.startswith(_WORKER):
        yield from map(work, jobs)
        return
    with one_blas_thread():
        yield from _pools(os.getpid())[0].map(work, jobs)


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return list(side_by_side(work, jobs))
