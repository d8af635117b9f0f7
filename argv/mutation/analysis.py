"""Mutation analysis: which code is mutated, which mutants are run, and which of them count as killed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from tree_sitter import Node

from argv.java.call_graph import CallGraph
from argv.java.declarations import (
    CALLABLES,
    get_name,
    get_top_level_class_name,
    has_modifier,
    is_in_main_method,
)
from argv.java.identifiers import find_identifiers
from argv.java.syntax import (
    Edit,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    iter_ancestors,
)
from argv.mutation.instrumented_program import INSTRUMENTATION_CLASS, mark_optional_code
from argv.mutation.mutants import Mutation, generate_mutations, generate_perturbations

_SUPPORT_CLASSES = ("Main", "Backport")
_INPUT_HELPER_NAME = re.compile(r"any[A-Z]\w*")
_GENERATED_METHOD = re.compile(r"hashCode\(\) \{\s*return 0;")
_SIMPLE_STATEMENTS = ("expression_statement", "local_variable_declaration")
_OVERSAMPLING = 3  # mutants are spread over the first `_OVERSAMPLING * max_count`, the nearest to `main`


def find_project_methods(root: Node) -> list[Node]:
    """Return the methods and constructors outside the harness, the nearest to `main` first.

    The harness is the class `Main` if that has only static methods and another class has code. Otherwise it
    is `main` and the input helpers, or nothing if the program has no other method.
    """
    methods = [method for method in find_nodes(root, *CALLABLES) if method.child_by_field_name("body")]
    main_methods = [method for method in methods if is_in_main_method(get_required_child(method, "body"))]
    call_graph, method_set = CallGraph(root), set(methods)
    reachable = (callee for main in main_methods for callee in call_graph.find_reachable(main))
    methods = [method for method in dict.fromkeys([*reachable, *methods]) if method in method_set]
    outside_main = [method for method in methods if get_top_level_class_name(method) not in _SUPPORT_CLASSES]
    members_of_main = (
        method
        for method in methods
        if get_top_level_class_name(method) == "Main" and not find_enclosing(method, *CALLABLES)
    )
    if outside_main and all(has_modifier(method, "static") for method in members_of_main):
        return [method for method in outside_main if not _GENERATED_METHOD.search(get_text(method))]
    return [
        method
        for method in methods
        if method not in main_methods and not _INPUT_HELPER_NAME.fullmatch(get_name(method))
    ] or main_methods


def select_mutants(
    methods: Iterable[Node], is_executed: Callable[[Node], bool], max_count: int
) -> list[Mutation]:
    """Return up to `max_count` mutants, evenly spread over the executed statements, in source order."""
    distinct_mutants = {
        (mutant.node, mutant.replacement): mutant
        for method in methods
        for mutant in generate_mutations(method) + generate_perturbations(method)
    }
    mutants = [
        mutant
        for mutant in distinct_mutants.values()
        if is_executed(mutant.statement)
        and not re.search(r"\bVerifier\.|\bMain\.any[A-Z]", get_text(mutant.node))
    ][: _OVERSAMPLING * max_count]
    if len(mutants) > max_count:
        mutants = [mutants[index * len(mutants) // max_count] for index in range(max_count)]
    return sorted(mutants, key=lambda mutant: (mutant.node.start_byte, -mutant.node.end_byte))


def iter_compiled_mutants(
    mutants: Sequence[Mutation], omitted_keys: set[str]
) -> Iterator[tuple[int, Mutation]]:
    """Yield each mutant that javac did not reject, with the number that selects it at run time."""
    return ((number, mutant) for number, mutant in enumerate(mutants, 1) if f"m{number}" not in omitted_keys)


def build_mutant_edits(mutants: Sequence[Mutation], omitted_keys: set[str]) -> list[Edit]:
    """Return the edits of a mutant schema for `InstrumentedProgram`. `mutants` must be in source order."""
    return [
        edit
        for number, mutant in iter_compiled_mutants(mutants, omitted_keys)
        for edit in mutant.build_guarded_edits(
            mark_optional_code(f"m{number}", f"{INSTRUMENTATION_CLASS}.is({number})")
        )
    ]


def find_restated_code(statement: Node, condition: str) -> list[Node]:
    """Return the code that an assertion of `condition` directly before `statement` may merely restate.

    That is its guard, and the preceding statement if that assigns a variable of `condition`.
    """
    enclosing = (
        node for node in iter_ancestors(statement) if node.type.endswith(("_statement", "_declaration"))
    )
    guard = next(enclosing).child_by_field_name("condition")
    previous = statement.prev_named_sibling
    while previous is not None and previous.type.endswith(("comment", "assert_statement")):
        previous = previous.prev_named_sibling
    restated_code = [guard] if guard else []
    if previous is not None and previous.type in _SIMPLE_STATEMENTS:
        writes = find_nodes(previous, "assignment_expression", "update_expression", "variable_declarator")
        targets = {name for write in writes[:1] for name in find_identifiers(get_named_children(write)[0])}
        if not targets.isdisjoint(re.findall(r"[\w$]+", condition)):
            restated_code.append(previous)
    return restated_code


def is_mutant_within(mutant: Mutation, nodes: Iterable[Node]) -> bool:
    return any(node.start_byte <= mutant.node.start_byte < node.end_byte for node in nodes)
