"""Text preprocessing: a program's code without comments, in chunks that fit the model's window."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from argv.core.errors import InputError
from argv.java.program import Program

TEXT_MODES = ("code", "raw")
UNITS = ("task", "main", "file")
EMPTY_TEXT_PLACEHOLDER = ";"  # replaces a text without tokens, which some models reject

# Increment this whenever chunking or chunk averaging changes; then rebuild the index.
_VERSION = 1

_LITERAL = r'''"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
_LITERAL_OR_COMMENT = re.compile(rf"({_LITERAL})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_MARKER = re.compile(r"assert true ?;|import org\.sosy_lab\.sv_benchmarks\.[\w*]+;")


class Chunk(NamedTuple):
    text: str
    token_count: int


class TextPreparation(Struct, frozen=True):
    """`text` is code or raw. `unit` is what gets a vector: a task, its `Main.java` alone, or each file."""

    text: str = "code"
    unit: str = "task"

    def __post_init__(self) -> None:
        for name, value, allowed in (("text", self.text, TEXT_MODES), ("unit", self.unit, UNITS)):
            if value not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")

    def __str__(self) -> str:
        """Return the identifier that is stored with vectors."""
        return f"{self.text}-{self.unit}-{_VERSION}"

    def prepare_texts(self, program: Program) -> list[str]:
        """Return one text per file, sorted by path."""
        sources = [source for _, source in sorted(program.files.items())]
        return sources if self.text == "raw" else [normalize_code(source) for source in sources]


@lru_cache(256)  # tasks share helper files
def normalize_code(source: str) -> str:
    """Remove comments, indentation, blank lines, stubs and the import of `Verifier` from `source`."""
    uncommented_source = _LITERAL_OR_COMMENT.sub(lambda match: match[1] or " ", source)
    lines = (" ".join(line.split()) for line in uncommented_source.split("\n"))
    return "\n".join(line for line in lines if line and not _MARKER.fullmatch(line))


def split_into_chunks(text: str, token_starts: Sequence[int], window: int) -> list[Chunk]:
    """Split `text` into chunks of at most `window` tokens, at line boundaries where possible."""
    line_starts = [bisect_left(token_starts, match.end()) for match in re.finditer("\n", text)]
    offsets, chunks, first = [*token_starts, len(text)], [], 0
    while first < len(token_starts):
        end = min(first + window, len(token_starts))
        fitting_line_count = bisect_right(line_starts, end)
        if end < len(token_starts) and fitting_line_count and line_starts[fitting_line_count - 1] > first:
            end = line_starts[fitting_line_count - 1]
        chunks.append(
            Chunk(text[offsets[first] : offsets[end]].strip() or EMPTY_TEXT_PLACEHOLDER, end - first)
        )
        first = end
    return chunks
