"""`argv predict` against a scripted server."""

import csv
import json

import pytest

from argv import api
from tests.llm.fixtures import build_completion
from tests.llm.samples import SAFE_TASK, UNSAFE_TASK


@pytest.fixture
def tasks(write_task):
    """The labels are wrong on purpose, and a comment states the answer."""
    write_task("Safe", SAFE_TASK, {"valid-assert": False})
    commented_task = UNSAFE_TASK.replace("class Code {", "class Code { // fails for -1")
    return write_task("Unsafe", commented_task, {"valid-assert": True}).parent


def test_outcome_questions_are_balanced_and_changed_answers_are_counted(tasks, start_server, tmp_path, cli):
    def answer_question(prompt):
        if "v1" in prompt:
            return build_completion("=Let me think", "length")
        return "FAIL" if "in order: -1\n" in prompt and "-1 > n" not in prompt else "PASS"

    server, output_directory = start_server(answer_question), tmp_path / "out"
    result = api.predict(tasks, output_directory, **server.options, jbmc=False, jobs=1)
    rows = {row.mutation: row for row in result.rows}
    assert [(row.count, row.accuracy, row.changed) for row in result.rows] == [
        (2, 1.0, 0), (2, 0.0, 2), (2, 0.5, 1), (0, None, 0), (0, None, 0), (0, None, 0),
    ]  # fmt: skip
    assert rows["rename"].outcomes == {"truncated reply": 2}
    assert rows["mirror"].interval[0] < 0.5 < rows["mirror"].interval[1]
    assert not any("fails for" in prompt for prompt in server.prompts)
    with (output_directory / "predictions.csv").open() as file:
        assert "'=Let me think" in {row["reply"] for row in csv.DictReader(file)}

    arguments = ["predict", tasks, "-o", output_directory, *server.flags, "--no-jbmc", "-j", 1]
    document = json.loads(cli(*arguments, "--json").stdout)
    assert document["rows"][0].items() >= {"model": "scripted", "mutation": None, "accuracy": 1.0}.items()
    assert document["usage"][0]["cached_requests"] == len(server.requests) == 6


def test_verdicts_come_from_evidence_and_not_from_labels(tasks, start_server, tmp_path):
    server = start_server(lambda prompt: "UNSAFE" if "< -1" in prompt or "-1 >" in prompt else "SAFE")
    options = {**server.options, "question": "verdict", "jbmc": False, "jobs": 1}
    result = api.predict(tasks, tmp_path / "out", **options, llm_budget=4 * 110)
    assert [(row.count, row.accuracy) for row in result.rows[:3]] == [(2, 1.0), (1, 1.0), (1, 1.0)]
    assert result.rows[1].outcomes == {"correct": 1, "token budget exhausted": 1}
    assert api.predict(tasks / "Safe.yml", tmp_path / "out", **options).rows == []
