"""`argv repair --llm` against a scripted server."""

import json

import pytest

from argv import api
from argv.core.errors import InputError
from argv.java.program import Program
from argv.mutation.sites import SiteIndex
from argv.repair.rewritable_code import merge_members, restrict_changes
from argv.tasks.reader import find_tasks
from argv.tasks.records import TaskRecord
from tests.llm.fixtures import build_completion
from tests.llm.samples import CORRECT_BODY, FAULTY_BODY, SAFE_TASK, UNSAFE_TASK, build_task


def format_reply(body):
    return f"Here is the fix:\n```java\nstatic int clamp(int n) {{ {body} }}\n```"


def format_command(tool, **arguments):
    return json.dumps({"thoughts": "", "tool": tool, "arguments": arguments})


def test_errors_and_counterexamples_are_fed_back_until_evidence_accepts(write_task, start_server, tmp_path):
    server = start_server(
        build_completion("```java\nstatic int clamp(int n) { if", "length"),
        format_reply("return m;"),
        format_reply("return n == 7 ? 0 : Math.max(n, 0);"),
        format_reply(f"// SPDX-License-Identifier: MIT\n{CORRECT_BODY}"),
    )
    output_directory = tmp_path / "out"
    result = api.repair(
        write_task("Clamp", UNSAFE_TASK), output_directory, **server.options, rounds=4, jbmc=False
    )
    (attempt,) = result.attempts
    assert attempt.outcomes == ["truncated reply", "compile error", "still fails", "repaired"]
    assert "if (@ HOLE 1 @)" in server.prompts[0]
    assert "return: -1" in server.prompts[0]
    assert "cannot find symbol" in server.prompts[2]
    assert "return: 7" in server.prompts[3]
    assert find_tasks(output_directory)[1].read_program() == Program.of(SAFE_TASK)
    assert result.tasks[1].verdicts["valid-assert"].by == "exhaustion"


def test_all_configurations_run_and_a_failure_writes_only_a_transcript(write_task, start_server, tmp_path):
    source = UNSAFE_TASK + "\nclass Reference {\n  static int secret = 1;\n}\n"
    server, output_directory = start_server("I cannot help."), tmp_path / "out"
    options = {"prompts": "all", "rounds": 1, "protect": "Reference", "jbmc": False}
    result = api.repair(write_task("Clamp", source), output_directory, **server.options, **options)
    assert (result.status, result.note) == (
        "not repaired",
        "no proposal of the model is a repair: 6 x malformed reply",
    )
    for attempt, prompt in zip(result.attempts, server.prompts, strict=True):
        features = (
            "HOLE" in prompt,
            "n < -1 /* FIXME */" in prompt,
            "fails when" in prompt,
            "secret" in prompt,
        )
        assert features == ("sketch" in attempt.name, "fixme" in attempt.name, "-ce" in attempt.name, False)
    assert len(json.loads((output_directory / "transcripts/Clamp.json").read_text())) == 6
    assert not (output_directory / "java").exists()


def test_patch_that_avoids_an_assertion_is_rejected(write_task, start_server, tmp_path):
    body = FAULTY_BODY.replace("return n;", "assert n >= 0;\n    return n;")
    source = build_task(body).replace("assert Code.clamp(n) == Math.max(n, 0)", "Code.clamp(n)")
    server = start_server(
        format_reply(f"if (n == -1) {{ return n; }} {body}"), format_reply(f"int x = 1 / (n + 1); {body}")
    )
    options = {"prompts": "plain", "rounds": 2, "jbmc": False}
    result = api.repair(write_task("Clamp", source), tmp_path / "out", **server.options, **options)
    assert result.attempts[0].outcomes == ["skips an assertion", "still fails"]


GUARDED_BODY = "int before = n; n++; assert n > before; return n;"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("public static void main(String[] args) {}", "belongs to the harness"),
        ("static boolean isValid(int n) { return true; }", "belongs to the harness or the specification"),
        ("static int max(int a, int b) { return a; }", "is not in the program"),
        (GUARDED_BODY.replace("n > before", "n >= before"), "an assertion"),
        (GUARDED_BODY.replace("before = n", "before = -99"), "an assertion"),
        (GUARDED_BODY.replace("assert", "if (n > 0) assert"), "an assertion"),
        (f"Verifier.assume(n > 0); {GUARDED_BODY}", "a call of Verifier"),
        (f"Consumer<Boolean> c = Verifier::assume; {GUARDED_BODY}", "adds a use of Verifier"),
        (f"if (n < 0) throw new Error(); {GUARDED_BODY}", "adds a `throw`"),
        (f"class Math {{}} {GUARDED_BODY}", "adds a class"),
        (f'String s = "\\u0022; return 0; //"; {GUARDED_BODY}', "may hide code"),
    ],
)
def test_specification_and_harness_cannot_change(code, message):
    members = "\n  static boolean isValid(int n) { return n > 0; }"
    source = build_task(GUARDED_BODY, members).replace("assert Code", "assert Code.isValid(n) && Code")
    layout = SiteIndex(TaskRecord("Clamp", Program.of(source)))
    proposal = merge_members(
        layout, [code if code.endswith("}") else f"static int clamp(int n) {{ {code} }}"]
    )
    rejection = restrict_changes(layout, proposal) if isinstance(proposal, Program) else proposal
    assert message in rejection.detail


def test_agent_follows_the_state_machine_and_its_transcript_is_saved(write_task, start_server, tmp_path):
    line = {"file": "Main.java", "first_line": 13, "last_line": 13}
    server = start_server(
        "Hello",
        format_command("apply_patch", **line, code=""),
        format_command("read_lines", **line | {"file": "../Clamp.yml"}),
        format_command("run_failing_inputs"),
        format_command("localize_fault"),
        format_command("state_hypothesis", hypothesis="an overflow"),
        format_command("discard_hypothesis"),
        format_command("state_hypothesis", hypothesis="a wrong bound"),
        format_command("list_members"),
        format_command("search_code", keyword="clamp"),
        format_command("apply_patch", file="Main.java", first_line=7, last_line=7, code=""),
        format_command("apply_patch", **line, code="if (n < 2) {"),
        format_command("read_lines", **line),
        format_command("apply_patch", **line, code="if (n < 0) {"),
    )
    output_directory = tmp_path / "out"
    result = api.repair(
        write_task("Clamp", UNSAFE_TASK), output_directory, **server.options, agent=True, jbmc=False
    )
    assert (result.status, result.usage.requests) == ("repaired", 14)
    assert result.attempts[0].outcomes[:3] == ["malformed reply", "invalid command", "invalid command"]
    assert "apply_patch" not in server.prompts[0]
    assert all(len(request["messages"]) == 1 for request in server.requests)
    last_prompt = json.loads((output_directory / "transcripts/Clamp.json").read_text())["agent"][-1]["prompt"]
    for expected in (
        "With the inputs -1: java.lang.AssertionError at Main.java:7",
        "Main.java:13: if (n < -1) {",
        "Main.java:4-8: Main.main(String[]) (read-only)",
        "Main.java:12: static int clamp(int n) {",
        "forbidden change",
        "with the inputs 1",
        "13:     if (n < -1) {",
        "## Hypothesis\na wrong bound",
        "State: try a fix",
    ):
        assert expected in last_prompt


def test_model_options_are_validated(write_task, tmp_path):
    definition = write_task("Clamp", UNSAFE_TASK)
    with pytest.raises(InputError, match="need --llm"):
        api.repair(definition, tmp_path / "out", agent=True)
    with pytest.raises(InputError, match="--protect must be one of Code, Main, not 'Other'"):
        api.repair(definition, tmp_path / "out", protect="Other")
    assert "only the harness" in api.repair(definition, tmp_path / "out", protect="Code", jbmc=False).note
