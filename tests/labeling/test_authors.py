"""Properties that a project's tests and Javadoc state, from `generate` to the written tasks."""

import json
import os
import re
import subprocess

import pytest

from argv import api
from argv.java.toolchain import OLDEST_JDK, ensure_jdk

NOTICE = "// Copyright 2024 {}\n// SPDX-License-Identifier: MIT\npackage codec;\n"
RUN_LENGTH = """
public class RunLength {
  public static String shrink(String text) {
    StringBuilder out = new StringBuilder();
    int i = 0;
    while (i < text.length()) {
      int j = i;
      while (j < text.length() && text.charAt(j) == text.charAt(i)) { j++; }
      out.append(j - i).append(text.charAt(i));
      i = j;
    }
    return out.toString();
  }
}"""
EXPANDER = """
public class Expander {
  public static String expand(String code) {
    StringBuilder out = new StringBuilder();
    int count = 0;
    for (char c : code.toCharArray()) {
      if (c >= '0' && c <= '9') { count = count * 10 + (c - '0'); continue; }
      for (; count > 0; count--) { out.append(c); }
    }
    return out.toString();
  }
}"""
RUN_LENGTH_TEST = """
import static org.junit.Assert.assertEquals;
public class RunLengthTest {
  @org.junit.Test public void roundTrip() {
    String text = "aaabcc";
    assertEquals("*/ ``` $(touch x)", text, Expander.expand(RunLength.shrink(text)));
  }
}"""
TICKET = """
public class Ticket {
  private int seat;
  public void reserve(int seat) { this.seat = seat; }
  /** @return the checksum, between 0 and 9 */
  public int check(String code) {
    if (code.length() != 23 || code.charAt(7) != code.charAt(15)) { throw new IllegalArgumentException(); }
    int sum = 0;
    for (int i = 0; i < code.length(); i++) { sum = (sum + code.charAt(i)) % 10; }
    return sum;
  }
}"""
TICKET_TEST = """
import org.testng.Assert;
public class TicketTest {
  public void testChecksum() {
    Ticket ticket = new Ticket();
    ticket.reserve(12);
    Assert.assertEquals(ticket.check("QWERTYU#ASDFGHJ#ZXCVBNM"), 3);
  }
}"""


def write_project(directory):
    sources = {"RunLength": RUN_LENGTH, "Expander": EXPANDER, "Ticket": TICKET}
    tests = {"RunLengthTest": RUN_LENGTH_TEST, "TicketTest": TICKET_TEST}
    for root, holder, files in (("main", "Ada Coder", sources), ("test", "Tess Tester", tests)):
        (directory / "src" / root).mkdir(parents=True)
        for name, text in files.items():
            (directory / "src" / root / f"{name}.java").write_text(NOTICE.format(holder) + text)
    return directory


def read_evidence(out, name):
    return json.loads((out / "evidence" / f"{name}.json").read_text())


def read_program(out, name):
    return (out / "java/argv-mhe" / name / "Main.java").read_text()


@pytest.fixture(scope="module")
def candidates(tmp_path_factory):
    out = tmp_path_factory.mktemp("candidates")
    api.generate(write_project(tmp_path_factory.mktemp("codec")), out, jobs=1)
    return out


@pytest.fixture(scope="module")
def labeled(candidates, tmp_path_factory):
    out = tmp_path_factory.mktemp("tasks")
    return out, api.label(candidates, out, exclude=["*Expander*"], paths=500, jbmc=False, jobs=1)


def test_the_candidate_has_the_statement_its_callee_and_the_notice_of_the_test(candidates):
    (statement,) = read_evidence(candidates, "RunLength_shrink")["statements"]
    assert (statement["condition"], statement["line"]) == ("$0.equals(Expander.expand($result))", 9)
    program = read_program(candidates, "RunLength_shrink")
    assert "String expand(String code)" in program and "Tess Tester" in program
    assert "touch" not in program


def test_a_violated_round_trip_gives_an_unsafe_task_that_names_the_test(labeled):
    evidence = read_evidence(labeled[0], "RunLength_shrink")
    assert evidence["verdicts"]["valid-assert"]["verdict"] is False
    assert evidence["quality"]["has_author_property"] and evidence["quality"]["failure_rate"] <= 0.1
    assert [assertion["text"] for assertion in evidence["assertions"]] == [
        "text.equals(Expander.expand(result))"
    ]
    sheet = (labeled[0] / "review/RunLength_shrink.md").read_text()
    assert "generalized from the test at src/test/RunLengthTest.java:9" in sheet


def test_a_parser_gets_the_input_and_setup_of_its_test_and_the_range_of_its_javadoc(labeled):
    evidence, program = read_evidence(labeled[0], "Ticket_check"), read_program(labeled[0], "Ticket_check")
    sources = {assertion["text"]: assertion["source"] for assertion in evidence["assertions"]}
    assert sources["result >= 0 && result <= 9"].startswith("stated by the Javadoc in src/main/Ticket.java")
    assert evidence["verdicts"]["valid-assert"]["verdict"] is True
    assert "QWERTYU#ASDFGHJ#ZXCVBNM" in program and "ticket.reserve(seat)" in program


def test_the_possible_bug_has_a_reproducer_that_needs_only_a_jdk(labeled, tmp_path):
    out, result = labeled
    (bug,) = result.possible_bugs
    assert bug.statement.method == "RunLength.shrink(String)" and re.search(r"\d", bug.inputs[0])
    script = re.search(r"^(`{3,})sh\n(.*)^\1$", (out / bug.file).read_text(), re.DOTALL | re.MULTILINE)[2]
    environment = {"PATH": f"{ensure_jdk(OLDEST_JDK).home}/bin:{os.defpath}", "TMPDIR": str(tmp_path)}
    process = subprocess.run(
        ["sh", "-c", script], env=environment, capture_output=True, text=True, check=False
    )
    assert "java.lang.AssertionError" in process.stderr


def test_the_journal_notices_a_changed_test_and_a_test_under_another_license_is_not_used(tmp_path):
    project, out = write_project(tmp_path / "codec"), tmp_path / "out"
    test_file = project / "src/test/RunLengthTest.java"
    api.generate(project, out, jobs=1)
    test_file.write_text(test_file.read_text().replace("aaabcc", "xxyz"))
    api.generate(project, out, jobs=1)
    assert {"parameter": "text", "values": ["xxyz"]} in read_evidence(out, "RunLength_shrink")["examples"]
    test_file.write_text(test_file.read_text().replace("MIT", "GPL-3.0-only"))
    api.generate(project, out, jobs=1)
    assert read_evidence(out, "RunLength_shrink").keys().isdisjoint(["statements", "examples"])
