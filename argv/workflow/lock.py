"""run.lock: what is needed to repeat a run, and what a repeat must match."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

from argv import __version__
from argv.core.errors import InputError, require_at_least
from argv.core.files import StrPath, read_versioned_json
from argv.core.outcome import DEFAULT_SEED
from argv.generate.settings import GenerateSettings
from argv.java.toolchain import ATTRIBUTION_JDK, ensure_jdk
from argv.labeling.settings import LabelSettings
from argv.llm.settings import ModelSettings
from argv.sources import DEFAULT_MAX_COMMITS
from argv.sources.lock import LOCK_FORMAT, ProjectPin
from argv.sources.settings import SourceSettings
from argv.tasks import DEFAULT_GROUP
from argv.tasks.names import check_group
from argv.tasks.records import TaskRecord

RUN_LOCK = "run.lock"

PoolMode = Literal["promising", "random", "all"]
_MAX_DIFFERENCES_SHOWN = 8


class RunSettings(Struct, frozen=True, kw_only=True):
    """All settings that determine the output. None selects JBMC if it is installed, and the default model."""

    k: int = 86
    pool: PoolMode = "promising"
    strategy: str = "balanced"
    seed: int = DEFAULT_SEED
    group: str = DEFAULT_GROUP
    twins: bool = True
    jbmc: bool | None = None
    model: str | None = None
    corpus: tuple[str, ...] = ()
    vetoes: tuple[str, ...] = ()
    quotas: dict[str, int] = {}
    filter: GenerateSettings = GenerateSettings()
    sources: SourceSettings = SourceSettings()
    llm: ModelSettings | None = None
    history: bool = False
    max_commits: int = DEFAULT_MAX_COMMITS

    def __post_init__(self) -> None:
        require_at_least("-k", self.k, 1)
        require_at_least("--max-commits", self.max_commits, 1)
        check_group(self.group)
        if self.pool not in ("promising", "random", "all"):
            raise InputError(f"--pool must be promising, random or all, not {self.pool!r}")


class RunLock(Struct, frozen=True, kw_only=True):
    """`tasks` has the digest of each chosen task's sources. With `projects`, the file is also a SOURCE."""

    format: int
    settings: RunSettings
    tools: dict[str, str | None]
    projects: list[ProjectPin]
    tasks: dict[str, str]


def read_run_lock(path: StrPath) -> RunLock:
    return read_versioned_json(path, RunLock, LOCK_FORMAT)


def get_tool_versions(label_settings: LabelSettings, model: str) -> dict[str, str | None]:
    tools = {
        name: ", ".join(v) if isinstance(v, list) else v
        for name, v in label_settings.get_tool_versions().items()
    }
    return {
        "argv": __version__,
        **tools,
        "attribution_jdk": ensure_jdk(ATTRIBUTION_JDK).version,
        "model": model,
    }


def describe_projects(pins: Iterable[ProjectPin]) -> dict[str, str]:
    return {f"project {pin.name}": f"{pin.files} files with digest {pin.sha256[:12]}" for pin in pins}


def compute_task_digests(records: Iterable[TaskRecord]) -> dict[str, str]:
    return {
        record.name: record.program.compute_sha256()
        for record in sorted(records, key=lambda record: record.name)
    }


def find_differences(locked: Mapping[str, str | None], current: Mapping[str, str | None]) -> Iterator[str]:
    for name in {**locked, **current}:
        if locked.get(name) != current.get(name):
            yield f"{name}: {locked.get(name) or 'none'} in the lock, {current.get(name) or 'none'} here"


def require_unchanged(
    path: StrPath, locked: Mapping[str, str | None], current: Mapping[str, str | None]
) -> None:
    if differences := list(find_differences(locked, current)):
        more = (
            f"; and {len(differences) - _MAX_DIFFERENCES_SHOWN} more"
            if len(differences) > _MAX_DIFFERENCES_SHOWN
            else ""
        )
        raise InputError(
            f"{path} cannot be repeated here. {'; '.join(differences[:_MAX_DIFFERENCES_SHOWN])}{more}"
        )
