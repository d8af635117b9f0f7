"""The candidate program and its analyses, as oracle sources and the evaluation receive them."""

from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from argv.bounds.execution_profile import ExecutionProfile
from argv.generate.slicing.assembly import STUB
from argv.java.assertion_sites import AssertionSite, find_stubs
from argv.java.declarations import CALLABLES
from argv.java.nondet_calls import Domain, find_nondet_calls
from argv.java.program import MAIN
from argv.java.syntax import (
    BLOCKS,
    Edit,
    apply_edits,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    insert_text,
    parse,
)
from argv.mutation.analysis import find_project_methods
from argv.mutation.instrumented_program import InstrumentedProgram
from argv.oracles.class_index import ClassIndex
from argv.oracles.settings import OracleSettings
from argv.tasks.records import TaskRecord
from argv.verdicts.engine import EngineSettings

_CONTROL_FLOW = (
    *("if_statement", "ternary_expression", "switch_expression", "lambda_expression"),
    *("for_statement", "enhanced_for_statement", "while_statement", "do_statement"),
)
_ALWAYS_COMPLETING = ("expression_statement", "local_variable_declaration", "enhanced_for_statement")


class ProgramContext:
    """`program` is that of `record` with stubs added at method exits, and `root` is its syntax tree.

    `executed_methods` are the project's methods that ran, the nearest to `main` first.
    """

    def __init__(
        self, record: TaskRecord, profile: ExecutionProfile, engine: EngineSettings, settings: OracleSettings
    ) -> None:
        self.metadata, self.profile, self.engine, self.settings = record.metadata, profile, engine, settings
        source = record.program.files[MAIN]
        methods = filter(profile.is_executed, find_project_methods(parse(source)))
        source = apply_edits(source, [edit for method in methods for edit in _build_exit_stubs(method)])
        self.program, self.root = record.program.with_file(MAIN, source), parse(source)
        self.classes = ClassIndex(self.root)
        self.executed_methods = list(filter(profile.is_executed, find_project_methods(self.root)))
        sites = filter(None, map(AssertionSite.from_stub, find_stubs(self.root)))
        calls = [site.previous_statement for site in sites if site.in_main and site.previous_statement]
        self._entry_methods = {
            method for call in calls for method in self.classes.call_graph.find_callees(call)
        }

    def is_entry_method(self, method: Node) -> bool:
        """Return whether `main` calls `method` in the statement before a stub."""
        return method in self._entry_methods

    def instrument_program(
        self, build_probes: Callable[[set[str]], list[Edit]], widest_domains: Sequence[Domain] = ()
    ) -> InstrumentedProgram:
        nondet_calls, domains = find_nondet_calls(self.root), widest_domains or self.profile.profiling_domains
        return InstrumentedProgram(self.program, nondet_calls, domains, self.engine, build_probes)


def _build_exit_stubs(method: Node) -> Iterator[Edit]:
    """Insert stubs into a method that has control flow and no stub. Line numbers do not change."""
    if find_stubs(method) or not find_nodes(method, *_CONTROL_FLOW):
        return
    for statement in find_nodes(method, "return_statement"):
        is_own_return = find_enclosing(statement, *CALLABLES, "lambda_expression") == method
        if is_own_return and statement.parent and statement.parent.type in BLOCKS:
            yield _insert_stub_before(statement)
    body = get_required_child(method, "body")
    if _can_complete_normally(get_named_children(body)[-1]):
        yield _insert_stub_before(body.children[-1])


def _insert_stub_before(node: Node) -> Edit:
    previous = node.prev_sibling
    return insert_text(
        previous.end_byte if previous and previous.type != "line_comment" else node.start_byte, STUB
    )


def _can_complete_normally(statement: Node) -> bool:
    """Return whether javac is certain to consider the next statement reachable."""
    if statement.type == "block":
        return all(map(_can_complete_normally, get_named_children(statement)[-1:]))
    if statement.type == "if_statement":
        branches = map(statement.child_by_field_name, ("consequence", "alternative"))
        return any(branch is None or _can_complete_normally(branch) for branch in branches)
    if statement.type in ("for_statement", "while_statement"):
        condition = statement.child_by_field_name("condition")
        return condition is not None and bool(find_nodes(condition, "binary_expression", "method_invocation"))
    return statement.type in _ALWAYS_COMPLETING
