"""Run a stage over many items, in order. The failure of one item never aborts the batch."""

import errno
import logging
import os
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence, Sized
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from argv.core.errors import InputError, SetupError, require_at_least
from argv.core.outcome import FAILURE_KEY, Failed, Outcome, Skipped
from argv.core.progress import track_progress
from argv.execution.executors import DaskExecutor, LocalExecutor, is_worker_crash
from argv.execution.journal import Journal
from argv.execution.partitioning import RangePartitioner
from argv.java.service import JvmTerminated

log = logging.getLogger(__name__)

_PREFETCH_PER_WORKER = 16  # items submitted, so that a slow item does not leave the other workers idle


def run_stage[Item, T](stage: Callable[[Item], Outcome[T]], item: Item, retries: int = 1) -> Outcome[T]:
    """Return the outcome of `stage` for `item`. Raise only errors that would affect every item."""
    try:
        return stage(item)
    except JvmTerminated as error:
        return run_stage(stage, item, retries - 1) if retries else Failed("the JVM died", str(error))
    except InputError as error:
        return Skipped("unreadable input", str(error))
    except SetupError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        return Failed("internal error", traceback.format_exc(limit=-12))


class _PendingOutcome(NamedTuple):
    """`key` is set if the outcome is new to the journal."""

    result: Callable[[], Any]
    key: bytes | None = None
    future: Future[Any] | None = None


class Runner:
    """Workers start at the first item that is not in the journal, and are reused between stages."""

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, journal: Path | None = None
    ) -> None:
        self.jobs = len(os.sched_getaffinity(0)) if jobs is None else jobs
        require_at_least("--jobs", self.jobs, 1)
        self._scheduler = scheduler
        self._journal = Journal(journal) if journal else None
        self._running: set[Future[Any]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        if workers := self.__dict__.pop("_workers", None):
            workers.shutdown(cancel_futures=bool(self._running))
        if self._journal:
            self._journal.close()

    @cached_property
    def _workers(self) -> LocalExecutor | DaskExecutor:
        return DaskExecutor(self._scheduler) if self._scheduler else LocalExecutor(self.jobs)

    def map[Item, T](
        self,
        stage: Callable[[Item], Outcome[T]],
        items: Iterable[Item],
        *,
        result_type: Any,
        title: str,
        total: int | None = None,
    ) -> Generator[Outcome[T]]:
        """Yield the outcome of each item, in order. `result_type` is the type of the stage's result.

        Closing the generator cancels the items that have not started.
        """
        total = len(items) if total is None and isinstance(items, Sized) else total
        in_process = self._should_run_in_process(total)
        max_pending = 0 if in_process else _PREFETCH_PER_WORKER * self._workers.slots
        pending: deque[_PendingOutcome] = deque()
        try:
            with track_progress(title, total) as advance:
                for item in items:
                    pending.append(self._submit_item(stage, item, result_type, in_process))
                    # Yield a journaled outcome immediately: the caller may need no further items.
                    while pending and (len(pending) > max_pending or pending[0].future is None):
                        yield self._collect_outcome(pending.popleft(), advance)
                while pending:
                    yield self._collect_outcome(pending.popleft(), advance)
        finally:
            for entry in pending:
                if entry.future:
                    entry.future.cancel()

    def map_partitioned[Item, T](
        self, stage: Callable[[Item], Outcome[T]], items: Sequence[Item], *, result_type: Any, title: str
    ) -> list[Outcome[T]]:
        """Like `map`, for a stage that is faster when one worker gets adjacent items.

        Each range has one item in flight at a time, so its next item goes to the worker that has just become
        idle.
        """
        if self._should_run_in_process(len(items)):
            return list(self.map(stage, items, result_type=result_type, title=title))
        outcomes: dict[int, Outcome[T]] = {}
        partitioner = RangePartitioner(len(items))
        in_flight: dict[Future[Any], tuple[int, int, _PendingOutcome]] = {}
        with track_progress(title, len(items)) as advance:
            while len(outcomes) < len(items):
                for worker in sorted(
                    set(range(self._workers.slots)) - {worker for worker, _, _ in in_flight.values()}
                ):
                    for index in partitioner.iter_indices(worker):
                        pending = self._submit_item(stage, items[index], result_type, in_process=False)
                        if pending.future:
                            in_flight[pending.future] = worker, index, pending
                            break
                        outcomes[index] = self._collect_outcome(pending, advance)
                for future in wait(in_flight, return_when=FIRST_COMPLETED).done:
                    _, index, pending = in_flight.pop(future)
                    outcomes[index] = self._collect_outcome(pending, advance)
        return [outcomes[index] for index in range(len(items))]

    def _should_run_in_process(self, total: int | None) -> bool:
        return not self._scheduler and (self.jobs == 1 or total == 1)

    def _submit_item[Item, T](
        self, stage: Callable[[Item], Outcome[T]], item: Item, result_type: Any, in_process: bool
    ) -> _PendingOutcome:
        key = self._journal.compute_key(stage, item) if self._journal else None
        if self._journal and key and (cached := self._journal.get_outcome(key, result_type)):
            return _PendingOutcome(lambda: cached[0])
        if in_process:
            return _PendingOutcome(lambda: run_stage(stage, item), key)
        future = self._workers.submit(run_stage, stage, item)
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return _PendingOutcome(future.result, key, future)

    def _collect_outcome(self, pending: _PendingOutcome, advance: Callable[[int], None]) -> Any:
        try:
            outcome = pending.result()
        except Exception as error:
            if not is_worker_crash(error):
                raise
            outcome = Failed(
                "its worker died", "the process was killed, possibly because it ran out of memory"
            )
        if isinstance(outcome, Failed):
            log.warning(
                "An item failed: %s: %s",
                outcome.reason,
                outcome.summarize_detail(),
                extra={FAILURE_KEY: True},
            )
        elif self._journal and pending.key:
            self._journal.store_outcome(pending.key, outcome)
        advance(1)
        return outcome
