"""Benchmark definitions: what BenchExec is to run, and within which limits."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from argv.benchexec.results import WALL_LIMIT
from argv.benchexec.staging import stage_paths
from argv.benchexec.verifiers import Verifier
from argv.core.errors import InputError
from argv.core.files import read_text
from argv.tasks.properties import parse_property
from argv.tasks.reader import Task, read_definition
from argv.tasks.records import PROPERTIES, Property

_DOCTYPE = (
    '<!DOCTYPE benchmark PUBLIC "+//IDN sosy-lab.org//DTD BenchExec benchmark 3.0//EN" '
    '"https://www.sosy-lab.org/benchexec/benchmark-3.0.dtd">'
)


class ResourceLimits(Struct, frozen=True):
    """The limits of one run. With `wall_time`, which needs no cgroups, only `seconds` applies."""

    seconds: int
    gigabytes: float
    cores: int
    wall_time: bool = False


PRESETS = {"study": ResourceLimits(120, 4, 2), "competition": ResourceLimits(900, 15, 4)}


class VerificationJob(NamedTuple):
    task: Task
    property: Property
    property_file: str


def create_jobs(tasks: Iterable[Task], properties: Sequence[Property]) -> list[VerificationJob]:
    """Return a job for each task and each of `properties` for which it has an expected verdict."""
    jobs = []
    for task in tasks:
        if special_character := re.search(r"[\[*?$\x00-\x1f]", task.location):
            raise InputError(
                f"{task.path}: BenchExec cannot read a task with "
                f"{special_character[0]!r} in its path; move it"
            )
        files = (file for file, has_verdict in _find_property_files(task).items() if has_verdict)
        property_files = {parse_property(read_text(file)): file for file in files}
        jobs += [
            VerificationJob(task, name, property_files[name]) for name in properties if name in task.expected
        ]
    return jobs


def _find_property_files(task: Task) -> dict[str, bool]:
    """Return the property files of `task`, each with whether the task has an expected verdict for it."""
    return {
        str((task.definition.parent / entry.property_file).resolve()): entry.expected_verdict is not None
        for entry in read_definition(task.location).properties or ()
    }


def stage_job(job: VerificationJob) -> VerificationJob:
    """Return `job`, on a copy of its task if BenchExec cannot read the task's paths."""
    paths = [job.task.location, *job.task.inputs, *_find_property_files(job.task)]
    staged = dict(zip(paths, stage_paths(paths), strict=True))
    task = replace(
        job.task, location=staged[job.task.location], inputs=tuple(staged[p] for p in job.task.inputs)
    )
    return VerificationJob(task, job.property, staged[job.property_file])


def build_benchmark_definition(
    verifier: Verifier, jobs: Sequence[VerificationJob], resources: ResourceLimits
) -> str:
    root = ET.Element("benchmark", {"tool": verifier.module, **_build_limit_attributes(verifier, resources)})
    for pattern in ("**/witness.*", "**/*.graphml"):
        ET.SubElement(root, "resultfiles").text = pattern
    for option in verifier.options:
        ET.SubElement(root, "option", name=option)
    for property in PROPERTIES:
        if property_jobs := [job for job in jobs if job.property == property]:
            _add_tasks(ET.SubElement(root, "rundefinition", name=property), property_jobs)
    if verifier.is_builtin():
        ET.SubElement(ET.SubElement(root, "columns"), "column", title="cause").text = "cause"
    ET.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_DOCTYPE}\n{ET.tostring(root, encoding="unicode")}\n'


def _build_limit_attributes(verifier: Verifier, resources: ResourceLimits) -> dict[str, str]:
    seconds = f"{resources.seconds} s"
    if resources.wall_time:  # a result file records this limit only through the display name
        return {"walltimelimit": seconds, "displayName": f"{verifier.name}, {WALL_LIMIT} {seconds}"}
    memory = f"{round(resources.gigabytes * 1000)} MB"
    return {"timelimit": seconds, "memlimit": memory, "cpuCores": str(resources.cores)}


def _add_tasks(run_definition: ET.Element, jobs: list[VerificationJob]) -> None:
    """Group tasks by property file: BenchExec requires the exact file, and each suite has its own."""
    for file in dict.fromkeys(job.property_file for job in jobs):
        block = ET.SubElement(run_definition, "tasks")
        for job in jobs:
            if job.property_file == file:
                ET.SubElement(block, "include").text = job.task.location
        ET.SubElement(block, "propertyfile").text = file
