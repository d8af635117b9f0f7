from collections import Counter
from typing import Annotated

import typer

from argv import api
from argv.cli.console import format_count, print_json, print_line, print_note, print_table
from argv.cli.options import ChangedSince, Exclude, Jobs, Json, Known, NoSandbox, Scheduler, Seed, Tasks
from argv.cli.replay import print_inputs
from argv.core.outcome import DEFAULT_SEED
lazy from argv.commands.audit import AuditResult, LabelAudit

_MAX_LABELS_SHOWN = 40


def audit(
    tasks: Tasks,
    exclude: Exclude = None,
    changed_since: ChangedSince = None,
    known: Known = None,
    effort: Annotated[
        float, typer.Option(metavar="X", help="Multiply the search budget; above 1, JBMC's grows too.")
    ] = 1,
    jbmc: Annotated[bool, typer.Option(help="Use JBMC, if it is installed, for proofs and traces.")] = True,
    show_all: Annotated[bool, typer.Option("--all", help="List every label, without a limit.")] = False,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
) -> None:
    """Check the labels of any SV-COMP Java tasks: confirmed, refuted or open.

    Changes nothing. Exits 1 if a label is refuted, else 2 if the audit of a task failed.
    """
    result = api.audit(
        tasks,
        exclude=exclude or (),
        changed_since=changed_since,
        known=known,
        effort=effort,
        jbmc=jbmc,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        sandbox=not no_sandbox,
    )
    if json:
        print_json(result)
    else:
        _print_audit(result, show_all or len(result.results) <= _MAX_LABELS_SHOWN)
    if result.refuted:
        raise typer.Exit(1)
    if result.failed:
        print_note(
            f"argv: the audit of {format_count(len(result.failed), 'task')} failed, first {result.failed[0]}"
        )
        raise typer.Exit(2)


def _print_audit(audited: AuditResult, every_label: bool) -> None:
    labels = audited.results
    rows = [
        (r.task, r.property, str(r.expected).lower(), r.status + " (known)" * r.known, r.by, r.detail)
        for r in labels
        if every_label or r.status == "refuted"
    ]
    if rows:
        print_table(("Task", "Property", "Label", "Status", "By", "Detail"), rows)
    for result in audited.refuted:
        _print_counterexample(result)
    counts = Counter(result.status for result in labels)
    known_count = counts["refuted"] - len(audited.refuted)
    refuted = f"{counts['refuted']:,} refuted" + (f" ({known_count:,} known)" if known_count else "")
    summary = f"{counts['confirmed']:,} confirmed, {refuted}, {counts['open']:,} open"
    print_line(f"\n{format_count(len(labels), 'label')}: {summary}")
    if audited.unreadable:
        print_line(f"{format_count(len(audited.unreadable), 'definition')} could not be read")
    if not every_label:
        print_line("--all lists every label.")


def _print_counterexample(result: LabelAudit) -> None:
    if result.inputs is not None:
        print_line(
            f"\n{result.task}: {result.property} is labelled true, but this run ends in {result.detail}"
        )
        print_inputs(result.inputs, result.sites or ())
        print_line(f"To reproduce it with only a JDK:\n\n{result.reproducer}")
