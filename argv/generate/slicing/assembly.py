"""Assembles a slice into Main.java: orders the classes, assigns names and expands the placeholders."""

import re
from bisect import bisect_right
from collections.abc import Collection
from typing import NamedTuple

from argv.generate.boundary import get_stub_name, is_external_type, is_stub_class
from argv.generate.codebase import Codebase
from argv.generate.contracts import get_contract_helper_name
from argv.generate.inputs.block import INDENT, format_nondet_call
from argv.generate.lowering.library import BACKPORT_CLASS, render_backport_class
from argv.generate.placeholders import (
    AssertionStubPoint,
    BackportCall,
    EvaluationHelper,
    Havoc,
    HavocImplementation,
    HelperDeclaration,
    NameSuffix,
    Placeholder,
    PlaceholderTable,
    RecursiveFactory,
    SourcePosition,
    StaticImport,
    StubInstance,
    TypeName,
    TypeReference,
    has_only_placeholders,
)
from argv.generate.slicing.classes import (
    GENERATED,
    is_interface_stub,
    render_class,
    render_leading_comments,
    render_stub,
)
from argv.generate.slicing.generated import is_method
from argv.generate.slicing.state import SliceContents
from argv.generate.types import format_dotted_name, format_simple_type, get_scalar_name
from argv.java.symbols import Symbol, Type
from argv.java.verifier import VERIFIER

STUB = "assert true;"

_RESERVED = ("Main", "Verifier", "ObjectFactory", BACKPORT_CLASS)
# Generated code uses these names unqualified.
_IMPLICIT = (
    "Object",
    "String",
    "Class",
    "Throwable",
    "Exception",
    "RuntimeException",
    "IllegalStateException",
    "AutoCloseable",
)
_STATEMENT_END = re.compile(r"[;{}][ \t]*(//.*)?\n")


class AssembledSlice(NamedTuple):
    text: str
    placeholders: list[Placeholder]
    positions: list[tuple[int, SourcePosition]]  # by offset in the text
    renamed_classes: list[Symbol]

    def find_position(self, offset: int) -> SourcePosition:
        index = bisect_right(self.positions, offset, key=lambda entry: entry[0])
        return self.positions[index - 1][1] if index else GENERATED


class _NameAllocator:
    """Assigns each class and helper a name that is unique in the file."""

    def __init__(self, contents: SliceContents) -> None:
        self.imports = {VERIFIER}
        self._used_names = {
            *_RESERVED,
            *_IMPLICIT,
            *(nested.name for nested in contents.classes if nested.owner),
        }
        self._names: dict[object, str] = {}
        for class_symbol in contents.classes:
            if not class_symbol.owner:
                self.allocate_name(
                    class_symbol,
                    class_symbol.name
                    if class_symbol.name not in self._used_names
                    else f"Original{class_symbol.name}",
                )

    def allocate_name(self, key: object, base_name: str) -> str:
        if key not in self._names:
            name, count = base_name, 1
            while name in self._used_names:
                name = f"{base_name}{(count := count + 1)}"
            self._used_names.add(name)
            self._names[key] = name
        return self._names[key]

    def get_class_name(self, type_name: TypeName) -> str:
        if isinstance(type_name, str):
            return self.allocate_name(type_name, type_name)
        if is_stub_class(type_name):
            is_implicit = type_name.detail.rpartition(".")[0] == "java.lang"
            return self.allocate_name(
                type_name, format_dotted_name(type_name).replace(".", "") + "Stub" * is_implicit
            )
        if type_name.is_local:
            return type_name.name
        if type_name.owner:
            return f"{self.get_class_name(type_name.owner)}.{type_name.name}"
        return self._names[type_name] if type_name in self._names else self._get_jdk_class_name(type_name)

    def _get_jdk_class_name(self, type_name: Symbol) -> str:
        is_implicit = type_name.detail == f"java.lang.{type_name.name}"
        if type_name.name in self._used_names and not (is_implicit and type_name.name in _IMPLICIT):
            return type_name.detail
        self._used_names.discard(type_name.name)
        self.imports.update([] if is_implicit else [type_name.detail])
        return self.allocate_name(type_name, type_name.name)

    def get_helper_name(self, key: object, prefix: str, type_: Type) -> str:
        type_text = format_simple_type(type_).replace("[]", "Array")
        return self.allocate_name(key, prefix + type_text[:1].upper() + type_text[1:])


class _PlaceholderResolver:
    """wit4java maps a line to one nondet type, so a second type in a statement is read through a helper
    method.
    """

    def __init__(
        self,
        placeholders: PlaceholderTable,
        contents: SliceContents,
        entries: Collection[Symbol],
        indirect: bool,
    ) -> None:
        self._placeholders = placeholders
        self.names, self._contents, self._entries, self._indirect = (
            _NameAllocator(contents),
            contents,
            entries,
            indirect,
        )
        self.scalar_helpers: dict[str, str] = {}
        self.backports: dict[str, None] = {}
        self._statement_nondet_type: str | None = None

    def scan_text(self, text: str) -> str:
        if self._statement_nondet_type and _STATEMENT_END.search(text):
            self._statement_nondet_type = None
        return text

    def resolve_placeholder(self, placeholder: Placeholder, indent: str) -> str:
        match placeholder:
            case TypeReference(type_name):
                return self.names.get_class_name(type_name)
            case Havoc(_, contract, getter) if placeholder.is_constrained:
                return f"Main.{self._get_helper_name(placeholder)}" + "()" * (
                    not getter and contract != "index"
                )
            case Havoc(type_) if scalar := get_scalar_name(type_):
                return self._format_scalar_havoc(scalar)
            case Havoc(type_) | StubInstance(type_) if is_external_type(type_):
                type_name = get_stub_name(type_) or "Unknown"
                return f"new {self.names.get_class_name(type_name)}()" + " {}" * is_interface_stub(
                    self._contents, type_name
                )
            case Havoc() | RecursiveFactory():
                return f"Main.{self._get_helper_name(placeholder)}" + "()" * isinstance(placeholder, Havoc)
            case HelperDeclaration(target):
                return self._get_helper_name(target)
            case HavocImplementation(type_):
                return self.names.get_helper_name(placeholder, "Any", type_)
            case AssertionStubPoint(method) if method in self._entries:
                return STUB + indent
            case EvaluationHelper():
                return self._format_evaluation_helper()
            case StaticImport(member):
                self.names.imports.add(f"static {member}")
            case BackportCall(name):
                self.backports[name] = None
                return BACKPORT_CLASS
        return (
            self._contents.name_suffixes.get(placeholder.member, "")
            if isinstance(placeholder, NameSuffix)
            else ""
        )

    def _format_evaluation_helper(self) -> str:
        name = self.names.allocate_name(EvaluationHelper(), "evaluate")
        self.scalar_helpers[name] = _render_one_line_helper(f"boolean {name}(Object operand)", "true")
        return f"Main.{name}"

    def _get_helper_name(self, placeholder: Havoc | RecursiveFactory) -> str:
        if isinstance(placeholder, Havoc) and placeholder.is_constrained:
            return self.names.allocate_name(placeholder, get_contract_helper_name(placeholder))
        if isinstance(placeholder, Havoc):
            return self.names.get_helper_name(
                _get_helper_key(self._placeholders, self._contents, placeholder), "any", placeholder.type
            )
        return self.names.get_helper_name(
            _get_helper_key(self._placeholders, self._contents, placeholder),
            "build",
            placeholder.creator.result_type,
        )

    def _format_scalar_havoc(self, scalar: str) -> str:
        self._statement_nondet_type = self._statement_nondet_type or scalar
        if self._statement_nondet_type == scalar and not self._indirect:
            return format_nondet_call(scalar)
        name = self.names.get_helper_name(scalar, "any", Type("primitive", scalar))
        self.scalar_helpers[scalar] = _render_one_line_helper(
            f"{scalar} {name}()", format_nondet_call(scalar)
        )
        return f"Main.{name}()"


def _render_one_line_helper(header: str, result: str) -> str:
    return f"\n\n{INDENT}static {header} {{\n{INDENT * 2}return {result};\n{INDENT}}}"


def assemble_slice(
    codebase: Codebase, contents: SliceContents, entries: Collection[Symbol], indirect: bool
) -> AssembledSlice:
    """Assemble the text of Main.java.

    With `indirect`, no nondet call appears inside an original expression.
    """
    resolver, placeholders = (
        _PlaceholderResolver(codebase.placeholders, contents, entries, indirect),
        codebase.placeholders,
    )
    inline: dict[Placeholder, str] = {
        placeholder: text for placeholder, text in contents.helpers.items() if not is_method(text)
    }
    classes = placeholders.expand_text(_render_classes(codebase, contents, entries), inline.get)
    body = _remove_empty_lines(classes, [placeholders(AssertionStubPoint(entry)) for entry in entries])
    helpers = _collect_used_helpers(codebase, contents, contents.harness + body)
    main = "\n\n".join([contents.harness, *helpers])
    main_text, _ = _resolve_placeholders(resolver, placeholders.split_text(main))
    classes_text, positions = _resolve_placeholders(resolver, placeholders.split_text(body))
    imports = sorted(resolver.names.imports, key=lambda name: (not name.startswith("static "), name))
    start = "".join(f"import {name};\n" for name in imports)
    start += f"\npublic class Main {{\n{main_text}{''.join(resolver.scalar_helpers.values())}\n}}\n\n"
    end = f"\n\n{render_backport_class(resolver.backports)}" if resolver.backports else ""
    absolute_positions = [(len(start) + offset, position) for offset, position in positions]
    renamed_classes = [
        c for c in contents.classes if not c.owner and resolver.names.get_class_name(c) != c.name
    ]
    return AssembledSlice(
        f"{start}{classes_text}{end}\n",
        placeholders.find_placeholders(body),
        absolute_positions,
        renamed_classes,
    )


def _render_classes(codebase: Codebase, contents: SliceContents, entries: Collection[Symbol]) -> str:
    origins = {entry.path for entry in entries}
    texts = []
    for class_symbol in sorted(
        (c for c in contents.classes if not c.owner), key=lambda c: c.path not in origins
    ):
        node = codebase.find_declaration(class_symbol)
        assert node
        comments = (
            render_leading_comments(codebase.load_file(class_symbol.path), node)
            if class_symbol.path in origins
            else ""
        )
        texts.append(comments + render_class(codebase, contents, class_symbol))
    generated_classes = [
        *contents.havoc_implementations.values(),
        *(render_stub(codebase, contents, type_name) for type_name in contents.stubs),
    ]
    return "\n\n".join([*texts, *(codebase.placeholders(GENERATED) + text for text in generated_classes)])


def _remove_empty_lines(text: str, stubs: list[str]) -> str:
    """Remove the empty lines of removed statements, moving their placeholders to the end of the previous
    line.
    """
    lines: list[str] = []
    for line in text.split("\n"):
        if lines and has_only_placeholders(line) and not any(stub in line for stub in stubs):
            lines[-1] += line.strip()
        elif line.strip() or (lines and lines[-1].strip()):
            lines.append(line.rstrip())
    return "\n".join(lines)


def _collect_used_helpers(codebase: Codebase, contents: SliceContents, text: str) -> list[str]:
    used: dict[Havoc | RecursiveFactory, str] = {}
    queue = codebase.placeholders.find_placeholders(text)
    for placeholder in queue:
        if (
            isinstance(placeholder, Havoc | RecursiveFactory)
            and placeholder in contents.helpers
            and placeholder not in used
        ):
            used[placeholder] = contents.helpers[placeholder]
            queue += codebase.placeholders.find_placeholders(used[placeholder])
    return list(
        {
            _get_helper_key(codebase.placeholders, contents, placeholder): text
            for placeholder, text in used.items()
        }.values()
    )


def _get_helper_key(
    placeholders: PlaceholderTable, contents: SliceContents, placeholder: Havoc | RecursiveFactory
) -> str:
    """Return the helper's text without its name, so that otherwise identical helpers are merged."""
    return contents.helpers[placeholder].replace(placeholders(HelperDeclaration(placeholder)), "")


def _resolve_placeholders(
    resolver: _PlaceholderResolver, parts: list[str | Placeholder]
) -> tuple[str, list[tuple[int, SourcePosition]]]:
    pieces, positions, length, last = [], [], 0, ""
    for index, part in enumerate(parts):
        if isinstance(part, str):
            text, last = resolver.scan_text(part), part or last
        elif isinstance(part, SourcePosition):
            positions.append((length, part))
            continue
        else:
            text = resolver.resolve_placeholder(
                part,
                _get_stub_separator(last, parts[index + 1]) if isinstance(part, AssertionStubPoint) else "",
            )
        pieces.append(text)
        length += len(text)
    return "".join(pieces), positions


def _get_stub_separator(before: str, after: str | Placeholder) -> str:
    """Return the whitespace between a stub and the `return` that follows it."""
    if not isinstance(after, str) or not after.startswith("return"):
        return ""
    indent = before.rpartition("\n")[2]
    return f"\n{indent}" if "\n" in before and not indent.strip() else " "
