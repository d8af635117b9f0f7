"""Generated support code: factories, havoc implementations of abstract types, and bodies of
omitted methods.
"""

from collections.abc import Collection, Iterable

from argv.generate.boundary import format_type, is_stub_class, is_usable_member
from argv.generate.codebase import Codebase
from argv.generate.contracts import QUERY_NAME, infer_contract, render_contract_helper
from argv.generate.inputs.block import INDENT, StatementBlock
from argv.generate.inputs.builder import InputBuilder, UnbuildableTypeError
from argv.generate.inputs.concrete import concretize_type
from argv.generate.inputs.constructors import MAX_OBJECT_DEPTH
from argv.generate.placeholders import (
    Havoc,
    HavocImplementation,
    HelperDeclaration,
    MemberUse,
    RecursiveFactory,
)
from argv.generate.rewriting.rewriter import encode_havoc_value
from argv.generate.slicing.hash_codes import CONSTANT_HASH_CODE
from argv.generate.types import (
    OBJECT,
    VOID,
    erase_type,
    format_simple_type,
    get_binary_name,
    get_scalar_name,
    get_superclass,
    get_type_bindings,
    iter_nested_types,
    resolve_member_type,
    substitute_type,
)
from argv.java.symbols import Symbol, SymbolFlag, Type

OMITTED_BODY_COMMENT = "// The original body lies beyond the cut."


def render_helper(
    codebase: Codebase, placeholder: Havoc | RecursiveFactory, constructed_classes: Collection[Symbol]
) -> str:
    """Return the method of Main that implements `placeholder`, or an expression if it needs no input."""
    if isinstance(placeholder, Havoc) and placeholder.is_constrained:
        return render_contract_helper(codebase.placeholders, placeholder)
    return (
        _render_havoc_factory(codebase, placeholder, constructed_classes)
        if isinstance(placeholder, Havoc)
        else _render_recursive_factory(codebase, placeholder, constructed_classes)
    )


def is_method(helper_text: str) -> bool:
    return helper_text.startswith(INDENT)


def _render_havoc_factory(codebase: Codebase, havoc: Havoc, constructed_classes: Collection[Symbol]) -> str:
    """The method is generic if the type has type variables, which are not in scope in Main."""
    block, concrete_type = StatementBlock(), concretize_type(codebase, havoc.type)
    builder, name = (
        InputBuilder(codebase, block, constructed_classes, direct=True),
        codebase.placeholders(HelperDeclaration(havoc)),
    )
    is_generic = any(part.kind == "variable" for part in iter_nested_types(havoc.type))
    try:
        value = builder.build_value(
            concrete_type,
            "elements" if concrete_type.kind == "array" else format_simple_type(concrete_type),
            MAX_OBJECT_DEPTH - 1,
        )
    except UnbuildableTypeError:
        return "null"
    is_plain = not (is_generic or block.throws or concrete_type.arguments)
    if is_plain and not block.lines:
        return value
    if is_plain and len(block.lines) == 1 and value.isidentifier() and "Verifier." not in block.lines[0]:
        return block.lines[0].partition(" = ")[2].removesuffix(";")
    block.add_line(f"return (T) (Object) {value};" if is_generic else f"return {value};")
    return _wrap_checked_exceptions(block).render_method(
        f"static {'<T> T' if is_generic else builder.format_type(concrete_type)} {name}()"
    )


def _render_recursive_factory(
    codebase: Codebase, factory: RecursiveFactory, constructed_classes: Collection[Symbol]
) -> str:
    block = StatementBlock("depth")
    builder = InputBuilder(codebase, block, constructed_classes, direct=True)
    block.add_line(
        f"return {builder.build_linked_structure(factory.creator, codebase.placeholders(factory))};"
    )
    header = (
        f"static {builder.format_type(factory.creator.result_type)} "
        f"{codebase.placeholders(HelperDeclaration(factory))}(int depth)"
    )
    return _wrap_checked_exceptions(block).render_method(header)


def _wrap_checked_exceptions(block: StatementBlock) -> StatementBlock:
    if not block.throws:
        return block
    outer = StatementBlock()
    with outer.open_block("try"):
        for line in block.lines:
            outer.add_line(line)
    outer.lines[-1] += f" catch ({block.throws} refusal) {{"
    outer.lines += [f"{INDENT}throw new IllegalStateException(refusal);", "}"]
    return outer


def render_havoc_body(
    codebase: Codebase, result: Type, statement: str = "", nullable: bool = False, method_name: str = ""
) -> list[str]:
    havoc = Havoc(result, infer_contract(method_name, result))
    returns = (
        [] if result == VOID else [f"return {encode_havoc_value(codebase.placeholders, havoc, nullable)};"]
    )
    return [OMITTED_BODY_COMMENT, *filter(None, [statement]), *returns]


def format_braced_block(header: str, lines: Iterable[str], indent: str) -> str:
    return "\n".join([f"{header} {{", *(indent + INDENT + line for line in lines), f"{indent}}}"])


def render_super_call(codebase: Codebase, class_symbol: Symbol, retained: Collection[Symbol]) -> str:
    """Return the `super(...)` call for a constructor whose body is omitted. `retained` holds the slice's
    members.
    """
    parent = get_superclass(class_symbol)
    if parent is None or is_stub_class(parent):
        return ""
    constructors = [m for m in codebase.get_outline(parent).members if m.kind == "constructor"]
    options = [c for c in constructors if (c in retained if c.path else is_usable_member(c))]
    constructor = min(
        options,
        key=lambda c: (c.has_flag(SymbolFlag.PRIVATE), bool(c.related_types), len(c.parameters)),
        default=None,
    )
    if constructor is None or not constructor.parameters:
        return ""
    bindings = get_type_bindings(class_symbol.type, parent)
    values = (
        codebase.placeholders(Havoc(substitute_type(parameter, bindings)))
        for parameter in constructor.parameters
    )
    return f"super({', '.join(values)});"


def render_havoc_implementation(
    codebase: Codebase, type_: Type, retained: Collection[Symbol], is_uninitialized: bool, is_hashed: bool
) -> str:
    """Return a class that implements the slice's abstract methods of `type_` with nondet results."""
    class_symbol, encode = type_.symbol, codebase.placeholders
    assert class_symbol
    outline, name = codebase.get_outline(class_symbol), encode(HavocImplementation(type_))
    constructors = [c for c in outline.members if c.kind == "constructor" and c in retained]
    members = [
        format_braced_block(
            f"{name}({_render_parameters(codebase, c, type_)}){_render_throws_clause(codebase, c)}",
            [f"{encode(MemberUse(c))}super({', '.join(c.parameter_names)});"],
            INDENT,
        )
        for c in constructors
        if c.parameters or c.related_types or len(constructors) > 1
    ]
    if is_uninitialized and members and all(c.parameters for c in constructors):
        members.append(f"{name}() {{}}")
    required_methods = (
        method for method in outline.abstract_methods if not method.path or method in retained
    )
    distinct = {
        (m.name, *(format_simple_type(erase_type(resolve_member_type(type_, m, p))) for p in m.parameters)): m
        for m in required_methods
    }
    is_immutable = all(QUERY_NAME.fullmatch(method.name) for method in distinct.values())
    members += [_render_havoc_method(codebase, method, type_, is_immutable) for method in distinct.values()]
    if is_hashed and ("hashCode",) not in distinct:
        members.append(CONSTANT_HASH_CODE)
    relation = "implements" if class_symbol.has_flag(SymbolFlag.INTERFACE) else "extends"
    body = "\n\n".join(INDENT + member for member in members)
    return f"class {name} {relation} {format_type(type_, encode)} {{" + (f"\n{body}\n}}" if body else "}")


def _render_parameters(codebase: Codebase, method: Symbol, type_: Type) -> str:
    texts = [
        format_type(resolve_member_type(type_, method, parameter), codebase.placeholders)
        for parameter in method.parameters
    ]
    if method.has_flag(SymbolFlag.VARARGS):
        texts[-1] = f"{texts[-1].removesuffix('[]')}..."
    return ", ".join(f"{text} {name}" for text, name in zip(texts, method.parameter_names, strict=True))


def _render_throws_clause(codebase: Codebase, method: Symbol) -> str:
    thrown = ", ".join(format_type(type_, codebase.placeholders) for type_ in method.related_types)
    return thrown and f" throws {thrown}"


def _render_havoc_method(codebase: Codebase, method: Symbol, type_: Type, is_immutable: bool) -> str:
    """A getter returns the same value on every call. With `is_immutable`, so do `size` and the predicates."""
    result, variables = resolve_member_type(type_, method, method.type), []
    for variable in method.type_variables:
        assert variable.symbol
        bounds = [
            resolve_member_type(type_, method, b)
            for b in variable.symbol.related_types
            if get_binary_name(b) != OBJECT
        ]
        extends = " & ".join(format_type(bound, codebase.placeholders) for bound in bounds)
        variables.append(variable.name + (extends and f" extends {extends}"))
    generic = f"<{', '.join(variables)}> " if variables else ""
    name, parameters = (
        codebase.placeholders.encode_member_name(method),
        _render_parameters(codebase, method, type_),
    )
    header = f"public {generic}{format_type(result, codebase.placeholders)} {name}({parameters})"
    cache_field = f"{method.name}Result"
    is_getter = QUERY_NAME.fullmatch(method.name) and (is_immutable or method.name.startswith("get"))
    # A superclass constructor that calls the getter would read the field as null.
    is_initialized = result.kind == "primitive" or method.declaring_class.has_flag(SymbolFlag.INTERFACE)
    if is_getter and is_initialized and not method.parameters and get_scalar_name(result):
        value = codebase.placeholders(Havoc(result, infer_contract(method.name, result)))
        return (
            f"private final {format_type(result, codebase.placeholders)} {cache_field} = {value};\n\n"
            f"{INDENT}{format_braced_block(header, [f'return {cache_field};'], INDENT)}"
        )
    if (
        method.parameters
        or result.kind != "class"
        or get_scalar_name(result)
        or method.name.endswith(("next", "terator", "stream"))
    ):
        return format_braced_block(
            header, render_havoc_body(codebase, result, method_name=method.name)[1:], INDENT
        )
    lines = [
        f"if ({cache_field} == null) {{",
        f"{INDENT}{cache_field} = {codebase.placeholders(Havoc(result))};",
        "}",
        f"return {cache_field};",
    ]
    field_type = format_type(erase_type(result) if variables else result, codebase.placeholders)
    return f"private {field_type} {cache_field};\n\n{INDENT}{format_braced_block(header, lines, INDENT)}"
