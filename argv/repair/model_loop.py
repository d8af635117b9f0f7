"""Counterexample-guided repair by a language model, as in Orvalho, Janota and Manquinho (AAAI 2025)."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from argv.core.outcome import Skipped
from argv.java.syntax import insert_text, replace_node
from argv.llm.client import ModelClient
from argv.llm.messages import MALFORMED_REPLY, Exchange, Message
from argv.llm.prompts import PROPERTY_DESCRIPTIONS, format_inputs, format_program, render_prompt
from argv.llm.replies import extract_java_blocks
from argv.mutation.instrumented_copies import apply_file_edits
from argv.mutation.sites import MutationSite
from argv.repair.attempts import RepairAttempt, describe_validation
from argv.repair.localization import FaultLocalizer
from argv.repair.rewritable_code import build_hiding_edits, merge_members
from argv.repair.stage import RepairOutcome
from argv.repair.validation import PatchValidator
from argv.tasks.records import Input

# How the fault's location is shown, then `-ce` if counterexamples are shown. The portfolio uses this order.
PROMPT_CONFIGURATIONS = ("sketch-ce", "sketch", "plain-ce", "plain", "fixme-ce", "fixme")

_NO_DIAGNOSIS = "no diagnosis"


class ModelRepairLoop:
    def __init__(
        self, localizer: FaultLocalizer, validator: PatchValidator, client: ModelClient, max_rounds: int
    ) -> None:
        self._localizer, self._validator, self._client = localizer, validator, client
        self._max_rounds = max_rounds

    def run_portfolio(self) -> Iterator[RepairAttempt]:
        """Run the configurations in order, until one yields a repair."""
        for name in PROMPT_CONFIGURATIONS:
            yield (attempt := self.run_configuration(name))
            if attempt.is_repaired:
                return

    def run_configuration(self, name: str) -> RepairAttempt:
        location_style, _, suffix = name.partition("-")
        if location_style != "plain" and not self._faulty_sites:
            return RepairAttempt(name, [Exchange("", None, _NO_DIAGNOSIS)], None)
        shows_counterexamples = bool(suffix)
        prompt = self._build_first_prompt(location_style, shows_counterexamples)
        history: list[Message] = []
        transcript: list[Exchange] = []
        for _ in range(self._max_rounds):
            if isinstance(reply := self._client.request_reply(prompt, history), Skipped):
                transcript.append(Exchange(prompt, None, reply.reason, reply.detail))
                break
            proposal = merge_members(self._localizer.layout, extract_java_blocks(reply.text))
            result = self._validator.validate_patch(proposal)
            reason, detail, inputs = describe_validation(result)
            reason = reply.failure_reason if reason == MALFORMED_REPLY else reason
            transcript.append(Exchange(prompt, reply.text, reason, detail))
            if isinstance(result, RepairOutcome):  # without a counterexample there is no feedback to give
                return RepairAttempt(name, transcript, result)
            history += Message("user", prompt), Message("assistant", reply.text)
            counterexample = (
                _format_counterexample(inputs) if shows_counterexamples and inputs is not None else ""
            )
            prompt = render_prompt("repair_feedback", reason=detail, counterexample=counterexample)
        return RepairAttempt(name, transcript, None)

    @cached_property
    def _faulty_sites(self) -> Sequence[MutationSite]:
        """The sites of the best diagnosis outside the harness."""
        diagnoses = self._localizer.rank_diagnoses(self._localizer.find_diagnoses()[1])
        return next((d.sites for d in diagnoses if not any(site.in_harness for site in d.sites)), ())

    def _build_first_prompt(self, location_style: str, shows_counterexample: bool) -> str:
        layout, suite = self._localizer.layout, self._localizer.suite
        edits, hints = [], []
        if location_style != "plain":
            hints.append(render_prompt(f"repair_{location_style}"))
            edits = [
                (site.file, replace_node(site.node, f"@ HOLE {number} @"))
                if location_style == "sketch"
                else (site.file, insert_text(site.node.end_byte, " /* FIXME */"))
                for number, site in enumerate(self._faulty_sites, 1)
            ]
        if shows_counterexample:
            hints.append(_format_counterexample(suite.failing[0].inputs))
        program = apply_file_edits(layout.program, [*edits, *build_hiding_edits(layout)])
        return render_prompt(
            "repair",
            program=format_program(program),
            property=PROPERTY_DESCRIPTIONS[suite.property],
            hints="".join(f"{hint}\n" for hint in hints),
        )


def _format_counterexample(inputs: tuple[Input, ...]) -> str:
    return render_prompt("repair_counterexample", inputs=format_inputs(inputs))
