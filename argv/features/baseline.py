"""The tasks that a baseline records, and what a later suite has lost of them."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct

from argv.features.batch_analysis import MemberFeatures
from argv.features.groups import GroupMember
from argv.tasks.set_membership import SetMembership

type LossReason = Literal["unlisted", "removed", "changed"]


class BaselineTask(Struct, frozen=True):
    """`is_listed` is true if the set file above the task matches it."""

    features: frozenset[str]
    is_listed: bool


class LostTask(Struct, frozen=True):
    """`features` holds the features below their baseline that the task no longer contributes."""

    task: str
    reason: LossReason
    features: tuple[str, ...]


def collect_baseline_tasks(
    members: Iterable[GroupMember], results: Iterable[MemberFeatures]
) -> dict[str, BaselineTask]:
    """Return the tasks among `members`, by their paths relative to the argument that named them."""
    counts_by_path = {result.path: result.counts or {} for result in results}
    membership = SetMembership()
    tasks: dict[str, BaselineTask] = {}
    for member in members:
        if member.per == "task":
            key = member.relative_path if member.relative_path not in tasks else member.path
            tasks[key.encode(errors="replace").decode()] = BaselineTask(
                frozenset(name for name, count in counts_by_path.get(member.path, {}).items() if count),
                membership.is_listed(Path(member.path).resolve()),
            )
    return dict(sorted(tasks.items()))


def find_lost_tasks(
    baseline_tasks: Mapping[str, BaselineTask],
    current_tasks: Mapping[str, BaselineTask],
    failed_features: Collection[str],
) -> list[LostTask]:
    """Return the tasks that left the set file, and those that no longer have one of `failed_features`.

    The order is that of `failed_features`, by the first that each task lost.
    """
    lost_tasks = []
    for name, earlier in baseline_tasks.items():
        current = current_tasks.get(name)
        is_unlisted = current is not None and earlier.is_listed and not current.is_listed
        retained = current.features if current and not is_unlisted else frozenset()
        features = tuple(feature for feature in failed_features if feature in earlier.features - retained)
        if is_unlisted:
            lost_tasks.append(LostTask(name, "unlisted", features))
        elif features:
            lost_tasks.append(LostTask(name, "changed" if current else "removed", features))
    ranks = {feature: rank for rank, feature in enumerate(failed_features)}
    return sorted(lost_tasks, key=lambda task: ranks[task.features[0]] if task.features else len(ranks))
