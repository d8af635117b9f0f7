"""Constants that Python shares with Java. Python defines them, and their Java declarations are generated."""

from collections.abc import Iterable

from argv.java.verifier import VERIFIER

PACKAGE = "argv.shared"

READY_BYTE = ord("R")  # a JVM writes it once, before it reads the first request
REPLY_OK, REPLY_EXCEPTION = 0, 1  # the first byte of a reply

type GeneratedSource = tuple[str, str]  # a class name and the text of its file


def format_constant_name(value: str) -> str:
    return value.upper().replace("-", "_")


def generate_enum(name: str, values: Iterable[str], members: str = "") -> GeneratedSource:
    """Return the source of the enum `name`, which has a constant for each of `values`, then `members`."""
    constants = ", ".join(map(format_constant_name, values))
    return name, f"package {PACKAGE};\npublic enum {name} {{\n{constants};\n{members}\n}}\n"


CONSTANTS_SOURCE: GeneratedSource = (
    "Constants",
    f"""package {PACKAGE};
public final class Constants {{
  public static final int READY_BYTE = {READY_BYTE};
  public static final int REPLY_OK = {REPLY_OK};
  public static final int REPLY_EXCEPTION = {REPLY_EXCEPTION};
  public static final String VERIFIER = "{VERIFIER.replace(".", "/")}";
}}
""",
)
