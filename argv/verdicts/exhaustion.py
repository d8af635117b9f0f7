"""Evidence by exhaustion: every path, on both JDKs, with assertions on and off, and under each `Nudge`."""

from collections.abc import Sequence

from msgspec.structs import replace

from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK
from argv.tasks.records import NO_RUNTIME_EXCEPTION, Evidence, Input, Property
from argv.verdicts.cross_check import find_disagreement
from argv.verdicts.runs import NUDGES, VIOLATION, Batch, Conditions, CoveringPath
from argv.verdicts.session import Session

_NUDGE_SUFFIX = " if Math's last bit changes"


class Exhaustion:
    """Runs all passes on construction.

    Each property is then in `verdicts`, in `objections` or, if it has too many paths, in `unfinished`.
    """

    def __init__(self, session: Session, properties: Sequence[Property]) -> None:
        self.objections: dict[Property, str] = {}
        self.unfinished: dict[Property, str] = {}
        self.failing_inputs: list[tuple[Input, ...]] = []
        self._remaining_properties = list(properties)
        self._run_count = 0
        self._covering_paths: dict[tuple[int, bool], tuple[CoveringPath, ...]] = {}  # by JDK and assertions
        for major in (CURRENT_JDK, OLDEST_JDK):
            self._exhaust_on_jdk(session.with_allow_list().with_jdk(major))
        for major in (CURRENT_JDK, OLDEST_JDK):
            self._cross_check_paths(session.with_jdk(major))
        self.verdicts = {
            name: Evidence(True, "exhaustion", runs=self._run_count) for name in self._remaining_properties
        }

    def _cross_check_paths(self, session: Session) -> None:
        """Withdraw the remaining properties for which uninstrumented classes give another result."""
        for assertions in (True, False):
            names = [n for n in self._remaining_properties if assertions or n == NO_RUNTIME_EXCEPTION]
            if not names:
                return
            # If the pass with assertions off was skipped, it must match the pass with assertions on.
            paths = self._covering_paths.get((session.major, assertions))
            paths = paths or self._covering_paths[session.major, True]
            if disagreement := find_disagreement(session, paths, assertions=assertions):
                for name in names:
                    self.objections[name] = disagreement
                    self._remaining_properties.remove(name)

    def _exhaust_on_jdk(self, session: Session) -> None:
        reason_suffix = "" if session.major == CURRENT_JDK else f" on JDK {session.major}"
        if (
            self._exhaust_assertion_modes(session, Conditions(), reason_suffix)
            and session.major == CURRENT_JDK
        ):
            for nudge in NUDGES:
                self._exhaust_assertion_modes(session, Conditions(nudge=nudge), _NUDGE_SUFFIX)

    def _exhaust_assertion_modes(self, session: Session, conditions: Conditions, reason_suffix: str) -> bool:
        """Return whether a run called a loosely specified method of Math."""
        if not self._remaining_properties:
            return False
        batches = [self._run_pass(session, conditions, list(self._remaining_properties), reason_suffix)]
        if batches[0].assertions_matter and NO_RUNTIME_EXCEPTION in self._remaining_properties:
            assertions_off = replace(conditions, assertions=False)
            batches.append(self._run_pass(session, assertions_off, [NO_RUNTIME_EXCEPTION], reason_suffix))
        return any(batch.loose_math for batch in batches)

    def _run_pass(
        self, session: Session, conditions: Conditions, names: list[Property], reason_suffix: str
    ) -> Batch:
        batch = session.exhaust_paths(conditions, until=names, select_paths=True)
        if conditions.nudge == "none":
            self._covering_paths[session.major, conditions.assertions] = batch.covering_paths
        self._run_count = self._run_count or batch.count
        for name in names:
            if name in batch.doubts:
                self.objections[name] = batch.doubts[name] + reason_suffix
                self.failing_inputs += [run.inputs for run in batch.examples.get(VIOLATION[name], ())]
            elif not batch.complete:
                self.unfinished[name] = batch.stopped
            else:
                continue
            self._remaining_properties.remove(name)
        return batch
