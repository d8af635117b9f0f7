"""google-java-format in a persistent JVM."""

import os
import re
import zipfile
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

from argv.core.errors import InputError, SetupError
from argv.java.compiler import TOOL_JVM_OPTIONS
from argv.java.service import JavaService, cache_per_thread
from argv.java.toolchain import CURRENT_JDK, ensure_conda_prefix, ensure_jdk, find_installed_prefix

COMPETITION_JAR = "google-java-format-1.9-all-deps.jar"

_PACKAGE = "google-java-format"
_JAVAC_PACKAGES = ("api", "code", "file", "main", "parser", "tree", "util")
_MAX_PASSES = 5
_LINE_LENGTH = 100
_SINGLE_TAG_JAVADOC = re.compile(r"^( *)/\*\*\n *\* (@.*)\n *\*/", re.MULTILINE)


class FormatError(InputError):
    pass


def find_competition_jar(checkouts: Iterable[Path]) -> str | None:
    """Return the jar that sv-benchmarks' format check downloaded into one of `checkouts` or its `java`
    directory.
    """
    jar_paths = (directory / COMPETITION_JAR for root in checkouts for directory in (root, root / "java"))
    return next((str(jar.absolute()) for jar in jar_paths if jar.is_file()), None)


def find_formatter(jar: str | None = None) -> Path | None:
    """Return `ARGV_FORMATTER_JAR`, else `jar`, else the cached jar, else None."""
    if configured_jar := os.environ.get("ARGV_FORMATTER_JAR") or jar:
        if not Path(configured_jar).is_file():
            raise SetupError(f"the formatter {configured_jar} does not exist")
        return Path(configured_jar).absolute()
    prefix = find_installed_prefix(_PACKAGE)
    return min(prefix.rglob("*.jar"), default=None) if prefix else None


def ensure_formatter_jar(jar: str | None = None) -> Path:
    jar_path = find_formatter(jar)
    return jar_path or min(
        ensure_conda_prefix(_PACKAGE, [f"{_PACKAGE}=1.35"], dependencies=False).rglob("*.jar")
    )


@cache
def read_formatter_version(jar: Path) -> str:
    try:
        manifest = zipfile.Path(jar, "META-INF/MANIFEST.MF").read_text("latin-1")
    except (OSError, zipfile.BadZipFile) as error:
        raise SetupError(f"the formatter {jar} is not a jar file") from error
    version_match = re.search(
        r"(?:Implementation-Version: |google-java-format-)(\d[\d.]*)", manifest + jar.name
    )
    return version_match[1].rstrip(".") if version_match else "unknown"


@cache_per_thread
def _get_formatter_service(configured_jar: str | None) -> JavaService:
    jar = ensure_formatter_jar(configured_jar)
    # The formatter uses javac's internals, and 1.9 was written for those of JDK 11.
    runtime = ensure_jdk(11 if read_formatter_version(jar) == "1.9" else CURRENT_JDK)
    exports = [f"--add-exports=jdk.compiler/com.sun.tools.javac.{p}=ALL-UNNAMED" for p in _JAVAC_PACKAGES]
    options = [*TOOL_JVM_OPTIONS, *exports]
    return JavaService("formatter", "argv.formatter.FormatServer", runtime, options=options, jars=[jar])


def format_java(text: str, jar: str | None = None) -> str:
    """Format `text` repeatedly until it reaches a fixed point.

    Formatter versions disagree on the layout of a Javadoc comment with a single short tag, so it is
    converted to a block comment, which all versions accept.
    """
    for _ in range(_MAX_PASSES):  # one pass is not always enough for comments and long strings
        formatted = _SINGLE_TAG_JAVADOC.sub(lambda tag: _collapse_javadoc(tag, "/*"), _format_once(text, jar))
        if formatted == text:
            return text
        text = formatted
    raise FormatError("google-java-format does not reach a fixed point")


def find_first_misformatted_line(text: str, jar: str | None = None) -> int | None:
    """Return the first line of `text` that the competition's formatter would change, or None.

    If a newer formatter version runs instead, the changes specific to that version are ignored.
    """
    formatted = _SINGLE_TAG_JAVADOC.sub(lambda tag: _collapse_javadoc(tag, "/**"), _format_once(text, jar))
    original_lines, index = text.split("\n"), 0
    for line, following in pairwise([*formatted.split("\n"), ""]):
        if original_lines[index : index + 1] == [line]:
            index += 1
        elif line or not following.lstrip().startswith(("//", "/*")):  # 1.9 adds no blank line there
            return min(index + 1, len(original_lines))
    return None if index == len(original_lines) else index + 1


def _collapse_javadoc(tag: re.Match[str], opening: str) -> str:
    fits = len(f"{tag[1]}/** {tag[2]} */") <= _LINE_LENGTH
    return f"{tag[1]}{opening} {tag[2]} */" if fits else tag[0]


def _format_once(text: str, jar: str | None) -> str:
    status, output, stderr = _get_formatter_service(jar).send_request(text)
    if status != b"0":
        raise FormatError(f"google-java-format refuses it: {stderr.decode().strip()[:200]}")
    return output.decode()
