"""The one table of mutation operators, for mutation analysis, fault injection and repair."""

from collections.abc import Callable, Iterator
from enum import Enum, IntEnum, StrEnum, auto
from functools import cache, partial
from typing import NamedTuple

from tree_sitter import Node

from argv.mutation.operators import (
    arguments,
    conditions,
    fix_patterns,
    operands,
    pipelines,
    statements,
    tokens,
    values,
)
from argv.mutation.operators.replacement import Replacement


class MutationKind(StrEnum):
    """What an operator changes. The lineage of an injected fault shows the value."""

    WRONG_OPERATOR = "wrong operator"
    OFF_BY_ONE = "off by one"
    SWAPPED_ARGUMENTS = "swapped arguments"
    DUPLICATED_ASSIGNMENT = "duplicated assignment"
    NEGATED_CONDITION = "negated condition"
    DROPPED_STATEMENT = "dropped statement"
    REPLACED_OPERAND = "replaced operand"
    ADDED_GUARD = "added guard"


class OperatorSet(Enum):
    FAULT = auto()  # typical programming errors
    PERTURBATION = auto()  # changes of single values, which show what an assertion depends on
    REPAIR = auto()  # patches of any node in a suspicious site
    CONDITION_REPAIR = auto()  # patches of a whole branch or loop condition


class PatchCost(IntEnum):
    """The order in which repair tries patches."""

    OVERWRITE = 0  # removes an assignment that overwrites the previous one
    TYPO = 1  # corrects a common typo
    TOKEN = 2  # changes another single token
    SUBTREE = 3  # replaces or removes a subexpression
    NEW_CODE = 4
    FIX_PATTERN = 5  # combines the code with other variables or methods


class MutationOperator(NamedTuple):
    """`apply` yields the replacements for a node of one of `node_types`, or of any type if that is empty."""

    apply: Callable[[Node], Iterator[Replacement]]
    kind: MutationKind
    node_types: tuple[str, ...]
    cost: PatchCost = PatchCost.NEW_CODE


_BINARY = ("binary_expression",)
_STATEMENT = ("expression_statement",)
_BOOLEAN = ("true", "false")
_NUMBER = ("decimal_integer_literal", "decimal_floating_point_literal")
_CALL = ("method_invocation", "object_creation_expression")
_BRANCH = ("if_statement", "ternary_expression")
_OPERATION = ("binary_expression", "assignment_expression", "update_expression")
_VALUE = (*_BINARY, *operands.OPERAND_TYPES)

_Kind, _Cost, _Operator = MutationKind, PatchCost, MutationOperator
_FixPattern = partial(MutationOperator, cost=PatchCost.FIX_PATTERN)

# The order of the rows is the order of the mutations of one node.
OPERATORS: dict[OperatorSet, tuple[MutationOperator, ...]] = {
    OperatorSet.FAULT: (
        _Operator(tokens.shift_boundary, _Kind.OFF_BY_ONE, _BINARY),
        _Operator(tokens.replace_binary_operator, _Kind.WRONG_OPERATOR, _BINARY),
        _Operator(tokens.replace_compound_operator, _Kind.WRONG_OPERATOR, _STATEMENT),
        _Operator(values.increment_integer, _Kind.OFF_BY_ONE, ("decimal_integer_literal",)),
        _Operator(arguments.swap_same_type_arguments, _Kind.SWAPPED_ARGUMENTS, _CALL),
        _Operator(statements.overwrite_assignment, _Kind.DUPLICATED_ASSIGNMENT, _STATEMENT),
        _Operator(statements.drop_statement, _Kind.DROPPED_STATEMENT, _STATEMENT),
        _Operator(conditions.negate_simple_condition, _Kind.NEGATED_CONDITION, _BRANCH),
        _Operator(conditions.negate_boolean_result, _Kind.NEGATED_CONDITION, _BOOLEAN),
    ),
    OperatorSet.PERTURBATION: (
        _Operator(values.negate_stored_booleans, _Kind.NEGATED_CONDITION, values.VALUE_PARENT_TYPES),
        _Operator(values.offset_stored_numbers, _Kind.OFF_BY_ONE, values.VALUE_PARENT_TYPES),
        _Operator(values.return_null, _Kind.DROPPED_STATEMENT, ("return_statement",)),
        _Operator(statements.drop_reference_assignment, _Kind.DROPPED_STATEMENT, ("assignment_expression",)),
        _Operator(conditions.negate_binary_condition, _Kind.NEGATED_CONDITION, ("if_statement",)),
        _Operator(pipelines.negate_predicate, _Kind.NEGATED_CONDITION, ("lambda_expression",)),
        _Operator(pipelines.drop_stage, _Kind.DROPPED_STATEMENT, ("method_invocation",)),
    ),
    OperatorSet.REPAIR: (
        _Operator(
            statements.remove_overwriting_assignment, _Kind.DROPPED_STATEMENT, _STATEMENT, _Cost.OVERWRITE
        ),
        _Operator(tokens.use_confusable_operators, _Kind.WRONG_OPERATOR, _OPERATION, _Cost.TYPO),
        _Operator(values.use_adjacent_numbers, _Kind.OFF_BY_ONE, _NUMBER, _Cost.TYPO),
        _Operator(arguments.swap_adjacent_arguments, _Kind.SWAPPED_ARGUMENTS, ("argument_list",), _Cost.TYPO),
        _Operator(tokens.use_related_operators, _Kind.WRONG_OPERATOR, _OPERATION, _Cost.TOKEN),
        _Operator(tokens.remove_unary_operator, _Kind.WRONG_OPERATOR, ("unary_expression",), _Cost.TOKEN),
        _Operator(tokens.use_opposite_name, _Kind.WRONG_OPERATOR, ("identifier", *_BOOLEAN), _Cost.TOKEN),
        _Operator(operands.keep_one_operand, _Kind.REPLACED_OPERAND, _BINARY, _Cost.SUBTREE),
        _Operator(operands.swap_operands, _Kind.SWAPPED_ARGUMENTS, _BINARY, _Cost.SUBTREE),
        _Operator(operands.use_floor_division, _Kind.WRONG_OPERATOR, _BINARY, _Cost.SUBTREE),
        _Operator(operands.use_other_variables, _Kind.REPLACED_OPERAND, ("identifier",), _Cost.SUBTREE),
        _Operator(operands.offset_operand, _Kind.OFF_BY_ONE, _VALUE, _Cost.SUBTREE),
        _Operator(values.use_special_numbers, _Kind.REPLACED_OPERAND, _NUMBER, _Cost.SUBTREE),
        _Operator(
            arguments.swap_distant_arguments, _Kind.SWAPPED_ARGUMENTS, ("argument_list",), _Cost.SUBTREE
        ),
        _Operator(conditions.negate_ternary, _Kind.NEGATED_CONDITION, ("ternary_expression",), _Cost.SUBTREE),
        _Operator(operands.widen_left_operand, _Kind.REPLACED_OPERAND, _BINARY),
        _Operator(operands.change_sign, _Kind.REPLACED_OPERAND, _VALUE),
        _Operator(statements.remove_statement, _Kind.DROPPED_STATEMENT, _STATEMENT),
        _FixPattern(fix_patterns.swap_concatenation, _Kind.SWAPPED_ARGUMENTS, _BINARY),
        _FixPattern(fix_patterns.shift_comparison, _Kind.OFF_BY_ONE, _BINARY),
        _FixPattern(fix_patterns.unwrap_call, _Kind.REPLACED_OPERAND, ("method_invocation",)),
        _FixPattern(fix_patterns.use_other_methods, _Kind.WRONG_OPERATOR, ("method_invocation",)),
        _FixPattern(
            fix_patterns.use_numeric_variables, _Kind.REPLACED_OPERAND, ("method_invocation", "array_access")
        ),
        _FixPattern(fix_patterns.combine_with_variables, _Kind.REPLACED_OPERAND, ("identifier",)),
        _FixPattern(fix_patterns.keep_extremum, _Kind.REPLACED_OPERAND, ("assignment_expression",)),
        _FixPattern(fix_patterns.return_condition, _Kind.ADDED_GUARD, _BOOLEAN),
    ),
    OperatorSet.CONDITION_REPAIR: (
        _Operator(conditions.negate_condition, _Kind.NEGATED_CONDITION, (), _Cost.SUBTREE),
        _Operator(conditions.add_guard, _Kind.ADDED_GUARD, ()),
        _FixPattern(fix_patterns.add_edge_case, _Kind.ADDED_GUARD, ()),
    ),
}


@cache
def get_node_types(operator_set: OperatorSet) -> tuple[str, ...]:
    """Return the node types that the operators of `operator_set` list."""
    return tuple(dict.fromkeys(name for operator in OPERATORS[operator_set] for name in operator.node_types))


def apply_operators(operator_set: OperatorSet, node: Node) -> Iterator[tuple[MutationOperator, Replacement]]:
    """Yield each replacement that an operator of `operator_set` makes for `node`, in table order."""
    for operator in OPERATORS[operator_set]:
        if not operator.node_types or node.type in operator.node_types:
            yield from ((operator, replacement) for replacement in operator.apply(node))
