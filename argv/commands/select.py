"""`argv select`: choose the tasks that add most to the corpus."""

import dataclasses
import logging
import os
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from argv.commands.lint import get_job_count
from argv.core.files import StrPath, read_text, to_path_list
from argv.core.funnel import Funnel, FunnelStage
from argv.core.outcome import DEFAULT_SEED
from argv.embeddings.items import EmbeddingItem, filter_readable, read_task_item
from argv.embeddings.space import EmbeddingSpace
from argv.embeddings.text import TextPreparation
from argv.execution.input_manifest import CombinedResult, InputIdentity
from argv.execution.output import OutputDirectory
from argv.execution.runner import Runner
from argv.tasks.names import DEFAULT_GROUP, assign_unique_names, check_group
from argv.tasks.reader import find_definitions
from argv.tasks.records import PROPERTIES, Property
from argv.verdicts.runs import EngineSettings
from argv.workflow.evidence_replay import create_replay_settings, find_replay_failures
from argv.workflow.review import publish_selection, require_only_task_edits
from argv.workflow.selection_output import RankedTask, SelectionOutcome
from argv.workflow.selector import SelectionSettings, Selector, parse_quotas

log = logging.getLogger(__name__)

CHOSEN_SET = "chosen.set"


class SelectResult(Struct, frozen=True):
    """`chosen` is in the order of choice; `ranking` has every task."""

    out: str
    settings: SelectionSettings
    space: EmbeddingSpace
    corpus: str
    chosen: tuple[str, ...]
    ranking: tuple[RankedTask, ...]
    funnel: tuple[FunnelStage, ...]


def select(
    tasks: StrPath | Iterable[StrPath],
    out: StrPath,
    k: int = 86,
    *,
    corpus: StrPath | Iterable[StrPath] = (),
    strategy: str = "balanced",
    model: StrPath | None = None,
    reject: StrPath | None = None,
    quota: Mapping[str, int] | Iterable[str] = (),
    vectors: StrPath | None = None,
    s: float = 2.0,
    text: str = "code",
    unit: str = "task",
    group: str = DEFAULT_GROUP,
    exclude: Iterable[str] = (),
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    sandbox: bool = True,
) -> SelectResult:
    """Choose `k` tasks or candidates, and write them with selection.csv, vectors.npz and report.html.

    The evidence of each chosen task is replayed, and a verdict that it does not establish is omitted.
    """
    settings = SelectionSettings(k, strategy, s, seed, TextPreparation(text, unit), parse_quotas(quota))
    funnel = Funnel()
    check_group(group)
    paths = to_path_list(tasks)
    items = _read_items(find_definitions(paths, to_path_list(exclude)), funnel)
    with OutputDirectory(out, "select", incremental=True) as output:
        require_only_task_edits(output)
        identities = [InputIdentity.from_path(path, output) for path in paths]
        result = CombinedResult(output, identities, lambda: _includes_earlier_choice(items, output))
        selector = Selector(
            settings,
            model=model,
            corpus=corpus,
            vetoes=read_text(reject).splitlines() if reject else (),
            vectors=vectors,
            jobs=jobs,
            state=output.state_directory,
        )
        with output.create_runner(get_job_count(jobs, min(k, len(items)))) as runner:
            choice = _choose_with_replay(selector, items, create_replay_settings(seed, sandbox), runner)
        chosen = [choice.tasks.items[row] for row in choice.picking.order]
        funnel.record_stage("chosen", len(chosen), choice.unchosen)
        _warn_about_selection(chosen, k, len(items))
        choice.warn_about_unmet_quotas()
        choice.log_replacements()
        originals = "".join(f"{os.path.relpath(item.path, output.path.resolve())}\n" for item in chosen)
        files = choice.build_files(output.path, funnel.stages) | {CHOSEN_SET: os.fsencode(originals)}
        files |= funnel.render_csv_files()
        publish_selection(
            result, output, files, chosen=choice.chosen, group=group, rejected_names=choice.rejected_names
        )
    names = tuple(item.name for item in chosen)
    ranking, stages = tuple(choice.ranking), tuple(funnel.stages)
    return SelectResult(os.fspath(out), settings, selector.space, choice.corpus.name, names, ranking, stages)


def _read_items(definitions: Sequence[str], funnel: Funnel) -> list[EmbeddingItem]:
    outcomes = [read_task_item(definition) for definition in definitions]
    funnel.collect_successes("tasks read", zip(definitions, outcomes, strict=True))
    items = filter_readable(outcomes)
    records = assign_unique_names(item.to_record() for item in items)
    return [
        _keep_matching_evidence(replace(item, name=record.name))
        for item, record in zip(items, records, strict=True)
    ]


def _includes_earlier_choice(items: Sequence[EmbeddingItem], output: OutputDirectory) -> bool:
    if CHOSEN_SET not in output.get_published_files():
        return False
    chosen_paths = os.fsdecode((output.path / CHOSEN_SET).read_bytes()).splitlines()
    definitions = {Path(item.path).resolve() for item in items}
    return all((output.path / path).resolve() in definitions for path in chosen_paths)


def _keep_matching_evidence(item: EmbeddingItem) -> EmbeddingItem:
    """Remove the evidence for each verdict that the definition contradicts or omits."""
    verdicts = item.metadata.verdicts
    return _remove_evidence(
        item, [name for name in verdicts if item.labels.get(name) != verdicts[name].verdict]
    )


def _choose_with_replay(
    selector: Selector, tasks: Sequence[EmbeddingItem], settings: EngineSettings, runner: Runner
) -> SelectionOutcome:
    """Repeat the choice until all its evidence holds, because the requirements depend on the verdicts.

    The result has no evidence that was not replayed, so the report shows none either.
    """
    items, replayed_rows = list(tasks), set[int]()
    while True:
        choice = selector.select_tasks(items)
        rows = [
            row for row in choice.picking.order if row not in replayed_rows and items[row].metadata.verdicts
        ]
        failures = find_replay_failures([items[row].to_record() for row in rows], settings, runner)
        replayed_rows.update(rows)
        if not any(failures):
            break
        for row, reasons in zip(rows, failures, strict=True):
            for name, reason in reasons.items():
                log.warning(
                    "%s: %s is omitted, because its evidence fails: %s", items[row].path, name, reason
                )
            labels = {name: label for name, label in items[row].labels.items() if name not in reasons}
            items[row] = replace(_remove_evidence(items[row], reasons), labels=labels)
    items = [
        item if row in replayed_rows else _remove_evidence(item, PROPERTIES) for row, item in enumerate(items)
    ]
    return dataclasses.replace(choice, tasks=dataclasses.replace(choice.tasks, items=items))


def _remove_evidence(item: EmbeddingItem, properties: Container[Property]) -> EmbeddingItem:
    verdicts = {name: evidence for name, evidence in item.metadata.verdicts.items() if name not in properties}
    return replace(item, metadata=replace(item.metadata, verdicts=verdicts))


def _warn_about_selection(chosen: Sequence[EmbeddingItem], k: int, available: int) -> None:
    if len(chosen) < k:
        cause = (
            "that is all there is"
            if len(chosen) == available
            else "selection.csv says why the rest were left"
        )
        log.warning("Chose %d of the %d tasks asked for: %s", len(chosen), k, cause)
    if unproven := sum(item.labels.keys() != item.metadata.verdicts.keys() for item in chosen):
        log.warning(
            "%d chosen tasks have labels without evidence, which their copies omit; %s has the originals",
            unproven,
            CHOSEN_SET,
        )
