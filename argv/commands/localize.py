"""`argv localize`: the suspicious lines for a violation."""

from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import InputError, require_at_least
from argv.core.files import StrPath
from argv.core.outcome import DEFAULT_SEED, Skipped
from argv.java.sandbox import require_sandbox
from argv.repair import DEFAULT_PATCH_BUDGET
from argv.repair.localization import Diagnosis, LocalizationMethod, create_localizer
from argv.tasks.reader import Task, find_tasks
from argv.tasks.records import PROPERTIES, Input, Property, TaskRecord
from argv.verdicts.engine import EngineSettings

MAX_VARIATIONS = 20_000

_CONTEXT_LINES = 1


class SuspiciousLocation(Struct, frozen=True):
    """`file` is a path within the task.

    `cure` is a small patch of the site with which no known input fails.
    """

    file: str
    line: int
    first_line: int  # of the excerpt
    excerpt: list[str]
    cure: str | None = None


class LocalizationResult(Struct, frozen=True):
    """Each diagnosis is a set of lines that explains every failing input. Without any, `note` says why."""

    task: str
    diagnoses: list[list[SuspiciousLocation]]
    property: Property | None = None
    method: LocalizationMethod | None = None
    failing: list[tuple[Input, ...]] = []
    note: str | None = None


def localize(
    task: StrPath,
    *,
    property: str | None = None,
    top: int = 5,
    budget: int = DEFAULT_PATCH_BUDGET,
    jbmc: bool = True,
    seed: int = DEFAULT_SEED,
    sandbox: bool = True,
) -> LocalizationResult:
    """Return the `top` best diagnoses. JBMC is used if it is installed and the task passes its screen."""
    require_at_least("--top", top, 1)
    source_task, record, settings = load_single_task(
        task, property, budget, EngineSettings(seed=seed, jbmc=jbmc, sandboxed=sandbox)
    )
    case = create_localizer(record, settings, budget)
    if isinstance(case, Skipped):
        return LocalizationResult(source_task.path, [], note=case.reason)
    method, candidates = case.find_diagnoses()
    diagnoses = [
        _get_suspicious_locations(diagnosis, record) for diagnosis in case.rank_diagnoses(candidates)[:top]
    ]
    failing = [run.inputs for run in case.suite.failing]
    note = (
        None
        if diagnoses
        else "no statement explains the violation: look at the assertion and the assumptions"
    )
    return LocalizationResult(source_task.path, diagnoses, case.suite.property, method, failing, note)


def load_single_task(
    path: StrPath, property: str | None, budget: int, settings: EngineSettings
) -> tuple[Task, TaskRecord, EngineSettings]:
    """Check the arguments that `localize` and `repair` share, and read the one task."""
    require_at_least("--budget", budget, 1)
    if budget > MAX_VARIATIONS:
        raise InputError(f"--budget must be at most {MAX_VARIATIONS}, not {budget}")
    properties = tuple(name for name in PROPERTIES if property is None or property.strip().lower() == name)
    if not properties:
        raise InputError(f"the property must be {' or '.join(PROPERTIES)}, not '{property}'")
    task, *others = find_tasks(path)
    if others:
        raise InputError(f"{path}: holds {len(others) + 1} tasks; name one definition (.yml)")
    record = task.read_record()
    if settings.sandboxed:
        require_sandbox()
    return task, record, replace(settings, properties=properties)


def _get_suspicious_locations(diagnosis: Diagnosis, record: TaskRecord) -> list[SuspiciousLocation]:
    patch_text = diagnosis.witness and " ".join(diagnosis.witness.text.split())
    locations = []
    for file, line in diagnosis.lines:
        first = max(line - _CONTEXT_LINES, 1)
        excerpt = record.program.files[file].split("\n")[first - 1 : line + _CONTEXT_LINES]
        locations.append(SuspiciousLocation(file, line, first, excerpt, patch_text))
    return locations
