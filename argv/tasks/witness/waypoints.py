"""Violation witnesses in SV-COMP's YAML format 2.4: a waypoint for each input, and one for the failure."""

import hashlib
import math
import sys
import uuid

lazy import yaml

from argv import __version__
from argv.java.literals import format_literal, quote_literal
from argv.java.verifier import read_verifier_sources
from argv.tasks.properties import PROPERTY_TEXTS
from argv.tasks.records import Input, TaskRecord
from argv.tasks.witness.locations import CounterexampleTrace, WitnessLocation


def render_yaml_witness(
    record: TaskRecord, group: str, trace: CounterexampleTrace, creation_time: str
) -> str:
    """Return the witness of `trace`. Its file names are relative to the output directory."""
    task_directory = f"java/{group}/{record.name}"
    sources = {f"java/common/{path}": text for path, text in read_verifier_sources().items()}
    sources |= {f"{task_directory}/{path}": text for path, text in sorted(record.program.files.items())}
    content = [_build_segment(task_directory, read.location, read.value) for read in trace.reads]
    if trace.target:
        content.append(_build_segment(task_directory, trace.target))
    task = {
        "input_files": list(sources),
        "input_file_hashes": {
            path: hashlib.sha256(text.encode()).hexdigest() for path, text in sources.items()
        },
        "specification": PROPERTY_TEXTS[trace.property].strip(),
        "language": "Java",
    }
    metadata = {
        "format_version": "2.4",
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, ascii([task, content]))),
        "creation_time": creation_time,
        "producer": {"name": "argv", "version": __version__},
        "task": task,
    }
    entry = {"entry_type": "violation_sequence", "metadata": metadata, "content": content}
    return yaml.safe_dump([entry], sort_keys=False, width=sys.maxsize)


def _build_segment(
    task_directory: str, location: WitnessLocation, value: Input | None = None
) -> dict[str, object]:
    """Return the segment of the call that returns `value`, or of the target if `value` is None."""
    waypoint: dict[str, object] = {"type": "function_return" if value else "target", "action": "follow"}
    if value:
        waypoint["constraint"] = {"value": _format_constraint(value), "format": "ext_java_expression"}
    column = {"column": location.column} if location.column else {}
    waypoint["location"] = {"file_name": f"{task_directory}/{location.path}", "line": location.line, **column}
    return {"segment": [{"waypoint": waypoint}]}


def _format_constraint(value: Input) -> str:
    """Compare the result with one literal: validators extract the value instead of evaluating a condition."""
    match value.type:
        case "String":
            return f"\\result.equals({quote_literal(value.value)})"
        case "float" | "double" if math.isnan(float(value.value)):
            return "\\result != \\result"
        case "float" | "double":
            literal = format_literal(float(value.value), value.type)
        case "char":
            literal = quote_literal(chr(int(value.value)), "'")
        case _:
            literal = value.value + ("L" if value.type == "long" else "")
    return f"\\result == {literal}"
