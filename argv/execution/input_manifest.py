"""Which input produced which files of an output directory, so that only that input replaces them."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import InputError
from argv.core.files import StrPath, read_versioned_json, write_atomically
from argv.core.funnel import Funnel
from argv.core.outcome import Outcome, Skipped
from argv.execution.output import OutputDirectory

FORMAT = 1
FUNNEL_FILES = ("funnel.csv", "skipped.csv")


class InputIdentity(Struct, frozen=True):
    """Two inputs are the same if they have an identifier in common. `name` is for messages."""

    name: str
    identifiers: tuple[str, ...]

    @classmethod
    def from_path(cls, path: StrPath, output: OutputDirectory) -> InputIdentity:
        """The relative identifier still matches after the input and the output were moved together."""
        absolute_path = Path(path).resolve()
        relative_path = os.path.relpath(absolute_path, output.path.resolve())
        identifiers = absolute_path.as_uri(), f"relative:{quote(os.fsencode(relative_path))}"
        return cls(_escape_surrogates(os.fspath(path)), identifiers)


class StageRecord(Struct, frozen=True):
    """One input's part of a funnel stage. A row of `skipped_rows` is an item, a reason and a detail."""

    name: str
    reached_count: int
    skipped_rows: tuple[tuple[str, str, str], ...] = ()

    @classmethod
    def from_outcomes(cls, name: str, outcomes: Sequence[tuple[str, Outcome[object]]]) -> StageRecord:
        rows = tuple(
            (_escape_surrogates(item), outcome.reason, _escape_surrogates(outcome.summarize_detail()))
            for item, outcome in outcomes
            if isinstance(outcome, Skipped)
        )
        return cls(name, len(outcomes) - len(rows), rows)


class InputRecord(Struct, frozen=True):
    """`files` are relative to the output directory. No input replaces a record whose `identity` is None."""

    identity: InputIdentity | None
    files: tuple[str, ...] = ()
    stages: tuple[StageRecord, ...] = ()


class _StoredRecords(Struct):
    format: int
    records: list[InputRecord]


class InputManifest:
    """The records of one command in one output directory. Those of version 0.3.0 have no identity."""

    def __init__(self, output: OutputDirectory) -> None:
        self._output = output
        self._path = output.state_directory / "inputs" / f"{output.command}.json"
        self.is_stored = self._path.exists()
        self.records = (
            read_versioned_json(self._path, _StoredRecords, FORMAT).records if self.is_stored else []
        )

    def import_unattributed_files(self, files: Iterable[str]) -> None:
        """Add a record without identity for those of `files` that no record lists."""
        recorded_files = {file for record in self.records for file in record.files}
        stages = () if self.is_stored else _read_funnel(self._output)
        self.records.append(InputRecord(None, tuple(sorted(set(files) - recorded_files)), stages))

    def get_records(self, identity: InputIdentity) -> list[InputRecord]:
        identifiers = set(identity.identifiers)
        return [
            record
            for record in self.records
            if record.identity and not identifiers.isdisjoint(record.identity.identifiers)
        ]

    def get_other_records(self, identities: Iterable[InputIdentity]) -> list[InputRecord]:
        """Return the records that none of `identities` may replace."""
        identifiers = {identifier for identity in identities for identifier in identity.identifiers}
        return [
            record
            for record in self.records
            if record.identity is None or identifiers.isdisjoint(record.identity.identifiers)
        ]

    def merge_records(self, new_records: Sequence[InputRecord]) -> list[InputRecord]:
        """Return the other inputs' records, less what `new_records` account for, and then `new_records`."""
        identities = [record.identity for record in new_records if record.identity]
        files = {file for record in new_records for file in record.files}
        items = {identity.name for identity in identities}
        items |= {row[0] for record in new_records for stage in record.stages for row in stage.skipped_rows}
        other_records = [
            record if record.identity else _remove_from_record(record, files, items)
            for record in self.get_other_records(identities)
        ]
        return [record for record in (*other_records, *new_records) if not _is_empty(record)]

    @contextmanager
    def replace_records(self, records: list[InputRecord]) -> Iterator[None]:
        """Store both the old and the new records while the body writes the files, in case of a crash."""
        new_records = (record for record in records if record.identity)
        self.write_records(list(dict.fromkeys([*self.records, *new_records])))
        yield
        self.write_records(records)

    def write_records(self, records: list[InputRecord]) -> None:
        write_atomically(self._path, msgspec.json.encode(_StoredRecords(FORMAT, records)))


class CombinedResult:
    """The output of a command whose result depends on all its inputs together, such as a selection."""

    def __init__(
        self,
        output: OutputDirectory,
        identities: Sequence[InputIdentity],
        has_same_inputs: Callable[[], bool],
    ) -> None:
        """Refuse an output directory with the result of an input that `identities` do not include.

        A directory includes the paths below it. `has_same_inputs` decides from the published files when
        the records do not: version 0.3.0 wrote none, and a lock file names the same projects differently.
        """
        self._output, self._identities, self._manifest = output, identities, InputManifest(output)
        missing_names = self._find_missing_inputs()
        is_recorded = self._manifest.is_stored and not missing_names
        if output.get_published_files() and not is_recorded and not has_same_inputs():
            earlier_input = missing_names[0] if missing_names else "another input"
            raise InputError(
                f"{output.path}: holds the result of `argv {output.command}` for {earlier_input}, which "
                "would be lost; name that input too, or use another output directory"
            )

    def publish(self, files: Mapping[str, str | bytes], retained_files: Iterable[str] = ()) -> None:
        self._manifest.write_records([InputRecord(identity) for identity in self._identities])
        self._output.publish_files(files, retained_files)

    def _find_missing_inputs(self) -> list[str]:
        prefixes = tuple(f"{identity.identifiers[0]}/" for identity in self._identities)
        return [
            record.identity.name
            for record in self._manifest.get_other_records(self._identities)
            if record.identity and not record.identity.identifiers[0].startswith(prefixes)
        ]


def create_funnel_files(records: Iterable[InputRecord]) -> dict[str, str]:
    """Return funnel.csv and skipped.csv for all of `records` together."""
    return merge_stages(stage for record in records for stage in record.stages).render_csv_files()


def merge_stages(stage_records: Iterable[StageRecord], funnel: Funnel | None = None) -> Funnel:
    """Add one stage for each name in `stage_records` to `funnel`, or to a new one."""
    stages_by_name: defaultdict[str, list[StageRecord]] = defaultdict(list)
    for stage in stage_records:
        stages_by_name[stage.name].append(stage)
    funnel = funnel or Funnel()
    for name, stages in stages_by_name.items():
        rows = (row for stage in stages for row in stage.skipped_rows)
        skipped_items = [(item, Skipped(reason, detail)) for item, reason, detail in rows]
        funnel.record_stage(name, sum(stage.reached_count for stage in stages), skipped_items)
    return funnel


def read_published_csv(output: OutputDirectory, name: str) -> list[dict[str, str]]:
    """Return the rows of a CSV file that the command published, or no rows if there is no such file."""
    if name not in output.get_published_files():
        return []
    output.require_unedited([name])
    return list(csv.DictReader(io.StringIO((output.path / name).read_bytes().decode(errors="replace"))))


def _read_funnel(output: OutputDirectory) -> tuple[StageRecord, ...]:
    count_rows, skipped_rows = (read_published_csv(output, name) for name in FUNNEL_FILES)
    counts = {row["stage"]: int(row["count"]) for row in count_rows if row["outcome"] == "reached"}
    return tuple(
        StageRecord(
            name,
            count,
            tuple(
                (row["item"], row["reason"], row["detail"]) for row in skipped_rows if row["stage"] == name
            ),
        )
        for name, count in counts.items()
    )


def _remove_from_record(record: InputRecord, files: Collection[str], items: Collection[str]) -> InputRecord:
    remaining_files = tuple(file for file in record.files if file not in files)
    stages = tuple(
        StageRecord(
            stage.name,
            stage.reached_count if remaining_files else 0,
            tuple(row for row in stage.skipped_rows if row[0] not in items),
        )
        for stage in record.stages
    )
    return replace(record, files=remaining_files, stages=stages)


def _is_empty(record: InputRecord) -> bool:
    return not (record.identity or record.files or any(stage.skipped_rows for stage in record.stages))


def _escape_surrogates(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
