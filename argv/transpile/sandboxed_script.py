"""Runs an untrusted Python program. Its text is executed inside the sandbox, and it is never imported.

Standard input has the program and the calls as JSON. Standard output gets one JSON result for each call.
"""

import ast
import json
import os
import sys
from types import CodeType, FrameType
from typing import Any

MAX_STEPS = 20_000
MAX_VALUE_LENGTH = 1_000
FILE_NAME = "<program>"


class StepLimitExceeded(BaseException):
    pass


def to_json_value(value: object) -> object:
    """Raise OverflowError for an integer that no Java type holds, and TypeError for other such values."""
    if isinstance(value, list | tuple):
        return [to_json_value(item) for item in value]
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError
    if value is None or isinstance(value, int | float | str):
        return value
    raise TypeError


def run_call(code: CodeType, function_name: str | None, arguments: list[Any]) -> dict[str, object]:
    step_count = 0

    def count_step(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal step_count
        if (step_count := step_count + 1) > MAX_STEPS:
            raise StepLimitExceeded
        return count_step if frame.f_code.co_filename == FILE_NAME else None

    namespace: dict[str, Any] = {"__name__": "program" if function_name else "__main__"}
    try:
        sys.settrace(count_step)
        try:
            exec(code, namespace)
            result = namespace[function_name](*arguments) if function_name else None
        finally:
            sys.settrace(None)
    except StepLimitExceeded, RecursionError, MemoryError:
        return {"ending": "limit"}
    except BaseException as error:
        ending = "assertion" if isinstance(error, AssertionError) else "exception"
        return {"ending": ending, "detail": type(error).__name__}
    try:
        values = to_json_value([result, *arguments])
    except OverflowError:
        return {"ending": "limit"}
    except TypeError, RecursionError:
        values = None
    is_comparable = step_count <= MAX_STEPS and len(json.dumps(values)) <= MAX_VALUE_LENGTH
    return {"ending": "ok", "values": values if is_comparable else None}


def main() -> None:
    request = json.load(sys.stdin)
    result_file = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    tree = ast.parse(request["source"])
    module_code = compile(tree, FILE_NAME, "exec")
    tree.body = [tree.body[index] for index in request["definition_indices"]]
    definition_code = compile(tree, FILE_NAME, "exec")
    with result_file:
        results = [
            run_call(definition_code if name else module_code, name, arguments)
            for name, arguments in request["calls"]
        ]
        json.dump(results, result_file)


if __name__ == "__main__":
    main()
