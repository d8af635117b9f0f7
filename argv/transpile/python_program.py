"""The syntax of the Python program to translate. Nothing here executes it."""

import ast
import warnings
from typing import NamedTuple

from argv.core.errors import InputError
from argv.core.files import StrPath, read_text

MAX_PROGRAM_BYTES = 64 << 10

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


class PythonProgram(NamedTuple):
    source: str
    tree: ast.Module

    @property
    def functions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)}

    @property
    def module_statements(self) -> list[ast.stmt]:
        """The top-level statements other than definitions, imports, assignments and docstrings."""
        return [
            node
            for node in self.tree.body
            if not isinstance(node, _DEFINITIONS)
            and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        ]

    @property
    def assertion_count(self) -> int:
        return sum(isinstance(node, ast.Assert) for node in ast.walk(self.tree))

    def find_constants[T](self, value_type: type[T]) -> list[T]:
        values = (node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant))
        return list(dict.fromkeys(value for value in values if type(value) is value_type))


def read_python_program(path: StrPath) -> PythonProgram:
    source = read_text(path, MAX_PROGRAM_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = PythonProgram(source, ast.parse(source))
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: not valid Python: {error.msg}") from error
    except (RecursionError, MemoryError) as error:
        raise InputError(f"{path}: nested too deeply") from error
    if not program.functions:
        raise InputError(f"{path}: has no top-level function")
    if not program.assertion_count:
        raise InputError(f"{path}: has no assert statement, so there is nothing to check")
    return program


def get_parameter_annotations(function: ast.FunctionDef) -> list[str | None] | None:
    """Return each parameter's annotation, such as `list[int]`, or None unless all are positional."""
    arguments = function.args
    if arguments.vararg or arguments.kwarg or arguments.kwonlyargs:
        return None
    return [
        ast.unparse(parameter.annotation).strip("'").removeprefix("typing.").lower()
        if parameter.annotation
        else None
        for parameter in (*arguments.posonlyargs, *arguments.args)
    ]
