"""Maps a line of the translation to the Python line with the most similar tokens in the same function."""

import ast
import re
from difflib import SequenceMatcher

from argv.java.declarations import get_name
from argv.java.syntax import find_enclosing, get_line_range, get_text
from argv.mutation.sites import MutationSite
from argv.transpile.python_program import PythonProgram

_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|^]+")
_PYTHON_TOKENS = {
    "&&": "and",
    "||": "or",
    "!": "not",
    "true": "True",
    "false": "False",
    "length": "len",
    "floorDiv": "//",
    "floorMod": "%",
}
_IGNORED_TOKENS = {"Math", "long", "int", "double", "boolean", "String", "final", "static", "else"}
_POSITION_WEIGHT = 0.1


def find_python_line(site: MutationSite, java_source: str, program: PythonProgram) -> int:
    """Return the line of `program` that `site` most likely translates. The position breaks ties."""
    method = find_enclosing(site.node, "method_declaration")
    function = program.functions.get(get_name(method)) if method else None
    statements = (
        function.body if function else [n for n in program.tree.body if not isinstance(n, ast.FunctionDef)]
    )
    candidates = sorted(
        {n.lineno for s in statements or program.tree.body for n in ast.walk(s) if isinstance(n, ast.stmt)}
    )
    java_lines = get_line_range(method or site.node)
    java_text = max(java_source.split("\n")[site.line - 1], get_text(site.node), key=len)
    java_tokens = [_PYTHON_TOKENS.get(t, t) for t in _TOKEN.findall(java_text) if t not in _IGNORED_TOKENS]
    java_position, python_lines = (site.line - java_lines.start) / len(java_lines), program.source.split("\n")

    def compute_similarity(index: int) -> float:
        tokens = _TOKEN.findall(
            re.sub(r"\belif\b", "if", python_lines[candidates[index] - 1].partition("#")[0])
        )
        distance = abs((index + 1) / (len(candidates) + 2) - java_position)
        return SequenceMatcher(None, java_tokens, tokens).ratio() - _POSITION_WEIGHT * distance

    return candidates[max(range(len(candidates)), key=compute_similarity)]
