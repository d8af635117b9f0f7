"""The attributes of tasks that the selection strategies use besides their vectors."""

import re
from collections.abc import Sequence
from functools import lru_cache

from argv.core.errors import InputError
from argv.embeddings.items import EmbeddingItem
from argv.embeddings.text import normalize_code
from argv.features.executed import find_executed_features
from argv.selection.near_duplicates import compute_minhash
from argv.selection.pool import TaskTraits
from argv.selection.vectors import Matrix
from argv.tasks.licences import is_acceptable
from argv.tasks.records import VALID_ASSERT, TaskQuality, TaskRecord

_UNBOUNDED_EVIDENCE_KINDS = ("proof", "construction")
_UNMEASURED_QUALITY = TaskQuality(score=0.5, executed_fraction=1.0)
_NAME_SUFFIXES = re.compile(r"(_[0-9a-f]{6}|_\d+)+$")  # the digest of a twin, the number of an overload


def find_task_features(task: TaskRecord) -> frozenset[str]:
    """Return the features of the code that `task` executes, or none if it cannot be parsed."""
    try:
        return find_executed_features(
            task.program, (task.metadata.quality or _UNMEASURED_QUALITY).executed_lines
        )
    except InputError:
        return frozenset()


def _get_method_key(task_name: str, item: EmbeddingItem) -> str:
    """Return the same key for the tasks of one method. Overloads count as one method."""
    origin = item.metadata.origin
    return f"{origin.project}/{origin.path}/{_NAME_SUFFIXES.sub('', task_name)}" if origin else task_name


def build_traits(items: Sequence[EmbeddingItem], features: Sequence[frozenset[str]]) -> list[TaskTraits]:
    pair_roots = _find_root_ancestors(items, ("bug", "repair"))
    variant_roots = _find_root_ancestors(items, ("rewrite",))
    method_roots = _find_root_ancestors(items, ("bug", "repair", "rewrite"))
    items_by_name = {item.name: item for item in items}
    traits = []
    for row, item in enumerate(items):
        origin, lineage = item.metadata.origin, item.metadata.lineage
        quality = item.metadata.quality or _UNMEASURED_QUALITY
        traits.append(
            TaskTraits(
                project=origin.project if origin else None,
                verdicts={str(name): verdict for name, verdict in item.labels.items()},
                kind=item.metadata.kind,
                features=features[row],
                quality=quality.score,
                has_unbounded_input=quality.has_unbounded_input or _holds_for_all_inputs(item),
                is_null_check=quality.is_null_check,
                has_author_property=quality.has_author_property
                or any(not statement.mentions_null for statement in item.metadata.statements),
                has_injected_fault=bool(lineage and lineage.kind == "bug"),
                has_acceptable_license=bool(origin and _is_acceptable_license(origin.license)),
                method_key=_get_method_key(method_roots[row], items_by_name.get(method_roots[row], item)),
                pair_key=pair_roots[row],
                variant_key=variant_roots[row],
            )
        )
    return traits


def compute_signature(task: TaskRecord) -> Matrix:
    """Return the MinHash of the code of `task`, for detecting near duplicates."""
    return compute_minhash("\n".join(map(normalize_code, task.program.files.values())))


_is_acceptable_license = lru_cache(256)(is_acceptable)


def _holds_for_all_inputs(item: EmbeddingItem) -> bool:
    """Infer unbounded inputs from the evidence, for a task that was stored without quality measurements."""
    verdicts = item.metadata.verdicts
    relevant_evidence = [verdicts[VALID_ASSERT]] if VALID_ASSERT in verdicts else verdicts.values()
    return item.metadata.quality is None and any(
        evidence.by in _UNBOUNDED_EVIDENCE_KINDS for evidence in relevant_evidence
    )


def _find_root_ancestors(items: Sequence[EmbeddingItem], kinds: Sequence[str]) -> list[str]:
    """Return, for each item, the name of its root ancestor along lineage edges of `kinds`."""
    lineages = ((item.name, item.metadata.lineage) for item in items)
    parents = {name: lineage.parent for name, lineage in lineages if lineage and lineage.kind in kinds}

    def find_root(name: str) -> str:
        chain = [name]
        while chain[-1] in parents and parents[chain[-1]] not in chain:
            chain.append(parents[chain[-1]])
        # a cycle
        return min(chain[chain.index(parents[chain[-1]]) :]) if chain[-1] in parents else chain[-1]

    return [find_root(item.name) for item in items]
