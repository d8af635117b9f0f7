"""The `main` method: builds a receiver and arguments, calls an entry, and leaves stubs for assertions."""

from collections.abc import Collection, Sequence
from functools import partial

from argv.generate.boundary import is_external_type
from argv.generate.codebase import Codebase
from argv.generate.companions import find_companions
from argv.generate.entries import EntryPoint
from argv.generate.footprint import get_footprint
from argv.generate.inputs.block import StatementBlock
from argv.generate.inputs.builder import InputBuilder, UnbuildableTypeError
from argv.generate.inputs.concrete import complete_bindings, concretize_type
from argv.generate.inputs.constructors import (
    MAX_CREATION_COST,
    MAX_OBJECT_DEPTH,
    ObjectCreator,
    build_creator,
    select_creator,
)
from argv.generate.inputs.narrowing import find_element_subtypes
from argv.generate.placeholders import MemberUse
from argv.generate.protocol import CallProtocol, build_call_protocol, find_argument_setters, find_observers
from argv.generate.rewriting.context import find_functional_method
from argv.generate.slicing.assembly import STUB
from argv.generate.types import (
    INT,
    VOID,
    erase_type,
    get_binary_name,
    get_type_bindings,
    is_abstract,
    is_raw,
    iter_nested_types,
    resolve_member_type,
    substitute_type,
)
from argv.java.symbols import Symbol, SymbolFlag, Type

# the highest input cost at which 1, 2 and 3 steps remain exhaustible
_MAX_INPUT_COST_BY_STEPS = (12, 5.5, 3)
_STREAMS = tuple(f"java.util.stream.{prefix}Stream" for prefix in ("", "Int", "Long", "Double"))


def build_main_method(
    codebase: Codebase, entries: Sequence[EntryPoint], constructed_classes: Collection[Symbol]
) -> str:
    """Return the text of `main`. `entries` are alternatives, so their path counts add instead of
    multiplying.
    """
    harness = HarnessBuilder(codebase, constructed_classes)
    groups: dict[object, list[EntryPoint]] = {}
    for entry in entries:
        member = entry.member
        groups.setdefault(member if member.kind == "constructor" else member.declaring_class, []).append(
            entry
        )
    harness.block.add_nondet_switch(
        "scenario", [partial(harness.add_scenario, group) for group in groups.values()]
    )
    throws = harness.block.throws and f" throws {harness.block.throws}"
    return harness.block.render_method(f"public static void main(String[] args){throws}")


class HarnessBuilder:
    def __init__(self, codebase: Codebase, constructed_classes: Collection[Symbol]) -> None:
        self._codebase, self.block = codebase, StatementBlock("args")
        self._builder = InputBuilder(codebase, self.block, constructed_classes)
        self._callees: dict[Symbol, tuple[Symbol, ...]] = {}  # that the authors' statements on an entry call

    def add_scenario(self, entries: list[EntryPoint]) -> None:
        members = [entry.member for entry in entries]
        self._callees = {entry.member: entry.specification.callees for entry in entries}
        class_symbol = members[0].declaring_class
        type_ = concretize_type(self._codebase, class_symbol.type)
        self._builder.element_subtypes = max(
            (find_element_subtypes(self._codebase, member) for member in members),
            key=lambda expected: len(expected.subtypes),
        )
        if members[0].kind == "constructor":
            if (creator := build_creator(self._codebase, members[0], type_, MAX_OBJECT_DEPTH)) is None:
                raise UnbuildableTypeError(class_symbol.name)
            receiver = self._builder.build_receiver(type_, class_symbol.name, creator)
            self.block.lines[-1] += self._declare_dependencies(self._callees[members[0]])
            self._add_observer_calls(type_, receiver, find_observers(self._codebase, class_symbol))
            return
        is_static = all(member.has_flag(SymbolFlag.STATIC) for member in members)
        creator = None if is_static else self._select_receiver_creator(type_, members)
        protocol = build_call_protocol(self._codebase, members, creator)
        receiver = "" if is_static else self._builder.build_receiver(type_, class_symbol.name, creator)
        setup = () if is_static or len(entries) > 1 else entries[0].specification.setup
        protocol = protocol._replace(setters=list(dict.fromkeys([*protocol.setters, *setup])))
        self._add_setup_calls(type_, receiver, protocol, max(entry.input_cost for entry in entries))
        self.block.add_nondet_switch(
            "choice", [partial(self._add_entry_call, type_, receiver, m, protocol.observers) for m in members]
        )

    def _select_receiver_creator(self, type_: Type, members: list[Symbol]) -> ObjectCreator | None:
        """For an abstract class, prefer a subclass from the project that overrides none of `members`."""
        assert type_.symbol
        if type_.symbol.kind == "enum":
            return None
        subclass_creator = (
            select_creator(self._codebase, type_, MAX_OBJECT_DEPTH) if is_abstract(type_.symbol) else None
        )
        if (
            subclass_creator
            and subclass_creator.member.kind == "constructor"
            and subclass_creator.cost <= MAX_CREATION_COST
        ):
            overrides = self._codebase.get_outline(subclass_creator.member.declaring_class).overrides
            if not any(member in overrides or member.has_flag(SymbolFlag.PRIVATE) for member in members):
                return subclass_creator
        return select_creator(self._codebase, type_, MAX_OBJECT_DEPTH, exact=True)

    def _add_setup_calls(self, type_: Type, receiver: str, protocol: CallProtocol, input_cost: float) -> None:
        add_call = partial(self._add_call_statement, type_, receiver)
        for setter in protocol.setters:
            add_call(setter)
        max_parameter_count = max((len(mutator.parameters) for mutator in protocol.mutators), default=0)
        input_cost += len(protocol.setters) + max_parameter_count
        if protocol.mutators and (steps := sum(input_cost <= limit for limit in _MAX_INPUT_COST_BY_STEPS)):
            with self.block.open_loop(self.block.declare_bounded_int("steps", 0, steps)):
                self.block.add_nondet_switch(
                    "action", [partial(add_call, mutator) for mutator in protocol.mutators]
                )

    def _add_call_statement(self, type_: Type, receiver: str, method: Symbol) -> None:
        self.block.add_line(f"{self._build_call(type_, receiver, method, MAX_OBJECT_DEPTH - 1)[0]};")

    def _initialize_argument(self, argument: str, entry: Symbol) -> None:
        """Call setters and mutators on an `argument` of the receiver's class, and only setters on other
        objects.
        """
        type_, creator = self._builder.created_objects[argument]
        if type_.symbol is entry.declaring_class and not entry.has_flag(SymbolFlag.STATIC):
            self._add_setup_calls(
                type_,
                argument,
                build_call_protocol(self._codebase, [entry], creator),
                _MAX_INPUT_COST_BY_STEPS[1],
            )
        elif type_.symbol and creator.member.path:
            for setter in find_argument_setters(self._codebase, entry, type_.symbol, creator):
                self._add_call_statement(type_, argument, setter)

    def _add_entry_call(self, type_: Type, receiver: str, method: Symbol, observers: list[Symbol]) -> None:
        call, result = self._build_call(type_, receiver, method, MAX_OBJECT_DEPTH)
        companions = [*self._callees.get(method, ()), *reversed(find_companions(self._codebase, method))]
        call = self._declare_dependencies(companions) + call
        if result == VOID:
            self.block.add_line(f"{call};")
        else:
            self._evaluate_lazy_result(method, result, self._builder.declare_variable(result, "result", call))
        self._add_observer_calls(type_, receiver, observers)

    def _declare_dependencies(self, members: Sequence[Symbol]) -> str:
        """Return placeholders that retain `members`, so that an assertion in `main` can call them."""
        self.block.record_exceptions(type_ for member in members for type_ in member.related_types)
        return "".join(self._codebase.placeholders(MemberUse(member)) for member in members)

    def _evaluate_lazy_result(self, entry: Symbol, type_: Type, variable: str) -> None:
        """Collect a stream or call a lambda that `entry` returned, because its code runs only then."""
        codebase = self._codebase
        if (
            is_raw(type_)
            or is_external_type(type_)
            or any(part.kind == "wildcard" for part in type_.arguments)
        ):
            return
        if get_binary_name(type_) in _STREAMS:
            self._builder.declare_variable(INT, "resultCount", f"{variable}.toArray().length")
            return
        has_lambda = any(item.kind == "function" for item in get_footprint(codebase, entry).logic)
        if has_lambda and (method := find_functional_method(codebase, type_)):
            call, result = self._build_call(type_, variable, method, MAX_OBJECT_DEPTH - 1)
            if result == VOID:
                self.block.add_line(f"{call};")
            else:
                self._builder.declare_variable(result, "applied", call)

    def _add_observer_calls(self, type_: Type, receiver: str, observers: list[Symbol]) -> None:
        for observer in observers:
            call, result = self._build_call(type_, receiver, observer, MAX_OBJECT_DEPTH)
            self._builder.declare_variable(result, observer.name.removeprefix("get"), call)
        self.block.add_line(STUB)

    def _build_call(self, type_: Type, receiver: str, method: Symbol, depth: int) -> tuple[str, Type]:
        """Build the arguments; return the call and the type of its result."""
        codebase, builder = self._codebase, self._builder
        bindings = complete_bindings(codebase, method, get_type_bindings(type_, method.declaring_class))
        declared_types = [
            resolve_member_type(type_, method, part) for part in (method.type, *method.parameters)
        ]
        result, *parameters = (substitute_type(part, bindings) for part in declared_types)
        arguments = builder.build_arguments(method, parameters, depth)
        for argument in [
            name for name in arguments if name in builder.created_objects and depth == MAX_OBJECT_DEPTH
        ]:
            self._initialize_argument(argument, method)
        target = (
            builder.format_type(erase_type(method.declaring_class.type))
            if method.has_flag(SymbolFlag.STATIC)
            else receiver
        )
        is_inferred = all(
            any(v in iter_nested_types(p) for p in method.parameters) for v in method.type_variables
        )
        witness = (
            ""
            if is_inferred
            else f"<{', '.join(builder.format_type(bindings[v]) for v in method.type_variables)}>"
        )
        return (
            f"{codebase.placeholders(MemberUse(method))}"
            f"{target}.{witness}{codebase.placeholders.encode_member_name(method)}({', '.join(arguments)})",
            result,
        )
