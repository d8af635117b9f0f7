"""The nondet calls of a program, and the value domains that can bound them."""

import re
from typing import NamedTuple

from tree_sitter import Node

from argv.java.declarations import get_name, get_top_level_class_name
from argv.java.identifiers import find_identifiers
from argv.java.scopes import get_declared_variables
from argv.java.syntax import BLOCKS, find_enclosing, find_nodes, get_named_children, get_text
from argv.java.verifier import find_nondet_invocations, get_verifier_method_name

type Value = int | float | str

DEFAULT_STRING_PARTS = ("a", "1", " ", "B", "0", "-", ".", "z", "9", "_")


class NondetCall(NamedTuple):
    """One `Verifier.nondet*` call in the text."""

    call: Node
    type: str
    statement: Node | None  # set if the statement is exactly `T name = Verifier.nondetT();`
    name: str | None
    assumption: Node | None  # an existing bound in the source, which is preserved

    is_havoc: bool = False  # replaces a value of the original code, and is not a harness input

    @property
    def may_be_constant(self) -> bool:
        """Whether a literal is readable at the position of the call, unlike in `if (!false)`."""
        parent_type = self.call.parent.type if self.call.parent else ""
        return not self.assumption and parent_type in (
            "variable_declarator",
            "return_statement",
            "argument_list",
            "assignment_expression",
            "lambda_expression",
        )


class Domain(NamedTuple):
    """The multiples of `step` from `low` to `high` steps, and `points`.

    For a string: the concatenations of up to `max_parts` elements of `points`.
    """

    low: int = 0
    high: int = -1
    points: tuple[Value, ...] = ()
    step: float = 1.0
    max_parts: int | None = None

    @property
    def span(self) -> int:
        return self.high - self.low + 1

    @property
    def size(self) -> int:
        choices = self.span + len(self.points)
        return choices if self.max_parts is None else sum(choices**n for n in range(self.max_parts + 1))

    def restrict_to_zero(self) -> Domain:
        """Return the domain that contains only the value nearest to zero."""
        if self.max_parts is not None:
            return self._replace(max_parts=0)
        if self.span:
            return self._replace(low=max(self.low, 0), high=max(self.low, 0), points=())
        return Domain(points=(min(self.points, key=lambda value: (value != value, abs(float(value)))),))

    def get_value(self, index: int) -> Value:
        return self.low + index if index < self.span else self.points[index - self.span]


def find_nondet_calls(root: Node) -> list[NondetCall]:
    havoc_helper_names = {
        get_name(call)
        for call in find_nodes(root, "method_invocation")
        if get_text(call).startswith("Main.") and get_top_level_class_name(call) != "Main"
    }

    def is_havoc(call: Node) -> bool:
        method = find_enclosing(call, "method_declaration")
        return get_top_level_class_name(call) != "Main" or (
            method is not None and get_name(method) in havoc_helper_names
        )

    return [
        _build_nondet_call(call, type_)._replace(is_havoc=is_havoc(call))
        for call, type_ in find_nondet_invocations(root)
    ]


def _build_nondet_call(call: Node, type_: str) -> NondetCall:
    declarator = call.parent
    statement = declarator.parent if declarator and declarator.type == "variable_declarator" else None
    if statement is None or statement.parent is None or statement.parent.type not in BLOCKS:
        return NondetCall(call, type_, None, None, None)
    variable, *others = get_declared_variables(statement)
    if others or variable.type != type_:
        return NondetCall(call, type_, None, None, None)
    following = next(
        (node for node in get_named_children(statement.parent) if node.start_byte >= statement.end_byte), None
    )
    return NondetCall(
        call,
        type_,
        statement,
        variable.name,
        following if _is_bounding_assumption(following, variable.name) else None,
    )


def _is_bounding_assumption(statement: Node | None, name: str) -> bool:
    """Return whether `statement` assumes that `name` is in an interval or in a finite set of values."""
    if statement is None or statement.type != "expression_statement":
        return False
    if get_verifier_method_name(get_named_children(statement)[0]) != "assume" or name not in find_identifiers(
        statement
    ):
        return False
    text, name_pattern = get_text(statement), rf"(?<![\w$.]){re.escape(name)}(?![\w$])"
    lower_bound = re.search(rf"{name_pattern}\s*>|<=?\s*{name_pattern}", text)
    upper_bound = re.search(rf"{name_pattern}\s*<|>=?\s*{name_pattern}", text)
    return bool(
        (lower_bound and upper_bound)
        or re.search(
            rf"{name_pattern}\s*==|==\s*{name_pattern}|{name_pattern}\.equals|equals\({name_pattern}", text
        )
    )
