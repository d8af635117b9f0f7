"""Long-lived JVMs that answer requests over their standard streams (see jvm/wire/Wire.java)."""

import atexit
import hashlib
import os
import select
import signal
import struct
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import IO

from argv.core.cache import ensure_cached_directory
from argv.core.errors import SetupError
from argv.java import sandbox
from argv.java.resources import JAVA_SOURCE_DIRECTORY
from argv.java.shared_constants import CONSTANTS_SOURCE, READY_BYTE, REPLY_OK, GeneratedSource
from argv.java.toolchain import OLDEST_JDK, Jdk

MAX_REPLY_BYTES = 1 << 30


_INT = struct.Struct(">I")
_OPTIONS = (
    *("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr", "-Xshare:auto"),
    *("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC"),
    "-Djava.awt.headless=true",
)
_JAVAC_OPTIONS = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC")  # too short for the optimizing JIT
_KILL_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)
# The sandbox's shell and the JVM's own signal handler both report signal N as status 128 + N.
_KILLED_STATUSES = {status for number in _KILL_SIGNALS for status in (-number, 128 + number)}
_services: weakref.WeakSet[JavaService] = weakref.WeakSet()


class JvmTerminated(Exception):
    """The JVM exited or was killed after a timeout. The next request starts a new one."""


class JvmTimeout(JvmTerminated):
    pass


class JvmKilled(JvmTerminated):
    """Another process, such as the out-of-memory killer, terminated the JVM: the request is not the cause."""


class JavaError(Exception):
    """The handler threw; the message is its stack trace."""


@cache
def build_bundle(
    bundle: str, jdk: Jdk, options: tuple[str, ...] = (), generated_sources: tuple[GeneratedSource, ...] = ()
) -> Path:
    """Return the directory with the classes of `jvm/<bundle>`, compiled by `jdk` once per source version."""
    sources = sorted(
        path for name in ("wire", bundle) for path in (JAVA_SOURCE_DIRECTORY / name).rglob("*.java")
    )
    generated = {f"{name}.java": text for name, text in (CONSTANTS_SOURCE, *generated_sources)}
    digest = hashlib.sha256(
        repr((jdk.version, options, generated, [s.read_bytes() for s in sources])).encode()
    )

    def compile_bundle(directory: Path) -> None:
        for name, text in generated.items():
            (directory / name).write_text(text)
        result = jdk.compile_sources(
            [*sources, *(directory / name for name in generated)], directory, (*_JAVAC_OPTIONS, *options)
        )
        if result.returncode:
            raise SetupError(f"JDK {jdk.version} could not compile argv's {bundle} classes: {result.stderr}")

    return ensure_cached_directory(f"classes/{bundle}-{jdk.major}-{digest.hexdigest()[:16]}", compile_bundle)


class JavaService:
    """One JVM, started on the first request and restarted after it terminates. Not thread-safe."""

    def __init__(
        self,
        bundle: str,
        main_class: str,
        jdk: Jdk,
        *,
        options: Sequence[str] = (),
        build_options: Sequence[str] = (),
        generated_sources: Sequence[GeneratedSource] = (),
        jars: Sequence[Path] = (),
        sandboxed: bool = False,
    ) -> None:
        libraries = ("-cp", os.pathsep.join(map(str, jars))) if jars else ()
        class_path = [
            build_bundle(bundle, jdk, (*build_options, *libraries), tuple(generated_sources)),
            *jars,
        ]
        quiet = () if jdk.major == OLDEST_JDK else ("-Xlog:disable",)
        path = os.pathsep.join(map(str, class_path))
        self._command = [jdk.java, *_OPTIONS, *quiet, *options, "-cp", path, main_class]
        if sandboxed:
            sandbox.require_sandbox()
            self._command = sandbox.build_sandbox_command(self._command, readable=[jdk.prefix, *class_path])
        self._process: subprocess.Popen[bytes] | None = None
        self._stderr_file: IO[bytes] | None = None
        self._is_ready = False
        self._description = f"the {bundle} JVM ({jdk.java})"
        _services.add(self)

    def send_request(self, *fields: str | bytes | int, timeout: float = 600) -> list[bytes]:
        """Send one request and return the fields of the reply. `timeout` only guards against a hung JVM."""
        data = [field if isinstance(field, bytes) else str(field).encode() for field in fields]
        try:
            has_exception, reply = self._exchange_messages(data, time.monotonic() + timeout)
        except (BrokenPipeError, EOFError) as error:
            raise self._diagnose_exit() from error
        except BaseException:
            self.kill()
            raise
        if has_exception:
            raise JavaError(reply[0].decode())
        return reply

    def _exchange_messages(self, fields: list[bytes], deadline: float) -> tuple[bool, list[bytes]]:
        process = self._process or self._start_process(deadline)
        assert process.stdin and process.stdout
        process.stdin.write(b"".join([_INT.pack(len(fields)), *(_INT.pack(len(f)) + f for f in fields)]))
        process.stdin.flush()
        reader = _ReplyReader(process.stdout.fileno(), deadline)
        has_exception = reader.read_bytes(1)[0] != REPLY_OK
        return has_exception, [reader.read_bytes(reader.read_int()) for _ in range(reader.read_int())]

    def _start_process(self, deadline: float) -> subprocess.Popen[bytes]:
        self._stderr_file, self._is_ready = tempfile.TemporaryFile(), False  # noqa: SIM115 (closed with the process)
        self._process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr_file,
            env={"LC_ALL": "C.UTF-8"},
            cwd=tempfile.gettempdir(),
            start_new_session=True,  # Ctrl-C goes to Python only, which then stops the JVM
        )
        assert self._process.stdout
        self._is_ready = _ReplyReader(self._process.stdout.fileno(), deadline).read_bytes(1)[0] == READY_BYTE
        if not self._is_ready:
            raise EOFError
        return self._process

    def _diagnose_exit(self) -> Exception:
        """Reap the JVM and return the exception for its exit. Before any request, the setup is at fault."""
        process = self._process
        assert process and self._stderr_file
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        status = process.returncode
        self._stderr_file.seek(0)
        message = " ".join(self._stderr_file.read(2000).decode(errors="replace").split()) or "no message"
        self.kill()
        if status in _KILLED_STATUSES:
            return JvmKilled(f"the JVM was killed by signal {abs(status) % 128}")
        if self._is_ready:
            return JvmTerminated(f"the JVM ended with status {status}: {message}")
        return SetupError(f"{self._description} does not start ({message}); run `argv doctor`")

    def close(self, timeout_seconds: float = 5) -> None:
        """Stop the JVM, killing it after `timeout_seconds`. The next request starts a new one."""
        process, self._process = self._process, None
        if process is None:
            return
        assert process.stdin and process.stdout and self._stderr_file
        with suppress(OSError):
            process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout_seconds)
        process.kill()
        process.wait()
        process.stdout.close()
        self._stderr_file.close()

    def kill(self) -> None:
        self.close(timeout_seconds=0)


class _ReplyReader:
    def __init__(self, descriptor: int, deadline: float) -> None:
        self._descriptor, self._deadline, self._buffer, self._offset = descriptor, deadline, bytearray(), 0
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)

    def read_int(self) -> int:
        return int(_INT.unpack(self.read_bytes(_INT.size))[0])

    def read_bytes(self, count: int) -> bytes:
        start, self._offset = self._offset, self._offset + count
        if self._offset > MAX_REPLY_BYTES:
            raise JvmTerminated("the JVM's reply is too long")
        while len(self._buffer) < self._offset:
            if not self._poll.poll(max(self._deadline - time.monotonic(), 0) * 1000):
                raise JvmTimeout("the JVM did not answer in time")
            if not (chunk := os.read(self._descriptor, 1 << 16)):
                raise EOFError
            self._buffer += chunk
        return bytes(self._buffer[start : self._offset])


def cache_per_thread[**P, T](factory: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but each thread has its own results, and so its own JVMs."""
    local = threading.local()

    @wraps(factory)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        results: dict[Hashable, T] = local.__dict__.setdefault("made", {})
        key = (args, tuple(kwargs.items()))
        if key not in results:
            results[key] = factory(*args, **kwargs)
        return results[key]

    return wrapper


@atexit.register
def close_services() -> None:
    """Stop every JVM of this process."""
    for service in list(_services):
        service.close()
