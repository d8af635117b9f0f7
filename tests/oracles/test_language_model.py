"""`--llm` on `label` and `run`, against a scripted server."""

import json

import pytest

from argv import api
from argv.core.errors import InputError
from tests.llm.samples import CANDIDATE


def test_proposals_pass_the_same_filters_and_impure_text_is_dropped(write_task, start_server):
    server = start_server(
        "Here they are:\n"
        "1. `roundDown`: `result % 4 == 0 && result <= n && n - result < 4`\n"
        "- main: assert result > 100;\n"
        "main: undeclared > 0\n"
        "main: result++ > 0\n"
        "main: Code.countCall() == 0\n"
        "main: true); Verifier.assume(false\n"
        "main: true; int x = 0\n"
        "other: true\n"
    )
    definition = write_task("Round", CANDIDATE)
    result = api.label(definition, explain=True, paths=200, jbmc=False, jobs=1, **server.options)
    proposals = [p for p in result.explanations[0].proposals if "language model scripted" in p.source]
    assert {(p.condition, p.status == "accepted") for p in proposals} >= {
        ("rounded % 4 == 0 && rounded <= n && n - rounded < 4", True),
        ("result > 100", False),
        ("undeclared > 0", False),
    }
    assert not any(text in p.condition for p in proposals for text in ("++", "countCall", "true"))
    assert (result.usage.requests, result.usage.outcomes) == (1, {"proposed assertions": 1})


def test_run_locks_the_model_but_not_the_server(start_server, tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "Code.java").write_text("public " + CANDIDATE[CANDIDATE.index("class Code") :])
    server, lock_file = start_server("No idea."), tmp_path / "out" / "run.lock"
    options = {"model": "MiniLM", "twins": False, "jbmc": False, "jobs": 1}
    result = api.run(project, tmp_path / "out", 1, **options, **server.options, llm_max_tokens=9)
    assert result.usage.outcomes == {"malformed reply": len(server.requests)}
    assert json.loads(lock_file.read_text())["settings"]["llm"]["max_tokens"] == 9
    assert server.url not in lock_file.read_text()
    with pytest.raises(InputError, match="queried scripted"):
        api.run(out=tmp_path / "again", locked=lock_file)
