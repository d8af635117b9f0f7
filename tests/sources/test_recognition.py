import pytest

from argv.sources.license_files import detect_file_license
from argv.sources.resolution import open_projects
from argv.tasks.legal_comments import has_restriction
from argv.tasks.licences import ACCEPTABLE, PUBLIC_DOMAIN, RESTRICTED, UNKNOWN, read_license_text
from tests.sources.samples import JAVA, MIT, build_tagged_source, write_tree

GNU = "This program is free software; you can redistribute it and/or modify it under the terms of the GNU "
PUBLISHED = " as published by the Free Software Foundation"
NO_WARRANTY = "\nSee the GNU General Public License for more details."
LATER = ", or (at your option) any later version."
APACHE, GPL2, GPL3 = map(read_license_text, ("Apache-2.0", "GPL-2.0-only", "GPL-3.0-only"))


@pytest.fixture
def detect_license(tmp_path):
    def detect_in_project(text, files, path="src/A.java"):
        [project] = open_projects(write_tree(tmp_path / "project", {path: text, **files}))
        return detect_file_license(project, path, text)

    return detect_in_project


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ('Licensed under the Apache License, Version 2.0 (the "License");', "Apache-2.0"),
        (
            f"{GNU}General Public License{PUBLISHED}; either version 2\nof the License{LATER}",
            "GPL-2.0-or-later",
        ),
        (f"{GNU}General Public License version 2{PUBLISHED}.{NO_WARRANTY}", "GPL-2.0-only"),
        (f"{GNU}General Public License{PUBLISHED}, version 3.", "GPL-3.0-only"),
        (f"{GNU}General Public License version 3 or\nversion 2{PUBLISHED}.", "GPL-2.0-only OR GPL-3.0-only"),
        (
            f"{GNU}Lesser General Public License{PUBLISHED}; either version 2.1{LATER}{NO_WARRANTY}",
            "LGPL-2.1-or-later",
        ),
        (f"{GNU}Library General Public License, version 2.", "LGPL-2.0-only"),
        (f"{GNU}Affero General Public License{PUBLISHED}, either version 3{LATER}", "AGPL-3.0-or-later"),
        ("Released under version 3 of the GNU General Public License.", "GPL-3.0-only"),
        ("Released under version 2 of the GNU Lesser General Public License.", "LGPL-2.0-only"),
        ("License: GPLv2+", "GPL-2.0-or-later"),
        ("Licensed under the GPL.", "GPL-2.0-or-later"),
        (
            f'{GNU}General Public License version 2 only, with the "Classpath" exception.',
            "GPL-2.0-only WITH Classpath-exception-2.0",
        ),
        ("Made available under the terms of the Eclipse Public License v1.0", "EPL-1.0"),
        (
            "Under the Eclipse Public License 2.0, or the\nGNU Lesser General Public License v2.1 or later.",
            "EPL-2.0 OR LGPL-2.1-or-later",
        ),
        ("This Source Code Form is subject to the terms of the Mozilla Public\nLicense, v. 2.0.", "MPL-2.0"),
        ("Licensed under the MIT License. Parts are under the Apache License 2.0.", "Apache-2.0 AND MIT"),
        ("Use of this source code is governed by a BSD-style license.", "BSD-3-Clause"),
        (MIT, "MIT"),
        (read_license_text("BSD-2-Clause"), "BSD-2-Clause"),
        (read_license_text("BSD-3-Clause"), "BSD-3-Clause"),
        (read_license_text("Unlicense"), "Unlicense"),
        ("This software is released into the Public Domain.", PUBLIC_DOMAIN),
        (MIT + "\nFor non-commercial use only.", RESTRICTED),
        ("Copyright 2020 Acme. Unauthorized copying of this file is strictly prohibited.", RESTRICTED),
        ("Licensed under the Acme Community License.", UNKNOWN),
        ("SPDX-License-Identifier: see the website", UNKNOWN),
        ("Copyright 2020 Acme.", "ISC"),
        ('Licensed under the terms of the Acme License. See the file "LICENSE".', "ISC"),
        ("Copyright 2020 Acme. Checks whether a licence key is valid, simple as that.", "ISC"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_header_overrules_the_project(detect_license, header, expected):
    comment_body = header.replace("\n", "\n * ")
    assert (
        detect_license(
            f"/*\n * {comment_body}\n */\npackage a;\n{JAVA}", {"LICENSE": read_license_text("ISC")}
        )
        == expected
    )


def test_a_notice_may_follow_the_imports_but_not_the_class(detect_license):
    assert detect_license("package a;\nimport java.util.*;\n" + build_tagged_source("Zlib"), {}) == "Zlib"
    assert (
        detect_license(
            f'class A {{ String s = "SPDX-License-Identifier: MIT"; }}\n{build_tagged_source("MIT")}', {}
        )
        == UNKNOWN
    )


def test_a_header_without_a_version_uses_the_project_version(detect_license):
    assert detect_license(f"// Licensed under the GPL.\n{JAVA}", {"COPYING": GPL3}) == "GPL-3.0-only"


@pytest.mark.parametrize("name", [name for name in ACCEPTABLE if not name.endswith("-later")])
def test_the_text_of_each_acceptable_licence_is_recognised(detect_license, name):
    assert detect_license(JAVA, {"LICENSE": read_license_text(name)}) == name


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, UNKNOWN),
        ({"licence.md": MIT.replace("\n", "\r\n").encode("utf-16")}, "MIT"),
        ({"LICENSE": "MIT License\n\nCopyright (c) 2020 Ada\n"}, "MIT"),
        ({"LICENSE": APACHE, "src/COPYING": GPL2}, "GPL-2.0-only"),
        ({"LICENSE": APACHE, "other/COPYING": GPL2}, "Apache-2.0"),
        ({"LICENSE": APACHE, "src/LICENSE": "Ask us first."}, UNKNOWN),
        ({"LICENSE": APACHE + "\nBundled library:\n\n" + MIT}, "Apache-2.0"),
        ({"LICENSE": APACHE, "LICENSE-junit.txt": read_license_text("EPL-1.0")}, "Apache-2.0"),
        ({"LICENSE": '"Commons Clause" License Condition v1.0\n\n' + APACHE}, RESTRICTED),
        ({"LICENSE-MIT": MIT, "LICENSE-APACHE": APACHE}, "Apache-2.0 OR MIT"),
        ({"COPYING": GPL3, "COPYING.LESSER": read_license_text("LGPL-3.0-only")}, "LGPL-3.0-only"),
        (
            {"COPYING": GPL2, "LICENSE": "It is under the GNU General Public License 2 or later."},
            "GPL-2.0-or-later",
        ),
    ],
)
def test_the_nearest_license_file_applies(detect_license, files, expected):
    assert detect_license(JAVA, files) == expected


@pytest.mark.parametrize(
    "notice",
    [
        "Copyright 2004 A. Teacher. Do not redistribute.",
        "Please don't distribute.",
        "(c) 2004 A. Teacher. Do not copy.",
        "Copyright 2004 A. Teacher. Do not share or post this code.",
        "Copyright 2022 Acme.\nYou are not permitted to distribute it in any form unless consent is given.",
        "Copyright 2022 Acme. You may not use, modify or distribute this file.",
        "Copyright 2022 Acme. This code may not be shared.",
        "Copyright 2022 Acme. Not to be used without the written permission of Acme.",
        "Copyright 2022 Acme. No part of this software may be reproduced.",
        "Copyright 2022 Acme. Redistribution in any form is strictly prohibited.",
        "Not for redistribution",
        "For educational use only",
        "SPDX-License-Identifier: MIT\nDo not redistribute.",
    ],
)
def test_a_restriction_is_recognized_before_and_after_the_code(detect_license, notice):
    for text in (f"/* {notice} */\n{JAVA}", f"{JAVA}\n/* {notice} */\n"):
        assert detect_license(text, {"LICENSE": MIT}) == RESTRICTED


@pytest.mark.parametrize(
    "notice",
    [
        "DO NOT ALTER OR REMOVE COPYRIGHT NOTICES OR THIS FILE HEADER.",
        "This file may not be copied, modified, or distributed except according to those terms.",
        "Generated code. Do not modify this file.",
        "Instances cannot be copied. Do not share an instance between threads.",
        *(text for text in map(read_license_text, ACCEPTABLE) if len(text) < 3000),
    ],
    ids=lambda value: value[:30],
)
def test_open_source_conditions_and_documentation_are_not_restrictions(notice):
    assert not has_restriction(notice)


@pytest.mark.parametrize(
    ("notice", "expected"),
    [
        ("Copyright 2020 Acme. All rights reserved.", UNKNOWN),
        ("Copyright IBM Corp. 2004. Alle Rechte vorbehalten.", UNKNOWN),
        ("Copyright 2020 Ada Lovelace. All rights reserved.", UNKNOWN),
        ("Copyright 2020 Acme. You may use this code if you buy the book.", UNKNOWN),
        ("Copyright 2020 Acme. Subject to the Acme License Agreement.", UNKNOWN),
        ("Copyright 2020 Acme. See the LICENSE file.", UNKNOWN),
        ("Copyright 2020 Ada Example. Free for students.", UNKNOWN),
        ("License: Acme Public", UNKNOWN),
        ("Copyright 2020 Ada Example. See LICENSE.\n\nThis class may be freely distributed.", UNKNOWN),
        ("Copyright 2021 Ada Example <ada@example.org>. All rights reserved.", "MIT"),
        ("Copyright 2021 Ada Example. See the LICENSE file.", "MIT"),
        ("Copyright 2021 Bob Contributor", "MIT"),
    ],
)
def test_unrecognized_terms_do_not_inherit_the_root_license(detect_license, notice, expected):
    assert detect_license(f"/* {notice} */\n{JAVA}", {"LICENSE": MIT}) == expected


@pytest.mark.parametrize(
    ("notice", "expected"),
    [
        (
            "Copyright 2004-2023 H2 Group. Multiple-Licensed under the MPL 2.0,\nand the EPL 1.0 (https://h2).",
            "EPL-1.0 OR MPL-2.0",
        ),
        ("Tri-licensed under the EPL 2.0, GPL 2 and LGPL 2.1.", "EPL-2.0 OR GPL-2.0-only OR LGPL-2.1-only"),
        ("Licensed under the MIT license or Apache 2.0, at your option.", "Apache-2.0 OR MIT"),
        ("Licensed under the MPL 2.0 and the EPL 1.0.", "EPL-1.0 AND MPL-2.0"),
        (
            "Dual licensed under the MPL 2.0 and EPL 1.0. Parts are under the MIT license.",
            "(EPL-1.0 AND MIT) OR (MIT AND MPL-2.0)",
        ),
        (
            "This project is licensed under the MIT license. Module viewmodel is using ZK framework licensed "
            f"under LGPL (see lgpl-3.0.txt).\n\n{MIT}",
            "MIT",
        ),
        (f"{MIT}\nThe optional audio module is under the LGPL 3.0.", "MIT"),
        ("Licensed under the MIT license. The Foo library is licensed under LGPL 3.", "MIT"),
        ("The Foo library is licensed under LGPL 3.", "LGPL-3.0-only"),
        ("Licensed under the MIT license. This module is also under the LGPL 3.", "LGPL-3.0-only AND MIT"),
        (
            "Licensed under the MIT license. Based on Foo. The Foo library is under the LGPL 3.",
            "LGPL-3.0-only AND MIT",
        ),
        ("Licensed under the MIT license. Portions are under the GPL.", "GPL-2.0-or-later AND MIT"),
        ("Adapted from Foo, which is under the MIT license.", "ISC AND MIT"),
        ("Reads entries such as &lt;license&gt;LGPL&lt;/license&gt;", "ISC"),
    ],
    ids=lambda value: value[-40:],
)
def test_several_licenses_in_one_notice(detect_license, notice, expected):
    assert detect_license(f"/* {notice} */\n{JAVA}", {"LICENSE": read_license_text("ISC")}) == expected
