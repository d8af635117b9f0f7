"""`argv features`"""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Exit, Option

from argv.cli import console
from argv.cli.options import Exclude, Jobs, Json, Scheduler
lazy from argv import api
lazy from argv.features import report as shown
lazy from argv.features.codebook import FEATURES
lazy from argv.features.report import FeatureReport, FeatureTable


class FeatureFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"


def _list_features(requested: bool) -> None:
    if requested:
        console.print_table(
            ("Feature", "What counts"), [(feature.name, feature.description) for feature in FEATURES]
        )
        raise Exit


def features(
    paths: Annotated[
        list[str],
        Argument(
            metavar="[NAME=]PATH...", help="Directories, Java files, .yml and .set files. NAME makes a group."
        ),
    ],
    format_: Annotated[
        FeatureFormat, Option("--format", case_sensitive=False, help="csv is feature-finder's features.csv.")
    ] = FeatureFormat.table,
    per: Annotated[
        str | None, Option(metavar="task|file", help="By default per task, if a directory has tasks.")
    ] = None,
    reachable: Annotated[bool, Option("--reachable", help="Only in code that main can reach.")] = False,
    show: Annotated[
        list[str] | None, Option(metavar="FEATURES", help="List where these occur: names, or all.")
    ] = None,
    with_corpus: Annotated[
        bool, Option("--with-corpus", help="Add the SV-COMP corpus's shipped figures.")
    ] = False,
    corpus_per: Annotated[
        str | None,
        Option(metavar="task|file", help="The unit of the shipped figures; by default that of --per."),
    ] = None,
    blind_spots: Annotated[
        bool, Option("--blind-spots", help="What the first group has and the others, or the corpus, lack.")
    ] = False,
    check: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Exit 1 if this check file or baseline is not met. May be repeated."),
    ] = None,
    write_baseline: Annotated[str | None, Option(metavar="FILE", help="Save the counts for --check.")] = None,
    all_features: Annotated[
        bool, Option("--all-features", help="CSV: add the further features' columns.")
    ] = False,
    counts: Annotated[bool, Option("--counts", help="CSV: numbers of occurrences, not YES and NO.")] = False,
    exclude: Exclude = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    list_: Annotated[
        bool, Option("--list", is_eager=True, callback=_list_features, help="List the features.")
    ] = False,
    json: Json = False,
) -> None:
    """Count the language features of tasks or Java files, compare groups, and gate coverage.

    Exits 1 if a --check fails.
    """
    report = api.features(
        paths,
        per=per,
        reachable=reachable,
        show=show or (),
        with_corpus=with_corpus,
        corpus_per=corpus_per,
        blind_spots=blind_spots,
        check=check or (),
        write_baseline=write_baseline,
        exclude=exclude or (),
        jobs=jobs,
        scheduler=scheduler,
    )
    _print_report(report, FeatureFormat.json if json else format_, all_features, counts)
    if report.gate and not report.gate.passed:
        raise Exit(1)


def _print_report(report: FeatureReport, format_: FeatureFormat, all_features: bool, counts: bool) -> None:
    if format_ == FeatureFormat.table:
        _print_text_report(report)
        return
    if format_ == FeatureFormat.json:
        console.print_json(report)
    elif format_ == FeatureFormat.csv:
        console.write_stdout(shown.format_features_csv(report, all_features, counts))
    else:
        console.write_stdout(shown.format_features_markdown(report))
    if report.gate:  # standard output may be redirected, so the failed checks also go to the log
        _log_gate_tables(*shown.build_gate_tables(report))


def _log_gate_tables(checks: FeatureTable, lost_tasks: FeatureTable | None = None) -> None:
    console.print_note(checks.title)
    for feature, rule, required, actual in checks.rows:
        console.print_note(f"  {feature}: {actual}, below the {rule} of {required}")
    if lost_tasks:
        console.print_note(lost_tasks.title)
        for task, cause, _ in lost_tasks.rows:
            console.print_note(f"  {task}: {cause}")


def _print_text_report(report: FeatureReport) -> None:
    _print_tables(shown.build_gate_tables(report))
    location_lines = shown.format_location_lines(report)
    for line in location_lines:
        console.print_line(line)
    _print_tables([] if location_lines else [shown.build_coverage_table(report)])
    _print_tables([] if report.blind_spots is None else [shown.build_blind_spot_table(report)])


def _print_tables(tables: list[FeatureTable]) -> None:
    for title, header, rows in tables:
        if rows:
            console.print_table(header, rows, title=title)
        else:
            console.print_line(title)
