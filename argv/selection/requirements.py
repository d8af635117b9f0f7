"""Requirements on the composition of a selection.

Each is linear in the selected tasks, and a shortfall adds to the cost. So a selection always exists, and
a requirement with a higher weight overrides one with a lower weight.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from enum import Enum

import numpy as np

from argv.selection.pool import TaskTraits
from argv.selection.vectors import Matrix
from argv.tasks.records import PROPERTIES, VALID_ASSERT

MAX_PROJECT_FRACTION = 0.25  # or 1.5 / project count, if that is larger
MIN_VALID_ASSERT_FRACTION = 0.7
MIN_VALID_ASSERT_VERDICT_FRACTION = 0.25  # of all tasks, for each verdict
MAX_PROPERTY_VERDICT_FRACTION = 2 / 3  # of the tasks with a verdict for the property
MAX_KIND_VERDICT_FRACTION = 0.8
MAX_INJECTED_FAULT_FRACTION = 0.5  # of the tasks that violate valid-assert
MIN_UNBOUNDED_FRACTION = 0.25
MIN_UNBOUNDED_VERDICT_FRACTION = 0.09  # of all tasks, for each verdict
MAX_NULL_CHECK_FRACTION = 0.1
MIN_AUTHOR_PROPERTY_FRACTION = 0.2
MIN_FEATURE_RARITY_FACTOR = 1.5  # how many times more frequent in real code a feature must be
# The main blind spots that the MHE study names. The fractions are just above those of its published tasks,
# and twice those for lambdas and streams.
MIN_BLIND_SPOT_FRACTIONS = {
    "collections": 0.52,
    "maps": 0.45,
    "generics": 0.73,
    "object casting": 0.37,
    "lambdas": 0.15,
    "streams": 0.05,
}

type TraitFunction = Callable[[TaskTraits], float]


class Weight(float, Enum):
    """The cost of a shortfall of one task. A task of lowest ΔE costs about 1 less than a random one."""

    PREFERENCE = 0.1
    AUTHOR = 0.5
    BLIND_SPOT = 1.5
    PROJECT = 4.0
    BALANCE = 10.0
    QUOTA = 100.0
    LICENSE = 1000.0


@dataclass(frozen=True)
class Requirement:
    """The sum of `get_contribution` over the selected tasks must be at least `minimum`.

    `depends_on_labeling` is false if a candidate's traits predict the contribution of its task.
    """

    name: str
    get_contribution: TraitFunction
    minimum: float
    weight: float
    depends_on_labeling: bool = True


class RequirementMatrix:
    """The contribution of each task to each requirement, with one row per task."""

    def __init__(self, requirements: Sequence[Requirement], traits: Sequence[TaskTraits]) -> None:
        self.requirements = requirements
        self.minimums = np.array([requirement.minimum for requirement in requirements], np.float64)
        self.weights = np.array([requirement.weight for requirement in requirements], np.float64)
        self.contributions = self.compute_contributions(traits)

    def with_scaled_weights(self, factor: float) -> RequirementMatrix:
        matrix = copy(self)
        matrix.weights = factor * self.weights
        return matrix

    def compute_contributions(self, traits: Sequence[TaskTraits]) -> Matrix:
        columns = [list(map(requirement.get_contribution, traits)) for requirement in self.requirements]
        return np.array(columns, np.float64).reshape(len(columns), len(traits)).T

    def compute_deficits(self, rows: Sequence[int]) -> Matrix:
        """Return the shortfall of `rows` for each requirement. A surplus is negative."""
        return np.asarray((self.minimums - self.contributions[list(rows)].sum(axis=0)).round(9))

    def compute_penalty_changes(self, deficits: Matrix, contributions: Matrix) -> Matrix:
        """Return the change of each requirement's penalty if a task with `contributions` is added."""
        return np.asarray(self.weights * (np.maximum(deficits - contributions, 0) - np.maximum(deficits, 0)))


def require_at_least_count(
    description: str, matches: TraitFunction, count: int, weight: float, depends_on_labeling: bool = True
) -> Requirement:
    return Requirement(f"at least {count} {description}", matches, count, weight, depends_on_labeling)


def _limit_count(
    description: str, matches: TraitFunction, count: int, weight: float, depends_on_labeling: bool = True
) -> Requirement:
    return Requirement(
        f"at most {count} {description}", lambda task: -matches(task), -count, weight, depends_on_labeling
    )


def _limit_fraction(
    description: str, in_part: TraitFunction, in_whole: TraitFunction, fraction: float, weight: float
) -> Requirement:
    return Requirement(
        f"at most {fraction:.0%} {description}",
        lambda task: in_whole(task) * (fraction - in_part(task)),
        0,
        weight,
    )


def build_license_requirement() -> Requirement:
    return _limit_count(
        "without an acceptable licence",
        lambda task: not task.has_acceptable_license,
        0,
        Weight.LICENSE,
        depends_on_labeling=False,
    )


def build_feature_requirement(feature: str, count: int, weight: float = Weight.QUOTA) -> Requirement:
    return require_at_least_count(
        f"with {feature}", lambda task: feature in task.features, count, weight, depends_on_labeling=False
    )


def build_gap_requirements(
    real_code: Sequence[TaskTraits], get_corpus_fraction: Callable[[str], float], k: int
) -> Iterator[Requirement]:
    """Yield a requirement for each feature that is rarer in the corpus than in `real_code`.

    The required fraction is the square root of the fraction in `real_code`, which oversamples rare features.
    A main blind spot has a second requirement, with a higher weight.
    """
    counts = Counter(feature for task in real_code for feature in task.features)
    for feature, count in sorted(counts.items()):
        real_fraction, corpus_fraction = count / len(real_code), get_corpus_fraction(feature)
        if real_fraction >= MIN_FEATURE_RARITY_FACTOR * corpus_fraction:
            weight = Weight.PREFERENCE * (1 - corpus_fraction / real_fraction)
            yield build_feature_requirement(feature, math.ceil(k * math.sqrt(real_fraction)), weight)
            if fraction := MIN_BLIND_SPOT_FRACTIONS.get(feature):
                yield build_feature_requirement(feature, math.ceil(k * fraction), Weight.BLIND_SPOT)


def build_project_requirements(traits: Sequence[TaskTraits], k: int) -> Iterator[Requirement]:
    counts = Counter(task.project for task in traits if task.project)
    limit = math.ceil(k * max(MAX_PROJECT_FRACTION, 1.5 / max(len(counts), 1)))

    def limit_project(project: str) -> Requirement:
        return _limit_count(
            f"from {project}",
            lambda task: task.project == project,
            limit,
            Weight.PROJECT,
            depends_on_labeling=False,
        )

    return (limit_project(project) for project in sorted(counts) if limit < min(counts[project], k))


def build_balance_requirements(traits: Sequence[TaskTraits], k: int) -> Iterator[Requirement]:
    """Yield the requirements on verdicts, kinds and inputs. Unlabeled candidates have none."""
    if not any(task.verdicts for task in traits):
        return
    yield require_at_least_count(
        f"with a verdict for {VALID_ASSERT}",
        lambda task: VALID_ASSERT in task.verdicts,
        round(MIN_VALID_ASSERT_FRACTION * k),
        Weight.BALANCE,
    )
    yield require_at_least_count(
        "with an unbounded input",
        lambda task: task.has_unbounded_input,
        math.ceil(MIN_UNBOUNDED_FRACTION * k),
        Weight.BALANCE,
    )
    yield require_at_least_count(
        "with a property that the project's authors stated",
        lambda task: task.has_author_property,
        math.ceil(MIN_AUTHOR_PROPERTY_FRACTION * k),
        Weight.AUTHOR,
        depends_on_labeling=False,
    )
    yield _limit_count(
        "with only null checks",
        lambda task: task.is_null_check,
        math.floor(MAX_NULL_CHECK_FRACTION * k),
        Weight.BALANCE,
    )
    yield _limit_fraction(
        f"injected faults among those with {VALID_ASSERT} false",
        lambda task: task.has_injected_fault,
        lambda task: task.verdicts.get(VALID_ASSERT) is False,
        MAX_INJECTED_FAULT_FRACTION,
        Weight.PROJECT,
    )
    for verdict in (True, False):
        yield build_verdict_requirement(verdict, k)
        yield build_unbounded_requirement(verdict, k)
        yield from (_limit_property_verdict(name, verdict) for name in PROPERTIES)
        for kind in sorted({task.kind for task in traits if task.kind}):
            yield _limit_kind_verdict(kind, verdict)


def build_verdict_requirement(verdict: bool, k: int) -> Requirement:
    return require_at_least_count(
        f"with {VALID_ASSERT} {str(verdict).lower()}",
        lambda task: task.verdicts.get(VALID_ASSERT) is verdict,
        math.ceil(MIN_VALID_ASSERT_VERDICT_FRACTION * k),
        Weight.BALANCE,
    )


def build_unbounded_requirement(verdict: bool, k: int) -> Requirement:
    return require_at_least_count(
        f"{_describe_verdict(verdict)} with an unbounded input",
        lambda task: task.has_unbounded_input and task.is_safe is verdict,
        round(MIN_UNBOUNDED_VERDICT_FRACTION * k),
        Weight.BALANCE,
    )


def _limit_property_verdict(name: str, verdict: bool) -> Requirement:
    return _limit_fraction(
        f"{str(verdict).lower()} among the verdicts for {name}",
        lambda task: task.verdicts.get(name) is verdict,
        lambda task: name in task.verdicts,
        MAX_PROPERTY_VERDICT_FRACTION,
        Weight.PROJECT if name == VALID_ASSERT else Weight.PREFERENCE,
    )


def _limit_kind_verdict(kind: str, verdict: bool) -> Requirement:
    return _limit_fraction(
        f"{_describe_verdict(verdict)} among the {kind} tasks",
        lambda task: task.is_safe is verdict,
        lambda task: task.kind == kind,
        MAX_KIND_VERDICT_FRACTION,
        Weight.BALANCE,
    )


def _describe_verdict(is_safe: bool) -> str:
    return "safe" if is_safe else "unsafe"
