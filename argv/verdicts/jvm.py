"""Start the JVMs that run tasks and send requests to them (see java/jvm/runner)."""

from collections.abc import Mapping, Sequence
from typing import get_args

from argv.core.errors import InputError
from argv.java.service import JavaError, JavaService, JvmKilled, JvmTerminated
from argv.java.shared_constants import format_constant_name, generate_enum
from argv.java.toolchain import OLDEST_JDK, ensure_jdk
from argv.tasks.records import PROPERTIES, Input
from argv.verdicts.runs import VIOLATION, Ending, Nudge, Operation

_TIMEOUT_SECONDS = 3600
_COMMON_OPTIONS = (
    "-XX:TieredStopAtLevel=1",
    "-XX:-OmitStackTraceInFastThrow",
    "-Xms64m",
    "-Xmn32m",
    "-Xmx512m",
)
_WARM_OPTIONS = (
    "-XX:MaxJavaStackTraceDepth=40",
    # Identity hashes are then sequential, which shows whether a run requested one.
    *("-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=3"),
    # The instrumented code has no stack maps. The original classes come from our own javac.
    "-Xverify:none",
)
_ASM_PACKAGE = "java.base/jdk.internal.org.objectweb.asm"
_VIOLATIONS = ", ".join(f"RunStatus.{format_constant_name(VIOLATION[name])}" for name in PROPERTIES)
RUNNER_ENUMS = (
    generate_enum("Operation", get_args(Operation.__value__)),
    generate_enum("Perturbation", get_args(Nudge.__value__)),
    generate_enum("RunStatus", get_args(Ending.__value__)),
    generate_enum(
        "Property",
        PROPERTIES,
        f"public final RunStatus violation = new RunStatus[] {{{_VIOLATIONS}}}[ordinal()];",
    ),
)


class RunnerCrashError(JvmTerminated, InputError):
    """The program terminated its JVM."""


def create_runner_service(
    main_class: str, major: int, sandboxed: bool, *, warm: bool, extra_options: Sequence[str] = ()
) -> JavaService:
    if major == OLDEST_JDK:
        access_options, build_options = ["-XX:-UseBiasedLocking"], ["-XDignore.symbol.file"]
    else:
        access_options = [
            f"--add-exports={_ASM_PACKAGE}{part}=ALL-UNNAMED" for part in ("", ".tree", ".tree.analysis")
        ]
        build_options = [*access_options, "-XDstringConcat=inline"]
    options = (*_COMMON_OPTIONS, *_WARM_OPTIONS, *access_options) if warm else _COMMON_OPTIONS
    return JavaService(
        "runner",
        main_class,
        ensure_jdk(major),
        options=(*options, *extra_options),
        build_options=build_options,
        generated_sources=RUNNER_ENUMS,
        sandboxed=sandboxed,
    )


def encode_inputs(inputs: Sequence[Input]) -> list[str | bytes | int]:
    """Each value is sent as UTF-16 code units, for a Java string may hold an unpaired surrogate."""
    pairs = ((item.type, item.value.encode("utf-16-be", "surrogatepass")) for item in inputs)
    return [len(inputs), *(field for pair in pairs for field in pair)]


def encode_classes(classes: Mapping[str, bytes]) -> list[str | bytes]:
    return [part for name, code in classes.items() for part in (name, code)]


def send_request(service: JavaService, fields: Sequence[object]) -> list[bytes]:
    """Send a request, with booleans encoded as 0 and 1. Raise InputError for errors that the task causes."""
    data = (f if isinstance(f, bytes) else int(f) if isinstance(f, int) else str(f) for f in fields)
    try:
        return service.send_request(*data, timeout=_TIMEOUT_SECONDS)
    except JvmKilled:
        raise
    except JvmTerminated as error:
        raise RunnerCrashError(str(error)) from error
    except JavaError as error:
        cause = str(error).partition("\n")[0]
        if "NumberFormatException" in cause:
            raise InputError(f"an input is not a value of its type:{cause.partition(':')[2]}") from error
        if "too large" in cause.lower():
            raise InputError("a method is too large to be instrumented") from error
        raise
