"""The contents of a slice."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from argv.generate.codebase import AttributedFile, Codebase, get_member_nodes
from argv.generate.placeholders import (
    HashKey,
    Havoc,
    HavocImplementation,
    RecursiveFactory,
    StubSubtype,
    StubUsage,
    TypeName,
)
from argv.generate.rewriting.members import RewrittenMember
from argv.java.symbols import Symbol, Type


class SlicingError(Exception):
    """The arguments are a reason for the funnel and, optionally, its detail."""


@dataclass
class SliceContents:
    """Every dict is in the slicer's discovery order, and all text contains placeholders."""

    harness: str = ""
    classes: dict[Symbol, None] = field(default_factory=dict)  # of the project
    retained: dict[Symbol, RewrittenMember | None] = field(default_factory=dict)  # None: implicit
    havoc_members: dict[Symbol, str] = field(default_factory=dict)  # members with omitted bodies
    rewrite_failures: dict[Symbol, str] = field(default_factory=dict)  # the reasons for some of those
    initializers: dict[tuple[str, int], RewrittenMember] = field(default_factory=dict)  # by path and offset
    omitted_initializers: dict[tuple[str, int], str] = field(default_factory=dict)  # observable; excerpts
    name_suffixes: dict[Symbol, str] = field(default_factory=dict)  # of renamed members
    havoc_fields: dict[Symbol, str] = field(default_factory=dict)  # fields whose writers are omitted
    constructed: dict[Symbol, None] = field(default_factory=dict)  # classes whose original constructors run
    uninitialized: dict[Symbol, None] = field(default_factory=dict)
    created_uninitialized: set[Symbol] = field(default_factory=set)  # instantiated by generated code
    super_calls: dict[Symbol, str] = field(default_factory=dict)  # of classes that are not constructed
    exposed: set[Symbol] = field(default_factory=set)  # private, but generated code uses them
    stubs: dict[TypeName, None] = field(default_factory=dict)
    roles: set[StubUsage] = field(default_factory=set)
    subtypes: dict[StubSubtype, None] = field(default_factory=dict)
    hash_keys: set[HashKey] = field(default_factory=set)
    result_types: dict[Symbol, Type] = field(default_factory=dict)  # that the first caller expects
    stub_constants: dict[Symbol, None] = field(default_factory=dict)
    helpers: dict[Havoc | RecursiveFactory, str] = field(default_factory=dict)
    havoc_implementations: dict[HavocImplementation, str] = field(default_factory=dict)

    def iter_texts(self) -> Iterator[RewrittenMember]:
        yield from filter(None, self.retained.values())
        yield from self.initializers.values()

    def iter_retained_nodes(self, codebase: Codebase) -> Iterator[tuple[AttributedFile, Node]]:
        """Yield the declaration of each retained member and initializer block, with its file."""
        for member, text in self.retained.items():
            if text:
                file = codebase.load_file(member.path)
                yield file, file.nodes[member]
        for class_symbol in self.classes if self.initializers else ():
            file = codebase.load_file(class_symbol.path)
            for node in get_member_nodes(file.nodes[class_symbol]):
                if (file.path, node.start_byte) in self.initializers:
                    yield file, node
