"""What the tests and the Javadoc say about the members of one source file, resolved against its symbols."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from argv.generate.codebase import Codebase
from argv.generate.footprint import get_footprint
from argv.generate.inputs.concrete import concretize_type
from argv.generate.inputs.constructors import estimate_input_cost
from argv.generate.scan import read_source
from argv.generate.specifications.expressions import Expression, format_callee_key
from argv.generate.specifications.javadoc import Signature, translate_javadoc
from argv.generate.specifications.resolution import (
    ConditionResolver,
    UnresolvedError,
    accepts_arguments,
    find_overloads,
)
from argv.generate.specifications.unit_tests import MethodUsage, UnitTestFile
from argv.generate.types import VOID, format_signature, get_scalar_name
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.java.syntax import get_text
from argv.sources.notices import check_file_license
from argv.sources.project import Project
from argv.tasks.records import AuthorStatement, InputExamples, format_argument_slot

_MAX_FILES_PER_CLASS = 3
_MAX_STATEMENTS = 6  # of one member
_MAX_EXAMPLES = 12  # of one parameter
_MAX_SETUP_COST = 5.0
_MAX_SETUP_LINES = 100


class Specification(NamedTuple):
    """`callees` are the methods that `statements` call, and `setup` those that a test calls first."""

    statements: tuple[AuthorStatement, ...] = ()
    callees: tuple[Symbol, ...] = ()
    setup: tuple[Symbol, ...] = ()
    test_paths: tuple[str, ...] = ()  # the files that `statements` and `setup` come from

    @property
    def has_strong_statement(self) -> bool:
        return any(not (s.is_conjecture or s.mentions_null) for s in self.statements)


class UnitTestIndex:
    def __init__(self, files: Iterable[UnitTestFile]) -> None:
        self._files_by_class: dict[str, list[UnitTestFile]] = defaultdict(list)
        for file in files:
            usages: dict[str, dict[str, MethodUsage]] = defaultdict(dict, {file.subject: {}})
            for key, usage in file.methods.items():
                usages[key.rpartition(".")[0]][key] = usage
            for name, methods in usages.items():
                strings = file.strings if name == file.subject else ()
                self._files_by_class[name].append(replace(file, strings=strings, methods=methods))

    def find_tests(self, qualified_names: Iterable[str]) -> tuple[UnitTestFile, ...]:
        """Return the parts of the most relevant files that concern these classes."""
        return tuple(
            file
            for name in qualified_names
            for file in sorted(
                self._files_by_class.get(name.rpartition(".")[2], ()),
                key=lambda file: (not file.strings, -len(file.methods), file.path),
            )[:_MAX_FILES_PER_CLASS]
        )


def read_compatible_tests(
    project: Project, path: str, text: str, tests: Sequence[UnitTestFile]
) -> dict[str, str]:
    """Return the text of each of `tests` that has the license of the source file `path`, by its path."""
    texts = {file.path: read_source(project.root, file.path) for file in tests}
    expression = check_file_license(project, path, text) if tests else None
    return {
        test_path: test_text
        for test_path, test_text in texts.items()
        if check_file_license(project, test_path, test_text) == expression
    }


def build_specification(codebase: Codebase, member: Symbol, tests: Sequence[UnitTestFile]) -> Specification:
    statements: dict[str, tuple[AuthorStatement, Iterable[Symbol]]] = {}
    for condition, statement in _iter_statements(codebase, member, tests):
        resolver = ConditionResolver(codebase, member)
        with suppress(UnresolvedError):
            text = condition if isinstance(condition, str) else resolver.format_condition(condition)
            statements.setdefault(text, (replace(statement, condition=text), resolver.callees))
    ranked = sorted(statements.values(), key=lambda pair: (pair[0].is_conjecture, pair[0].mentions_null))
    selected = [statement for statement, _ in ranked[:_MAX_STATEMENTS]]
    callees = dict.fromkeys(callee for _, methods in ranked[:_MAX_STATEMENTS] for callee in methods)
    paths = [statement.path for statement in selected if statement.source == "test"]
    setup: tuple[Symbol, ...] = ()
    for file, usage in _find_usages(member, tests):
        if not setup and (setup := tuple(_resolve_setup(codebase, member, usage.setup))):
            paths.append(file.path)
    return Specification(tuple(selected), tuple(callees), setup, tuple(dict.fromkeys(paths)))


def collect_examples(
    members: Iterable[Symbol], tests: Sequence[UnitTestFile], has_string_input: bool
) -> tuple[tuple[InputExamples, ...], list[str]]:
    """Return the literals that `tests` pass to `members`, by parameter name, and the paths of their files."""
    values: dict[str, dict[str | int | float, None]] = defaultdict(dict)
    paths: dict[str, None] = {}
    for member in (member for member in members if member.kind in ("method", "constructor")):
        for file, usage in _find_usages(member, tests):
            for index, name in enumerate(member.parameter_names):
                if literals := usage.values.get(format_argument_slot(index)):
                    values[name] |= dict.fromkeys(literals)
                    paths[file.path] = None
    for file in [file for file in tests if file.strings and has_string_input][:1]:
        values[""] |= dict.fromkeys(file.strings)
        paths[file.path] = None
    examples = (InputExamples(name, tuple(islice(items, _MAX_EXAMPLES))) for name, items in values.items())
    return tuple(examples), list(paths)


def _find_usages(member: Symbol, tests: Sequence[UnitTestFile]) -> list[tuple[UnitTestFile, MethodUsage]]:
    key = format_callee_key(member.declaring_class.name, member.name, len(member.parameters))
    return [(file, file.methods[key]) for file in tests if key in file.methods]


def _iter_statements(
    codebase: Codebase, member: Symbol, tests: Sequence[UnitTestFile]
) -> Iterator[tuple[str | Expression, AuthorStatement]]:
    """Yield each unresolved condition with a statement that lacks it."""
    method = format_signature(member)
    for file, usage in _find_usages(member, tests):
        for relation in usage.relations:
            arguments = relation.call.operands[1:]
            if accepts_arguments(member, arguments):
                overloads = find_overloads(codebase, member.declaring_class, member.name, arguments)
                is_ambiguous = sum(other.owner is member.owner for other in overloads) > 1
                yield relation.condition, AuthorStatement(
                    method, "", "test", file.path, relation.quote, relation.line,
                    relation.is_conjecture or is_ambiguous,
                )  # fmt: skip
    comment = codebase.load_file(member.path).nodes[member].prev_sibling
    if comment and comment.type == "block_comment" and (text := get_text(comment)).startswith("/**"):
        parameters = dict(zip(member.parameter_names, map(_classify_type, member.parameters), strict=False))
        result_type = _classify_type(member.type) if member.kind == "method" else "void"
        signature = Signature(member.declaring_class.name, member.name, parameters, result_type)
        for condition, quote in translate_javadoc(text, signature):
            if isinstance(condition, str) or accepts_arguments(member, condition.operands[0].operands[1:]):
                yield condition, AuthorStatement(method, "", "javadoc", member.path, quote)


def _classify_type(type_: Type) -> str:
    if type_ == VOID:
        return "void"
    return get_scalar_name(type_) or ("array" if type_.kind == "array" else "object")


def _resolve_setup(codebase: Codebase, entry: Symbol, calls: Sequence[Expression]) -> Iterator[Symbol]:
    """Yield the methods of `calls` that are small, need no havoc value and take few inputs."""
    total_cost = 0.0
    for call in calls:
        for method in find_overloads(codebase, entry.declaring_class, call.text, call.operands[1:])[:1]:
            if not method.path or method.flags & (SymbolFlag.STATIC | SymbolFlag.ABSTRACT):
                continue
            footprint = get_footprint(codebase, method)
            cost = sum(estimate_input_cost(codebase, concretize_type(codebase, p)) for p in method.parameters)
            if (
                not footprint.havocs
                and footprint.lines <= _MAX_SETUP_LINES
                and total_cost + cost <= _MAX_SETUP_COST
            ):
                total_cost += cost
                yield method
