"""Parse the output of JBMC with `--json-ui --stop-on-fail`: its outcome, and the inputs in its trace."""

import json
import re
import struct
from collections.abc import Iterator
from typing import Any, Literal, cast

from msgspec import Struct

from argv.java.verifier import NONDET_TYPES, VERIFIER
from argv.tasks.records import Input, InputType

MAX_STRING_LENGTH = 1 << 16

_NONDET_RESULT = re.compile(rf"{re.escape(VERIFIER)}\.(nondet\w+):\(\).*#return_value")
_UNWINDING = re.compile(r"\.(unwind\.\d+|recursion)$")


class JbmcResult(Struct, frozen=True):
    """`unwinding` means that a loop or a recursion can exceed the unwinding bound.

    `inputs` cause the violation in JBMC's model of the program; on a JVM they may not.
    """

    outcome: Literal["success", "violation", "unwinding", "stopped"]
    inputs: tuple[Input, ...] | None = None
    reason: str = ""


def parse_result(output: str) -> JbmcResult:
    try:
        messages = json.loads(output, strict=False)
    except ValueError:
        return JbmcResult("stopped", reason="JBMC's output is truncated")
    if failure := next((message for message in messages if "trace" in message), None):
        if _UNWINDING.search(failure["property"]):
            return JbmcResult("unwinding")
        return JbmcResult("violation", _extract_inputs(failure["trace"]), failure["description"])
    errors = [message["messageText"] for message in messages if message.get("messageType") == "ERROR"]
    if not errors and messages[-1:] == [{"cProverStatus": "success"}]:
        return JbmcResult("success")
    return JbmcResult("stopped", reason=f"JBMC failed: {' '.join(' '.join(errors).split())[:300]}")


def _extract_inputs(trace: list[dict[str, Any]]) -> tuple[Input, ...] | None:
    try:
        return tuple(_parse_nondet_results(trace))
    except KeyError, ValueError:  # JBMC omits values that are too large
        return None


def _parse_nondet_results(trace: list[dict[str, Any]]) -> Iterator[Input]:
    lengths: dict[str, int] = {}
    characters: list[dict[str, Any]] = []
    for step in trace:
        target, value = step.get("lhs", ""), step.get("value", {})
        if "elements" in value:
            characters = value["elements"]
        elif target.endswith(".length") and "binary" in value:
            lengths[target.removesuffix(".length")] = int(value["binary"], 2)
        elif (call := _NONDET_RESULT.fullmatch(target)) and call[1] in NONDET_TYPES:
            kind = cast(InputType, NONDET_TYPES[call[1]])
            if kind == "String":
                yield Input(kind, _decode_string(characters, lengths[value["data"]]))
            else:
                yield Input(kind, _decode_primitive(kind, value["binary"]))
            characters = []


def _decode_string(characters: list[dict[str, Any]], length: int) -> str:
    if length > MAX_STRING_LENGTH:
        raise ValueError("the string is too long")
    codes = {cell["index"]: int(cell["value"].get("binary", "0"), 2) for cell in characters}
    units = struct.pack(f">{length}H", *(codes.get(index, ord("?")) for index in range(length)))
    return units.decode("utf-16-be", "replace")


def _decode_primitive(kind: InputType, bits: str) -> str:
    data = int(bits, 2).to_bytes(len(bits) // 8, "big")
    if kind == "boolean":
        return "true" if any(data) else "false"
    if kind not in ("float", "double"):
        return str(int.from_bytes(data, "big", signed=kind != "char"))
    (number,) = struct.unpack(">f" if kind == "float" else ">d", data)
    digits = f"{number:.9g}" if kind == "float" else repr(number)
    return digits.replace("inf", "Infinity").replace("nan", "NaN")
