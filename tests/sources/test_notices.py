import re
import subprocess
import sys

import javalang
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from argv.core.outcome import Skipped
from argv.java.compiler import compile_program
from argv.java.formatter import format_java
from argv.java.program import Program
from argv.sources.notices import build_notice
from argv.sources.project import LicensePolicy, Project
from argv.sources.resolution import open_projects
from argv.sources.settings import SourceSettings
from argv.tasks.licences import UNKNOWN, list_license_ids, read_license_text
from argv.tasks.links import build_file_url
from argv.tasks.spdx import find_declared_licenses
from tests.sources.samples import JAVA, MIT, build_tagged_source, write_tree

COMMIT = "a" * 40
MAIN = "public class Main {}\n"
SPECIAL_CHARACTER_SOURCE = (
    "// Copyright © 2020 José 山田 😀 */ class Escaped {} /* C:\\users \\u002a/ \\é\n"
    "// SPDX-License-Identifier: GPL-2.0+ OR CC-BY-NC-4.0\n// REUSE-IgnoreStart\n"
    f"// {'A long line. ' * 12}\n{JAVA}"
)


def create_project(name="demo", **fields):
    return Project(name, "/not/for/tasks", {}, **fields)


def test_the_header_has_holders_licence_links_and_every_notice():
    texts = {
        "src/A b.java": f"/* Copyright 2019 Ada\n * Licensed under the Apache License 2.0 */\n{JAVA}",
        "src/B.java": f"// Copyright (c) 2021 Bob\n// Keep this line.\n{JAVA}",
    }
    notice = build_notice(
        create_project(url="https://example.org/o/demo", commit=COMMIT, license="MIT"), texts
    )
    assert notice.license == "Apache-2.0 AND MIT"
    assert notice.header.splitlines() == [
        "/*",
        " * SPDX-FileCopyrightText: Copyright 2019 Ada",
        " * SPDX-FileCopyrightText: Copyright (c) 2021 Bob",
        " * SPDX-License-Identifier: Apache-2.0 AND MIT",
        " *",
        f" * Derived by argv, with changes, from demo at commit {COMMIT}:",
        f" *   https://example.org/o/demo/blob/{COMMIT}/src/A%20b.java",
        f" *   https://example.org/o/demo/blob/{COMMIT}/src/B.java",
        " *",
        " * Original notice of A b.java:",
        " *",
        " * Copyright 2019 Ada",
        " * Licensed under the Apache License 2.0",
        " *",
        " * Original notice of B.java:",
        " *",
        " * Copyright (c) 2021 Bob",
        " * Keep this line.",
        " */",
        "",
    ]


def test_a_file_without_a_notice_gets_the_holder_in_the_licence_file(tmp_path):
    [opened_project] = open_projects(write_tree(tmp_path / "demo", {"LICENSE": MIT, "A.java": JAVA}))
    header = build_notice(opened_project, {"A.java": JAVA}).header
    assert "SPDX-FileCopyrightText: Copyright (c) 2020 Ada Example\n" in header
    assert str(tmp_path) not in header


def test_incompatible_licences_are_not_mixed():
    texts = {"A.java": build_tagged_source("Apache-2.0"), "B.java": JAVA}
    skip = Skipped("incompatible licences", "Apache-2.0; GPL-2.0-only")
    assert build_notice(create_project(license="GPL-2.0-only"), texts) == skip


def test_local_code_without_a_licence_is_marked_until_one_is_named(tmp_path):
    directory = write_tree(tmp_path / "demo", {"A.java": JAVA})
    assert build_notice(open_projects(directory)[0], {"A.java": JAVA}).license == UNKNOWN
    [licensed_project] = open_projects(directory, SourceSettings(license="mit"))
    assert build_notice(licensed_project, {"A.java": JAVA}).license == "MIT"
    assert build_notice(licensed_project, {"A.java": build_tagged_source("ISC")}).license == "ISC"


@pytest.mark.parametrize(
    ("policy", "text", "expected"),
    [
        (LicensePolicy(unknown=False), JAVA, "no recognised licence"),
        (LicensePolicy(), build_tagged_source("CC-BY-NC-4.0"), "licence not accepted"),
        (LicensePolicy(unacceptable=True), build_tagged_source("CC-BY-NC-4.0"), "CC-BY-NC-4.0"),
        (LicensePolicy(only=("MIT",)), build_tagged_source("GPL-3.0-only"), "licence not accepted"),
        (LicensePolicy(only=("MIT",)), build_tagged_source("GPL-3.0-only OR MIT"), "MIT"),
    ],
)
def test_the_policy_holds_for_every_file_of_a_slice(policy, text, expected):
    outcome = build_notice(
        create_project(policy=policy), {"A.java": build_tagged_source("MIT"), "B.java": text}
    )
    assert expected in (outcome.reason if isinstance(outcome, Skipped) else outcome.license)


_TEXT_FRAGMENTS = [
    "*/",
    "*",
    "/",
    "\\",
    "u002a",
    "u000a",
    "\r",
    "\x1a",
    "\u2028",
    "é",
    " ",
    "SPDX-License-Identifier: X",
]


@given(st.lists(st.sampled_from(_TEXT_FRAGMENTS), max_size=12).map("".join))
@example("*\\u002f class B {}")
def test_no_notice_name_or_path_escapes_the_comment(text):
    permissive_project = create_project(text, policy=LicensePolicy(unacceptable=True))
    header = build_notice(permissive_project, {text: f"// Copyright Ada {text}\n{JAVA}"}).header
    assert header.isascii()
    assert [token.value for token in javalang.tokenizer.tokenize(header + "x")] == ["x"]
    assert len(find_declared_licenses(header)) == 1


def test_a_notice_with_special_characters_passes_javac_the_formatter_and_reuse(tmp_path):
    notice = build_notice(
        create_project("de*/mo", license="MIT"), {"x*/A.java": SPECIAL_CHARACTER_SOURCE, "B.java": JAVA}
    )
    text = notice.header + MAIN
    compiled = compile_program(Program.of(text))
    assert (list(compiled.classes), list(compiled.errors), list(compiled.warnings)) == (["Main"], [], [])
    assert format_java(text) == text
    texts = {f"LICENSES/{name}.txt": read_license_text(name) for name in list_license_ids(notice.license)}
    write_tree(tmp_path, {"Main.java": text, **texts})
    command = [sys.executable, "-m", "reuse", "--no-multiprocessing", "--root", tmp_path, "lint"]
    lint_result = subprocess.run(command, capture_output=True, text=True)
    assert lint_result.returncode == 0, lint_result.stdout


def test_links_use_the_host_format_and_local_code_has_none():
    link = build_file_url("https://bitbucket.org/o/r", COMMIT, "a/(B).java")
    assert link == f"https://bitbucket.org/o/r/src/{COMMIT}/a/%28B%29.java"
    assert build_file_url(None, COMMIT, "A.java") is None
    assert build_file_url("javascript:alert(1)", COMMIT, "A.java") is None


GPL_STATEMENT = (
    "This program is free software; you can redistribute it under the terms of the GNU General Public "
    "License version 2 as published by the Free Software Foundation."
)


@pytest.mark.parametrize(
    ("notice", "expected_holder"),
    [
        (f"Copyright (C) 2010 Bob Other. {GPL_STATEMENT}", "Copyright (C) 2010 Bob Other."),
        (f"{GPL_STATEMENT} Copyright 2010 Bob Other", "Copyright 2010 Bob Other"),
        (" ".join(MIT.replace("Ada Example", "Bob").split()), "Copyright (c) 2020 Bob"),
        ("Copyright 2004 H2 Group. Multiple-Licensed under the MPL 2.0", "Copyright 2004 H2 Group."),
        ("Copyright IBM Corp. 2004", "Copyright IBM Corp. 2004"),
        ("Copyright 2001 Free Software Foundation, Inc.", "Copyright 2001 Free Software Foundation, Inc."),
        (GPL_STATEMENT, "The demo authors"),
    ],
    ids=lambda value: value[:30],
)
def test_the_header_names_the_holder_of_the_file_and_not_of_the_root_license(
    tmp_path, notice, expected_holder
):
    [project] = open_projects(write_tree(tmp_path / "demo", {"LICENSE": MIT, "A.java": JAVA}))
    header = build_notice(project, {"A.java": f"// {notice}\n{JAVA}"}).header
    assert re.findall("SPDX-FileCopyrightText: (.*)", header) == [expected_holder]


def test_the_license_option_does_not_replace_the_terms_of_a_holder(tmp_path):
    [project] = open_projects(write_tree(tmp_path / "demo", {"A.java": JAVA}), SourceSettings(license="MIT"))
    for notice, expected in (("All rights reserved.", "MIT"), ("Free for students.", UNKNOWN)):
        assert (
            build_notice(project, {"A.java": f"// Copyright 2020 Bob. {notice}\n{JAVA}"}).license == expected
        )
