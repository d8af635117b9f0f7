"""The verifier of the model-based repair loops: it decides whether a proposed program is a repair."""

from typing import NamedTuple

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.java.program import Program
from argv.labeling.finalization import format_changed_files, resolve_task_verdicts
from argv.labeling.settings import LabelSettings
from argv.mutation.input_suite import satisfies_property
from argv.mutation.schemata import Schemata
from argv.mutation.sites import SiteIndex
from argv.repair.cegis import get_reached_assertions
from argv.repair.localization import FaultLocalizer
from argv.repair.rewritable_code import COMPILE_ERROR, restrict_changes
from argv.repair.stage import RepairOutcome
from argv.tasks.records import Input, Lineage, TaskRecord
from argv.variants.derivation import derive_child_task, find_first_changed_line
from argv.verdicts.engine import Run, Trial

STILL_FAILS, SKIPS_ASSERTION = "still fails", "skips an assertion"


class PatchRejection(NamedTuple):
    """`inputs` is a counterexample to the patched program, if the rejection has one."""

    reason: str
    detail: str
    inputs: tuple[Input, ...] | None = None


class PatchValidator:
    """Checks the edit rules, then the known inputs, and then asks the engine for evidence."""

    def __init__(
        self, original: TaskRecord, localizer: FaultLocalizer, settings: LabelSettings, model: str
    ) -> None:
        self._original, self._settings, self._model = original, settings, model
        self._layout, self._suite = localizer.layout, localizer.suite
        self._known_inputs = [run.inputs for run in (*self._suite.failing, *self._suite.passing)]
        self._original_copy = Schemata(self._layout, [], settings.engine)
        self._results: dict[str, RepairOutcome | PatchRejection] = {}

    def validate_patch(self, proposal: Program | Skipped) -> RepairOutcome | PatchRejection:
        program = proposal if isinstance(proposal, Skipped) else restrict_changes(self._layout, proposal)
        if isinstance(program, Skipped):
            return PatchRejection(program.reason, program.detail)
        if (digest := program.compute_sha256()) not in self._results:
            try:
                self._results[digest] = self._validate_program(program)
            except InputError as error:
                self._results[digest] = PatchRejection(COMPILE_ERROR, str(error))
        return self._results[digest]

    def _validate_program(self, unformatted_program: Program) -> RepairOutcome | PatchRejection:
        program = format_changed_files(unformatted_program, self._original.program, self._settings)
        if isinstance(program, Skipped):
            return PatchRejection(COMPILE_ERROR, program.detail)
        child = derive_child_task(self._original, program, self._build_lineage(program))
        if rejection := self._check_known_inputs(child):
            return rejection
        property_name = self._suite.property
        repaired = resolve_task_verdicts(child, self._settings, required_property=property_name)
        if isinstance(repaired, Skipped):
            return RepairOutcome(child, repaired.detail)
        evidence = repaired.metadata.verdicts[property_name]
        if evidence.inputs is None:
            return RepairOutcome(repaired)
        self._known_inputs.append(evidence.inputs)
        return PatchRejection(STILL_FAILS, f"a run ends in {evidence.failure}", evidence.inputs)

    def _check_known_inputs(self, child: TaskRecord) -> PatchRejection | None:
        """Each input must reach the assertions that it reached before, and end normally or as before."""
        trials = [Trial(inputs) for inputs in self._known_inputs]
        original_runs, patched_runs = (
            copy.session.run_many(trials).runs
            for copy in (self._original_copy, Schemata(SiteIndex(child), [], self._settings.engine))
        )
        for before, after in zip(original_runs, patched_runs, strict=True):
            if not self._is_acceptable_ending(before, after):
                ending = "a failed assumption" if after.ending == "assume" else after.detail or after.ending
                prefix = "exceeds the limit on" if after.ending == "limit" else "ends in"
                return PatchRejection(STILL_FAILS, f"a run {prefix} {ending}", before.inputs)
            if not get_reached_assertions([after]) >= get_reached_assertions([before]):
                return PatchRejection(SKIPS_ASSERTION, "a run no longer reaches an assertion", before.inputs)
        return None

    def _is_acceptable_ending(self, before: Run, after: Run) -> bool:
        is_unchanged = (after.ending, after.detail) == (before.ending, before.detail)
        return self._suite.is_passing(after) or (
            is_unchanged and satisfies_property(after, self._suite.property)
        )

    def _build_lineage(self, program: Program) -> Lineage:
        original_files = self._original.program.files
        path = next(path for path, text in program.files.items() if text != original_files[path])
        line = find_first_changed_line(original_files[path], program.files[path], self._settings)
        return Lineage(self._original.name, "repair", f"a patch proposed by {self._model}", path, line)
