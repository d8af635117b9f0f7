"""The 36 features of feature-finder's codebook, under its names and in its order."""

from argv.features.definitions import libraries as jdk
from argv.features.definitions import predicates as is_
from argv.features.definitions.predicates import LOOPS
from argv.features.rules import (
    CooccurrenceRule,
    Feature,
    StructureRule,
    match_calls,
    match_casts,
    match_classes,
    match_conversions,
    match_declared_types,
    match_library_classes,
    match_methods,
    match_syntax,
    match_types,
    subtypes,
)
from argv.features.structure import find_polymorphic_calls, find_recursive_calls, find_recursive_fields

FEATURES = (
    Feature("loops", "unwinding or invariants", "`for`, `while` and `do`", match_syntax(*LOOPS)),
    Feature(
        "nested loops",
        "unwinding that multiplies",
        "a loop inside another of the same method",
        match_syntax("nested loop"),
    ),
    Feature(
        "conditionals", "branching paths", "`if` and `?:`", match_syntax("if_statement", "ternary_expression")
    ),
    Feature(
        "switch statements",
        "jump tables",
        "`switch`, as a statement or an expression",
        match_syntax("switch_expression"),
    ),
    Feature(
        "recursion",
        "a call stack of unknown depth",
        "a call on a cycle of the file's or task's methods and constructors, overriding ones included",
        StructureRule(find_recursive_calls),
    ),
    Feature(
        "exception-based control flow",
        "throwing and catching",
        "`try` and `throw`",
        match_syntax("try_statement", "try_with_resources_statement", "throw_statement"),
    ),
    Feature(
        "arrays",
        "indexed memory",
        "a use of an array type, an element or a length",
        match_types(lambda type_: type_.dimensions),
        match_syntax("array_access"),
    ),
    Feature(
        "collections",
        "models of lists, sets and queues",
        "a use of `Collection` or a subtype",
        subtypes("java.util.Collection"),
    ),
    Feature(
        "maps",
        "models of maps",
        "a use of `Map`, `Map.Entry`, `Dictionary` or a subtype",
        subtypes(*jdk.MAPS),
    ),
    Feature(
        "recursive data structures",
        "a heap of unknown shape",
        "an instance field that leads back to its class, also through arrays, containers and supertypes",
        StructureRule(find_recursive_fields),
    ),
    Feature(
        "integers",
        "bit-vector arithmetic",
        "a use of `byte`, `short`, `char`, `int`, `long` or a box of one",
        subtypes(*jdk.INTEGERS),
    ),
    Feature(
        "floats",
        "IEEE 754 arithmetic",
        "a use or a literal of `float`, `double` or a box of one",
        subtypes(*jdk.FLOATS),
    ),
    Feature(
        "boolean",
        "truth values as data",
        "a use of `boolean` or `Boolean`; a mere condition is none",
        subtypes("boolean", "java.lang.Boolean"),
    ),
    Feature(
        "enumerations",
        "enum constants and their initialisation",
        "an enum that is declared or used",
        match_classes(lambda cls: cls.kind == "enum"),
        subtypes("java.lang.Enum"),
    ),
    Feature(
        "strings",
        "a theory of strings",
        "a string literal, or a use of `String`, `StringBuilder`, `StringBuffer` or `CharSequence`",
        match_library_classes(
            "java.lang.String", "java.lang.CharSequence", excluded_supertypes=jdk.EXCEPTIONS
        ),
    ),
    Feature(
        "inheritance",
        "a class hierarchy",
        "a named type with `extends` or `implements`",
        match_classes(is_.has_supertype),
    ),
    Feature(
        "interfaces",
        "interface types",
        "an interface, or a class, enum or record that implements one",
        match_classes(is_.is_or_implements_interface),
    ),
    Feature(
        "anonymous classes",
        "classes that capture variables",
        "`new T() { ... }`",
        match_syntax("anonymous class"),
    ),
    Feature(
        "abstract classes",
        "methods without a body",
        "a class that is declared `abstract`",
        match_classes(lambda cls: cls.kind == "class" and "abstract" in cls.declaration.modifiers),
    ),
    Feature(
        "polymorphism",
        "dynamic dispatch",
        "a call of an abstract method of the project, or of any method that the file or task overrides "
        "below the receiver's type",
        StructureRule(find_polymorphic_calls),
    ),
    Feature(
        "generics",
        "erasure and the casts that it adds",
        "type parameters and type arguments, as written",
        match_declared_types(lambda type_: type_.arguments or type_.cls.kind == "variable"),
        match_syntax("type_arguments"),
        match_classes(lambda cls: cls.variables),
        match_methods(lambda method: method.variables),
    ),
    Feature(
        "raw types",
        "unchecked values in containers",
        "a generic class that is declared, created, extended or cast to without arguments",
        match_declared_types(is_.is_raw),
    ),
    Feature("object casting", "checked casts", "a cast of a reference", match_casts(is_.is_reference_cast)),
    Feature(
        "primitive casting",
        "widening, narrowing and rounding",
        "a cast to a primitive; an assignment, argument or result of another one, unless it is a literal",
        match_casts(lambda source, target: target.is_primitive and not is_.is_reference_cast(source, target)),
        match_conversions(is_.is_primitive_conversion),
    ),
    Feature(
        "instance methods",
        "calls with a receiver",
        "a declared instance method; not a constructor",
        match_methods(lambda method: "static" not in method.modifiers and is_.is_regular_method(method)),
    ),
    Feature(
        "static methods",
        "calls between procedures",
        "a declared static method; not `main`",
        match_methods(lambda method: "static" in method.modifiers and is_.is_regular_method(method)),
    ),
    Feature(
        "threads",
        "more than one thread",
        "a use of `Thread`, `Runnable`, `Timer`, an executor, a future or a subtype; a parallel stream",
        subtypes(*jdk.THREADS),
        match_calls("java.util.Collection", "parallelStream"),
        *(match_calls(owner, "parallel") for owner in jdk.STREAMS),
    ),
    Feature(
        "synchronization",
        "monitors, locks and atomic actions",
        "`synchronized`, `volatile`, `wait` and `notify`; a use of a lock, atomic, semaphore, latch, barrier "
        "or concurrent container",
        match_syntax("synchronized_statement", "volatile variable"),
        match_methods(lambda method: "synchronized" in method.modifiers),
        match_calls("java.lang.Object", "wait", "notify"),
        match_calls("java.util.Collections", "synchronized"),
        subtypes("java.util.concurrent.BlockingQueue"),
        match_library_classes(*jdk.SYNCHRONIZERS),
    ),
    Feature(
        "interleavings",
        "schedules of threads that interact",
        "synchronization in code that also has threads",
        CooccurrenceRule("synchronization", required_feature="threads"),
    ),
    Feature(
        "lambdas", "`invokedynamic` and closures", "a lambda expression", match_syntax("lambda_expression")
    ),
    Feature(
        "Network and File I/O",
        "a model of the outside world",
        "a use of a file, socket, channel or URL, or of a stream that may lead to one; not charsets, "
        "buffers, exceptions, streams in memory or printing to `System.out`",
        match_library_classes(*jdk.IO, excluded_supertypes=jdk.NOT_IO),
        match_calls("java.io.PrintStream", "<init>"),
    ),
    Feature(
        "GUI",
        "models of toolkits",
        "a use of AWT, Swing, JavaFX, SWT or Android's views, or of a subtype",
        match_library_classes(*jdk.GUI),
    ),
    Feature(
        "RE Pattern Syntax",
        "regular expressions",
        "a use of `java.util.regex`; `matches`, `replaceAll`, `replaceFirst` and `split` of a string",
        match_library_classes("java.util.regex."),
        match_calls("java.lang.String", "matches", "replaceAll", "replaceFirst", "split"),
    ),
    Feature(
        "streams", "lazy pipelines", "a use of `java.util.stream`", match_library_classes("java.util.stream.")
    ),
    Feature(
        "reflection",
        "classes and members that are chosen at run time",
        "a use of `java.lang.reflect`, `java.lang.invoke` or `loadClass`; look-ups on `Class`",
        match_library_classes("java.lang.reflect.", "java.lang.invoke.", excluded_supertypes=jdk.EXCEPTIONS),
        match_calls("java.lang.Class", *jdk.CLASS_LOOKUPS),
        match_calls("java.lang.ClassLoader", "loadClass", "defineClass"),
    ),
    Feature(
        "Math",
        "models of mathematical functions",
        "a call of a method of `Math` or `StrictMath`",
        match_calls("java.lang.Math"),
        match_calls("java.lang.StrictMath"),
    ),
)
