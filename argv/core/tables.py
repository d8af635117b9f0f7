"""CSV, Markdown and LaTeX tables that escape user-supplied text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from argv.core.files import escape_surrogates

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~#!$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"Δ": r"$\Delta$"}
)


def format_csv_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return `rows` as CSV.

    None is an empty cell; text that looks like a formula gets a leading apostrophe.
    """
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for row in (header, *rows):
        writer.writerow(f"'{c}" if isinstance(c, str) and c.startswith(_FORMULA_STARTS) else c for c in row)
    return escape_surrogates(buffer.getvalue())


def escape_markdown(text: str) -> str:
    """Return `text` on one line, with Markdown and HTML syntax escaped."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(escape_surrogates(text).split()))


def format_markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def format_row(cells: Sequence[object]) -> str:
        return "| " + " | ".join("" if c is None else escape_markdown(str(c)) for c in cells) + " |\n"

    return format_row(header) + "|" + "---|" * len(header) + "\n" + "".join(map(format_row, rows))


def escape_latex(text: str) -> str:
    """Return `text` on one line, with LaTeX syntax escaped."""
    return " ".join(escape_surrogates(text).split()).translate(_LATEX_ESCAPES)


def format_latex_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a `table` environment, which requires the booktabs package."""

    def format_row(cells: Sequence[str]) -> str:
        return " & ".join(map(escape_latex, cells)) + r" \\"

    lines = [r"\begin{table}", r"\centering\small", rf"\caption{{{escape_latex(title)}}}"]
    lines += [rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}", r"\toprule", format_row(header)]
    lines += [r"\midrule", *map(format_row, rows), r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    return "\n".join(lines) + "\n"
