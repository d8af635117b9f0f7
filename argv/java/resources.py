"""The location of argv's own Java sources, which are all in one directory tree."""

from functools import cache
from pathlib import Path

JAVA_SOURCE_DIRECTORY = Path(__file__).parent / "jvm"


@cache
def read_template(class_name: str) -> str:
    """Return the source of a class that is compiled together with a task."""
    return (JAVA_SOURCE_DIRECTORY / "templates" / f"{class_name}.java").read_text("utf-8")
