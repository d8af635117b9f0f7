"""Finds the state that a piece of original code writes, following calls up to `MAX_CALL_DEPTH`.

The analysis is flow-insensitive. It ignores writes to objects that the code itself creates.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.boundary import is_stub_class
from argv.generate.codebase import AttributedFile, Codebase, get_member_nodes
from argv.generate.conditions import remove_whitespace
from argv.generate.slicing.mutators import (
    find_mutated_parameters,
    is_container_type,
    is_mutable_type,
    mutates_receiver,
    returns_copy,
)
from argv.generate.types import get_ancestors
from argv.java.symbols import Symbol, SymbolFlag
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    iter_ancestors,
    strip_parentheses,
)

MAX_CALL_DEPTH = 6

_WRITES = ("assignment_expression", "update_expression")
_CALLS = (
    *("method_invocation", "object_creation_expression", "explicit_constructor_invocation"),
    "method_reference",
)
_BINDINGS = ("variable_declarator", "enhanced_for_statement", "resource", "lambda_expression")


class Location(NamedTuple):
    """An access path, of which only the first and the last field are stored.

    It starts at the variable `root`. Without one it starts at `this`, unless its first field is static.
    With `is_wrapped` it denotes a new object that holds the value of that path.
    """

    root: Symbol | None
    fields: tuple[Symbol, ...] = ()
    is_wrapped: bool = False

    @property
    def is_static(self) -> bool:
        return bool(self.fields) and self.fields[0].has_flag(SymbolFlag.STATIC)

    def append_fields(self, fields: tuple[Symbol, ...]) -> Location:
        path = (*self.fields, *fields)
        return self if self.is_wrapped else Location(self.root, (*path[:1], *path[1:][-1:]))


class Write(NamedTuple):
    """An assignment to the last field of `location`, or else a mutation of the container that it holds.

    `lazy_getter` is the method in whose `if (field == null)` it occurs, so that any call may perform it.
    """

    location: Location
    is_assignment: bool = False
    lazy_getter: Symbol | None = None


class _MethodSummary(NamedTuple):
    writes: frozenset[Write]
    results: frozenset[Location]


_THIS = Location(None)


def find_writes(codebase: Codebase, path: str, node: Node) -> frozenset[Write]:
    """Return the writes of `node`, other than assignments to local variables."""
    return codebase.get_or_compute(
        ("writes", path, node.byte_range),
        lambda: frozenset(_EffectAnalyzer(codebase, path, node, MAX_CALL_DEPTH).iter_writes(node)),
    )


def find_call_writes(codebase: Codebase, path: str, call: Node) -> frozenset[Write]:
    """Return the writes of `call` and of the functions that it is given, but not of its other operands."""

    def iter_writes() -> Iterator[Write]:
        analyzer = _EffectAnalyzer(codebase, path, call, MAX_CALL_DEPTH)
        yield from analyzer.iter_call_writes(call)
        for function in find_nodes(call, "lambda_expression", "method_reference"):
            yield from analyzer.iter_writes(function)

    return codebase.get_or_compute(("call writes", path, call.byte_range), lambda: frozenset(iter_writes()))


def find_callee(file: AttributedFile, call: Node) -> Symbol | None:
    """Return the method or constructor that `call` runs; for an anonymous class, that of its superclass."""
    arguments = call.child_by_field_name("arguments")
    attributes = file.attributes.expressions.get(call.byte_range) or (
        arguments and file.attributes.expressions.get((call.start_byte, arguments.end_byte))
    )
    method = attributes.symbol if attributes else None
    if method and method.kind == "constructor" and not method.declaring_class.name:
        method = file.attributes.constructor_calls.get(method)
    return method if method and method.kind in ("method", "constructor") else None


def get_initializer_nodes(codebase: Codebase, class_symbol: Symbol, is_static: bool) -> list[Node]:
    """Return the static or instance initializer blocks and non-constant fields of `class_symbol`."""
    declaration, file = codebase.find_declaration(class_symbol), codebase.load_file(class_symbol.path)
    return [
        node
        for node in (get_member_nodes(declaration) if declaration else [])
        if node.type == ("static_initializer" if is_static else "block")
        or any(
            symbol.is_field and not symbol.detail and symbol.has_flag(SymbolFlag.STATIC) == is_static
            for symbol in file.get_declared_symbols(node)
        )
    ]


def _summarize_method(codebase: Codebase, method: Symbol, depth: int) -> _MethodSummary:
    """Return the writes and the possible results of `method`, relative to its receiver and parameters."""

    def compute_summary() -> _MethodSummary:
        node, file = codebase.find_declaration(method), codebase.load_file(method.path)
        bodies, writes, results = [node] if node else [], set[Write](), set[Location]()
        if method.kind == "constructor":
            bodies += get_initializer_nodes(codebase, method.declaring_class, is_static=False)
            callee = file.attributes.constructor_calls.get(method)
            if callee and callee.path and not callee.parameters and depth:
                writes |= _summarize_method(codebase, callee, depth - 1).writes
        for body in bodies:
            analyzer = _EffectAnalyzer(codebase, method.path, body, depth)
            writes.update(analyzer.iter_writes(body))
            for statement in find_nodes(body, "return_statement") if is_mutable_type(method.type) else []:
                results |= analyzer.find_all_sources(get_named_children(statement))
        return _MethodSummary(frozenset(writes), frozenset(results))

    return codebase.get_or_compute(("effects", method, depth), compute_summary)


def _find_initial_sources(codebase: Codebase, variable: Symbol, depth: int) -> set[Location]:
    """Return the locations of which the static field `variable` may be an alias."""

    def compute_sources() -> set[Location]:
        node, file = codebase.find_declaration(variable), codebase.load_file(variable.path)
        return {
            source
            for declarator in (node.children_by_field_name("declarator") if node else [])
            if file.get_declared_symbols(declarator) == [variable]
            for source in _EffectAnalyzer(codebase, variable.path, declarator, depth).find_all_sources(
                declarator.children_by_field_name("value")
            )
        }

    return codebase.get_or_compute(("aliases", variable, depth), compute_sources)


class _EffectAnalyzer:
    """Analyzes the code in `scope`, and reads the bodies of `depth` further levels of calls."""

    def __init__(self, codebase: Codebase, path: str, scope: Node, depth: int) -> None:
        self._codebase, self._file, self._scope, self._depth = (
            codebase,
            codebase.load_file(path),
            scope,
            depth,
        )
        self._values: dict[Symbol, list[Node]] = defaultdict(list)  # assigned to each variable or field
        self._declared: set[Symbol] = set()
        self._sources: dict[Node, set[Location]] = {}
        for node in find_nodes(scope, "assignment_expression", *_BINDINGS):
            self._record_binding(node)

    def _record_binding(self, node: Node) -> None:
        if node.type == "assignment_expression":
            if variable := self._file.get_attributes(get_required_child(node, "left")).symbol:
                self._values[variable].append(get_required_child(node, "right"))
            return
        variables, values = self._file.get_declared_symbols(node), node.children_by_field_name("value")
        if node.type == "lambda_expression":  # its parameters may be the elements of the call's receiver
            names = find_nodes(get_required_child(node, "parameters"), "identifier")
            variables = list(
                filter(None, (self._file.attributes.declarations.get(n.start_byte) for n in names))
            )
            call = find_enclosing(node, "method_invocation")
            values = call.children_by_field_name("object") if call else []
        elif node.parent and node.parent.type == "spread_parameter":
            return
        for variable in variables:
            self._declared.add(variable)
            self._values[variable] += values

    def iter_writes(self, root: Node) -> Iterator[Write]:
        deferred_ranges = [
            range(*node.byte_range)
            for node in find_nodes(root, "lambda_expression", "method_reference", "method_declaration")
            if node != self._scope and not self._is_invoked(node)
        ]
        for node in find_nodes(root, *_WRITES, *_CALLS):
            if not any(node.start_byte in deferred_range for deferred_range in deferred_ranges):
                writes = (
                    self._iter_target_writes(node) if node.type in _WRITES else self.iter_call_writes(node)
                )
                for write in writes:
                    yield write._replace(lazy_getter=write.lazy_getter or _find_lazy_getter(self._file, node))

    def _is_invoked(self, function: Node) -> bool:
        """Return whether `function` is an argument of a method that the candidate can call."""
        if function.type == "method_declaration":
            function = find_enclosing(function, "object_creation_expression") or function
        call = function.parent.parent if function.parent and function.parent.type == "argument_list" else None
        method = self._file.get_attributes(call).symbol if call else None
        return method is not None and method.kind == "method" and not is_stub_class(method.declaring_class)

    def _iter_target_writes(self, node: Node) -> Iterator[Write]:
        target = strip_parentheses(get_named_children(node)[0])
        if target.type == "array_access":
            yield from _mutate_locations(self._find_sources(get_required_child(target, "array")))
        elif (variable := self._file.get_attributes(target).symbol) and variable.is_field:
            locations = self._find_field_locations(target, variable)
            yield from (Write(location, True) for location in locations if not location.is_wrapped)

    def iter_call_writes(self, call: Node) -> Iterator[Write]:
        if (method := find_callee(self._file, call)) is None:
            return
        if summary := self._get_summary(method):
            for write in summary.writes:
                for location in self._translate_location(call, method, write.location):
                    if not (write.is_assignment and location.is_wrapped):
                        yield write._replace(location=location._replace(is_wrapped=False))
            return
        if mutates_receiver(method):
            yield from _mutate_locations(self._find_receiver_sources(call, method))
        for index in find_mutated_parameters(method):
            yield from _mutate_locations(self.find_all_sources(_get_arguments(call)[index : index + 1]))

    def _get_summary(self, method: Symbol) -> _MethodSummary | None:
        if not method.path or not self._depth or method.is_local:
            return None
        node = self._codebase.find_declaration(method)
        if method.kind == "method" and not (node and node.child_by_field_name("body")):
            return None
        return _summarize_method(self._codebase, method, self._depth - 1)

    def _translate_location(self, call: Node, method: Symbol, location: Location) -> set[Location]:
        """Return the caller's locations for `location`, which is relative to `method`."""
        if location.is_static:
            return {location}
        if location.root:
            if location.root.name not in method.parameter_names:
                return set()
            index, arguments = method.parameter_names.index(location.root.name), _get_arguments(call)
            is_last = index == len(method.parameters) - 1
            sources = self.find_all_sources(arguments[index : None if is_last else index + 1])
        elif call.type == "object_creation_expression" or (call.type, method.kind) == (
            "method_reference",
            "constructor",
        ):
            owners = get_ancestors(method.declaring_class)
            sources = {_THIS} if location.fields and location.fields[0].owner not in owners else set()
        else:
            sources = self._find_receiver_sources(call, method)
        locations = {source.append_fields(location.fields) for source in sources}
        return _wrap_locations(locations) if location.is_wrapped else locations

    def _find_receiver_sources(self, node: Node, member: Symbol) -> set[Location]:
        receiver = node.children[0] if node.type == "method_reference" else node.child_by_field_name("object")
        if receiver and receiver.type not in ("this", "super"):
            return self._find_sources(receiver)
        body = find_enclosing(node, "class_body")
        is_in_scope = body is not None and body.start_byte > self._scope.start_byte
        local_classes = self._file.get_declared_symbols(body) if body and is_in_scope else []
        is_new_object = any(member.owner in get_ancestors(local_class) for local_class in local_classes)
        return set() if is_new_object else {_THIS}

    def _find_field_locations(self, node: Node, variable: Symbol) -> set[Location]:
        if not variable.path:
            return (
                set() if variable.has_flag(SymbolFlag.STATIC) else self._find_receiver_sources(node, variable)
            )
        if variable.has_flag(SymbolFlag.STATIC):
            return {Location(None, (variable,))}
        return {source.append_fields((variable,)) for source in self._find_receiver_sources(node, variable)}

    def find_all_sources(self, nodes: Iterable[Node]) -> set[Location]:
        return {source for node in nodes for source in self._find_sources(node)}

    def _find_sources(self, node: Node) -> set[Location]:
        """Return the locations from which the value of the expression `node` may be reachable."""
        if node not in self._sources:
            self._sources[node] = set()  # ends a cycle of assignments
            self._sources[node] = self._compute_sources(strip_parentheses(node))
        return self._sources[node]

    def _compute_sources(self, node: Node) -> set[Location]:
        type_, symbol = self._file.get_attributes(node)
        if node.type == "this" or (symbol and symbol.name == "this"):
            return {_THIS}
        if not is_mutable_type(type_):
            return set()
        if node.type in ("identifier", "field_access"):
            return self._find_variable_sources(node, symbol) if symbol and not symbol.is_class else set()
        if node.type == "method_invocation":
            return self._find_result_sources(node)
        if node.type == "object_creation_expression":
            is_wrapper = symbol and (symbol.path or symbol.declaring_class.detail.startswith("java.io."))
            arguments = _get_arguments(node) if is_wrapper else []
            return _wrap_locations(
                self.find_all_sources(
                    a for a in arguments if is_container_type(self._file.get_attributes(a).type)
                )
            )
        names = ("array", "value", "right", "consequence", "alternative")
        return self.find_all_sources(filter(None, map(node.child_by_field_name, names)))

    def _find_variable_sources(self, node: Node, variable: Symbol) -> set[Location]:
        sources = self.find_all_sources(self._values.get(variable, []))
        if not variable.is_field:
            return sources if variable in self._declared else sources | {Location(variable)}
        if variable.path and variable.has_flag(SymbolFlag.STATIC) and self._depth:
            sources |= _find_initial_sources(self._codebase, variable, self._depth - 1)
        return sources | self._find_field_locations(node, variable)

    def _find_result_sources(self, call: Node) -> set[Location]:
        if (method := find_callee(self._file, call)) is None:
            return set()
        if summary := self._get_summary(method):
            return {s for result in summary.results for s in self._translate_location(call, method, result)}
        if returns_copy(method):
            return set()
        if method.has_flag(SymbolFlag.STATIC):  # a view, such as `Arrays.asList(array)`
            return self.find_all_sources(_get_arguments(call)[:1])
        return self._find_receiver_sources(call, method)


def _get_arguments(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return get_named_children(arguments) if arguments else []


def _mutate_locations(locations: Iterable[Location]) -> Iterator[Write]:
    return (Write(location._replace(is_wrapped=False)) for location in locations)


def _wrap_locations(locations: Iterable[Location]) -> set[Location]:
    return {location._replace(is_wrapped=True) for location in locations}


def _find_lazy_getter(file: AttributedFile, node: Node) -> Symbol | None:
    """Return the method that has `node` in an `if (field == null)` and then returns that field."""
    method = find_enclosing(node, "method_declaration")
    if method is None or get_named_children(get_required_child(method, "parameters")):
        return None
    result = get_named_children(get_named_children(get_required_child(method, "body"))[-1])
    guard = f"({get_text(result[0])}==null)" if len(result) == 1 else ""
    conditions = (outer.child_by_field_name("condition") for outer in iter_ancestors(node))
    is_guarded = any(
        condition and remove_whitespace(get_text(condition)) == guard for condition in conditions
    )
    return next(iter(file.get_declared_symbols(method)), None) if is_guarded else None
