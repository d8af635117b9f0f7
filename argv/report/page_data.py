"""The data for the page's script: each task with its details, and the histograms of ΔE."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from argv.embeddings.groups import EmbeddedGroup
from argv.embeddings.items import EmbeddingItem
from argv.report.counterexample import decode_inputs
from argv.report.study import DiversityStudy
from argv.report.tables import format_energy, format_number
from argv.tasks.records import Evidence, Property, TaskMetadata, TaskQuality

type _Fact = tuple[str, str | Sequence[str | tuple[str, str]]]  # text, or lines of code with optional remarks

_MAX_SOURCE_LENGTH = 100_000  # characters
_MAX_TOTAL_SOURCE_LENGTH = 15_000_000
_MAX_DISPLAYED_INPUTS = 200
_FAILURE_LINE = re.compile(r"\(Main\.java:(\d+)\)$")


class _SourceTextTable:
    """Stores each distinct source text once, up to `_MAX_TOTAL_SOURCE_LENGTH` characters in total."""

    def __init__(self) -> None:
        self.indices: dict[str, int] = {}
        self._remaining_length = _MAX_TOTAL_SOURCE_LENGTH

    def add_item_files(self, item: EmbeddingItem) -> list[tuple[str, int]]:
        files = sorted(item.to_record().program.files.items(), key=lambda file: file[0] != "Main.java")
        return [(path, self._intern_text(text)) for path, text in files]

    def _intern_text(self, text: str) -> int:
        if len(text) > _MAX_SOURCE_LENGTH:
            text = text[:_MAX_SOURCE_LENGTH] + "\n… (the rest is left out of this page)"
        if text not in self.indices and len(text) > self._remaining_length:
            text = "(This page has no room for more sources.)"
        if text not in self.indices:
            self._remaining_length -= len(text)
        return self.indices.setdefault(text, len(self.indices))


def build_page_data(study: DiversityStudy, rejection_lines: Sequence[str]) -> dict[str, Any]:
    """Groups are processed in reverse, so the last group has priority for the source size limit."""
    sources, projection, groups = _SourceTextTable(), study.projection, []
    for group, color in reversed(list(study.iter_group_colors())):
        points = zip(
            projection.rows[group.name], projection.coordinates[group.name].round(3).tolist(), strict=True
        )
        groups.append(
            {
                "name": group.name,
                "color": color,
                "isChosen": group is study.chosen,
                "tasks": [
                    _build_task(study, group, row, sources) | {"x": x, "y": y} for row, (x, y) in points
                ],
                "histogram": study.compute_energy_histogram(group),
            }
        )
    return {
        "groups": groups[::-1],
        "sources": list(sources.indices),
        "bins": study.energy_bins.round(4).tolist(),
        "earlierRejections": list(rejection_lines),
    }


def build_edit_data(items: Sequence[EmbeddingItem]) -> dict[str, Any]:
    """Return the present state of the chosen tasks that were edited after the selection."""
    sources = _SourceTextTable()
    return {"tasks": [_describe_item(item, sources) for item in items], "sources": list(sources.indices)}


def _build_task(
    study: DiversityStudy, group: EmbeddedGroup, row: int, sources: _SourceTextTable
) -> dict[str, Any]:
    item, distance = group.items[row], study.get_corpus_distance(group, row)
    facts = [(group.name, study.notes[group.name][row])] if group.name in study.notes else []
    task = _describe_item(item, sources)
    if distance:
        energy, nearest_name, cosine = distance
        nearest_text = f"nearest in the corpus: {nearest_name} (cosine {format_number(cosine)})"
        facts.append(("ΔE", f"{format_energy(energy)}; {nearest_text}"))
        task["energy"] = round(energy, 4)
    return task | {"selectionFacts": facts}


def _describe_item(item: EmbeddingItem, sources: _SourceTextTable) -> dict[str, Any]:
    origin, quality = item.metadata.origin, item.metadata.quality
    task = {
        "name": item.name,
        "location": f"{origin.project} {origin.path}" if origin else None,
        "kind": item.metadata.kind,
        "quality": quality and round(quality.score, 3),
        "executedLines": quality and quality.executed_lines,
        "propertyFacts": list(_describe_property(item.metadata)),
        "originFacts": list(_describe_origin(item)),
        "verdicts": [_build_verdict(item, name) for name in item.labels],
        "files": sources.add_item_files(item),
    }
    return {key: value for key, value in task.items() if value is not None}


def _describe_property(metadata: TaskMetadata) -> Iterator[_Fact]:
    if metadata.kind:
        yield "Kind", metadata.kind
    if metadata.assertions:
        yield "Assertions", [(assertion.text, assertion.source) for assertion in metadata.assertions]
    if metadata.quality:
        yield "Quality", f"{metadata.quality.score:.2f}: {'; '.join(_describe_quality(metadata.quality))}"


def _describe_quality(quality: TaskQuality) -> Iterator[str]:
    yield f"{quality.executed_fraction:.0%} of the statements execute"
    if quality.mutation_score is not None:
        yield f"mutation score {quality.mutation_score:.0%}"
    if quality.failure_rate is not None:
        yield f"{100 * quality.failure_rate:.2g}% of random runs fail"
    if quality.has_unbounded_input:
        yield "has an unbounded input"
    if quality.is_null_check:
        yield "rests on null checks alone"


def _describe_origin(item: EmbeddingItem) -> Iterator[_Fact]:
    origin, lineage = item.metadata.origin, item.metadata.lineage
    if origin:
        commit = origin.commit and origin.commit[:12]
        yield (
            "Origin",
            " · ".join(filter(None, (origin.project, origin.path, origin.url, commit, origin.license))),
        )
    elif item.path:
        yield "Origin", item.path
    if lineage:
        yield "Derived from", f"{lineage.parent} ({lineage.kind}: {lineage.change})"
    for edit in item.metadata.edits:
        yield "Edited by hand", edit.diff.splitlines() if edit.diff else "the earlier text was not stored"
    if item.metadata.bounds:
        yield "Bounds", list(item.metadata.bounds)


def _build_verdict(item: EmbeddingItem, name: Property) -> dict[str, Any]:
    verdict: dict[str, Any] = {"property": name, "verdict": item.labels[name]}
    if (evidence := item.metadata.verdicts.get(name)) is None:
        return verdict | {"summary": "as its definition expects"}
    if evidence.inputs is None:
        return verdict | {"summary": _describe_evidence(evidence)}
    values = decode_inputs(item.to_record().program, evidence)
    summary = "counterexample" if values else "counterexample without input"
    if len(values) > _MAX_DISPLAYED_INPUTS:
        summary += f": the first {_MAX_DISPLAYED_INPUTS} of {len(values):,} values"
    failure_match = _FAILURE_LINE.search(evidence.failure or "")
    return verdict | {
        "summary": summary,
        "inputs": values[:_MAX_DISPLAYED_INPUTS],
        "failure": evidence.failure,
        "failureLine": int(failure_match[1]) if failure_match else None,
    }


def _describe_evidence(evidence: Evidence) -> str:
    detail = f"{evidence.runs:,} runs" if evidence.runs else evidence.rewrite
    detail = f"unwound {evidence.unwind} times" if evidence.unwind else detail
    return f"{evidence.by}: {detail}" if detail else evidence.by
