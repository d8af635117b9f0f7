"""Parse BenchExec result files from any source."""

import bz2
import gzip
import math
import os
import re
import xml.etree.ElementTree as ET
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Literal

from benchexec import result
from msgspec import Struct

from argv.benchexec import adapter
from argv.benchexec.staging import find_original_path
from argv.core.errors import InputError
from argv.core.files import find_files
from argv.tasks.records import NO_RUNTIME_EXCEPTION, VALID_ASSERT

MAX_RESULT_BYTES = 256 << 20
MAX_RESULT_DEPTH = 20
SUFFIXES = (".xml", ".xml.bz2", ".xml.gz")
WALL_LIMIT = "wall-time limit"

type UndecidedReason = Literal["unknown", "error", "timeout", "out of memory"]
REASONS: tuple[UndecidedReason, ...] = ("unknown", "error", "timeout", "out of memory")

# BenchExec names a property after its file, and the files were renamed in 2025.
_OLD_NAMES = {"assert": VALID_ASSERT, "assert_java": VALID_ASSERT, "runtime-exception": NO_RUNTIME_EXCEPTION}
# The statuses without an answer that BenchExec and its common tool-info modules write.
_UNDECIDED_STATUS = re.compile(
    r"unknown|timeout|out of (java |native )?memory|error|aborted|killed|segmentation fault"
    r"|exception|assertion|stack overflow|invalid|witness",
    re.IGNORECASE,
)
_LIMITS = ("timelimit", "memlimit", "cpuCores")


class NotAResultFileError(InputError):
    pass


class RunConfiguration(Struct, frozen=True):
    """The configuration shared by all runs of one result file."""

    tool: str
    version: str
    options: str
    limits: str
    started: str
    wall_limited: bool
    uses_argv_adapter: bool
    predates_expected_verdicts: bool  # BenchExec 3.0 introduced them


class VerifierRun(Struct, frozen=True):
    """A verifier's run on one task and property. `status` is empty if it never ended.

    `task` is the same wherever the file lies; `location` is where the definition would be on this machine.
    `is_labeled` holds without `expected` for an undecided run in a file that predates expected verdicts.
    """

    setup: RunConfiguration
    task: str
    location: str
    property: str
    expected: bool | None
    status: str
    category: str
    cpu_seconds: float | None
    wall_seconds: float | None
    cause: str  # of a miss, where the tool's adapter gives one
    is_labeled: bool
    result_file: str

    def get_answer(self) -> bool | None:
        if self.category in (result.CATEGORY_UNKNOWN, result.CATEGORY_ERROR):
            return None
        return _parse_answer(self.status)

    def has_known_status(self) -> bool:
        return (
            _parse_answer(self.status) is not None
            or self.category == result.CATEGORY_UNKNOWN
            or _UNDECIDED_STATUS.match(self.status) is not None
        )

    def is_correct(self) -> bool:
        return self.get_answer() is not None and self.get_answer() == self.expected

    def get_undecided_reason(self) -> UndecidedReason | None:
        """Return why the run is undecided, or None if it has an answer."""
        if self.get_answer() is not None:
            return None
        status = self.status.lower()
        if status.startswith("timeout"):
            return "timeout"
        if status.startswith(("out of memory", "out of java memory", "out of native memory")):
            return "out of memory"
        return "unknown" if status.startswith("unknown") or self.category == "unknown" else "error"


def read_runs(path: Path) -> list[VerifierRun]:
    """Return the runs in the result file `path`, or in all result files under that directory."""
    if not path.is_dir():
        return _read_file(path)
    runs, has_result_file = [], False
    for file in find_files(path, *SUFFIXES):
        try:
            runs += _read_file(file)
            has_result_file = True
        except NotAResultFileError:
            continue
    if not has_result_file:
        raise NotAResultFileError(f"{path}: holds no BenchExec result file (.xml or .xml.bz2)")
    return runs


def _read_file(path: Path) -> list[VerifierRun]:
    if not path.is_file():
        raise InputError(f"{path}: {'not a regular file' if path.exists() else 'no such file or directory'}")
    try:
        with _open_decompressed(path) as stream:
            return list(_parse_runs(path, stream))
    except InputError:
        raise
    except (ET.ParseError, EOFError, OSError, zlib.error, LookupError, ValueError) as error:
        raise InputError(f"{path}: truncated or invalid BenchExec result file ({error})") from error


def _open_decompressed(path: Path) -> BufferedIOBase:
    with path.open("rb") as file:
        magic = file.read(3)
    if magic == b"BZh":
        return bz2.open(path)
    return gzip.open(path) if magic.startswith(b"\x1f\x8b") else path.open("rb")


def _parse_runs(path: Path, stream: BufferedIOBase) -> Iterator[VerifierRun]:
    setup, depth, file = None, 0, path.resolve()
    for event, element in ET.iterparse(_SizeLimitedReader(path, stream), ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_RESULT_DEPTH:
            raise InputError(f"{path}: nested deeper than {MAX_RESULT_DEPTH} levels")
        if setup is None:
            setup = _parse_configuration(path, element)
        elif event == "end" and depth == 1:
            if element.tag in ("run", "sourcefile"):
                yield _parse_run(file, setup, element)
            element.clear()


class _SizeLimitedReader:
    def __init__(self, path: Path, stream: BufferedIOBase) -> None:
        self._path, self._stream = path, stream

    def read(self, size: int = -1) -> bytes:
        if self._stream.tell() > MAX_RESULT_BYTES:
            raise InputError(f"{self._path}: too large (the limit is {MAX_RESULT_BYTES:,} bytes, unpacked)")
        return self._stream.read(max(size, 1 << 20))


def _parse_configuration(path: Path, root: ET.Element) -> RunConfiguration:
    if root.tag != "result" or not root.get("tool"):
        raise NotAResultFileError(
            f"{path}: not a BenchExec result file (its root is <{root.tag}>, with no tool)"
        )
    wall_limit = re.search(f"{WALL_LIMIT}.*", root.get("displayName", ""))
    limits = " ".join(f"{name}={root.get(name)}" for name in _LIMITS if root.get(name))
    return RunConfiguration(
        tool=root.get("tool", ""),
        version=root.get("version", ""),
        options=root.get("options", ""),
        limits=wall_limit[0] if wall_limit else limits,
        started=root.get("starttime") or root.get("date", ""),
        wall_limited=bool(wall_limit),
        uses_argv_adapter=root.get("toolmodule") == adapter.__name__,
        predates_expected_verdicts=not re.match(r"BenchExec ([3-9]|\d\d)", root.get("generator", "")),
    )


def _parse_run(file: Path, setup: RunConfiguration, element: ET.Element) -> VerifierRun:
    columns = {column.get("title"): column.get("value", "") for column in element.iter("column")}
    name, category = element.get("name", ""), columns.get("category", "")
    if original_path := find_original_path(os.path.normpath(file.parent / name)):
        name = os.path.relpath(original_path, file.parent)
    property_name = element.get("properties") or Path(element.get("propertyFile", "")).stem or "no property"
    expected = _parse_expected_verdict(element.get("expectedVerdict"), columns.get("status", ""), category)
    is_undecided = category in (result.CATEGORY_UNKNOWN, result.CATEGORY_ERROR)
    return VerifierRun(
        setup=setup,
        task=re.sub(r"^(\.\./)+", "", os.path.normpath(name)),
        location=os.path.normpath(file.parent / name),
        property=_OLD_NAMES.get(property_name, property_name),
        expected=expected,
        status=columns.get("status", ""),
        category=category,
        cpu_seconds=_parse_seconds(columns.get("cputime", "")),
        wall_seconds=_parse_seconds(columns.get("walltime", "")),
        cause=columns.get("cause", ""),
        is_labeled=expected is not None or (setup.predates_expected_verdicts and is_undecided),
        result_file=str(file),
    )


def _parse_expected_verdict(attribute: str | None, status: str, category: str) -> bool | None:
    """Return the verdict in `attribute`, or else the one that the `category` of an answer implies."""
    if category == result.CATEGORY_MISSING:
        return None
    if attribute is not None:
        return {"true": True, "false": False}.get(attribute.partition("(")[0].strip().lower())
    answer = _parse_answer(status)
    if category in (result.CATEGORY_CORRECT, result.CATEGORY_CORRECT_UNCONFIRMED):
        return answer
    return not answer if category == result.CATEGORY_WRONG and answer is not None else None


def _parse_answer(status: str) -> bool | None:
    kind = result.get_result_classification(status)
    return {result.RESULT_CLASS_TRUE: True, result.RESULT_CLASS_FALSE: False}.get(kind)


def _parse_seconds(text: str) -> float | None:
    try:
        seconds = float(text.removesuffix("s"))
    except ValueError:
        return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None
