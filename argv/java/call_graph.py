"""The call graph of one source file.

A call is resolved by name and argument count, so it targets every overload and override that matches.
"""

from collections import defaultdict
from functools import cached_property

from tree_sitter import Node

from argv.java.declarations import CALLABLES, erase_type, get_name
from argv.java.scopes import get_parameters
from argv.java.syntax import find_nodes, get_named_children, get_required_child, get_text


def find_calls(node: Node) -> list[Node]:
    """Return the method invocations and object creations in `node`, in source order."""
    return find_nodes(node, "method_invocation", "object_creation_expression")


def get_callee_name(call: Node) -> str:
    """Return the name of the method that `call` invokes, or of the class that it instantiates."""
    return (
        get_name(call)
        if call.type == "method_invocation"
        else erase_type(get_text(get_required_child(call, "type")))
    )


class CallGraph:
    """The calls between the methods and constructors in `root`, except `this(...)` and `super(...)`."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._declarations: dict[tuple[str, str], list[Node]] = defaultdict(list)
        for declaration in find_nodes(root, *CALLABLES):
            self._declarations[declaration.type, get_name(declaration)].append(declaration)
        self._callees: dict[Node, list[Node]] = {}

    def find_methods(self, name: str, argument_count: int) -> list[Node]:
        return self._find_declarations("method_declaration", name, argument_count)

    def resolve_call(self, call: Node) -> list[Node]:
        """Return the methods or constructors that `call` may run."""
        node_type = "method_declaration" if call.type == "method_invocation" else "constructor_declaration"
        return self._find_declarations(
            node_type, get_callee_name(call), len(get_named_children(get_required_child(call, "arguments")))
        )

    def find_callees(self, node: Node) -> list[Node]:
        """Return the distinct methods and constructors that the code in `node` may call directly."""
        if node not in self._callees:
            targets = (target for call in find_calls(node) for target in self.resolve_call(call))
            self._callees[node] = list(dict.fromkeys(targets))
        return self._callees[node]

    def find_reachable(self, start: Node) -> list[Node]:
        """Return `start` and everything that it may call transitively, in breadth-first order."""
        reachable, visited = [start], {start}
        for caller in reachable:
            callees = [callee for callee in self.find_callees(caller) if callee not in visited]
            visited.update(callees)
            reachable += callees
        return reachable

    def get_call_sites(self, declaration: Node) -> list[Node]:
        """Return the calls that may run the method or constructor `declaration`."""
        return self._call_sites.get(declaration, [])

    @cached_property
    def _call_sites(self) -> dict[Node, list[Node]]:
        call_sites = defaultdict(list)
        for call in find_calls(self._root):
            for target in self.resolve_call(call):
                call_sites[target].append(call)
        return call_sites

    def _find_declarations(self, node_type: str, name: str, argument_count: int) -> list[Node]:
        declarations = self._declarations.get((node_type, name), [])
        return [
            declaration for declaration in declarations if _accepts_arguments(declaration, argument_count)
        ]


def _accepts_arguments(declaration: Node, argument_count: int) -> bool:
    parameters = get_parameters(declaration)
    is_varargs = any(parameter.declaration.type == "spread_parameter" for parameter in parameters)
    return is_varargs or len(parameters) == argument_count
