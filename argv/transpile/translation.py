"""A model's Java translation: its syntax, its signatures, and the harnesses that call it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from argv.core.errors import InputError
from argv.java.declarations import TYPE_DECLARATIONS, get_members, get_name, has_modifier
from argv.java.identifiers import create_fresh_name, find_all_names
from argv.java.program import Program
from argv.java.resources import read_template
from argv.java.scopes import get_parameters
from argv.java.syntax import (
    COMMENTS,
    apply_edits,
    find_nodes,
    get_required_child,
    get_text,
    insert_text,
    parse,
    replace_node,
)
from argv.java.tokens import parse_unambiguous
from argv.java.verifier import VERIFIER
from argv.transpile.domains import JAVA_TYPES, Domain, build_domains
from argv.transpile.python_program import PythonProgram, get_parameter_annotations
from argv.verdicts.engine import PROBE

_REPORTER = "ArgvJson"
_RESERVED_NAMES = {"Verifier", "Probe", "sosy_lab", _REPORTER}
_MAIN_HEADER = "public static void main(String[] args)"


class TranslatedFunction(NamedTuple):
    method: Node
    domains: list[Domain]

    def format_call(self, *, reports_values: bool) -> str:
        """Return the statements that call the method on any arguments from `domains`."""
        names = [parameter.name for parameter in get_parameters(self.method)]
        names = [create_fresh_name(name, {"args", *names}) if name == "args" else name for name in names]
        setup = "".join(
            domain.format_statements(name) for domain, name in zip(self.domains, names, strict=True)
        )
        call = f"{get_name(self.method)}({', '.join(names)})"
        if not reports_values:
            return f"{setup}{call};"
        is_void = get_text(get_required_child(self.method, "type")) == "void"
        values = ", ".join(f"(Object) {value}" for value in ("null" if is_void else call, *names))
        return f"{setup}{f'{call};' if is_void else ''} {_REPORTER}.report({values});"


class Translation:
    """`functions` are those whose parameter types have domains. Raises InputError for unusable `code`."""

    def __init__(self, code: str, program: PythonProgram) -> None:
        comments = find_nodes(parse_unambiguous(code), *COMMENTS)
        self.source = apply_edits(code, (replace_node(comment, " ") for comment in comments))
        root = parse(self.source)
        if not self.source.isascii():
            raise InputError("the code must be ASCII")
        if reserved_names := find_all_names(root) & _RESERVED_NAMES:
            raise InputError(f"the code must not use {min(reserved_names)}")
        classes = {get_name(node): node for node in root.children if node.type in TYPE_DECLARATIONS}
        if "Main" not in classes or find_nodes(root, "package_declaration"):
            raise InputError("the code must have a class Main in the default package")
        if (count := len(find_nodes(root, "assert_statement"))) != program.assertion_count:
            raise InputError(
                f"the code has {count} assert statements, and the Python has {program.assertion_count}"
            )
        self._main_class = classes["Main"]
        self._methods = [node for node in get_members(self._main_class) if node.type == "method_declaration"]
        self._entry_point = next(
            (
                m
                for m in self._methods
                if get_name(m) == "main"
                and len(get_parameters(m)) == 1
                and get_parameters(m)[0].type == "String[]"
            ),
            None,
        )
        if program.module_statements and self._entry_point is None:
            raise InputError(f"the code must have a method `{_MAIN_HEADER}`")
        functions = {name: self._match_function(name, program) for name in program.functions}
        self.functions: Mapping[str, TranslatedFunction] = {n: f for n, f in functions.items() if f}

    def build_task_source(self, entry_function: str | None) -> str:
        """Return the translation, with a `main` that calls `entry_function` unless that is None."""
        if entry_function is None:
            return self.source
        body = self.functions[entry_function].format_call(reports_values=False)
        return f"import {VERIFIER};\n{self._replace_main(body)}"

    def build_test_program(self) -> Program:
        """Return a program whose setting 0 is the index of the function to call."""
        cases = "".join(
            f"if ({PROBE}.setting(0) == {index}) {{\n{function.format_call(reports_values=True)}\n}}\n"
            for index, function in enumerate(self.functions.values())
        )
        program = Program.of(f"import {VERIFIER};\n{self._replace_main(cases)}")
        return program.with_file(f"{_REPORTER}.java", read_template(_REPORTER))

    def _replace_main(self, body: str) -> str:
        throws = (
            " throws Exception" if any(c.type == "throws" for m in self._methods for c in m.children) else ""
        )
        method = f"{_MAIN_HEADER}{throws} {{\n{body}\n}}\n"
        edit = (
            replace_node(self._entry_point, method)
            if self._entry_point
            else insert_text(self._main_class.end_byte - 1, method)
        )
        return apply_edits(self.source, [edit])

    def _match_function(self, name: str, program: PythonProgram) -> TranslatedFunction | None:
        annotations = get_parameter_annotations(program.functions[name])
        if annotations is None or (name == "main" and not annotations):
            return None
        methods = [
            method
            for method in self._methods
            if get_name(method) == name
            and has_modifier(method, "static")
            and len(get_parameters(method)) == len(annotations)
        ]
        if len(methods) != 1:
            raise InputError(f"Main must have one static method {name} with {len(annotations)} parameters")
        java_types = [parameter.type for parameter in get_parameters(methods[0])]
        if not _have_domains(name, annotations, java_types):
            return None
        domains = build_domains(java_types, program)
        return None if domains is None else TranslatedFunction(methods[0], domains)


def _have_domains(name: str, annotations: Sequence[str | None], java_types: Sequence[str]) -> bool:
    """Return whether every parameter has a supported type. Without an annotation, the Java type decides."""
    supported_types = [java_type for choices in JAVA_TYPES.values() for java_type in choices]
    for index, (annotation, java_type) in enumerate(zip(annotations, java_types, strict=True), 1):
        if annotation in JAVA_TYPES and java_type not in JAVA_TYPES[annotation]:
            raise InputError(f"parameter {index} of {name} must have the type {JAVA_TYPES[annotation][0]}")
    return all(a is None or a in JAVA_TYPES for a in annotations) and all(
        t in supported_types for t in java_types
    )
