"""The syntax of a version's `main`, and its expansion into statements that drive one or two versions.

A nondet value is read once and is immutable. Every other statement is repeated for each version, so both
get equal inputs and share no mutable object.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.slicing.state import SlicingError
from argv.java.declarations import get_members, get_name
from argv.java.identifiers import create_fresh_name, find_all_names
from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.scopes import Variable, find_local_variables, get_declared_variables
from argv.java.syntax import find_nodes, get_named_children, get_required_child, get_text, insert_text
from argv.java.verifier import find_nondet_invocations, get_verifier_method_name
from argv.variants.regression.harness import CALL_MARKER, OBSERVATION_MARKER
from argv.variants.regression.observations import format_default_value
from argv.variants.regression.renaming import render_renamed

_SIZE_BOUND = re.compile(r"(?:Length|Size)\d* <= (\d)\);$")
_WIDE_SIZES = {"2": "4", "3": "24"}


class HarnessOptions(NamedTuple):
    has_long_inputs: bool = False  # arrays and collections are too long to exhaust
    has_null_arguments: bool = False


class HarnessSyntax(NamedTuple):
    """`call_statement` is None if the call is the value of the first observation."""

    method: Node
    setup: list[Node]
    call_statement: Node | None
    observations: list[Variable]

    @classmethod
    def from_main_class(cls, main_class: Node) -> HarnessSyntax:
        method = next(member for member in get_members(main_class) if get_name(member) == "main")
        body = get_required_child(method, "body")
        offsets = {get_text(node): node.start_byte for node in body.children if node.type == "line_comment"}
        call_offset, observation_offset = offsets[CALL_MARKER], offsets[OBSERVATION_MARKER]
        statements = get_named_children(body)
        return cls(
            method,
            [node for node in statements if node.start_byte < call_offset],
            next((node for node in statements if call_offset < node.start_byte < observation_offset), None),
            [get_declared_variables(n)[0] for n in statements if n.start_byte > observation_offset],
        )

    @property
    def call(self) -> Node:
        statement = self.call_statement or self.observations[0].declaration
        return find_nodes(statement, "method_invocation", "object_creation_expression")[0]

    @property
    def argument_types(self) -> dict[Node, str]:
        """The arguments of the call. The type is empty for one that is not a variable."""
        types = {
            variable.name: variable.type for node in self.setup for variable in get_declared_variables(node)
        }
        arguments = get_named_children(get_required_child(self.call, "arguments"))
        return {argument: types.get(get_text(argument), "") for argument in arguments}

    @property
    def nullable_arguments(self) -> list[Node]:
        return [node for node, type_ in self.argument_types.items() if type_ not in ("", *PRIMITIVE_TYPES)]

    def intersect_with(self, other: HarnessSyntax) -> HarnessSyntax:
        """Return this harness with only the observations that `other` makes too.

        Raises SlicingError unless both have the same set-up and call, except for the names of variables.
        """
        variables = zip(*map(find_local_variables, (other.method, self.method)), strict=False)
        call_end = (self.call_statement or self.call).end_byte
        names = {theirs.name: ours.name for theirs, ours in variables if ours.name_node.start_byte < call_end}
        if self._render_scenario({}) != other._render_scenario(names):
            raise SlicingError("the versions need different harnesses")
        other_values = {(v.type, render_renamed(v.value, names)) for v in other.observations if v.value}
        return self._replace(
            observations=[
                v for v in self.observations if v.value and (v.type, get_text(v.value)) in other_values
            ]
        )

    def _render_scenario(self, new_names: Mapping[str, str]) -> list[str]:
        statements = (*self.setup, self.call_statement or self.observations[0].declaration)
        return [render_renamed(statement, new_names) for statement in statements]


class VersionNames(NamedTuple):
    """`prefix` begins the names of a version's variables. `new_names` covers its classes and variables."""

    prefix: str
    new_names: dict[str, str]


class HarnessWriter:
    """Collects the statements of a `main` that drives `versions`."""

    def __init__(
        self, syntax: HarnessSyntax, versions: Sequence[VersionNames], options: HarnessOptions
    ) -> None:
        self._syntax, self._options = syntax, options
        self._used_names = find_all_names(syntax.method)
        self.versions = [VersionNames(version.prefix, dict(version.new_names)) for version in versions]
        self.lines = [
            line for statement in syntax.setup for line in self._expand_statement(statement, self.versions)
        ]
        self._null_conditions: dict[Node, str] = {}
        if options.has_null_arguments:
            name = self.allocate_name("", "nullArgument")
            self.lines.append(f"int {name} = Verifier.nondetInt();")
            numbers = {node: number for number, node in enumerate(syntax.argument_types, 1)}
            self._null_conditions = {
                node: f"{name} == {numbers[node]} ? null : " for node in syntax.nullable_arguments
            }

    def allocate_name(self, prefix: str, stem: str) -> str:
        name = create_fresh_name(prefix + stem[0].upper() + stem[1:] if prefix else stem, self._used_names)
        self._used_names.add(name)
        return name

    def render_code(self, node: Node, version: VersionNames) -> str:
        """Return the text of `node`, a part of the call or of an observation, for `version`."""
        insertions = (
            insert_text(argument.start_byte, condition)
            for argument, condition in self._null_conditions.items()
            if node.start_byte <= argument.start_byte < node.end_byte
        )
        return render_renamed(node, version.new_names, insertions)

    def add_observed_call(self, version: VersionNames, caught_class: str, handler: str) -> list[str]:
        """Add the call and the observations of `version`, and return the variables that hold the latter.

        `handler` is the body of the `catch` clause, with `{}` in place of the exception.
        """
        syntax, body, names = self._syntax, [], []
        if syntax.call_statement:
            self._rename_variables(syntax.call_statement, version)
            body.append(self.render_code(syntax.call_statement, version))
        for observation in syntax.observations:
            assert observation.value
            names.append(name := self.allocate_name(version.prefix, observation.name))
            self.lines.append(f"{observation.type} {name} = {format_default_value(observation.type)};")
            body.append(f"{name} = {self.render_code(observation.value, version)};")
        exception = create_fresh_name("exception", self._used_names)
        self.lines += [
            "try {",
            *body,
            f"}} catch ({caught_class} {exception}) {{",
            handler.format(exception),
            "}",
        ]
        return names

    def render_main_class(self) -> str:
        throws = next((get_text(node) for node in self._syntax.method.children if node.type == "throws"), "")
        header = f"public class Main {{\npublic static void main(String[] args) {throws} {{"
        return "\n".join([header, *self.lines, "}\n}"])

    def _expand_statement(self, statement: Node, versions: Sequence[VersionNames]) -> Iterator[str]:
        if statement.type == "block":
            scoped_versions = [VersionNames(version.prefix, dict(version.new_names)) for version in versions]
            yield "{"
            for child in get_named_children(statement):
                yield from self._expand_statement(child, scoped_versions)
            yield "}"
        elif statement.type in ("for_statement", "switch_expression"):
            body = get_required_child(statement, "body")
            yield get_text(statement).removesuffix(get_text(body))
            yield from self._expand_statement(body, versions)
        elif statement.type in ("switch_block", "switch_block_statement_group"):
            for child in statement.children:
                yield from self._expand_statement(child, versions)
        elif not statement.is_named or statement.type in ("switch_label", "break_statement"):
            yield get_text(statement)
        elif _is_input_statement(statement):
            yield self._widen_bound(get_text(statement))
        elif find_nondet_invocations(statement) or "Main" in find_all_names(statement):
            raise SlicingError("an argument cannot be built twice", " ".join(get_text(statement).split()))
        else:
            for version in versions:
                self._rename_variables(statement, version)
                yield render_renamed(statement, version.new_names)

    def _rename_variables(self, statement: Node, version: VersionNames) -> None:
        for variable in get_declared_variables(statement) if version.prefix else ():
            version.new_names[variable.name] = self.allocate_name(version.prefix, variable.name)

    def _widen_bound(self, statement: str) -> str:
        match = _SIZE_BOUND.search(statement) if self._options.has_long_inputs else None
        return f"{statement[: match.start(1)]}{_WIDE_SIZES.get(match[1], match[1])});" if match else statement


def _is_input_statement(statement: Node) -> bool:
    """Return whether `statement` is an assumption, or declares a variable with a nondet value."""
    if statement.type == "expression_statement":
        return get_verifier_method_name(get_named_children(statement)[0]) == "assume"
    values = (variable.value for variable in get_declared_variables(statement))
    return any(value and get_verifier_method_name(value) for value in values)
