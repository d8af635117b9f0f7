"""`argv transpile`: a Python program as a Java task, through a translation that is tested against it."""

import os
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import require_at_least
from argv.core.files import StrPath, escape_surrogates, format_json
from argv.core.outcome import DEFAULT_SEED, Skipped
from argv.execution.input_manifest import InputIdentity
from argv.execution.output import OutputDirectory
from argv.java.program import MAIN
from argv.labeling.finalization import resolve_task_verdicts, update_metadata
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.llm.client import ModelClient
from argv.llm.messages import ModelUsage
from argv.llm.settings import require_llm_settings
from argv.repair.localization import create_localizer
from argv.tasks.names import DEFAULT_GROUP, allocate_task_name, check_group
from argv.tasks.records import Evidence, Origin, Property, TaskMetadata, TaskRecord
from argv.transpile import DEFAULT_TRANSLATION_ROUNDS
from argv.transpile.line_mapping import find_python_line
from argv.transpile.python_program import PythonProgram, read_python_program
from argv.transpile.stage import (
    get_declared_license,
    require_runnable,
    select_entry_function,
    translate_program,
)
from argv.workflow.output_tree import WrittenTask
from argv.workflow.task_collection import InputResult, TaskCollection

_MAX_DIAGNOSES = 5
_VERDICT_NOTE = "The verdicts are about the Java translation, not about the Python program."


class PythonLocation(Struct, frozen=True):
    """A suspicious line of the Python `file`, mapped from `java_line` of the task's Main.java."""

    file: str
    line: int
    text: str
    java_line: int


class RoundSummary(Struct, frozen=True):
    outcome: str
    detail: str


class TranspileResult(Struct, frozen=True):
    """`compared` and `skipped` count the calls of the differential test. `diagnoses` are best first."""

    program: str
    status: Literal["translated", "not translated"]
    rounds: list[RoundSummary]
    usage: ModelUsage
    task: WrittenTask | None = None
    verdicts: dict[Property, Evidence] = {}
    diagnoses: list[list[PythonLocation]] = []
    compared: int = 0
    skipped: int = 0
    untested_functions: list[str] = []
    note: str | None = None


def transpile(
    program: StrPath,
    out: StrPath,
    *,
    llm: str,
    llm_url: str,
    function: str | None = None,
    rounds: int = DEFAULT_TRANSLATION_ROUNDS,
    jbmc: bool | None = None,
    group: str = DEFAULT_GROUP,
    seed: int = DEFAULT_SEED,
    **llm_options: Any,
) -> TranspileResult:
    """Translate `program`, and decide the verdicts of its top-level statements, or else of `function`.

    The other keyword arguments are as for `predict`.
    """
    check_group(group)
    require_at_least("--rounds", rounds, 1)
    llm_settings, path = require_llm_settings(llm, llm_url, **llm_options), os.fspath(program)
    python_program = read_python_program(path)
    entry_function = select_entry_function(python_program, function)
    settings = LabelSettings(resolve_engine_settings(seed, jbmc))
    require_runnable(python_program, entry_function)
    name = allocate_task_name(Path(path).stem, set())
    with OutputDirectory(out, "transpile", incremental=True) as output:
        identity = InputIdentity.from_path(path, output)
        collection = TaskCollection(output, [identity], group)
        client = ModelClient(llm_settings, seed, output.state_directory)
        translation, transcript = translate_program(python_program, entry_function, client, settings, rounds)
        files = {f"transcripts/{name}.json": format_json({"transpile": transcript})}
        summaries = [RoundSummary(exchange.outcome, exchange.detail) for exchange in transcript]
        if translation is None:
            collection.publish([InputResult(identity, [], is_failure=True, extra_files=files)])
            return TranspileResult(
                path, "not translated", summaries, client.usage, note="no translation passed"
            )
        project, file_name = map(escape_surrogates, (Path(path).absolute().parent.name, Path(path).name))
        metadata = TaskMetadata(
            Origin(project, None, None, file_name, get_declared_license(python_program)), tools={"llm": llm}
        )
        record = TaskRecord(
            name,
            translation.program,
            update_metadata(metadata, translation.program, f"translated from Python by {llm}"),
        )
        task = resolve_task_verdicts(record, settings)
        note = f"No verdict has evidence: {task.detail}" if isinstance(task, Skipped) else _VERDICT_NOTE
        record = record if isinstance(task, Skipped) else task
        diagnoses = _localize_faults(record, python_program, path, settings)
        (record,) = collection.publish([InputResult(identity, [record], extra_files=files)])
    return TranspileResult(
        path, "translated", summaries, client.usage, WrittenTask.from_record(record, group),
        record.metadata.verdicts, diagnoses, translation.test_result.compared_count,
        translation.test_result.skipped_count, translation.untested_functions, note,
    )  # fmt: skip


def _localize_faults(
    task: TaskRecord, program: PythonProgram, path: str, settings: LabelSettings
) -> list[list[PythonLocation]]:
    violated = tuple(name for name, evidence in task.metadata.verdicts.items() if not evidence.verdict)
    localizer = create_localizer(task, replace(settings.engine, properties=violated)) if violated else None
    if localizer is None or isinstance(localizer, Skipped):
        return []
    texts = program.source.split("\n")
    diagnoses: dict[frozenset[int], list[PythonLocation]] = {}
    for diagnosis in localizer.rank_diagnoses(localizer.find_diagnoses()[1]):
        java_lines = {find_python_line(s, task.program.files[MAIN], program): s.line for s in diagnosis.sites}
        locations = [
            PythonLocation(path, line, texts[line - 1].strip(), java_line)
            for line, java_line in java_lines.items()
        ]
        diagnoses.setdefault(frozenset(java_lines), locations)
    return list(diagnoses.values())[:_MAX_DIAGNOSES]
