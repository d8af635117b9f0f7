"""argv's own Java sources are formatted and compile without warnings."""

import pytest

from argv.java.formatter import ensure_formatter_jar, find_first_misformatted_line
from argv.java.resources import JAVA_SOURCE_DIRECTORY
from argv.java.shared_constants import CONSTANTS_SOURCE
from argv.java.toolchain import ATTRIBUTION_JDK, OLDEST_JDK, ensure_jdk
from argv.jbmc.screen.library import CPROVER_STUB, LIBRARY, build_library_source
from argv.verdicts.jvm import RUNNER_ENUMS

JAVAC_EXPORTS = [
    f"--add-exports=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
    for package in ("api", "code", "comp", "main", "tree", "util")
]
# The directories that are compiled together, and their JDK. Each of the last three declares a Verifier.
COMPILATIONS = [
    (ATTRIBUTION_JDK, ["wire", "attribution", "compiler", "formatter", "jdk_table"]),
    (OLDEST_JDK, ["wire", "compiler", "runner", "templates"]),
    (OLDEST_JDK, ["verifier"]),
    (OLDEST_JDK, ["jbmc_harness"]),
]


def test_sources_are_formatted():
    lines_by_file = {
        path.name: line
        for path in JAVA_SOURCE_DIRECTORY.rglob("*.java")
        if (line := find_first_misformatted_line(path.read_text()))
    }
    assert lines_by_file == {}


def test_every_directory_is_linted():
    linted_names = {name for _, directory_names in COMPILATIONS for name in directory_names}
    assert linted_names == {path.name for path in JAVA_SOURCE_DIRECTORY.iterdir()}


@pytest.mark.parametrize(("major", "directory_names"), COMPILATIONS)
def test_sources_compile_without_warnings(tmp_path, major, directory_names):
    sources = {
        path.stem: path.read_text()
        for name in directory_names
        for path in (JAVA_SOURCE_DIRECTORY / name).rglob("*.java")
    }
    sources |= dict([CONSTANTS_SOURCE, *RUNNER_ENUMS], CProver=CPROVER_STUB)
    if LIBRARY in sources:
        sources[LIBRARY] = build_library_source()
    if "jbmc_harness" in directory_names:
        sources["ObjectFactory"] = (JAVA_SOURCE_DIRECTORY / "verifier" / "ObjectFactory.java").read_text()
    for name, text in sources.items():
        (tmp_path / f"{name}.java").write_text(text)
    options = ["-J-XX:TieredStopAtLevel=1", "-Xlint", "-Werror", "-XDignore.symbol.file"]
    if "Backport" in sources:
        # Its methods are copied into tasks, so they carry no annotations for the linter.
        backport = (tmp_path / "Backport.java").read_text()
        annotation = '@SuppressWarnings({"unchecked", "varargs"})\n'
        (tmp_path / "Backport.java").write_text(
            backport.replace("final class", annotation + "final class", 1)
        )
    if major == ATTRIBUTION_JDK:
        options += [*JAVAC_EXPORTS, "-cp", str(ensure_formatter_jar())]
    result = ensure_jdk(major).compile_sources(sorted(tmp_path.glob("*.java")), tmp_path, options)
    assert result.returncode == 0, result.stderr
