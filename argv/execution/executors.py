"""Where stages run: in this process, in worker processes, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from typing import Any

lazy import loky  # unlike multiprocessing, it does not run the user's script again in each worker

from argv.core.errors import SetupError
from argv.execution.journal import compute_code_digest

_CONNECT_TIMEOUT_SECONDS = 15
# loky restarts a worker that has grown by 300 MB, which one large project's symbols can take.
_WORKER_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}


class WorkerCrashError(Exception):
    pass


class LocalExecutor(ThreadPoolExecutor):
    """Each thread controls its own process, so that a crash loses one item and not the whole pool."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self.slots = jobs
        self._workers: dict[int, Any] = {}
        self._stopping = False

    def submit[T](self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return super().submit(self._run_in_worker, fn, args)

    def _run_in_worker[T](self, fn: Callable[..., T], args: tuple[Any, ...]) -> T:
        thread_id = threading.get_ident()
        for _ in range(2):  # a worker may be killed for reasons unrelated to its item
            if self._stopping:
                break
            if thread_id not in self._workers:
                self._workers[thread_id] = loky.ProcessPoolExecutor(
                    1, initializer=_initialize_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
                )
            try:
                result: T = self._workers[thread_id].submit(fn, *args).result()
                return result
            except BrokenExecutor:
                self._workers.pop(thread_id).shutdown(wait=False)
        raise WorkerCrashError

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._stopping = True
        super().shutdown(wait=False, cancel_futures=True)
        for worker in list(self._workers.values()):
            worker.shutdown(kill_workers=cancel_futures)
        super().shutdown()


def _initialize_worker(coordinator_pid: int) -> None:
    """Ignore SIGINT, which the coordinator handles, and exit when the coordinator exits."""

    def watch_coordinator() -> None:
        while os.getppid() == coordinator_pid:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch_coordinator, daemon=True).start()


class DaskExecutor(Executor):
    """A running cluster. Dask itself reassigns the items of a crashed worker."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise SetupError('--scheduler needs Dask: install argv with its "cluster" extra') from error
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SetupError(f"no Dask scheduler answers at {address}: {error}") from error
        self._executor = self._client.get_executor(pure=False)

    @property
    def slots(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def submit[T](self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = self._executor.submit(_call_with_version_check, compute_code_digest(), fn, *args)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


def _call_with_version_check[T](digest: str, fn: Callable[..., T], *args: Any) -> T:
    if digest != compute_code_digest():
        raise SetupError("a Dask worker has another version of argv; install the same one on every machine")
    return fn(*args)


def is_worker_crash(error: Exception) -> bool:
    return isinstance(error, WorkerCrashError) or type(error).__name__ == "KilledWorker"
