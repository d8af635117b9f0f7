"""Generate the `main` of an equivalence task: unconstrained inputs, two calls and one assertion."""

from collections.abc import Mapping

from tree_sitter import Node

from argv.java.declarations import get_members, get_name, has_modifier
from argv.java.identifiers import create_fresh_name
from argv.java.primitives import PRIMITIVE_BY_BOX
from argv.java.scopes import get_parameters
from argv.java.syntax import get_required_child, get_single_line_text, get_text
from argv.verdicts.construction import IMMUTABLE_TYPES, build_equality_condition

MAX_LENGTH = 4

_MAX_DEPTH = 2
_INPUT_TYPES = {"CharSequence": "String"} | PRIMITIVE_BY_BOX


class UnsupportedMethodError(Exception):
    """No fresh argument of this type can be built."""


class EquivalenceHarness:
    """`classes` are the file's top-level types by name. `bounds` collects the assumptions made."""

    def __init__(self, classes: Mapping[str, Node]) -> None:
        self._classes, self._used_names = classes, {"args", "i", *classes}
        self._lines: list[str] = []
        self.bounds: list[str] = []

    def build_main_class(self, owner: Node, method: Node, copy: str) -> str:
        """Return the source of a class `Main` that compares `method` with `copy`."""
        type_ = get_single_line_text(get_required_child(method, "type"))
        first, second = self._reserve_name("first"), self._reserve_name("second")
        condition = build_equality_condition(type_, first, second)
        if condition is None or method.child_by_field_name("dimensions"):
            raise UnsupportedMethodError(f"a result of type {type_}")
        receiver = get_name(owner) if has_modifier(method, "static") else self._build_instance(owner, 0)
        arguments = self._build_arguments(method, 0)
        if not self._lines:
            raise UnsupportedMethodError("no input")
        self._lines += [
            f"{type_} {first} = {receiver}.{get_name(method)}({arguments});",
            f"{type_} {second} = {receiver}.{copy}({arguments});",
            f"assert {condition};",
        ]
        throws = " throws Exception" if any(" throws " in get_text(c) for c in self._classes.values()) else ""
        return "\n".join(
            [f"public class Main {{\npublic static void main(String[] args){throws} {{", *self._lines, "}\n}"]
        )

    def _reserve_name(self, preferred_name: str) -> str:
        self._used_names.add(name := create_fresh_name(preferred_name, self._used_names))
        return name

    def _build_arguments(self, callable_: Node, depth: int) -> str:
        return ", ".join(self._build_value(p.type, p.name, depth) for p in get_parameters(callable_))

    def _build_value(self, type_: str, name: str, depth: int) -> str:
        if (input_type := _INPUT_TYPES.get(type_, type_)) in IMMUTABLE_TYPES:
            variable = self._declare_input(input_type, name)
            return variable if input_type == type_ else f"({type_}) {variable}"
        if type_.removesuffix("[]") in IMMUTABLE_TYPES:
            return f"{self._declare_array(type_.removesuffix('[]'), name)}.clone()"
        if type_ in self._classes and depth < _MAX_DEPTH:
            return self._build_instance(self._classes[type_], depth + 1)
        raise UnsupportedMethodError(f"a parameter of type {type_}")

    def _declare_input(self, type_: str, name: str) -> str:
        self._lines.append(f"{type_} {(name := self._reserve_name(name))} = {_format_nondet_call(type_)};")
        return name

    def _declare_bounded_int(self, name: str, maximum: int) -> str:
        name = self._declare_input("int", name)
        self.bounds.append(f"{name} >= 0 && {name} <= {maximum}")
        self._lines.append(f"Verifier.assume({self.bounds[-1]});")
        return name

    def _declare_array(self, element: str, name: str) -> str:
        length, name = self._declare_bounded_int(f"{name}Length", MAX_LENGTH), self._reserve_name(name)
        self._lines.append(f"{element}[] {name} = new {element}[{length}];")
        self._lines.append(
            f"for (int i = 0; i < {length}; i++) {{\n{name}[i] = {_format_nondet_call(element)};\n}}"
        )
        return name

    def _build_instance(self, owner: Node, depth: int) -> str:
        """Instantiate `owner` with the constructor that has the most parameters, all of
        which can be built.
        """
        if constant_count := sum(member.type == "enum_constant" for member in get_members(owner)):
            return f"{get_name(owner)}.values()[{self._declare_bounded_int('choice', constant_count - 1)}]"
        if (
            owner.type != "class_declaration"
            or has_modifier(owner, "abstract")
            or owner.child_by_field_name("type_parameters")
        ):
            raise UnsupportedMethodError(f"an instance of {get_name(owner)}")
        constructors = [member for member in get_members(owner) if member.type == "constructor_declaration"]
        if not constructors:
            return f"new {get_name(owner)}()"
        for constructor in sorted(constructors, key=lambda c: -len(get_parameters(c))):
            line_count, bound_count = len(self._lines), len(self.bounds)
            try:
                if not has_modifier(constructor, "private"):
                    return f"new {get_name(owner)}({self._build_arguments(constructor, depth)})"
            except UnsupportedMethodError:
                del self._lines[line_count:], self.bounds[bound_count:]
        raise UnsupportedMethodError(f"an instance of {get_name(owner)}")


def _format_nondet_call(type_: str) -> str:
    return f"Verifier.nondet{type_.capitalize()}()"
