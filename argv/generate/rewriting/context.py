"""Infers the type that an expression's context expects, for expressions whose type javac could
not resolve.
"""

from collections.abc import Callable

from tree_sitter import Node

from argv.generate.codebase import AttributedFile, Codebase
from argv.generate.conditions import strip_parentheses
from argv.generate.types import (
    BOOLEAN,
    INT,
    OBJECT,
    STRING,
    box_type,
    get_class_symbol,
    get_scalar_name,
    get_type_bindings,
    is_known,
    substitute_type,
)
from argv.java.attribution import UNKNOWN
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.java.syntax import find_enclosing, get_named_children, get_required_child

_CONDITIONALS = ("if_statement", "while_statement", "do_statement", "for_statement", "ternary_expression")


def find_functional_method(codebase: Codebase, interface: Type) -> Symbol | None:
    class_symbol = get_class_symbol(interface)
    if class_symbol is None or not class_symbol.has_flag(SymbolFlag.INTERFACE):
        return None
    abstract_methods = codebase.get_outline(class_symbol).abstract_methods
    return (
        abstract_methods[0] if len(abstract_methods) == 1 and not abstract_methods[0].type_variables else None
    )


class TypeContext:
    def __init__(self, codebase: Codebase, file: AttributedFile) -> None:
        self._codebase, self._file = codebase, file

    def get_actual_type(self, node: Node) -> Type:
        return self._file.get_attributes(strip_parentheses(node)).type

    def infer_expected_type(self, node: Node) -> Type:
        parent = node.parent
        assert parent
        if parent.type in _CONDITIONALS and node == parent.child_by_field_name("condition"):
            return BOOLEAN
        rule: Callable[[Node, Node], Type] | None = getattr(self, f"_infer_from_{parent.type}", None)
        return rule(node, parent) if rule else UNKNOWN

    def _infer_from_parenthesized_expression(self, node: Node, parent: Node) -> Type:
        return self.infer_expected_type(parent)

    def _infer_from_ternary_expression(self, node: Node, parent: Node) -> Type:
        branches = (
            self.get_actual_type(get_required_child(parent, name)) for name in ("consequence", "alternative")
        )
        return next(filter(is_known, (self.infer_expected_type(parent), *branches)), UNKNOWN)

    def _infer_from_variable_declarator(self, node: Node, parent: Node) -> Type:
        return next((variable.type for variable in self._file.get_declared_symbols(parent)), UNKNOWN)

    _infer_from_resource = _infer_from_variable_declarator

    def _infer_from_assignment_expression(self, node: Node, parent: Node) -> Type:
        return self.get_actual_type(get_required_child(parent, "left"))

    def _infer_from_return_statement(self, node: Node, parent: Node) -> Type:
        body = find_enclosing(parent, "method_declaration", "lambda_expression")
        if body and body.type == "lambda_expression":
            return self._infer_from_lambda_expression(node, body)
        return (
            next((method.type for method in self._file.get_declared_symbols(body)), UNKNOWN)
            if body
            else UNKNOWN
        )

    def _infer_from_lambda_expression(self, node: Node, parent: Node) -> Type:
        interface = self.get_actual_type(parent)
        method = find_functional_method(self._codebase, interface)
        return (
            substitute_type(method.type, get_type_bindings(interface, method.declaring_class))
            if method
            else UNKNOWN
        )

    def _infer_from_argument_list(self, node: Node, parent: Node) -> Type:
        call = parent.parent
        assert call
        callee = self._file.attributes.expressions.get(
            (call.start_byte, parent.end_byte), self._file.get_attributes(call)
        ).symbol
        if call.type == "enum_constant":
            callee = self._file.attributes.constructor_calls.get(self._file.get_declared_symbols(call)[0])
        instantiated_parameters = self._file.attributes.calls.get(parent.end_byte, UNKNOWN).arguments
        if not callee or not (parameters := instantiated_parameters or callee.parameters):
            return UNKNOWN
        index = get_named_children(parent).index(node)
        last = parameters[min(index, len(parameters) - 1)]
        is_spread = (
            callee.has_flag(SymbolFlag.VARARGS)
            and index >= len(parameters) - 1
            and self.get_actual_type(node).kind != "array"
        )
        return last.arguments[0] if is_spread and last.kind == "array" else last

    def _infer_from_binary_expression(self, node: Node, parent: Node) -> Type:
        operator, left = get_required_child(parent, "operator").type, get_required_child(parent, "left")
        if operator in ("&&", "||"):
            return BOOLEAN
        other = self.get_actual_type(get_required_child(parent, "right") if node == left else left)
        if get_scalar_name(other) and (operator not in ("==", "!=") or other.kind == "primitive"):
            return other
        if operator in ("==", "!="):
            return UNKNOWN
        result_type = UNKNOWN if operator in ("<", ">", "<=", ">=") else self.infer_expected_type(parent)
        if get_scalar_name(result_type):
            return result_type
        is_text = operator == "+" and b'"' in (parent.text or b"")
        return self._codebase.get_jdk_type(STRING) if is_text else INT

    def _infer_from_unary_expression(self, node: Node, parent: Node) -> Type:
        return BOOLEAN if get_required_child(parent, "operator").type == "!" else INT

    def _infer_from_array_access(self, node: Node, parent: Node) -> Type:
        return INT

    _infer_from_dimensions_expr = _infer_from_switch_expression = _infer_from_array_access

    def _infer_from_array_initializer(self, node: Node, parent: Node) -> Type:
        assert parent.parent
        is_created = parent.parent.type == "array_creation_expression"
        array = self.get_actual_type(parent.parent) if is_created else self.infer_expected_type(parent)
        return array.arguments[0] if array.kind == "array" else UNKNOWN

    def _infer_from_assert_statement(self, node: Node, parent: Node) -> Type:
        return BOOLEAN if node == get_named_children(parent)[0] else self._codebase.get_jdk_type(STRING)

    def _infer_from_enhanced_for_statement(self, node: Node, parent: Node) -> Type:
        element = next((variable.type for variable in self._file.get_declared_symbols(parent)), UNKNOWN)
        if not is_known(element):
            return UNKNOWN
        return self._codebase.get_jdk_type("java.util.List", box_type(element, self._codebase.get_jdk_type))

    def _infer_from_throw_statement(self, node: Node, parent: Node) -> Type:
        return self._codebase.get_jdk_type("java.lang.RuntimeException")

    def _infer_from_synchronized_statement(self, node: Node, parent: Node) -> Type:
        return self._codebase.get_jdk_type(OBJECT)
