"""The fields and methods that a type has, by declaration or by inheritance."""

from argv.features.resolution.declarations import CONSTRUCTOR
from argv.features.resolution.symbols import (
    UNKNOWN,
    ClassSymbol,
    MethodSymbol,
    ResolvedType,
    convert_to_supertype,
    get_type_bindings,
)

_OBJECT_METHODS = ("equals", "hashCode", "toString")


def find_field(receiver: ResolvedType, name: str) -> tuple[ClassSymbol, ResolvedType] | None:
    """Return the class that declares the field `name`, and the field's type."""
    for owner in receiver.cls.ancestors:
        declaration = owner.declaration.fields.get(name)
        if declaration is not None and (owner is receiver.cls or "private" not in declaration.modifiers):
            type_ = owner.scope.resolve_type(declaration.type)
            return owner, type_.substitute_variables(
                get_owner_bindings(receiver, owner)
            ) if owner.variables else type_
    return None


def get_owner_bindings(receiver: ResolvedType, owner: ClassSymbol) -> dict[ClassSymbol, ResolvedType]:
    supertype = convert_to_supertype(receiver, owner) if owner.variables else None
    return get_type_bindings(supertype) if supertype else {}


def find_overloads(cls: ClassSymbol, name: str) -> list[MethodSymbol]:
    """Return the methods of `cls` that are called `name`, excluding overridden ones."""
    methods = cls.overloads.get(name)
    if methods is None:
        if name == CONSTRUCTOR:
            methods = cls.get_declared_methods(name) or (
                [cls.get_initializer(static=False)] if cls.in_source else []
            )
        else:
            methods = _collect_visible_methods(cls, name)
        cls.overloads[name] = methods
    return methods


def _collect_visible_methods(cls: ClassSymbol, name: str) -> list[MethodSymbol]:
    owners = [owner for owner in cls.ancestors if name in owner.declaration.methods]
    if owners == [cls]:
        return cls.get_declared_methods(name)
    methods_by_signature: dict[tuple[ResolvedType, ...], MethodSymbol] = {}
    for owner in owners:
        for method in owner.get_declared_methods(name):
            is_hidden = "private" in method.modifiers or (owner.is_interface and "static" in method.modifiers)
            if owner is cls or not is_hidden:
                methods_by_signature.setdefault(_compute_erased_signature(cls, method), method)
    return list(methods_by_signature.values())


def _compute_erased_signature(cls: ClassSymbol, method: MethodSymbol) -> tuple[ResolvedType, ...]:
    bindings = get_type_bindings(cls.ancestors[method.owner]) if method.owner.variables else {}
    return tuple(
        [parameter.substitute_variables(bindings).erase_generics() for parameter in method.parameters]
    )


def find_implementation(cls: ClassSymbol, method: MethodSymbol) -> MethodSymbol:
    """Return the method that a call of `method` dispatches to on an instance of exactly `cls`."""
    if method.owner not in cls.ancestors:
        return method
    signature = _compute_erased_signature(cls, method)
    for candidate in find_overloads(cls, method.name):
        if len(candidate.parameters) == len(signature):
            pairs = zip(signature, _compute_erased_signature(cls, candidate), strict=True)
            if all(
                expected in (actual, UNKNOWN) for expected, actual in pairs
            ):  # a diamond leaves types unknown
                return candidate
    return method


def find_functional_method(cls: ClassSymbol) -> MethodSymbol | None:
    """Return the abstract method that a lambda of type `cls` implements."""
    if "->" not in cls.overloads:
        names = (
            name
            for owner in cls.ancestors
            for name, declarations in owner.declaration.methods.items()
            if name not in _OBJECT_METHODS and any("abstract" in method.modifiers for method in declarations)
        )
        methods = (method for name in dict.fromkeys(names) for method in find_overloads(cls, name))
        abstract = (
            [method for method in methods if "abstract" in method.modifiers] if cls.is_interface else []
        )
        cls.overloads["->"] = abstract if len(abstract) == 1 else []
    return next(iter(cls.overloads["->"]), None)
