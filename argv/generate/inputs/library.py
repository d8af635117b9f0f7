"""Nondet values of the JDK's types."""

from collections.abc import Callable

from argv.generate.boundary import is_stub_class
from argv.generate.inputs.block import format_nondet_call
from argv.generate.inputs.concrete import INTEGER
from argv.generate.placeholders import HashKey
from argv.generate.types import (
    INT,
    OBJECT,
    STRING,
    get_binary_name,
    get_class_symbol,
    get_scalar_name,
    inherits_from,
    is_enum,
    make_array_type,
)
from argv.java.symbols import Type
lazy from argv.generate.inputs.builder import InputBuilder

_LONG, _BYTES = Type("primitive", "long"), make_array_type(Type("primitive", "byte"))
# Hash order is unspecified, so the harness uses the linked variants.
_CONTAINERS = {
    "java.util.ArrayList": "Iterable Collection List AbstractList AbstractCollection ArrayList",
    "java.util.LinkedList": "Queue Deque LinkedList",
    "java.util.LinkedHashSet": "Set AbstractSet HashSet LinkedHashSet",
    "java.util.TreeSet": "SortedSet NavigableSet TreeSet",
    "java.util.LinkedHashMap": "Map AbstractMap HashMap LinkedHashMap",
    "java.util.TreeMap": "SortedMap NavigableMap TreeMap",
    "java.util.Hashtable": "Dictionary Hashtable",
    "java.util.concurrent.ConcurrentHashMap": "ConcurrentMap ConcurrentHashMap",
    **{f"java.util.{name}": name for name in ("ArrayDeque", "PriorityQueue", "Vector", "Stack")},
}
_IMPLEMENTATION_BY_CONTAINER = {name: made for made, names in _CONTAINERS.items() for name in names.split()}
_SORTED_IMPLEMENTATIONS = {"Map": "java.util.TreeMap", "Set": "java.util.TreeSet"}
_INTEGER_SUPERTYPES = ("Object", "Number", "Comparable", "Serializable")
# By simple name: an expression template, the class for {0}, and the value types for {1} and later.
_VALUE_TEMPLATES: dict[str, tuple[str, str, tuple[Type | str, ...]]] = {
    "CharSequence": ("{1}", STRING, (STRING,)),
    "StringBuilder": ("new {0}({1})", "java.lang.StringBuilder", (STRING,)),
    "StringBuffer": ("new {0}({1})", "java.lang.StringBuffer", (STRING,)),
    "Appendable": ("new {0}()", "java.lang.StringBuilder", ()),
    "BigInteger": ("{0}.valueOf({1})", "java.math.BigInteger", (_LONG,)),
    "BigDecimal": ("{0}.valueOf({1})", "java.math.BigDecimal", (_LONG,)),
    "BitSet": ("{0}.valueOf(new long[] {{{1}}})", "java.util.BitSet", (_LONG,)),
    "StringTokenizer": ("new {0}({1})", "java.util.StringTokenizer", (STRING,)),
    "Charset": ("{0}.UTF_8", "java.nio.charset.StandardCharsets", ()),
    "CharsetEncoder": ("{0}.UTF_8.newEncoder()", "java.nio.charset.StandardCharsets", ()),
    "CharsetDecoder": ("{0}.UTF_8.newDecoder()", "java.nio.charset.StandardCharsets", ()),
    "Pattern": ("{0}.compile({0}.quote({1}))", "java.util.regex.Pattern", (STRING,)),
    "ByteBuffer": ("{0}.wrap({1})", "java.nio.ByteBuffer", (_BYTES,)),
    "CharBuffer": ("{0}.wrap({1})", "java.nio.CharBuffer", (STRING,)),
    "InputStream": ("new {0}({1})", "java.io.ByteArrayInputStream", (_BYTES,)),
    "OutputStream": ("new {0}()", "java.io.ByteArrayOutputStream", ()),
    **dict.fromkeys(("Reader", "Readable"), ("new {0}({1})", "java.io.StringReader", (STRING,))),
    "Writer": ("new {0}()", "java.io.StringWriter", ()),
    "DataInput": ("new {0}({1})", "java.io.DataInputStream", ("java.io.InputStream",)),
    "DataOutput": ("new {0}({1})", "java.io.DataOutputStream", ("java.io.OutputStream",)),
    "Point2D": ("new {0}({1}, {2})", "java.awt.geom.Point2D$Double", (INT, INT)),
    "Line2D": ("new {0}({1}, {2}, {3}, {4})", "java.awt.geom.Line2D$Double", (INT,) * 4),
    "Rectangle2D": ("new {0}({1}, {2}, {3}, {4})", "java.awt.geom.Rectangle2D$Double", (INT,) * 4),
    "Throwable": ("new {0}()", "java.lang.RuntimeException", ()),
}
_VIEWS = {
    "Iterator": "{}.iterator()",
    "ListIterator": "{}.listIterator()",
    "Stream": "{}.stream()",
    "Enumeration": "java.util.Collections.enumeration({})",
}


def build_library_value(builder: InputBuilder, type_: Type, hint: str, depth: int) -> str | None:
    """Build a value of the JDK class `type_` and return its variable, or None if the class is unsupported."""
    class_symbol, get_jdk_type = get_class_symbol(type_), builder.codebase.get_jdk_type
    assert class_symbol
    arguments = type_.arguments or (get_jdk_type(INTEGER),) * len(class_symbol.type_variables)
    if implementation := _IMPLEMENTATION_BY_CONTAINER.get(class_symbol.name):
        if not type_.arguments:  # a raw container holds what the code casts its elements to
            arguments = (get_jdk_type(STRING), get_jdk_type(OBJECT))[-len(arguments) :]
        if is_enum(arguments[0]):  # `hashCode` of an enum is an identity hash
            implementation = _SORTED_IMPLEMENTATIONS.get(class_symbol.name, implementation)
        return _build_container(builder, type_, get_jdk_type(implementation), arguments, hint, depth)
    if class_symbol.name in _VIEWS:
        elements = builder.build_value(get_jdk_type("java.util.List", *arguments), "elements", depth)
        return builder.declare_variable(type_, hint, _VIEWS[class_symbol.name].format(elements))
    if class_symbol.name in _INTEGER_SUPERTYPES and all(
        get_binary_name(part) == INTEGER for part in arguments
    ):
        return builder.declare_variable(type_, hint, format_nondet_call("int"))
    if class_symbol.name in _VALUE_TEMPLATES:
        template, class_name, argument_types = _VALUE_TEMPLATES[class_symbol.name]
        values = [
            builder.build_value(
                get_jdk_type(argument_type) if isinstance(argument_type, str) else argument_type,
                f"{hint}Value",
                depth,
            )
            for argument_type in argument_types
        ]
        return builder.declare_variable(
            type_, hint, template.format(builder.format_jdk_name(class_name), *values)
        )
    build_generic = _GENERIC_BUILDERS.get(class_symbol.name)
    value = build_generic(builder, arguments, depth) if build_generic else None
    return builder.declare_variable(type_._replace(arguments=arguments), hint, value) if value else None


def _build_container(
    builder: InputBuilder,
    type_: Type,
    implementation: Type,
    element_types: tuple[Type, ...],
    hint: str,
    depth: int,
) -> str:
    block = builder.block
    name = builder.declare_variable(
        implementation._replace(arguments=type_.arguments)
        if get_binary_name(type_).endswith(("Iterable", "Dictionary"))
        else type_,
        hint,
        f"new {builder.format_type(implementation)}{'<>' if type_.arguments else ''}()",
    )
    if depth > 0:
        with block.open_loop(
            block.declare_bounded_int(f"{name}Size", 0, get_max_element_count(element_types))
        ):
            hints = ("key", "value") if len(element_types) == 2 else ("element",)
            values = [
                builder.build_value(part, element_hint, depth - 1)
                for part, element_hint in zip(element_types, hints, strict=True)
            ]
            is_hashed = "Hash" in get_binary_name(implementation)
            key_text = builder.codebase.placeholders(HashKey(element_types[0])) if is_hashed else ""
            block.add_line(f"{key_text}{name}.{'put' if len(values) == 2 else 'add'}({', '.join(values)});")
    return name


def get_max_element_count(element_types: tuple[Type, ...]) -> int:
    return 3 if len(element_types) == 1 and get_scalar_name(element_types[0]) not in (None, "String") else 2


def _build_optional(builder: InputBuilder, arguments: tuple[Type, ...], depth: int) -> str:
    class_name = builder.format_jdk_name("java.util.Optional")
    present, value = (
        builder.build_value(Type("primitive", "boolean"), "present", depth),
        builder.build_value(arguments[0], "content", depth - 1),
    )
    return f"{present} ? {class_name}.of({value}) : {class_name}.empty()"


def _build_comparator(builder: InputBuilder, arguments: tuple[Type, ...], depth: int) -> str | None:
    compared = get_class_symbol(arguments[0])
    if compared is None or is_stub_class(compared) or not inherits_from(compared, "java.lang.Comparable"):
        return None
    ascending = builder.build_value(Type("primitive", "boolean"), "ascending", depth)
    left, right = builder.block.allocate_name("left"), builder.block.allocate_name("right")
    return f"({left}, {right}) -> {ascending} ? {left}.compareTo({right}) : {right}.compareTo({left})"


def _build_map_entry(builder: InputBuilder, arguments: tuple[Type, ...], depth: int) -> str:
    key, value = (
        builder.build_value(part, hint, depth - 1)
        for part, hint in zip(arguments, ("key", "value"), strict=True)
    )
    return f"new {builder.format_jdk_name('java.util.AbstractMap$SimpleEntry')}<>({key}, {value})"


def _build_class_literal(builder: InputBuilder, arguments: tuple[Type, ...], depth: int) -> str:
    class_type = arguments[0] if arguments[0].kind != "array" else builder.codebase.get_jdk_type(OBJECT)
    literal = f"{builder.format_type(class_type._replace(arguments=()))}.class"
    return f"(Class) {literal}" if arguments[0].arguments else literal


def _build_enum_set(builder: InputBuilder, arguments: tuple[Type, ...], depth: int) -> str:
    class_name = builder.format_jdk_name("java.util.EnumSet")
    return f"{class_name}.of({builder.build_value(arguments[0], 'element', depth)})"


def _build_enum_map(builder: InputBuilder, arguments: tuple[Type, ...], depth: int) -> str:
    return f"new {builder.format_jdk_name('java.util.EnumMap')}<>({builder.format_type(arguments[0])}.class)"


_GENERIC_BUILDERS: dict[str, Callable[[InputBuilder, tuple[Type, ...], int], str | None]] = {
    "Optional": _build_optional,
    "Comparator": _build_comparator,
    "Entry": _build_map_entry,
    "Class": _build_class_literal,
    "EnumSet": _build_enum_set,
    "EnumMap": _build_enum_map,
}
