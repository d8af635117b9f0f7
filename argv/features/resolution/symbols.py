"""Types, classes and methods. A type variable and a primitive are classes too, of their own kinds."""

from collections.abc import Mapping

from msgspec import Struct

from argv.core.errors import InputError
from argv.features.resolution.declarations import (
    CONSTRUCTOR,
    ClassDeclaration,
    MethodDeclaration,
    TypeParameter,
    VariableDeclaration,
)
lazy from argv.features.resolution.scopes import TypeScope

MAX_SUPERTYPES = 200
MAX_OVERLOADS = 500

_IMPLICIT_SUPERTYPES = {"enum": "java.lang.Enum", "record": "java.lang.Record"}


class ResolvedType(Struct, frozen=True, cache_hash=True):
    """A wildcard stands for its bound. `constant` marks the type of a literal."""

    cls: ClassSymbol
    arguments: tuple[ResolvedType, ...] = ()
    dimensions: int = 0
    constant: bool = False

    @property
    def is_primitive(self) -> bool:
        return self.cls.primitive and not self.dimensions

    def add_dimensions(self, dimensions: int) -> ResolvedType:
        """Return this type with `dimensions` more array dimensions; -1 gives the element type."""
        return ResolvedType(self.cls, self.arguments, max(self.dimensions + dimensions, 0))

    def substitute_variables(self, bindings: Mapping[ClassSymbol, ResolvedType]) -> ResolvedType:
        if self.arguments:
            return ResolvedType(
                self.cls,
                tuple([part.substitute_variables(bindings) for part in self.arguments]),
                self.dimensions,
            )
        bound = bindings.get(self.cls)
        if bound is None:
            return self
        return bound.add_dimensions(self.dimensions) if self.dimensions else bound

    def erase_generics(self) -> ResolvedType:
        cls = self.cls
        if cls.kind == "variable":
            bounds = (
                ancestor.supertypes[0].cls
                for ancestor in cls.ancestors
                if ancestor.kind == "variable" and ancestor.supertypes
            )
            cls = next((bound for bound in bounds if bound.kind != "variable"), UNKNOWN.cls)
        return ResolvedType(cls, (), self.dimensions) if self.dimensions else cls.type


class ClassSymbol:
    """`outer` is the scope of its declaration. A class of kind `foreign` is known only by its name."""

    def __init__(self, name: str, declaration: ClassDeclaration, outer: TypeScope | None = None) -> None:
        self.name = name
        self.declaration = declaration
        self.kind = declaration.kind
        self.primitive = self.kind == "primitive"
        self.in_source = declaration.at >= 0
        self.type = ResolvedType(self)
        self.variables: tuple[ClassSymbol, ...] = ()
        self.supertypes: list[ResolvedType] = []
        self.overloads: dict[str, list[MethodSymbol]] = {}
        self._ancestors: dict[ClassSymbol, ResolvedType] | None = None
        self._methods: dict[str, list[MethodSymbol]] = {}
        self._members: dict[str, ClassSymbol] = {}
        self._outer = outer
        if outer is not None and self.kind != "variable":
            self.scope = outer.create_child(self)
            self.variables = _declare_type_variables(declaration.type_parameters, self.scope)

    def __repr__(self) -> str:
        return self.name

    @property
    def this(self) -> ResolvedType:
        return ResolvedType(self, tuple(variable.type for variable in self.variables))

    @property
    def is_interface(self) -> bool:
        return self.kind in ("interface", "annotation")

    @property
    def is_open(self) -> bool:
        """Whether it may have supertypes and members that are not known."""
        return any(ancestor.kind in ("foreign", "unknown") for ancestor in self.ancestors)

    @property
    def ancestors(self) -> dict[ClassSymbol, ResolvedType]:
        """Itself and its supertypes in terms of its own variables: subtypes first, interfaces last."""
        if self._ancestors is None:
            self._ancestors = {self: self.this}  # the result for a cyclic declaration
            try:
                self.supertypes = self._resolve_supertypes()
                self._ancestors = self._collect_ancestors()
            except InputError, RecursionError:
                self._ancestors = None  # so that the next lookup raises too
                raise
        return self._ancestors

    def _collect_ancestors(self) -> dict[ClassSymbol, ResolvedType]:
        ancestors = {self: self.this}
        for supertype in self.supertypes:
            bindings = get_type_bindings(supertype)
            for ancestor, ancestor_type in supertype.cls.ancestors.items():
                if ancestor is not self:
                    ancestors[ancestor] = ancestors.pop(
                        ancestor, ancestor_type.substitute_variables(bindings)
                    )
        if len(ancestors) > MAX_SUPERTYPES:
            raise InputError(f"{self.name} has more than {MAX_SUPERTYPES} supertypes")
        return dict(sorted(ancestors.items(), key=lambda item: item[0] is not self and item[0].is_interface))

    def _resolve_supertypes(self) -> list[ResolvedType]:
        if self._outer is None or self.name == "java.lang.Object":
            return []
        scope = self._outer
        if self.variables:
            scope = scope.create_child(names=self.scope.names)
        supertypes = [
            scope.resolve_type(supertype_declaration.type)
            for supertype_declaration in self.declaration.supers
        ]
        implicit = scope.resolve_type(_IMPLICIT_SUPERTYPES.get(self.kind, "java.lang.Object"))
        if self.kind == "enum":
            return [ResolvedType(implicit.cls, (self.type,)), *supertypes]
        return [*supertypes, implicit]

    @property
    def superclass(self) -> ResolvedType:
        _ = self.ancestors
        return next((supertype for supertype in self.supertypes if not supertype.cls.is_interface), UNKNOWN)

    def get_declared_methods(self, name: str) -> list[MethodSymbol]:
        """Return the methods called `name` that this class declares, excluding inherited ones."""
        methods = self._methods.get(name)
        if methods is None:
            declarations = self.declaration.methods.get(name, ())
            if len(declarations) > MAX_OVERLOADS:
                raise InputError(f"{self.name}.{name} has more than {MAX_OVERLOADS} overloads")
            methods = self._methods[name] = [
                MethodSymbol(self, name, declaration) for declaration in declarations
            ]
        return methods

    def get_initializer(self, static: bool) -> MethodSymbol:
        """Return the synthetic method of the field initializers. The instance initializer is also the
        default constructor.
        """
        name = "<static>" if static else "<instance>"
        if name not in self._methods:
            self._methods[name] = [
                MethodSymbol(self, name if static else CONSTRUCTOR, MethodDeclaration("void"))
            ]
        return self._methods[name][0]

    def find_member_class(self, name: str) -> ClassSymbol | None:
        """Return the declared or inherited member class `name`, or None."""
        if name in self.declaration.members:
            if name not in self._members:
                self._members[name] = ClassSymbol(
                    f"{self.name}.{name}", self.declaration.members[name], self.scope
                )
            return self._members[name]
        for owner in self.ancestors:
            if (
                name in owner.declaration.members
                and "private" not in owner.declaration.members[name].modifiers
            ):
                return owner.find_member_class(name)
        return None


class MethodSymbol:
    __slots__ = ("declaration", "modifiers", "name", "owner", "parameters", "returns", "scope", "variables")

    def __init__(self, owner: ClassSymbol, name: str, declaration: MethodDeclaration) -> None:
        self.owner = owner
        self.name = name
        self.declaration = declaration
        self.modifiers = declaration.modifiers
        self.scope = scope = owner.scope.create_child() if declaration.type_parameters else owner.scope
        self.variables = (
            _declare_type_variables(declaration.type_parameters, scope) if declaration.type_parameters else ()
        )
        self.parameters: tuple[ResolvedType, ...] = tuple(
            [scope.resolve_type(p.type) for p in declaration.parameters]
        )
        self.returns: ResolvedType = scope.resolve_type(declaration.returns)

    def __repr__(self) -> str:
        return f"{self.owner.name}.{self.name}"

    @property
    def is_main(self) -> bool:
        if self.name != "main" or self.returns is not VOID:
            return False
        signature = [(parameter.cls.name, parameter.dimensions) for parameter in self.parameters]
        return signature == [("java.lang.String", 1)] or (not signature and self.owner.kind == "compact")


def _declare_type_variables(
    parameters: tuple[TypeParameter, ...], scope: TypeScope
) -> tuple[ClassSymbol, ...]:
    for parameter in parameters:
        declaration = ClassDeclaration("variable", supers=tuple(map(VariableDeclaration, parameter.bounds)))
        scope.names[parameter.name] = ClassSymbol(parameter.name, declaration, scope)
    return tuple([scope.names[parameter.name] for parameter in parameters])


def get_type_bindings(type_: ResolvedType) -> dict[ClassSymbol, ResolvedType]:
    """Map the type variables of the class of `type_` to their arguments, or to their erasures for a raw
    type.
    """
    variables = type_.cls.variables
    if len(type_.arguments) == len(variables):
        return dict(zip(variables, type_.arguments, strict=True))
    return {
        variable: UNKNOWN if type_.arguments else variable.type.erase_generics() for variable in variables
    }


def convert_to_supertype(type_: ResolvedType, ancestor: ClassSymbol) -> ResolvedType | None:
    """Return `type_` as an instance of `ancestor`: `ArrayList<String>` as a `List` is `List<String>`."""
    if type_.cls is ancestor:
        return type_
    ancestor_type = type_.cls.ancestors.get(ancestor)
    return (
        ancestor_type.substitute_variables(get_type_bindings(type_))
        if ancestor_type and type_.cls.variables
        else ancestor_type
    )


def create_marker_type(name: str, kind: str) -> ResolvedType:
    return ClassSymbol(name, ClassDeclaration(kind)).type


UNKNOWN = create_marker_type("?", "unknown")
NULL = create_marker_type("null", "null")
VOID = create_marker_type("void", "void")
