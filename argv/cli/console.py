"""What commands print. Results go to standard output; progress and notes go to standard error."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

lazy from rich import box
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
lazy from rich.table import Table
lazy from rich.text import Text

lazy from argv.core.files import format_json
lazy from argv.core.funnel import FunnelStage
lazy from argv.core.progress import Advance
lazy from argv.report.possible_bugs import PossibleBugSummary
lazy from argv.workflow.output_tree import WrittenTask

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LOG_SECONDS = 15
_REASONS_SHOWN = 6
_PIPE_WIDTH = 10_000


def _escape_controls(text: str) -> str:
    """Escape control characters, so that untrusted text cannot send commands to the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda control: ascii(control[0])[1:-1], text)


def format_count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def write_stdout(text: str) -> None:
    """Print a document, such as CSV, exactly."""
    sys.stdout.write(text)


def print_line(text: str = "") -> None:
    write_stdout(_escape_controls(text) + "\n")


def print_note(text: str) -> None:
    sys.stderr.write(_escape_controls(text) + "\n")


def print_json(value: object) -> None:
    write_stdout(format_json(value))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Print a table. None is an empty cell, and numeric columns are right-aligned."""
    cells = [["" if cell is None else _escape_controls(str(cell)) for cell in row] for row in rows]
    rich_table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        numeric = all(re.match(r"[-+−]?[\d.,]*(%|$| [\[(±])", row[index]) for row in cells)
        rich_table.add_column(
            Text(_escape_controls(name)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in cells:
        rich_table.add_row(*map(Text, row))
    if title:
        print_line(title)
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    with console.capture() as captured:
        console.print(rich_table)
    write_stdout("".join(line.rstrip() + "\n" for line in captured.get().split("\n")))


def print_funnel(stages: Iterable[FunnelStage]) -> None:
    rows: list[tuple[object, ...]] = []
    for stage in stages:
        reasons = list(stage.stopped.items())
        if len(reasons) > _REASONS_SHOWN + 1:
            rest = sum(count for _, count in reasons[_REASONS_SHOWN:])
            reasons[_REASONS_SHOWN:] = [("other reasons: see funnel.csv", rest)]
        rows += [("", "", f"{count:,}", reason) for reason, count in reasons]
        rows.append((stage.name, f"{stage.reached:,}", "", ""))
    print_table(("Stage", "Reached", "Stopped", "Why"), rows)


def print_written_tasks(tasks: Sequence[WrittenTask], out: str) -> None:
    verdicts = [task.verdicts["valid-assert"].verdict for task in tasks if "valid-assert" in task.verdicts]
    summary = f"valid-assert is true in {sum(verdicts):,} and false in {verdicts.count(False):,}"
    if others := len(tasks) - len(verdicts):
        summary += f", and left out of {others:,}"
    print_line(f"Wrote {format_count(len(tasks), 'task')} to {out}/java; {summary}")


def print_possible_bugs(bugs: Sequence[PossibleBugSummary], out: str) -> None:
    if bugs:
        count = format_count(len(bugs), "possible bug")
        directory = PurePosixPath(bugs[0].file).parent
        print_line(f"Found {count}, where code violates its own tests or Javadoc; see {out}/{directory}")


@contextmanager
def show_progress(title: str, total: int | None) -> Iterator[Advance]:
    """Show a progress bar on a terminal, and periodic log lines elsewhere."""
    if not sys.stderr.isatty():
        yield _create_progress_logger(title, total)
        return

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task(_escape_controls(title), total=total)
        yield lambda count: bar.advance(task, count)


def _create_progress_logger(title: str, total: int | None) -> Advance:
    completed_count, last_log_time = 0, time.monotonic()
    if total:  # a step of unknown length is logged only once it exceeds _LOG_SECONDS
        print_note(f"{title} ({total:,})")

    def advance(count: int) -> None:
        nonlocal completed_count, last_log_time
        completed_count += count
        if time.monotonic() - last_log_time > _LOG_SECONDS:
            last_log_time = time.monotonic()
            print_note(f"{title}: {completed_count:,}" + (f" of {total:,}" if total else ""))

    return advance
