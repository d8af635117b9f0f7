"""An autonomous repair agent, as in RepairAgent (Bouzenia, Devanbu and Pradel, 2024).

A state machine limits the tools on offer. The prompt is rebuilt in each cycle from what they returned.
"""

import json
from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

from argv.core.errors import InputError
from argv.core.files import escape_surrogates
from argv.core.outcome import Skipped
from argv.llm.client import ModelClient
from argv.llm.messages import Exchange, Reply
from argv.llm.prompts import PROPERTY_DESCRIPTIONS, format_inputs, render_prompt
from argv.llm.replies import extract_json_object
from argv.repair.agent_tools import TaskInspector
from argv.repair.attempts import RepairAttempt, describe_validation
from argv.repair.localization import FaultLocalizer
from argv.repair.stage import RepairOutcome
from argv.repair.validation import PatchValidator

INVALID_COMMAND = "invalid command"

_MAX_INFORMATION_CHARACTERS = 12_000


class _State(StrEnum):
    UNDERSTAND = "understand the bug"
    COLLECT = "collect information"
    FIX = "try a fix"


class _Tool(NamedTuple):
    function: Callable[..., str]
    description: str
    parameters: dict[str, type]
    states: tuple[_State, ...]
    next_state: _State | None = None


class RepairAgent:
    def __init__(self, localizer: FaultLocalizer, validator: PatchValidator, client: ModelClient) -> None:
        self._validator, self._client, self._inspector = validator, client, TaskInspector(localizer)
        self._property_description = PROPERTY_DESCRIPTIONS[localizer.suite.property]
        self._tools = self._create_tools()
        self._state, self._hypothesis, self._last_command = _State.UNDERSTAND, "", ""
        self._information: dict[str, str] = {}  # each command's result, oldest first
        self._outcome: RepairOutcome | None = None

    def run_cycles(self, max_cycles: int) -> RepairAttempt:
        """Run until a patch has no counterexample, which the engine decides and not the model."""
        transcript = []
        for remaining_cycles in range(max_cycles, 0, -1):
            prompt = self._build_prompt(remaining_cycles)
            if isinstance(reply := self._client.request_reply(prompt), Skipped):
                transcript.append(Exchange(prompt, None, reply.reason, reply.detail))
                break
            transcript.append(Exchange(prompt, reply.text, *self._execute_reply(reply)))
            if self._outcome:
                break
        return RepairAttempt("agent", transcript, self._outcome)

    def _create_tools(self) -> dict[str, _Tool]:
        inspector, (understand, collect, fix) = self._inspector, _State
        line_range: dict[str, type] = {"file": str, "first_line": int, "last_line": int}
        return {
            "run_failing_inputs": _Tool(inspector.run_failing_inputs, "show failing runs", {}, (understand,)),
            "localize_fault": _Tool(
                inspector.localize_fault, "list suspicious lines", {}, (understand, collect)
            ),
            "read_lines": _Tool(inspector.read_lines, "read code", line_range, (understand, collect, fix)),
            "list_members": _Tool(
                inspector.list_members, "list methods and fields", {}, (understand, collect)
            ),
            "search_code": _Tool(inspector.search_code, "find lines", {"keyword": str}, (collect,)),
            "state_hypothesis": _Tool(
                self._state_hypothesis,
                "state the cause, to go on to fixing",
                {"hypothesis": str},
                (understand,),
                collect,
            ),
            "apply_patch": _Tool(
                self._apply_patch,
                "replace these lines and test; a rejected patch is reverted",
                line_range | {"code": str},
                (collect, fix),
                fix,
            ),
            "collect_information": _Tool(lambda: "Done.", "go back to searching", {}, (fix,), collect),
            "discard_hypothesis": _Tool(
                self._discard_hypothesis, "start over", {}, (collect, fix), understand
            ),
        }

    def _execute_reply(self, reply: Reply) -> tuple[str, str]:
        """Return the tool's name and result, or else the reason why no tool ran and the error message."""
        command = extract_json_object(reply.text)
        if command is None or not isinstance(name := command.get("tool"), str):
            self._last_command = 'Error: the reply was not a JSON object with a "tool".'
            return reply.failure_reason, self._last_command
        try:
            tool, arguments = self._resolve_command(name, command.get("arguments") or {})
            result = tool.function(**arguments)
        except InputError as error:
            self._last_command = f"Error: {error}"
            return INVALID_COMMAND, self._last_command
        call = f"{name} {json.dumps(arguments)}"
        is_repeated = self._information.pop(call, None) is not None
        self._information[call], self._state = result, tool.next_state or self._state
        self._last_command = call + ("\nIt was a repetition; call another tool." if is_repeated else "")
        return name, result

    def _resolve_command(self, name: str, arguments: object) -> tuple[_Tool, dict[str, Any]]:
        if (tool := self._tools.get(name)) is None or self._state not in tool.states:
            raise InputError(f"{json.dumps(name[:50])} is not a tool of this state")
        if not isinstance(arguments, dict) or not tool.parameters.keys() <= arguments.keys():
            raise InputError(f"{name} needs the arguments {{{', '.join(tool.parameters)}}}")
        values: dict[str, Any] = {}
        for parameter, value_type in tool.parameters.items():
            try:
                value = arguments[parameter]
                value = escape_surrogates(value) if isinstance(value, str) else value
                values[parameter] = msgspec.convert(value, value_type, strict=False)
            except msgspec.ValidationError:
                raise InputError(f"{parameter} must have the type {value_type.__name__}") from None
        return tool, values

    def _state_hypothesis(self, hypothesis: str) -> str:
        self._hypothesis = hypothesis
        return "Done."

    def _discard_hypothesis(self) -> str:
        self._hypothesis = ""
        return "Done."

    def _apply_patch(self, file: str, first_line: int, last_line: int, code: str) -> str:
        result = self._validator.validate_patch(
            self._inspector.replace_lines(file, first_line, last_line, code)
        )
        if isinstance(result, RepairOutcome):
            self._outcome = result
        reason, detail, inputs = describe_validation(result)
        counterexample = "" if inputs is None else f", with the inputs {format_inputs(inputs)}"
        return f"{reason}: {detail}{counterexample}" if detail else reason

    def _build_prompt(self, remaining_cycles: int) -> str:
        entries = [f"> {call}\n{result}" for call, result in self._information.items()]
        while len(entries) > 1 and sum(map(len, entries)) > _MAX_INFORMATION_CHARACTERS:
            del entries[0]
        tools = (
            f"- {name}({', '.join(tool.parameters)}): {tool.description}"
            for name, tool in self._tools.items()
            if self._state in tool.states
        )
        return render_prompt(
            "agent",
            property=self._property_description,
            files=self._inspector.describe_files(),
            information="\n".join(entries) or "None yet.",
            hypothesis=self._hypothesis or "None yet.",
            last_command=self._last_command or "None yet.",
            state=self._state,
            remaining_cycles=remaining_cycles,
            tools="\n".join(tools),
        )
