"""Builds a nondet value of a concrete type, one input a statement."""

from collections.abc import Collection, Sequence
from functools import partial

from argv.generate.boundary import format_type, is_external_type
from argv.generate.codebase import Codebase
from argv.generate.inputs.block import StatementBlock, format_nondet_call
from argv.generate.inputs.concrete import concretize_type
from argv.generate.inputs.constructors import (
    MAX_CREATION_COST,
    MAX_OBJECT_DEPTH,
    ObjectCreator,
    select_creator,
)
from argv.generate.inputs.functions import build_lambda
from argv.generate.inputs.library import build_library_value, get_max_element_count
from argv.generate.inputs.narrowing import ExpectedSubtypes, find_expected_subtypes
from argv.generate.placeholders import (
    HavocImplementation,
    MemberUse,
    RecursiveFactory,
    StubInstance,
    UninitializedInstance,
)
from argv.generate.rewriting.context import find_functional_method
from argv.generate.types import (
    BOOLEAN,
    OBJECT,
    THROWABLE,
    erase_type,
    format_simple_type,
    get_binary_name,
    get_class_symbol,
    get_scalar_name,
    inherits_from,
    is_abstract,
    is_inner,
)
from argv.java.symbols import Symbol, SymbolFlag, Type

MAX_LINKS = 2
_MIN_DEPTH = -4


class UnbuildableTypeError(Exception):
    """No value of the type can be constructed."""


class InputBuilder:
    """Classes in `constructed_classes` are always created by their own constructors, regardless of cost.

    With `direct`, no factory of the project is called (see `select_creator`).
    """

    def __init__(
        self,
        codebase: Codebase,
        block: StatementBlock,
        constructed_classes: Collection[Symbol],
        direct: bool = False,
    ) -> None:
        self.codebase, self.block, self._constructed_classes, self._direct = (
            codebase,
            block,
            constructed_classes,
            direct,
        )
        # the type and creator by variable name
        self.created_objects: dict[str, tuple[Type, ObjectCreator]] = {}
        self.element_subtypes = ExpectedSubtypes([], False)  # for the values of type Object below an argument

    def format_type(self, type_: Type) -> str:
        return format_type(type_, self.codebase.placeholders)

    def format_jdk_name(self, binary_name: str) -> str:
        return self.format_type(self.codebase.get_jdk_type(binary_name))

    def declare_variable(self, type_: Type, hint: str, value: str) -> str:
        name = self.block.declare_variable(self.format_type(type_), hint, value)
        self.created_objects.pop(name, None)
        return name

    def build_value(self, type_: Type, hint: str, depth: int = MAX_OBJECT_DEPTH) -> str:
        """Add the statements, and return the value: a variable, or an expression for an empty object."""
        type_ = concretize_type(self.codebase, type_)
        if scalar := get_scalar_name(type_):
            return self.declare_variable(type_, hint, format_nondet_call(scalar))
        if type_.kind == "array":
            return self._build_array(type_, hint, depth)
        if is_external_type(type_):
            return self.codebase.placeholders(StubInstance(type_))
        if (
            get_binary_name(type_) == OBJECT
            and self.element_subtypes.subtypes
            and 0 < depth < MAX_OBJECT_DEPTH
        ):
            return self._build_element(type_, hint, depth)
        class_symbol = get_class_symbol(type_)
        if class_symbol is None or class_symbol.is_local or depth < _MIN_DEPTH:
            raise UnbuildableTypeError(self.format_type(type_))
        if class_symbol.kind == "enum":
            return self._build_enum_constant(type_, hint)
        library_variable = None if class_symbol.path else build_library_value(self, type_, hint, depth)
        return library_variable or self._build_object(type_, class_symbol, hint, depth)

    def build_receiver(self, type_: Type, hint: str, creator: ObjectCreator | None) -> str:
        """Build the receiver of the harness's calls. It is never an uninitialized instance."""
        class_symbol = get_class_symbol(type_)
        assert class_symbol
        if class_symbol.kind == "enum":
            return self._build_enum_constant(type_, hint)
        if creator:
            return self._create_object(creator, type_, hint, MAX_OBJECT_DEPTH)
        if not class_symbol.has_flag(SymbolFlag.INTERFACE):
            raise UnbuildableTypeError(self.format_type(type_))
        return self.declare_variable(
            type_, hint, f"new {self.codebase.placeholders(HavocImplementation(type_))}()"
        )

    def build_arguments(self, member: Symbol, parameters: Sequence[Type], depth: int) -> list[str]:
        self.block.record_exceptions(member.related_types)
        names = member.parameter_names or ("value",) * len(parameters)
        return [
            self._build_argument(member, *parameter, depth)
            for parameter in zip(parameters, names, strict=False)
        ]

    def _build_argument(self, member: Symbol, type_: Type, name: str, depth: int) -> str:
        """Build a value of the subtype that `member` casts to; with `instanceof` tests, of any subtype or
        `type_`.
        """
        subtypes, is_tested = find_expected_subtypes(self.codebase, member, name, type_)
        if not subtypes or depth < (MAX_OBJECT_DEPTH if is_tested else 1):
            return self.build_value(type_, name, depth)
        if not is_tested:
            return self.build_value(subtypes[0], name, depth)
        return self._build_any_subtype(type_, [*subtypes, type_], name, depth)

    def _build_element(self, type_: Type, hint: str, depth: int) -> str:
        """Build an Object of one of `element_subtypes`. The Objects nested in it are plain Integers."""
        expected, self.element_subtypes = self.element_subtypes, ExpectedSubtypes([], False)
        subtypes = expected.subtypes if expected.is_tested else expected.subtypes[:1]
        variable = self._build_any_subtype(type_, subtypes, hint, depth)
        self.element_subtypes = expected
        return variable

    def _build_any_subtype(self, type_: Type, subtypes: list[Type], name: str, depth: int) -> str:
        if len(subtypes) == 1:
            return self.declare_variable(
                type_, name, self.build_value(subtypes[0], format_simple_type(subtypes[0]), depth)
            )

        def add_assignment(subtype: Type) -> None:
            self.block.add_line(
                f"{variable} = {self.build_value(subtype, format_simple_type(subtype), depth)};"
            )

        variable = self.block.allocate_name(name)
        self.created_objects.pop(variable, None)
        self.block.add_line(f"{self.format_type(type_)} {variable};")
        self.block.add_nondet_switch(
            f"{variable}Kind", [partial(add_assignment, t) for t in subtypes], exhaustive=True
        )
        return variable

    def _build_array(self, type_: Type, hint: str, depth: int) -> str:
        element = innermost = type_.arguments[0]
        brackets = ""
        while innermost.kind == "array":
            innermost, brackets = innermost.arguments[0], f"{brackets}[]"
        length = (
            self.block.declare_bounded_int(f"{hint}Length", 0, get_max_element_count((element,)))
            if depth > 0
            else "0"
        )
        name = self.declare_variable(
            type_, hint, f"new {self.format_type(innermost._replace(arguments=()))}[{length}]{brackets}"
        )
        if depth > 0:
            with self.block.open_loop(length) as index:
                self.block.add_line(
                    f"{name}[{index}] = "
                    f"{self.build_value(element, 'element', depth - (element.kind != 'array'))};"
                )
        return name

    def _build_enum_constant(self, type_: Type, hint: str) -> str:
        assert type_.symbol
        constants = [m for m in self.codebase.get_outline(type_.symbol).members if m.kind == "enum_constant"]
        if not constants:
            raise UnbuildableTypeError(self.format_type(type_))
        if len(constants) == 1:
            return self.declare_variable(type_, hint, f"{self.format_type(type_)}.{constants[0].name}")
        ordinal = self.block.declare_bounded_int(f"{hint}Ordinal", 0, len(constants) - 1)
        return self.declare_variable(type_, hint, f"{self.format_type(type_)}.values()[{ordinal}]")

    def _build_object(self, type_: Type, class_symbol: Symbol, hint: str, depth: int) -> str:
        encode, must_construct = (
            self.codebase.placeholders,
            class_symbol in self._constructed_classes or not class_symbol.path,
        )
        if not class_symbol.path and (method := find_functional_method(self.codebase, type_)):
            return build_lambda(self, type_, method, hint, depth)
        # subclasses may nest unboundedly
        ignores_depth = must_construct and not (class_symbol.path and is_abstract(class_symbol))
        creator = select_creator(
            self.codebase, type_, max(depth, 1) if ignores_depth else depth, direct=self._direct
        )
        if creator and (
            creator.cost <= MAX_CREATION_COST or (must_construct and not is_abstract(class_symbol))
        ):
            return self._create_object(creator, type_, hint, depth)
        if method := find_functional_method(self.codebase, type_):
            return build_lambda(self, type_, method, hint, depth)
        if class_symbol.has_flag(SymbolFlag.INTERFACE):
            return self.declare_variable(type_, hint, f"new {encode(HavocImplementation(type_))}()")
        if not class_symbol.path:
            raise UnbuildableTypeError(self.format_type(type_))
        if must_construct and (
            creator := select_creator(self.codebase, type_, max(depth, 1), True, self._direct)
        ):
            return self._create_object(creator, type_, hint, depth)
        value = encode(UninitializedInstance(class_symbol)) + self._build_new_expression(type_, [], depth)
        return self.declare_variable(type_, hint, value) if type_.arguments else value

    def _build_new_expression(self, type_: Type, arguments: list[str], depth: int) -> str:
        class_symbol, argument_text = type_.symbol, ", ".join(arguments)
        assert class_symbol
        if is_abstract(class_symbol):
            if is_inner(class_symbol):
                raise UnbuildableTypeError(self.format_type(type_))
            return f"new {self.codebase.placeholders(HavocImplementation(type_))}({argument_text})"
        diamond = "<>" if type_.arguments else ""
        if not is_inner(class_symbol):
            return f"new {self.format_type(erase_type(type_))}{diamond}({argument_text})"
        outer = self.build_value(
            concretize_type(self.codebase, class_symbol.declaring_class.type),
            class_symbol.declaring_class.name,
            depth - 1,
        )
        name = self.codebase.placeholders(MemberUse(class_symbol)) + class_symbol.name + diamond
        return f"{outer}.new {name}({argument_text})"

    def _create_object(self, creator: ObjectCreator, type_: Type, hint: str, depth: int) -> str:
        encode = self.codebase.placeholders
        if creator.is_recursive or _find_link_fields(self.codebase, creator):
            return self.declare_variable(type_, hint, f"{encode(RecursiveFactory(creator))}({MAX_LINKS - 1})")
        name = self.declare_variable(type_, hint, self._build_creator_call(creator, depth))
        self.created_objects[name] = type_, creator
        return name

    def _build_creator_call(
        self, creator: ObjectCreator, depth: int, links: dict[int, str] | None = None
    ) -> str:
        member, links = creator.member, links or {}
        is_exception = inherits_from(member.declaring_class, THROWABLE)
        self.block.record_exceptions(member.related_types)
        arguments = [
            links.get(index)
            or (
                '""'
                if is_exception and get_scalar_name(type_) == "String"
                else self._build_argument(member, type_, name, depth - 1)
            )
            for index, (type_, name) in enumerate(
                zip(creator.parameters, member.parameter_names, strict=False)
            )
        ]
        dependency_text = self.codebase.placeholders(MemberUse(member))
        if member.kind == "constructor":
            return dependency_text + self._build_new_expression(creator.result_type, arguments, depth)
        class_name = self.format_type(creator.result_type._replace(arguments=()))
        return f"{dependency_text}{class_name}.{self.codebase.placeholders.encode_member_name(member)}" + (
            "" if member.is_field else f"({', '.join(arguments)})"
        )

    def build_linked_structure(self, creator: ObjectCreator, helper_name: str) -> str:
        """Add the body of a method that builds a list or tree of depth `depth`, and return the root
        variable.
        """

        def build_link(name: str) -> str:
            present = self.build_value(BOOLEAN, f"has{name[0].upper()}{name[1:]}")
            return self.declare_variable(
                creator.result_type, name, f"depth > 0 && {present} ? {helper_name}(depth - 1) : null"
            )

        named_parameters = enumerate(zip(creator.parameters, creator.member.parameter_names, strict=False))
        links = {
            index: build_link(name)
            for index, (type_, name) in named_parameters
            if type_.symbol is creator.result_type.symbol
        }
        root = self.declare_variable(
            creator.result_type, "node", self._build_creator_call(creator, MAX_OBJECT_DEPTH - 1, links)
        )
        for variable in [] if links else _find_link_fields(self.codebase, creator):
            dependency_text = self.codebase.placeholders(MemberUse(variable, "assign"))
            name = self.codebase.placeholders.encode_member_name(variable)
            self.block.add_line(f"{dependency_text}{root}.{name} = {build_link(variable.name)};")
        return root


def _find_link_fields(codebase: Codebase, creator: ObjectCreator) -> list[Symbol]:
    """Return the assignable fields that link a node to successors or children of the same class."""
    class_symbol = creator.member.declaring_class
    if not class_symbol.path or creator.member.kind != "constructor" or is_inner(class_symbol):
        return []
    excluded_flags = SymbolFlag.PRIVATE | SymbolFlag.FINAL | SymbolFlag.STATIC
    fields = (
        m
        for m in codebase.get_outline(class_symbol).members
        if m.kind == "field" and not m.flags & excluded_flags
    )
    return [f for f in fields if f.type.symbol is class_symbol and not f.name.startswith(("prev", "parent"))][
        :MAX_LINKS
    ]
