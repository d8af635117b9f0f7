"""Repair by a language model: the prompt configurations or the agent, under one validator."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from argv.core.outcome import Skipped
from argv.labeling.settings import LabelSettings
from argv.llm.client import ModelClient
from argv.repair import DEFAULT_AGENT_CYCLES, DEFAULT_ROUNDS
from argv.repair.agent import RepairAgent
from argv.repair.attempts import RepairAttempt
from argv.repair.localization import FaultLocalizer
from argv.repair.model_loop import ModelRepairLoop
from argv.repair.rewritable_code import find_members
from argv.repair.stage import RepairOutcome
from argv.repair.validation import PatchValidator
from argv.tasks.records import TaskRecord


class ModelStrategy(Struct, frozen=True):
    """Without `uses_agent`, each of `configurations` runs; if there are none, the portfolio runs."""

    uses_agent: bool = False
    configurations: tuple[str, ...] = ()
    max_rounds: int | None = None


def attempt_model_repairs(
    original: TaskRecord,
    localizer: FaultLocalizer,
    settings: LabelSettings,
    client: ModelClient,
    strategy: ModelStrategy,
) -> list[RepairAttempt]:
    """Return the attempts of `strategy`, or none if the task has no code that a repair may change."""
    layout = localizer.layout
    if not any(layout.may_rewrite(m.code) for root in layout.roots.values() for m in find_members(root)):
        return []
    validator = PatchValidator(original, localizer, settings, client.model)
    if strategy.uses_agent:
        return [
            RepairAgent(localizer, validator, client).run_cycles(strategy.max_rounds or DEFAULT_AGENT_CYCLES)
        ]
    loop = ModelRepairLoop(localizer, validator, client, strategy.max_rounds or DEFAULT_ROUNDS)
    return list(
        map(loop.run_configuration, strategy.configurations)
        if strategy.configurations
        else loop.run_portfolio()
    )


def select_best_outcome(attempts: Sequence[RepairAttempt]) -> RepairOutcome | Skipped:
    """Return the first repair, or else the first suggestion."""
    if not attempts:
        return Skipped("nothing may be changed", "the task has only a harness and assertions")
    for attempt in sorted(attempts, key=lambda attempt: not attempt.is_repaired):
        if attempt.outcome:
            return attempt.outcome
    counts = Counter(exchange.outcome for attempt in attempts for exchange in attempt.transcript)
    summary = ", ".join(f"{count} x {outcome}" for outcome, count in counts.most_common())
    return Skipped("no proposal of the model is a repair", summary)
