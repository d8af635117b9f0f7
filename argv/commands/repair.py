"""`argv repair`: a safe version of a task with a violation."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from argv.commands.localize import load_single_task
from argv.core.errors import InputError, require_at_least
from argv.core.files import StrPath, format_json, parse_name_list, to_path_list
from argv.core.outcome import DEFAULT_SEED, Skipped
from argv.execution.input_manifest import InputIdentity
from argv.execution.output import OutputDirectory
from argv.java.declarations import TYPE_DECLARATIONS, get_name
from argv.java.program import Program
from argv.java.syntax import parse
from argv.labeling.finalization import resolve_task_verdicts
from argv.labeling.settings import LabelSettings
from argv.llm.client import ModelClient
from argv.llm.messages import ModelUsage
from argv.llm.settings import resolve_llm_settings
from argv.repair import DEFAULT_PATCH_BUDGET
from argv.repair.attempts import RepairAttempt
from argv.repair.localization import create_localizer
from argv.repair.model_loop import PROMPT_CONFIGURATIONS
from argv.repair.model_stage import ModelStrategy, attempt_model_repairs, select_best_outcome
from argv.repair.stage import RepairOutcome, build_unified_diff, repair_task
from argv.tasks.names import DEFAULT_GROUP, check_group
from argv.tasks.records import PROPERTIES, Property, TaskRecord
from argv.verdicts.engine import EngineSettings
from argv.workflow.output_tree import WrittenTask
from argv.workflow.task_collection import InputResult, TaskCollection


class AttemptSummary(Struct, frozen=True):
    """`name` is a prompt configuration or "agent". `outcomes` has one entry for each request."""

    name: str
    repaired: bool
    outcomes: list[str]


class RepairResult(Struct, frozen=True):
    """Only a repair with evidence is written: `tasks` are then the relabelled original and the repaired
    task. `attempts` and `usage` are those of a language model.
    """

    task: str
    status: Literal["repaired", "suggested", "not repaired", "no violation"]
    property: Property | None = None
    diff: str = ""
    tasks: list[WrittenTask] = []
    note: str | None = None
    attempts: list[AttemptSummary] = []
    usage: ModelUsage | None = None


def repair(
    task: StrPath,
    out: StrPath,
    *,
    property: str | None = None,
    budget: int = DEFAULT_PATCH_BUDGET,
    protect: str | Iterable[str] = (),
    llm: str | None = None,
    llm_url: str | None = None,
    prompts: str | Iterable[str] = (),
    agent: bool = False,
    rounds: int | None = None,
    jbmc: bool = True,
    group: str = DEFAULT_GROUP,
    seed: int = DEFAULT_SEED,
    sandbox: bool = True,
    **llm_options: Any,
) -> RepairResult:
    """Try up to `budget` patch candidates, or the patches that the model `llm` proposes.

    JBMC, if it is installed, may prove what cannot be exhausted. The classes in `protect` are neither changed
    nor shown to the model. The other keyword arguments are as for `predict`.
    """
    check_group(group)
    llm_settings = resolve_llm_settings(llm, llm_url, sandbox=sandbox, **llm_options)
    strategy = _parse_strategy(prompts, agent, rounds, has_model=llm_settings is not None)
    source_task, record, engine = load_single_task(
        task, property, budget, EngineSettings(seed=seed, jbmc=jbmc, sandboxed=sandbox)
    )
    protected_classes = _check_class_names(to_path_list(protect), record.program)
    settings = LabelSettings(replace(engine, properties=PROPERTIES))
    with OutputDirectory(out, "repair", incremental=True) as output:
        identity = InputIdentity.from_path(source_task.path, output)
        collection = TaskCollection(output, [identity], group)
        localizer = create_localizer(record, engine, budget, protected_classes=protected_classes)
        if isinstance(localizer, Skipped):
            return RepairResult(source_task.path, "no violation", note=localizer.reason)
        failing_inputs = [run.inputs for run in localizer.suite.failing]
        original = resolve_task_verdicts(record, settings, failing_inputs, localizer.suite.property)
        if isinstance(original, Skipped):
            return RepairResult(
                source_task.path, "no violation", note=f"no violation is confirmed: {original.detail}"
            )
        result, files = RepairResult(source_task.path, "not repaired", localizer.suite.property), {}
        if llm_settings:
            client = ModelClient(llm_settings, seed, output.state_directory)
            attempts = attempt_model_repairs(original, localizer, settings, client, strategy)
            outcome = select_best_outcome(attempts)
            result = replace(result, attempts=list(map(_summarize_attempt, attempts)), usage=client.usage)
            files[f"transcripts/{original.name}.json"] = format_json({a.name: a.transcript for a in attempts})
        else:
            outcome = repair_task(original, localizer, settings, budget)
        result = _add_outcome(result, original, outcome)
        if isinstance(outcome, RepairOutcome) and result.status == "repaired":
            files["repair.diff"] = result.diff
            tasks = collection.publish([InputResult(identity, [original, outcome.task], extra_files=files)])
            return replace(result, tasks=[WrittenTask.from_record(each, group) for each in tasks])
        if files:
            collection.publish([InputResult(identity, [], is_failure=True, extra_files=files)])
    return result


def _parse_strategy(
    prompts: str | Iterable[str], agent: bool, rounds: int | None, *, has_model: bool
) -> ModelStrategy:
    strategy = ModelStrategy(agent, parse_name_list("--prompt", prompts, PROMPT_CONFIGURATIONS), rounds)
    if rounds is not None:
        require_at_least("--rounds", rounds, 1)
    if not has_model and strategy != ModelStrategy():
        raise InputError("--agent, --prompt and --rounds need --llm MODEL")
    if agent and strategy.configurations:
        raise InputError("--agent builds its own prompts, so it excludes --prompt")
    return strategy


def _check_class_names(names: list[str], program: Program) -> list[str]:
    roots = map(parse, program.files.values() if names else ())
    declared_names = {get_name(n) for root in roots for n in root.children if n.type in TYPE_DECLARATIONS}
    if unknown_names := [name for name in names if name not in declared_names]:
        raise InputError(
            f"--protect must be one of {', '.join(sorted(declared_names))}, not '{unknown_names[0]}'"
        )
    return names


def _summarize_attempt(attempt: RepairAttempt) -> AttemptSummary:
    return AttemptSummary(attempt.name, attempt.is_repaired, [each.outcome for each in attempt.transcript])


def _add_outcome(
    result: RepairResult, original: TaskRecord, outcome: RepairOutcome | Skipped
) -> RepairResult:
    if isinstance(outcome, Skipped):
        return replace(result, note=f"{outcome.reason}: {outcome.detail}")
    return replace(
        result,
        status="suggested" if outcome.unverified_reason else "repaired",
        diff=build_unified_diff(original.program, outcome.task.program),
        note=outcome.unverified_reason,
    )
