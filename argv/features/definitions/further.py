"""The features that feature-finder's codebook lacks."""

from argv.features.definitions import predicates as is_
from argv.features.rules import (
    Feature,
    match_classes,
    match_conversions,
    match_library_classes,
    match_methods,
    match_syntax,
    match_types,
    subtypes,
)

FEATURES = (
    Feature(
        "bit operations",
        "bit-precise integers",
        "`&`, `|`, `^`, `~` and shifts on integers",
        match_syntax("bit operation"),
    ),
    Feature(
        "division",
        "division by zero and non-linear arithmetic",
        "`/` and `%`, unless both sides are literals",
        match_syntax("division"),
    ),
    Feature(
        "long integers", "64-bit arithmetic", "a use of `long` or `Long`", subtypes("long", "java.lang.Long")
    ),
    Feature(
        "big numbers",
        "arithmetic of any precision",
        "a use of `BigInteger` or `BigDecimal`",
        subtypes("java.math.BigInteger", "java.math.BigDecimal"),
    ),
    Feature(
        "boxing",
        "boxes, their caches and null among numbers",
        "an implicit conversion between a primitive and a reference",
        match_conversions(is_.is_boxing_conversion),
    ),
    Feature(
        "string concatenation",
        "conversion of values to text",
        "`+` and `+=` with a string",
        match_syntax("concatenation"),
    ),
    Feature(
        "multidimensional arrays",
        "arrays of arrays",
        "a use of a type with two or more dimensions",
        match_types(lambda type_: type_.dimensions > 1),
    ),
    Feature(
        "varargs",
        "arrays that calls create",
        "a declared method or constructor with `...`",
        match_methods(lambda method: "varargs" in method.modifiers and not method.is_main),
    ),
    Feature(
        "iterators",
        "cursors over containers",
        "a use of `Iterator`, `Enumeration` or a subtype",
        subtypes("java.util.Iterator", "java.util.Enumeration"),
    ),
    Feature(
        "optionals",
        "models of `Optional`",
        "a use of `Optional` or its primitive forms",
        match_library_classes("java.util.Optional"),
    ),
    Feature(
        "dates and times",
        "calendars",
        "a use of `java.time`, `Date`, `Calendar` or a subtype",
        match_library_classes("java.time."),
        subtypes("java.util.Date", "java.util.Calendar"),
    ),
    Feature(
        "method references", "`invokedynamic` on existing methods", "`::`", match_syntax("method_reference")
    ),
    Feature(
        "try-with-resources",
        "implicit `close` and suppressed exceptions",
        "`try (...)`",
        match_syntax("try_with_resources_statement"),
    ),
    Feature("finally blocks", "code on every way out", "`finally`", match_syntax("finally_clause")),
    Feature(
        "labelled jumps",
        "exits from several levels at once",
        "`break` or `continue` with a label",
        match_syntax("break_statement", "continue_statement", where=is_.has_label),
    ),
    Feature("type tests", "run-time types", "`instanceof`", match_syntax("instanceof_expression")),
    Feature(
        "static state",
        "global variables and the order of class initialisation",
        "a static field that is not final; a `static` block",
        match_syntax("static variable", "static_initializer"),
    ),
    Feature(
        "inner classes",
        "references to enclosing instances",
        "a named class, not static, in a class or method",
        match_classes(is_.is_inner_class),
    ),
    Feature(
        "default methods",
        "code in interfaces",
        "a `default` method",
        match_methods(lambda method: "default" in method.modifiers),
    ),
    Feature(
        "native methods",
        "code that is not Java",
        "a `native` method",
        match_methods(lambda method: "native" in method.modifiers),
    ),
    Feature(
        "records",
        "generated `equals`, `hashCode` and `toString`",
        "a record that is declared or used",
        match_classes(lambda cls: cls.kind == "record"),
        subtypes("java.lang.Record"),
    ),
    Feature(
        "sealed types",
        "closed hierarchies",
        "a class or interface that is declared `sealed`",
        match_classes(lambda cls: "sealed" in cls.declaration.modifiers),
    ),
    Feature(
        "patterns",
        "pattern matching",
        "a type pattern or a record pattern",
        match_syntax("type_pattern", "record_pattern"),
    ),
    Feature(
        "switch expressions",
        "switches with a value",
        "a `switch` that stands where a value is needed",
        match_syntax("switch_expression", where=is_.is_switch_expression),
    ),
)
