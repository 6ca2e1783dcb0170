"""Where a batch's jobs run. A job carries its files and brings its output back, so workers need no shared disk."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any, TypeVar

from geopipe.errors import Problem, RecipeError
from geopipe.figures.easel import Easel
from geopipe.host import tuning
from geopipe.recipe.model import Recipe
from geopipe.records import frozen
from geopipe.session.cache import sources
from geopipe.session.files import Options, RunFiles

T = TypeVar("T")
POLL_SECONDS = 2
IDLE_SECONDS = 120  # a cluster may need this long to start its workers


@frozen
class Job:
    name: str
    recipe: Recipe
    options: Options


@dataclass
class Answer:
    product: RunFiles | None = None
    problems: list[Problem] = field(default_factory=list)  # why there is no product
    bug: bool = False
    code: str = ""  # a digest of the geopipe that made the product


def work(job: Job) -> Answer:
    from geopipe.session.building import produce

    try:
        return Answer(produce(job.recipe, job.options, Easel())[0], code=sources.of_geopipe())
    except RecipeError as error:
        return Answer(problems=error.problems)
    except Exception:
        return Answer(problems=[Problem(f"This is a bug in geopipe or a plugin.\n{traceback.format_exc()}")], bug=True)


def _work_to_file(folder: str, job: Job) -> Path:
    """A process that dies halfway through a long message leaves its pool waiting for ever, so only a path is sent."""
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        pickle.dump(work(job), file)
    return Path(file.name)


def _collected(path: Path) -> Answer:
    answer: Answer = pickle.loads(path.read_bytes())
    path.unlink()
    return answer


def _died() -> Answer:
    return Answer(problems=[Problem("The process that was running this file died, perhaps for lack of memory.")])


def _stream(
    executor: Executor,
    task: Callable[[Job], T],
    jobs: Iterator[Job],
    window: int,
    is_working: Callable[[], bool] = lambda: True,
) -> Iterator[tuple[Job, T | None]]:
    """A few jobs at a time, so that only their files are in memory. None for a job that was lost with its process."""
    running: dict[Future[T], Job] = {}
    broken = False
    while True:
        for job in islice(jobs, 0 if broken else window - len(running)):
            try:
                running[executor.submit(task, job)] = job
            except Exception:  # the pool is broken, or the scheduler gone
                broken = True
                yield job, None
        if not running:
            return
        done = wait(running, POLL_SECONDS, FIRST_COMPLETED).done
        if not done and not is_working():
            yield from ((job, None) for job in running.values())
            return
        for future in done:
            lost = future.cancelled() or future.exception() is not None
            broken = broken or (lost and isinstance(executor, ProcessPoolExecutor))
            yield running.pop(future), None if lost else future.result()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops us
    tuning.at_start()
    tuning.before_numerics()

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def _pool(size: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        finally:
            for child in set(multiprocessing.active_children()) - others:
                child.kill()


def _in_pool(jobs: Iterator[Job], size: int) -> Iterator[tuple[Job, Answer | None]]:
    with TemporaryDirectory(prefix="geopipe-") as folder, _pool(size) as pool:
        for job, path in _stream(pool, partial(_work_to_file, folder), jobs, 2 * size):
            yield job, _collected(path) if path else None


def run_locally(jobs: Iterable[Job], size: int) -> Iterator[tuple[Job, Answer]]:
    """When a process dies, each job that was under way is tried again alone, to find the one at fault."""
    waiting, lost = iter(jobs), list[Job]()
    while True:
        for job, answer in _in_pool(waiting, size):
            if answer:
                yield job, answer
            else:
                lost.append(job)
        if not lost:
            return
        while lost:
            for job, answer in _in_pool(iter([lost.pop()]), 1):
                yield job, answer or _died()


def run_on_cluster(
    jobs: Iterable[Job], address: str, window: int | None, tell: Callable[[str], None]
) -> Iterator[tuple[Job, Answer]]:
    """Dask itself hands a dead worker's jobs to another."""
    try:
        from distributed import Client
    except ImportError:
        raise RecipeError(
            [Problem('--scheduler needs an extra. In geopipe\'s folder, run: pip install ".[cluster]"')]
        ) from None
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RecipeError([Problem(f"There is no Dask scheduler at {address}: {error}")]) from None
    with client:
        cluster, waiting = _Cluster(client, tell), iter(jobs)
        window = window or max(8, 3 * sum(client.nthreads().values()))
        for job, answer in _stream(client.get_executor(pure=False), work, waiting, window, cluster.is_working):
            yield job, cluster.judged(answer)
        for job in waiting:
            yield job, cluster.judged(None)


class _Cluster:
    def __init__(self, client: Any, tell: Callable[[str], None]) -> None:
        self.client, self.tell = client, tell
        self.idle_since: float | None = None
        self.trouble = ""

    def is_working(self) -> bool:
        try:
            has_workers = bool(self.client.nthreads()) if self.client.status == "running" else None
        except Exception:  # Dask has many ways to say that its scheduler has gone
            has_workers = None
        if has_workers is None:
            self.trouble = "The Dask scheduler was lost before this file was done. Run the batch again."
        elif has_workers:
            self.idle_since = None
        elif self.idle_since is None:
            self.idle_since = time.monotonic()
            self.tell(f"The cluster has no workers. Waiting up to {IDLE_SECONDS} s for one.")
        elif time.monotonic() - self.idle_since > IDLE_SECONDS:
            self.trouble = f"The cluster had no workers for {IDLE_SECONDS} s. Start one, and run the batch again."
        return not self.trouble

    def judged(self, answer: Answer | None) -> Answer:
        """Another geopipe's report would pass for this one's."""
        if answer and (answer.product is None or answer.code == sources.of_geopipe()):
            return answer
        if answer:
            return Answer(
                problems=[Problem("The worker that ran this file has another geopipe. Install this one there.")]
            )
        self.is_working()
        message = "The cluster could not run this file. Has every worker this geopipe, and enough memory?"
        return Answer(problems=[Problem(self.trouble or message)])
