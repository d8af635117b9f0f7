"""Compiles a task's sources to Java 8 classes with a persistent javac."""

from functools import lru_cache
from typing import NamedTuple

from argv.java.program import Program
from argv.java.service import JavaService, cache_per_thread
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK, ensure_jdk
from argv.java.verifier import PACKAGE, read_verifier_sources

# Jobs are too short to benefit from the optimizing JIT. Soft references would fill the heap of JDK 8's javac.
TOOL_JVM_OPTIONS = (
    "-XX:TieredStopAtLevel=1",
    "-Xss16m",
    "-Xms96m",
    "-Xmx1g",
    "-XX:SoftRefLRUPolicyMSPerMB=0",
)

_DIAGNOSTIC_FIELDS = 6


class Diagnostic(NamedTuple):
    """`code` is javac's key for the message, such as `compiler.err.cant.resolve`."""

    path: str
    line: int
    column: int
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {' '.join(self.message.split())}"


class CompilationResult(NamedTuple):
    """`classes` maps dotted binary names to class files, without `Verifier`. It is empty if there are
    errors.
    """

    classes: dict[str, bytes]
    errors: list[Diagnostic]
    warnings: list[Diagnostic]


@cache_per_thread
def _get_javac_service(major: int) -> JavaService:
    return JavaService("compiler", "argv.compiler.Compiler", ensure_jdk(major), options=TOOL_JVM_OPTIONS)


def compile_program(program: Program, major: int = OLDEST_JDK) -> CompilationResult:
    """Compile as Java 8 against `Verifier` alone, with debugging information and no annotation processors.

    JDK 8's javac is the one that sv-benchmarks uses, and its warnings are errors there.
    """
    return _compile_sources(tuple(sorted({**program.files, **read_verifier_sources()}.items())), major)


@lru_cache(maxsize=16)  # labeling, measuring and deciding each compile the same final text
def _compile_sources(sources: tuple[tuple[str, str], ...], major: int) -> CompilationResult:
    release = ("--release", "8", "-Xlint:-options") if major >= CURRENT_JDK else ()
    options = "\n".join([*release, "-g", "-proc:none", "-Xmaxerrs", "10000"])
    count, *reply = _get_javac_service(major).send_request(
        options, *(part for source in sources for part in source)
    )
    end = 2 * int(count)
    classes = {name.decode(): code for name, code in zip(reply[:end:2], reply[1:end:2], strict=True)}
    diagnostics: dict[str, list[Diagnostic]] = {"ERROR": [], "WARNING": []}
    for start in range(end, len(reply), _DIAGNOSTIC_FIELDS):
        kind, path, line, column, code, text = map(bytes.decode, reply[start : start + _DIAGNOSTIC_FIELDS])
        diagnostic = Diagnostic(path, int(line), int(column), code, text)
        diagnostics.setdefault(kind.removeprefix("MANDATORY_"), []).append(diagnostic)
    task_classes = {name: code for name, code in classes.items() if name.rpartition(".")[0] != PACKAGE}
    return CompilationResult(
        {} if diagnostics["ERROR"] else task_classes, diagnostics["ERROR"], diagnostics["WARNING"]
    )
