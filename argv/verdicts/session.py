"""A program loaded in a warm, sandboxed JVM: run it, sample it, search it, exhaust it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from copy import copy

import msgspec
from msgspec.structs import replace

from argv.core.errors import InputError
from argv.java.allowlist import is_allowed
from argv.java.classfile import ClassFile, read_classes, resolve_library_references
from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.service import JavaService, cache_per_thread
from argv.java.toolchain import CURRENT_JDK
from argv.java.verifier import PACKAGE, PACKAGE_PATH
from argv.tasks.records import Input, Property
from argv.verdicts.environment import depends_on_environment
from argv.verdicts.jvm import (
    RunnerCrashError,
    create_runner_service,
    encode_classes,
    encode_inputs,
    send_request,
)
from argv.verdicts.runs import DEFAULT_SETTINGS, Batch, Conditions, EngineSettings, Operation, Run, Trial

PROBE = f"{PACKAGE}.Probe"

_PROBE_STUB = f"""package {PACKAGE};
public final class Probe {{
  public static native long setting(int index);
  public static native void note(int id, double value);
  public static native void check(int id, boolean holds);
}}
"""
_RESERVED_PACKAGES = ("argv.runner.", "argv.shared.", "argv.wire.", "java.")
_PUBLIC_STATIC = 0x0009
_DEFAULT_CONDITIONS = Conditions()
_decode_batch = msgspec.json.Decoder(Batch).decode


def with_probe(program: Program) -> Program:
    """`program` with what it needs to compile calls to the class named by PROBE:

    `long setting(int index)` reads `Conditions.settings`, and is 0 past their end.
    `void note(int id, double value)` adds to `Run.notes`, up to 4,096 times a run.
    `void check(int id, boolean holds)` counts in `Batch.tallies`. Ids are from 0 to 65,535.
    """
    return program.with_file(f"{PACKAGE_PATH}/Probe.java", _PROBE_STUB)


def create_session(
    program: Program, settings: EngineSettings = DEFAULT_SETTINGS, *, probes: bool = False
) -> Session:
    """Compile `program`, or raise InputError."""
    compiled = compile_program(with_probe(program) if probes else program)
    if compiled.errors:
        raise InputError(f"does not compile as Java 8: {compiled.errors[0]}")
    return Session(compiled.classes, settings)


class Session:
    """Classes, and the JDK to run them on. It holds no process: JVMs are shared within the thread.

    Inputs come from the values that the assumptions after each nondet call allow (docs/evidence.md).
    `disallowed_members` lists the referenced members that are not on the allow-list, each as
    `owner.name:descriptor`.
    """

    def __init__(
        self, classes: Mapping[str, bytes], settings: EngineSettings, major: int = CURRENT_JDK
    ) -> None:
        self.classes, self.settings, self.major = dict(sorted(classes.items())), settings, major
        files = read_classes(self.classes.values())
        _require_runnable(files)
        self.disallowed_members = _find_disallowed_members(files)
        self._environment_members = _find_environment_members(files) if self.disallowed_members else []
        self._key = hashlib.sha256(b"".join(self.classes.values())).hexdigest()

    def with_jdk(self, major: int) -> Session:
        """Return a session for the same program on JDK `major`."""
        session = copy(self)
        session.major = major
        return session

    def with_allow_list(self) -> Session:
        """Return a session for the same program that enforces the allow-list."""
        session = copy(self)
        session.settings = replace(self.settings, foreign=False)
        return session

    def run_once(self, inputs: Sequence[Input] = (), conditions: Conditions = _DEFAULT_CONDITIONS) -> Run:
        """Run the program once. With no `inputs`, every input is zero."""
        return self.run_many([Trial(tuple(inputs))], conditions).runs[0]

    def run_many(self, trials: Iterable[Trial], conditions: Conditions = _DEFAULT_CONDITIONS) -> Batch:
        """Run each trial and keep every run. After a run that hung, the totals cover only the later runs."""
        pending = list(trials)
        batch = self._run_trials(pending, conditions)
        runs = batch.runs
        while len(runs) < len(pending):
            batch = self._run_trials(pending[len(runs) :], conditions)
            if not batch.runs:
                raise RunnerCrashError(batch.stopped)
            runs += batch.runs
        return replace(batch, runs=runs)

    def sample_runs(
        self,
        count: int,
        conditions: Conditions = _DEFAULT_CONDITIONS,
        *,
        seed: int | None = None,
        uniform: bool = True,
        keep_runs: bool = False,
        total_fuel: int | None = None,
    ) -> Batch:
        """Run random inputs: uniform over the allowed values, or mixed with small, boundary and likely ones.

        The inputs of the n-th run depend only on the seed and n. `keep_runs` keeps every run.
        """
        budget = total_fuel or self.settings.exhaustion_fuel
        return self._request_batch(
            "sample", conditions, budget, keep_runs, uniform, count, self._resolve_seed(seed)
        )

    def exhaust_paths(
        self,
        conditions: Conditions = _DEFAULT_CONDITIONS,
        *,
        max_runs: int | None = None,
        keep_runs: bool = False,
        until: Sequence[Property] = (),
        select_paths: bool = False,
    ) -> Batch:
        """Run every path through the tree of nondet calls, or until a run exceeds a limit.

        Failures stop it only once they rule out `true` for all of the properties in `until`.
        `select_paths` fills `Batch.covering_paths`.
        """
        operation: Operation = "cover" if select_paths else "exhaust"
        run_limit = max_runs or self.settings.max_runs
        return self._request_batch(
            operation, conditions, self.settings.exhaustion_fuel, keep_runs, run_limit, ",".join(until)
        )

    def search_failures(
        self,
        properties: Sequence[Property] | None = None,
        conditions: Conditions = _DEFAULT_CONDITIONS,
        *,
        seed: int | None = None,
        total_fuel: int | None = None,
        hints: Iterable[Sequence[Input]] = (),
    ) -> Batch:
        """Search for failing inputs, starting with `hints`. The results are not confirmed in a fresh JVM."""
        property_list = ",".join(self.settings.properties if properties is None else properties)
        hint_fields = [field for hint in hints for field in encode_inputs(hint)]
        budget = total_fuel or self.settings.search_fuel
        return self._request_batch(
            "search", conditions, budget, False, property_list, self._resolve_seed(seed), *hint_fields
        )

    def _resolve_seed(self, seed: int | None) -> int:
        return (self.settings.seed if seed is None else seed) % (1 << 63)

    def _run_trials(self, trials: Sequence[Trial], conditions: Conditions) -> Batch:
        fields: list[str | bytes | int] = []
        for trial in trials:
            fields += [_join_numbers(conditions.settings if trial.settings is None else trial.settings)]
            fields += encode_inputs(trial.inputs)
        return self._request_batch("run", conditions, self.settings.exhaustion_fuel, True, *fields)

    def _request_batch(
        self, operation: Operation, conditions: Conditions, *arguments: str | bytes | int
    ) -> Batch:
        unconfined = self.settings.foreign and bool(self.disallowed_members)
        service = _get_warm_jvm(self.major, self.settings.sandboxed, unconfined)
        request = [
            operation,
            self._key,
            conditions.coverage,
            self.settings.foreign,
            conditions.assertions,
            conditions.nudge,
        ]
        fields = [
            *request,
            conditions.fuel or self.settings.fuel,
            _join_numbers(conditions.settings),
            *arguments,
        ]
        if not (reply := send_request(service, fields)):
            send_request(
                service,
                [
                    "load",
                    self._key,
                    unconfined,
                    "\n".join(self.disallowed_members),
                    "\n".join(self._environment_members),
                    *encode_classes(self.classes),
                ],
            )
            reply = send_request(service, fields)
        document, needs_restart = reply
        if needs_restart == b"true":
            service.close()
        return _decode_batch(document)


def _require_runnable(files: Mapping[str, ClassFile]) -> None:
    if reserved_name := next((name for name in files if name.startswith(_RESERVED_PACKAGES)), None):
        raise InputError(f"the class {reserved_name} is in a package that is reserved")
    class_file = files.get("Main")
    while class_file and not (main := class_file.find_member("main", "([Ljava/lang/String;)V")):
        class_file = files.get(class_file.superclass or "")
    if not (class_file and main and main.access & _PUBLIC_STATIC == _PUBLIC_STATIC):
        raise InputError(
            "it has no class Main with `public static void main(String[])` in the default package"
        )


def _find_disallowed_members(files: Mapping[str, ClassFile]) -> list[str]:
    return [
        f"{reference.owner}.{reference.name}:{reference.descriptor}"
        for reference, targets in resolve_library_references(files).items()
        if not all(m.owner.startswith(PACKAGE + ".") or is_allowed(*m) for m in targets)
    ]


def _find_environment_members(files: Mapping[str, ClassFile]) -> list[str]:
    return [
        f"{reference.owner}.{reference.name}"
        for reference, targets in resolve_library_references(files).items()
        if any(not is_allowed(*target) and depends_on_environment(target) for target in targets)
    ]


@cache_per_thread
def _get_warm_jvm(major: int, sandboxed: bool, unconfined: bool) -> JavaService:
    """Return the thread's JVM. `unconfined` programs get a separate one, never used for a `true` verdict."""
    return create_runner_service("argv.runner.Server", major, sandboxed, warm=True)


def _join_numbers(values: Iterable[int]) -> str:
    return " ".join(map(str, values))
