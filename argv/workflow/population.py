"""All candidates of a run, with cheap descriptors of each, and the random control that is drawn from them."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from argv.core.files import format_json
from argv.core.tables import format_csv_table
from argv.embeddings.groups import EmbeddedGroup
from argv.embeddings.items import EmbeddingItem
from argv.embeddings.text import normalize_code
from argv.embeddings.traits import build_traits, find_task_features
from argv.execution.runner import Runner
from argv.features.coverage import compute_coverage
from argv.java.nondet_calls import find_nondet_calls
from argv.java.program import MAIN
from argv.java.syntax import parse_leniently
from argv.selection.pool import TaskTraits, compute_baseline_energy
from argv.selection.prediction import compute_word_weights
from argv.selection.strategies import estimate_cost_scales
from argv.selection.vectors import Matrix
from argv.tasks.records import TaskRecord
from argv.workflow.selector import RealCodeReference, Selector
from argv.workflow.stored_run import CONTROL_GROUP, CONTROL_SOURCES_FILE_NAME

CONTROL_VECTORS_FILE_NAME, CONTROL_TABLE_FILE_NAME = "control.npz", "control.csv"
NO_INPUT_COLUMN = "has no input"  # the harness passes no nondet value

_CONTROL_SIZE_RANGE = (16, 256)  # within it, the control has 2 k candidates
_CODE_LENGTH_COLUMN = "code length"
_TYPICAL_CODE_LENGTH = 4000
_DESCRIPTOR_SCALE = 0.1  # of a logarithm or an indicator, relative to the unit vector of words


class CandidateDescription(Struct, frozen=True):
    features: tuple[str, ...] = ()  # of the code that is reachable from `main`
    columns: dict[str, float] = {}  # for the regressions


@dataclass(frozen=True)
class CandidatePopulation:
    """`control` holds the embedded candidates `control_rows`, and `control_energies` their ΔE."""

    candidates: Sequence[TaskRecord]
    traits: Sequence[TaskTraits]
    columns: Sequence[dict[str, float]]
    control_rows: Sequence[int]
    control: EmbeddedGroup
    control_energies: Matrix

    @cached_property
    def reference(self) -> RealCodeReference:
        return RealCodeReference(
            self.traits,
            compute_baseline_energy(self.control_energies),
            estimate_cost_scales(self.control.rows, self.control_energies),
        )

    @cached_property
    def relative_lengths(self) -> Matrix:
        """The length of each candidate's code, as a multiple of a typical one."""
        return np.exp([columns.get(_CODE_LENGTH_COLUMN, 0) / _DESCRIPTOR_SCALE for columns in self.columns])

    def build_control_group(self) -> EmbeddedGroup:
        """Return the control with its feature coverage, for the report."""
        features = (dict.fromkeys(self.traits[row].features, 1) for row in self.control_rows)
        return replace(self.control, name=CONTROL_GROUP, coverage=compute_coverage(CONTROL_GROUP, features))

    def build_control_files(self) -> dict[str, str | bytes]:
        rows = (
            (
                self.candidates[row].name,
                self.traits[row].project,
                round(float(energy), 4),
                ";".join(sorted(self.traits[row].features)),
            )
            for row, energy in zip(self.control_rows, self.control_energies, strict=True)
        )
        sources = {self.candidates[row].name: self.candidates[row].program.files for row in self.control_rows}
        return {
            CONTROL_SOURCES_FILE_NAME: format_json(sources),
            CONTROL_VECTORS_FILE_NAME: self.control.to_named_vectors().to_npz(),
            CONTROL_TABLE_FILE_NAME: format_csv_table(
                ("candidate", "project", "delta_energy", "features"), rows
            ),
        }


def build_population(
    candidates: Sequence[TaskRecord], selector: Selector, runner: Runner
) -> CandidatePopulation:
    outcomes = runner.map(
        describe_candidate, candidates, result_type=CandidateDescription, title="Describing candidates"
    )
    # A candidate that cannot be described is still labeled, and that stage reports the cause.
    descriptions = [o if isinstance(o, CandidateDescription) else CandidateDescription() for o in outcomes]
    items = [EmbeddingItem.from_record(candidate) for candidate in candidates]
    low, high = _CONTROL_SIZE_RANGE
    size = min(max(2 * selector.settings.k, low), high, len(items))
    # Each candidate has its own random key, so that adding a project retains most of the cached vectors.
    keys = [random.Random(f"{selector.settings.seed} {item.name}").random() for item in items]
    control_rows = sorted(range(len(items)), key=keys.__getitem__)[:size]
    control = selector.embed_items("random candidates", [items[row] for row in control_rows])
    return CandidatePopulation(
        candidates,
        build_traits(items, [frozenset(description.features) for description in descriptions]),
        [description.columns for description in descriptions],
        control_rows,
        control,
        selector.compute_energies(control),
    )


def describe_candidate(candidate: TaskRecord) -> CandidateDescription:
    source, origin = candidate.program.files[MAIN], candidate.metadata.origin
    code, features = normalize_code(source), tuple(sorted(find_task_features(candidate)))
    nondet_calls = find_nondet_calls(parse_leniently(source))
    havoc_count = sum(call.is_havoc for call in nondet_calls)
    descriptors = {
        _CODE_LENGTH_COLUMN: math.log(len(code) / _TYPICAL_CODE_LENGTH),
        "havoc count": math.log1p(havoc_count),
        "input count": math.log1p(len(nondet_calls) - havoc_count),
        NO_INPUT_COLUMN: float(havoc_count == len(nondet_calls)),
        **{f"has {feature}": 0.3 for feature in features},
        **({f"in {origin.project}": 1.0, f"in {origin.project}/{origin.path}": 1.0} if origin else {}),
    }
    scaled_descriptors = {name: _DESCRIPTOR_SCALE * value for name, value in descriptors.items()}
    return CandidateDescription(features, compute_word_weights(code) | scaled_descriptors)
