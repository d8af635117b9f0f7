"""Traverses the code reachable from the harness, nearest first, until the budget is exhausted.

An instance method keeps its body only if an original constructor of its class runs, and an override is
followed only into instantiated classes.
"""

import heapq
from collections.abc import Collection, Sized
from itertools import count

from argv.generate.boundary import get_retained_ancestors, get_stub_name, is_external_type, is_stub_class
from argv.generate.codebase import Codebase
from argv.generate.placeholders import (
    GenericResult,
    HashKey,
    Havoc,
    HavocImplementation,
    MemberUse,
    Placeholder,
    RecursiveFactory,
    StubInstance,
    StubSubtype,
    StubUsage,
    TypeName,
    TypeReference,
    UninitializedInstance,
)
from argv.generate.rewriting.members import (
    RewrittenMember,
    rewrite_class_header,
    rewrite_member,
    try_rewrite_member,
)
from argv.generate.rewriting.rewriter import RewriteFeedback, format_excerpt
from argv.generate.slicing import completion, generated
from argv.generate.slicing import initialization as initialisation
from argv.generate.slicing.budget import (
    SliceBudget,
    is_environment_initializer,
    is_environment_method,
    is_trivial_member,
)
from argv.generate.slicing.state import SliceContents, SlicingError
from argv.generate.types import (
    OBJECT,
    get_ancestors,
    get_scalar_name,
    is_abstract,
    may_contain_instance,
)
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.java.syntax import get_text

MAX_ROUNDS = 60

_CLASS_LINES = 3
_HAVOC_MEMBER_LINES = 5


class SliceTooLargeError(Exception):
    """The slice does not fit this budget."""


class Slicer:
    def __init__(
        self,
        codebase: Codebase,
        origin: str,
        budget: SliceBudget,
        feedback: RewriteFeedback,
        constructed_classes: Collection[Symbol],
    ) -> None:
        self._codebase, self._origin, self._budget = codebase, origin, budget
        self._feedback, self._constructed_classes = feedback, constructed_classes
        self._contents = SliceContents()
        self._queue: list[tuple[int, int, Symbol]] = []
        self._order = count()
        self._distances: dict[Symbol, int] = {}
        self._deferred: dict[Symbol, None] = {}  # reachable, but without a retained body so far
        self._instantiated: dict[Symbol, None] = {}  # classes that have instances
        self._receiver_types: dict[Symbol, set[Type | None]] = {}
        self._lines = self._havocs = self._distance = 0

    def compute_slice(self, harness: str) -> SliceContents:
        self._contents.harness = harness
        self._process_generated_text(harness)
        for _ in range(MAX_ROUNDS):
            self._process_queue()
            if not self._complete_slice():
                return self._contents
        raise SliceTooLargeError

    def _process_queue(self) -> None:
        while True:
            while self._queue:
                self._distance, _, member = heapq.heappop(self._queue)
                self._visit_member(member)
            for class_symbol in list(self._instantiated):
                self._follow_overrides(class_symbol)
            if not self._queue and not self._add_required_initializers():
                return

    def _add_required_initializers(self) -> bool:
        """Retain the initializers whose writes the slice observes, and return whether there were any."""
        codebase, contents = self._codebase, self._contents
        initializers = list(initialisation.find_required_initializers(codebase, contents))
        for class_symbol, node in initializers:
            fields = codebase.load_file(class_symbol.path).get_declared_symbols(node)
            text = rewrite_member(codebase, fields[0] if fields else class_symbol, node, self._feedback)
            if text is None or not (
                initialisation.sets_retained_field(codebase, contents, class_symbol, node)
                or (
                    self._has_room(text) and not is_environment_initializer(codebase, class_symbol.path, text)
                )
            ):
                contents.omitted_initializers[class_symbol.path, node.start_byte] = format_excerpt(
                    get_text(node)
                )
            elif fields:
                self._distances.setdefault(fields[0], self._distance)
                self._retain_member(fields[0], text)
            else:
                contents.initializers[class_symbol.path, node.start_byte] = text
                self._add_text(text)
        return bool(initializers)

    def _process_placeholders(self, placeholders: list[Placeholder]) -> None:
        for placeholder in placeholders:
            if isinstance(placeholder, MemberUse):
                self._enqueue_member(placeholder.member, placeholder.receiver_type)
            elif isinstance(placeholder, TypeReference):
                self._add_type(placeholder.type_name)
            elif isinstance(placeholder, Havoc | StubInstance | RecursiveFactory):
                self._add_value_helper(placeholder)
            elif isinstance(placeholder, HashKey):
                self._contents.hash_keys.add(placeholder)
            elif isinstance(placeholder, GenericResult):
                self._contents.result_types.setdefault(placeholder.method, placeholder.type)
            elif isinstance(placeholder, StubUsage):
                self._contents.roles.add(placeholder)
            elif isinstance(placeholder, StubSubtype):
                self._contents.subtypes[placeholder] = None
            elif isinstance(placeholder, UninitializedInstance):
                self._contents.created_uninitialized.add(placeholder.class_symbol)
                self._mark_uninitialized(placeholder.class_symbol)
            elif isinstance(placeholder, HavocImplementation) and placeholder.type.symbol:
                self._contents.havoc_implementations.setdefault(placeholder, "")
                self._instantiated[placeholder.type.symbol] = None

    def _process_generated_text(self, text: str) -> None:
        placeholders = self._codebase.placeholders.find_placeholders(text)
        referenced = (
            m.member if isinstance(m, MemberUse) else m.type_name
            for m in placeholders
            if isinstance(m, MemberUse | TypeReference)
        )
        self._contents.exposed.update(
            o for n in referenced if isinstance(n, Symbol) for o in n.iter_enclosing()
        )
        self._process_placeholders(placeholders)

    def _add_value_helper(self, placeholder: Havoc | StubInstance | RecursiveFactory) -> None:
        if not isinstance(placeholder, RecursiveFactory) and is_external_type(placeholder.type):
            self._add_type(get_stub_name(placeholder.type) or "Unknown")
        elif isinstance(placeholder, StubInstance) or placeholder in self._contents.helpers:
            return
        elif (
            isinstance(placeholder, RecursiveFactory)
            or placeholder.is_constrained
            or not get_scalar_name(placeholder.type)
        ):
            text = self._contents.helpers[placeholder] = generated.render_helper(
                self._codebase, placeholder, self._constructed_classes
            )
            self._lines += text.count("\n") + 2
            self._process_generated_text(text)

    def _add_type(self, type_name: TypeName) -> None:
        if isinstance(type_name, str) or is_stub_class(type_name):
            self._contents.stubs[type_name] = None
        elif type_name.path and type_name not in self._contents.classes and not type_name.is_local:
            if (node := self._codebase.find_declaration(type_name)) is None:
                raise SlicingError("a class could not be read")
            self._contents.classes[type_name] = None
            self._lines += _CLASS_LINES
            if type_name.owner:
                self._add_type(type_name.owner)
            header = rewrite_class_header(self._codebase, type_name, node)
            self._process_placeholders(
                self._codebase.placeholders.find_placeholders(header.type_parameters + header.superclass)
            )
            self._contents.roles.update(
                StubUsage(name, "interface") for _, name in header.interfaces if isinstance(name, str)
            )
            if type_name.kind == "enum":
                self._mark_constructed(type_name)
                for member in self._codebase.get_outline(type_name).members:
                    if member.kind == "enum_constant":
                        self._enqueue_member(member)

    def _enqueue_member(
        self, member: Symbol, receiver_type: Type | None = None, distance: int | None = None
    ) -> None:
        if member.is_class:
            if member.is_local:
                self._mark_constructed(member)
            self._add_type(member)
            return
        if member.kind == "method" and not member.has_flag(SymbolFlag.STATIC):
            self._receiver_types.setdefault(member, set()).add(receiver_type)
        if not member.path:
            if member.is_field and is_stub_class(member.declaring_class):
                self._contents.stub_constants[member] = None
        elif member not in self._distances and not member.is_local:
            distance = (self._distance if distance is None else distance) + 1
            self._distances[member] = 0 if member.path == self._origin else distance
            self._add_type(member.declaring_class)
            heapq.heappush(self._queue, (self._distances[member], next(self._order), member))

    def _visit_member(self, member: Symbol) -> None:
        node = self._codebase.find_declaration(member)
        if node is None:
            self._retain_member(member, None)
        elif self._lacks_constructed_receiver(member):
            self._deferred[member] = None
        elif isinstance(text := try_rewrite_member(self._codebase, member, node, self._feedback), str):
            if member.is_field:
                raise SlicingError("a field could not be rewritten", text)
            self._deferred[member], self._contents.rewrite_failures[member] = None, text
        elif self._fits_budget(member, text):
            self._retain_member(member, text)
        else:
            self._deferred[member] = None

    def _lacks_constructed_receiver(self, member: Symbol) -> bool:
        needs_object = member.kind == "method" and not member.flags & (
            SymbolFlag.STATIC | SymbolFlag.ABSTRACT
        )
        return (
            needs_object
            and member.declaring_class not in self._contents.constructed
            and not member.declaring_class.has_flag(SymbolFlag.INTERFACE)
        )

    def _fits_budget(self, member: Symbol, text: RewrittenMember) -> bool:
        if (
            member.is_field
            or is_abstract(member)
            or (member.kind == "constructor" and member.declaring_class in self._contents.constructed)
        ):
            return True
        if (
            member.kind == "method"
            and member.path != self._origin
            and is_environment_method(self._codebase, member)
        ):
            return False
        return self._has_room(text) or is_trivial_member(self._codebase, member, self._contents.retained)

    def _has_room(self, text: RewrittenMember) -> bool:
        return bool(self._budget.strict_threshold) or self._lines + text.lines <= self._budget.lines

    def _retain_member(self, member: Symbol, text: RewrittenMember | None) -> None:
        self._deferred.pop(member, None)
        self._contents.havoc_members.pop(member, None)
        self._contents.retained[member] = text
        if member.kind == "constructor":
            self._mark_constructed(member.declaring_class)
        if text:
            self._add_text(text)
        elif callee := self._codebase.load_file(member.path).attributes.constructor_calls.get(member):
            self._enqueue_member(callee)

    def _add_text(self, text: RewrittenMember) -> None:
        self._lines += text.lines
        self._havocs += text.havocs
        if self._budget.is_exceeded(self._lines, self._havocs):
            raise SliceTooLargeError
        self._process_placeholders(text.placeholders)

    def _mark_constructed(self, class_symbol: Symbol) -> None:
        for parent in get_ancestors(class_symbol):
            if (
                parent.path
                and parent not in self._contents.constructed
                and not parent.has_flag(SymbolFlag.INTERFACE)
            ):
                self._contents.constructed[parent] = self._instantiated[parent] = None
                for member in [member for member in self._deferred if member.owner is parent]:
                    heapq.heappush(self._queue, (self._distances[member], next(self._order), member))

    def _mark_uninitialized(self, class_symbol: Symbol) -> None:
        self._add_type(class_symbol)
        self._instantiated[class_symbol] = None
        self._contents.uninitialized.update(
            (p, None) for p in get_ancestors(class_symbol) if p.path and not p.has_flag(SymbolFlag.INTERFACE)
        )

    def _follow_overrides(self, class_symbol: Symbol) -> None:
        is_constructed, parents = (
            class_symbol in self._contents.constructed,
            get_retained_ancestors(class_symbol),
        )
        for callee, implementation in self._codebase.get_outline(class_symbol).overrides.items():
            if implementation in self._distances or implementation.is_local:
                continue
            is_callback = (
                not callee.path
                and callee.declaring_class in parents
                and callee.declaring_class.detail != OBJECT
            )
            is_called = any(
                may_contain_instance(class_symbol, receiver_type)
                for receiver_type in self._receiver_types.get(callee, ())
            )
            if (is_callback and (is_constructed or is_abstract(callee))) or (
                is_called and (is_constructed or callee.path)
            ):
                self._enqueue_member(implementation, distance=self._distances.get(callee, 1) - 1)

    def _complete_slice(self) -> bool:
        """Generate the code that the slice lacks, and return whether that added dependencies."""
        codebase, contents, previous_sizes = self._codebase, self._contents, self._get_content_sizes()
        for member in list(self._deferred):
            if member.kind == "constructor" and member.declaring_class not in contents.constructed:
                self._mark_uninitialized(member.declaring_class)
            if member not in contents.havoc_members:
                self._lines, self._havocs = self._lines + _HAVOC_MEMBER_LINES, self._havocs + 1
            contents.havoc_members[member] = completion.render_havoc_member(codebase, contents, member)
            self._process_placeholders(
                codebase.placeholders.find_placeholders(contents.havoc_members[member])
            )
        for text in completion.generate_support_code(codebase, contents):
            self._process_generated_text(text)
        for class_symbol in list(contents.classes):
            self._process_placeholders(
                codebase.placeholders.find_placeholders(
                    "".join(completion.find_required_interfaces(codebase, contents, class_symbol))
                )
            )
        for variable in [] if self._queue else initialisation.find_unassigned_fields(codebase, contents):
            self._process_placeholders(
                codebase.placeholders.find_placeholders(
                    initialisation.assign_havoc_value(codebase, contents, variable, self._constructed_classes)
                )
            )
        return bool(self._queue) or self._get_content_sizes() != previous_sizes

    def _get_content_sizes(self) -> list[int]:
        contents = self._contents
        collections: list[Sized] = [
            contents.classes,
            contents.stubs,
            contents.havoc_implementations,
            contents.uninitialized,
            contents.havoc_fields,
            self._instantiated,
        ]
        return [len(part) for part in collections]
