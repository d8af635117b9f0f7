"""Selection for `argv select` and `argv run`: embeds tasks, derives the requirements and selects."""

import logging
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from argv.core.errors import InputError, require_at_least
from argv.core.files import StrPath, to_path_list
from argv.core.outcome import DEFAULT_SEED
from argv.embeddings.context import EmbeddingContext
from argv.embeddings.groups import EmbeddedGroup, load_stored_group, require_comparable
from argv.embeddings.items import EmbeddingItem
from argv.embeddings.space import EmbeddingSpace
from argv.embeddings.text import TextPreparation
from argv.embeddings.traits import build_traits, compute_signature, find_task_features
from argv.features.codebook import resolve_name
from argv.selection.decisions import select_rows
from argv.selection.energy import delta_energy
from argv.selection.greedy import GreedySelection, SelectionPlan
from argv.selection.pool import SelectionPool, TaskTraits
from argv.selection.requirements import (
    Requirement,
    build_balance_requirements,
    build_feature_requirement,
    build_gap_requirements,
    build_license_requirement,
    build_project_requirements,
)
from argv.selection.strategies import CostScales, build_plan, check_request
from argv.selection.vectors import Matrix
from argv.tasks.records import TaskQuality, TaskRecord
from argv.workflow.selection_output import SelectionOutcome

log = logging.getLogger(__name__)


class SelectionSettings(Struct, frozen=True):
    k: int = 86
    strategy: str = "balanced"
    s: float = 2.0
    seed: int = DEFAULT_SEED
    preparation: TextPreparation = TextPreparation()
    quotas: dict[str, int] = {}  # the minimum task count for each feature

    def __post_init__(self) -> None:
        check_request(self.k, self.strategy, self.s, self.seed)
        for feature, count in self.quotas.items():
            if count > self.k:
                raise InputError(f"--quota {feature}={count} exceeds -k {self.k}")


class RealCodeReference(NamedTuple):
    """The candidates that a pool was drawn from, and the mean ΔE and cost scales of a sample of them."""

    traits: Sequence[TaskTraits]
    baseline_energy: float
    scales: CostScales


class _TaskAnalysis(NamedTuple):
    features: frozenset[str]
    signature: Matrix


def parse_quotas(quotas: Mapping[str, int] | Iterable[str]) -> dict[str, int]:
    """Return the count for each canonical feature name. `quotas` is a mapping, or strings `FEATURE=N`."""
    if isinstance(quotas, Mapping):
        quotas = [f"{name}={count}" for name, count in quotas.items()]
    counts: dict[str, int] = {}
    for quota in [quotas] if isinstance(quotas, str) else quotas:
        if not (match := re.fullmatch(r"(.+)=\s*(-?\d{1,9})\s*", quota)):
            raise InputError(f"--quota must be FEATURE=N, such as regex=5, not {quota!r}")
        feature, count = resolve_name(match[1]), int(match[2])
        require_at_least(f"--quota {feature}", count, 0)
        counts[feature] = max(count, counts.get(feature, 0))
    return dict(sorted(counts.items()))


class Selector:
    """Validates the arguments and resolves the model on construction, so create it before any long work.

    `state` is the output directory's `.argv`, where the model is recorded for later runs. `vetoes` are the
    lines of a `--reject` file.
    """

    def __init__(
        self,
        settings: SelectionSettings,
        *,
        model: StrPath | None = None,
        corpus: StrPath | Iterable[StrPath] = (),
        vetoes: Sequence[str] = (),
        vectors: StrPath | None = None,
        jobs: int | None = None,
        state: Path | None = None,
    ) -> None:
        self.settings = settings
        self._analyses: dict[tuple[str, TaskQuality | None], _TaskAnalysis] = {}
        self._vectors: dict[str, Matrix] = {}
        self._vetoes = vetoes
        self._stored_groups = [load_stored_group(os.fspath(vectors))] if vectors else []
        model_name = os.fspath(model) if model else None
        self._embedding_context = EmbeddingContext(
            model_name, to_path_list(corpus), settings.preparation, jobs, state, self._stored_groups
        )
        self.space: EmbeddingSpace = self._embedding_context.corpus.space

    @property
    def model(self) -> str:
        """`NAME@REVISION` or a directory: the value of `model` that gives the same vectors again."""
        model = self._embedding_context.embedder.model
        return model.name if Path(model.name).is_dir() else str(model)

    def embed_items(self, name: str, items: Sequence[EmbeddingItem]) -> EmbeddedGroup:
        rows = self._get_stored_vectors(items) if self._stored_groups else self._compute_vectors(name, items)
        group = EmbeddedGroup(name, items, rows, self.space)
        require_comparable(group, self._embedding_context.corpus)
        return group

    def compute_energies(self, group: EmbeddedGroup) -> Matrix:
        return delta_energy(group.rows, self._embedding_context.corpus.rows, self.settings.s)

    def select_tasks(
        self, tasks: Sequence[TaskRecord | EmbeddingItem], reference: RealCodeReference | None = None
    ) -> SelectionOutcome:
        """Select among `tasks`, whose names must be unique. Without `reference`, they stand for real code."""
        if not tasks:
            raise InputError("there is no task to choose from")
        settings, context = self.settings, self._embedding_context
        group = self.embed_items("tasks", _to_items(tasks))
        pool = self._build_pool(group, reference)
        rejected_rows, unmatched_lines = _match_vetoes(self._vetoes, [item.name for item in group.items])
        for line in unmatched_lines:
            log.warning("--reject: this line names none of the tasks: %s", line.strip())
        return SelectionOutcome(
            group,
            replace(context.corpus, coverage=context.reachable_corpus_coverage),
            select_rows(
                pool, self._build_plan(settings.strategy, pool, reference), settings.k, rejected_rows
            ),
            lambda strategy: self._build_plan(strategy, pool, reference),
            settings.strategy,
            settings.s,
            settings.seed,
            self._vetoes,
        )

    def select_without_vetoes(
        self, tasks: Sequence[TaskRecord], reference: RealCodeReference
    ) -> GreedySelection:
        """Return the selection that steers the pool. It ignores vetoes, so that they change no other choice.

        It is `balanced` under every strategy, so that strategies are compared on one pool.
        """
        pool = self._build_pool(self.embed_items("tasks", _to_items(tasks)), reference)
        return select_rows(
            pool, self._build_plan("balanced", pool, reference), self.settings.k, thorough=False
        )

    def count_vetoes(self, tasks: Sequence[TaskRecord]) -> int:
        return len(_match_vetoes(self._vetoes, [task.name for task in tasks])[0])

    def _build_pool(self, group: EmbeddedGroup, reference: RealCodeReference | None) -> SelectionPool:
        analyses = [self._analyze_task(item.to_record()) for item in group.items]
        return SelectionPool(
            group.rows,
            self.compute_energies(group),
            build_traits(group.items, [analysis.features for analysis in analyses]),
            np.array([analysis.signature for analysis in analyses]),
            reference.baseline_energy if reference else None,
        )

    def _build_plan(
        self, strategy: str, pool: SelectionPool, reference: RealCodeReference | None
    ) -> SelectionPlan:
        settings = self.settings
        requirements = [build_feature_requirement(name, count) for name, count in settings.quotas.items()]
        if reference and any(traits.has_acceptable_license for traits in pool.traits):
            requirements.append(build_license_requirement())
        if strategy == "balanced":
            requirements += self._build_default_requirements(
                pool, reference.traits if reference else pool.traits
            )
        return build_plan(
            strategy,
            pool,
            settings.k,
            settings.s,
            settings.seed,
            requirements,
            reference.scales if reference else None,
        )

    def _build_default_requirements(
        self, pool: SelectionPool, real_code: Sequence[TaskTraits]
    ) -> list[Requirement]:
        k, corpus = self.settings.k, self._embedding_context.reachable_corpus_coverage
        return [
            *build_balance_requirements(pool.traits, k),
            *build_project_requirements(real_code, k),
            *(build_gap_requirements(real_code, corpus.ratio, k) if corpus else ()),
        ]

    def _analyze_task(self, task: TaskRecord) -> _TaskAnalysis:
        key = task.program.compute_sha256(), task.metadata.quality
        if key not in self._analyses:
            self._analyses[key] = _TaskAnalysis(find_task_features(task), compute_signature(task))
        return self._analyses[key]

    def _compute_vectors(self, name: str, items: Sequence[EmbeddingItem]) -> Matrix:
        programs = [item.get_model_input(self.settings.preparation.unit) for item in items]
        digests = [program.compute_sha256() for program in programs]
        if missing := {d: p for d, p in zip(digests, programs, strict=True) if d not in self._vectors}:
            rows = self._embedding_context.embedder.embed_programs(
                list(missing.values()), f"Embedding {name}"
            )
            self._vectors.update(zip(missing, rows, strict=True))
        return np.array([self._vectors[digest] for digest in digests])

    def _get_stored_vectors(self, items: Sequence[EmbeddingItem]) -> Matrix:
        stored = self._stored_groups[0]
        rows = {item.name: row for row, item in enumerate(stored.items)}
        if missing := [item.name for item in items if item.name not in rows]:
            raise InputError(
                f"{stored.name} has no vector named {missing[0]} ({len(missing):,} tasks have none)"
            )
        return stored.rows[[rows[item.name] for item in items]]


def _to_items(tasks: Iterable[TaskRecord | EmbeddingItem]) -> list[EmbeddingItem]:
    return [task if isinstance(task, EmbeddingItem) else EmbeddingItem.from_record(task) for task in tasks]


def _match_vetoes(lines: Iterable[str], task_names: Sequence[str]) -> tuple[list[int], list[str]]:
    """Return the row of the task on each line, and the lines that name no task.

    A line has a name or a path, in any letter case, alone or among other cells.
    """
    rows, rejected_rows, unmatched_lines = (
        {name.casefold(): row for row, name in enumerate(task_names)},
        [],
        [],
    )
    for line in lines:
        cells = [cell.strip(" \"'") for cell in re.split(r"[,;\t]", line.partition("#")[0].casefold())]
        words = [*cells, *cells[0].split()[:1]]
        names = (re.sub(r"\.(ya?ml|json)$|[/\\](main\.java)?$", "", word) for word in words)
        matches = [rows[last] for name in names if (last := re.split(r"[/\\]", name)[-1]) in rows]
        rejected_rows += matches[:1]
        if any(cells) and not matches:
            unmatched_lines.append(line)
    return list(dict.fromkeys(rejected_rows)), unmatched_lines
