"""Evidence by construction: a task's sole assertion compares a pure method with a rewrite of it.

`main` may begin in any way, but must end like this:

    int first = Hex.digit(c, radix);
    int second = Hex.digit2(c, radix);
    assert first == second;

Both calls get equal arguments and share no mutable object (here), each depends on its arguments alone
(`purity`), and one method is the other rewritten (`rewrites`). So if both return, they return the same.
The calls and their arguments are read from bytecode, and `parser_agreement` checks what the rewrites parse.
"""

from collections.abc import Mapping
from itertools import accumulate

from tree_sitter import Node

from argv.core.errors import InputError
from argv.java import opcodes as op
from argv.java.classfile import (
    ACC_SYNTHETIC,
    ClassFile,
    Instruction,
    LocalVariable,
    MemberReference,
    read_classes,
)
from argv.java.control_flow import ControlFlow
from argv.java.declarations import TYPE_DECLARATIONS, get_members, get_name
from argv.java.primitives import BOX_BY_PRIMITIVE, PRIMITIVE_TYPE_TABLE, PRIMITIVE_TYPES
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    apply_edits,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    insert_text,
    parse,
    replace_node,
)
from argv.java.tokens import get_token_texts, parse_unambiguous
from argv.java.verifier import VERIFIER
from argv.tasks.records import Evidence
from argv.verdicts.parser_agreement import add_explicit_grouping, have_same_bytecode
from argv.verdicts.purity import find_impurity
from argv.verdicts.rewrites import REWRITES, apply_rewrites

IMMUTABLE_TYPES = (*PRIMITIVE_TYPES, "String")

_COMPARABLE_OBJECTS = ("String", *BOX_BY_PRIMITIVE.values(), "BigInteger", "BigDecimal")
_RESERVED_TYPE_NAMES = (*_COMPARABLE_OBJECTS, "Arrays", "Objects")
_PRIMITIVE_BY_DESCRIPTOR = {row.descriptor: row.name for row in PRIMITIVE_TYPE_TABLE}
_UNEXPECTED_STRUCTURE = "main does not end by comparing the results of two calls in the task's only assertion"


class _ConstructionError(Exception):
    pass


def check_construction(program: Program, classes: Mapping[str, bytes]) -> Evidence | str:
    """Return evidence that valid-assert holds, or the reason why there is none.

    The caller must also have run a search that found no counterexample.
    """
    if list(program.files) != [MAIN] or "Main" not in classes:
        return _UNEXPECTED_STRUCTURE
    try:
        root = parse_unambiguous(program.files[MAIN])
        files = read_classes(classes.values())
        statements = _get_final_statements(root)
        _require_unshadowed_jdk_names(root)
        if reason := find_impurity(files):
            return f"the method may not be pure: {reason}"
        original, copy = _find_compared_methods(statements, files["Main"])
        steps = _derive_rewrites(program.files[MAIN], root, original, copy, files)
    except (_ConstructionError, InputError) as error:
        return str(error)
    return Evidence(True, "construction", rewrite="+".join(steps))


def build_equality_condition(type_: str, first: str, second: str) -> str | None:
    """Return the Java condition that two variables of `type_` are equal, bitwise or structurally."""
    if type_ in ("float", "double"):
        return f"{type_.capitalize()}.compare({first}, {second}) == 0"
    if type_ in PRIMITIVE_TYPES:
        return f"{first} == {second}"
    if type_ in _COMPARABLE_OBJECTS:
        return f"Objects.equals({first}, {second})"
    return f"Arrays.equals({first}, {second})" if type_.removesuffix("[]") in IMMUTABLE_TYPES else None


def rename_method(method: Node, name: str) -> str:
    """Return the text of `method`, renamed to `name`. Recursive calls still use the old name."""
    old, start = get_required_child(method, "name"), method.start_byte
    edit = replace_node(old, name)
    return apply_edits(get_text(method), [edit._replace(start=edit.start - start, end=edit.end - start)])


def _require_condition(condition: object, message: str) -> None:
    if not condition:
        raise _ConstructionError(message)


def _find_methods(root: Node, class_name: str, name: str) -> list[Node]:
    owners = (
        node
        for node in get_named_children(root)
        if node.type in TYPE_DECLARATIONS and get_name(node) == class_name
    )
    return [
        m
        for owner in owners
        for m in get_members(owner)
        if m.type == "method_declaration" and get_name(m) == name
    ]


def _get_final_statements(root: Node) -> list[Node]:
    mains, assertions = _find_methods(root, "Main", "main"), find_nodes(root, "assert_statement")
    _require_condition(
        len(mains) == len(assertions) == 1 and mains[0].child_by_field_name("body"), _UNEXPECTED_STRUCTURE
    )
    statements = get_named_children(get_required_child(mains[0], "body"))[-3:]
    expected_types = ["local_variable_declaration"] * 2 + ["assert_statement"]
    _require_condition([node.type for node in statements] == expected_types, _UNEXPECTED_STRUCTURE)
    return statements


def _get_result_names(statements: list[Node]) -> list[str]:
    """Return the variables that the two `statements` declare, whose initializers must differ in one token."""
    declarators = [node for s in statements for node in s.children_by_field_name("declarator")]
    values = [value for node in declarators for value in node.children_by_field_name("value")]
    _require_condition(len(declarators) == len(values) == 2, _UNEXPECTED_STRUCTURE)
    first_words, second_words = map(get_token_texts, values)
    _require_condition(len(first_words) == len(second_words), "the calls' arguments differ")
    difference_count = sum(a != b for a, b in zip(first_words, second_words, strict=True))
    _require_condition(difference_count == 1, "the calls do not differ in the method's name alone")
    return [get_name(declarator) for declarator in declarators]


def _get_type_name(descriptor: str) -> str:
    """Return a type as source code names it. Only classes of java.lang and java.math lose their package."""
    element = descriptor.lstrip("[")
    name = _PRIMITIVE_BY_DESCRIPTOR.get(element) or element.removeprefix("Ljava/lang/").removeprefix(
        "Ljava/math/"
    )
    return name.removesuffix(";") + "[]" * descriptor.count("[")


def _require_unshadowed_jdk_names(root: Node) -> None:
    """Require that `String`, `Double` and the other reserved names refer to the JDK's classes."""
    for name in find_nodes(root, "identifier", "type_identifier"):
        if (
            get_text(name) in _RESERVED_TYPE_NAMES
            and (parent := name.parent)
            and not find_enclosing(name, "import_declaration")
        ):
            declares = parent.type == "type_parameter" or parent.child_by_field_name("name") == name
            _require_condition(not declares, f"the task declares its own {get_text(name)}")


def _find_compared_methods(
    statements: list[Node], main_class: ClassFile
) -> tuple[MemberReference, MemberReference]:
    """Return the two methods whose results the assertion compares, as the bytecode of `main` calls them."""
    *declarations, assertion = statements
    names = _get_result_names(declarations)
    main = main_class.find_member("main", "([Ljava/lang/String;)V")
    if main is None:
        raise _ConstructionError(_UNEXPECTED_STRUCTURE)
    variables = sorted(main_class.read_local_variables(main))
    _require_condition([variable.name for variable in variables[-2:]] == names, _UNEXPECTED_STRUCTURE)
    first, second = variables[-2:]
    condition = first.descriptor == second.descriptor and build_equality_condition(
        _get_type_name(first.descriptor), *names
    )
    _require_condition(
        condition and get_token_texts(parse(f"assert {condition};")) == get_token_texts(assertion),
        _UNEXPECTED_STRUCTURE,
    )

    # A variable's scope starts after the store that ends its declaration.
    flow = ControlFlow(main, list(main_class.decode_instructions(main)))
    second_code = [i for i in flow.instructions.values() if first.start <= i.offset < second.start][:-1]
    first_code = [i for i in flow.instructions.values() if i.offset < first.start][-len(second_code) - 1 : -1]
    _require_condition(len(first_code) == len(second_code), "the calls' arguments differ")
    _require_fresh_arguments(second_code, [v for v in variables if v.start <= first.start < v.end])
    first_call, second_call = _find_differing_calls(first_code, second_code)
    original, copy = first_call.operand, second_call.operand
    assert isinstance(original, MemberReference) and isinstance(copy, MemberReference)
    _require_condition(
        original._replace(name=copy.name) == copy, "the two calls go to different classes or overloads"
    )
    if first_call.opcode != op.INVOKESTATIC:
        receivers = (flow.instructions.get(offset) for offset in flow.trace_operands()[first_call.offset][0])
        is_exact = all(receiver and receiver[:2] == (op.NEW, original.owner) for receiver in receivers)
        _require_condition(is_exact, f"{original.name} may be overridden")
    return original, copy


def _require_fresh_arguments(code: list[Instruction], variables: list[LocalVariable]) -> None:
    """Executing `code` twice must give equal arguments, of which the calls share only immutable ones."""
    variables_by_slot: dict[object, LocalVariable] = {variable.slot: variable for variable in variables}
    for instruction, successor in zip(code, [*code[1:], None], strict=True):
        opcode, operand = instruction.opcode, instruction.operand
        _require_condition(
            opcode != op.IINC and not op.ISTORE <= opcode <= op.ASTORE, "the arguments have side effects"
        )
        if isinstance(operand, MemberReference):
            _require_condition(operand.owner != VERIFIER, "each call takes inputs of its own")
        elif opcode == op.ALOAD:
            if (variable := variables_by_slot.get(operand)) is None:
                raise _ConstructionError(f"the calls share the variable in slot {operand}")
            type_name = _get_type_name(variable.descriptor)
            clone = MemberReference(variable.descriptor.replace("/", "."), "clone", "()Ljava/lang/Object;")
            if successor and successor.operand == clone:
                type_name = type_name.removesuffix("[]")
            _require_condition(type_name in IMMUTABLE_TYPES, f"the calls share {variable.name}")


def _find_differing_calls(
    first_code: list[Instruction], second_code: list[Instruction]
) -> tuple[Instruction, Instruction]:
    differences = [
        (first, second)
        for first, second in zip(first_code, second_code, strict=True)
        if repr(_relocate(first)) != repr(_relocate(second))  # as text, a NaN operand equals itself
    ]
    _require_condition(differences, "the calls do not differ in the method's name alone")
    first, second = differences[0]
    is_sole_call = len(differences) == 1 and first.opcode == second.opcode and first.opcode in op.INVOKES
    _require_condition(is_sole_call, "the calls differ in their arguments or go to different overloads")
    return first, second


def _relocate(instruction: Instruction) -> Instruction:
    """Move `instruction` to offset 0."""
    targets = tuple(target - instruction.offset for target in instruction.targets)
    return instruction._replace(offset=0, targets=targets)


def _derive_rewrites(
    source: str,
    root: Node,
    original: MemberReference,
    copy: MemberReference,
    classes: Mapping[str, ClassFile],
) -> tuple[str, ...]:
    """Return the rewrites that turn the method `original` into `copy`.

    Rewrites keep the parameter types, so the overload that gives `copy` has the descriptor of `original`.
    """
    declarations = _find_methods(root, copy.owner, copy.name)
    _require_condition(len(declarations) == 1, f"{copy.name} is not a single method of a top-level class")
    # A recursive call would pass an instance of the copy's class to the original, which has another.
    _require_condition(not find_nodes(declarations[0], "class_body"), f"{copy.name} declares a class")
    declared_methods = (m for m in classes[copy.owner].methods if not m.access & ACC_SYNTHETIC)
    descriptors = [method.descriptor for method in declared_methods if method.name == copy.name]
    _require_condition(
        descriptors == [copy.descriptor], f"the calls go to overloads that {copy.owner} does not declare"
    )
    expected_words = get_token_texts(declarations[0])
    for overload in _find_methods(root, original.owner, original.name):
        method_text = rename_method(overload, copy.name)
        for steps, text in _enumerate_rewrites(method_text).items():
            if get_token_texts(parse(text)) == expected_words:
                _require_parser_agreement(source, declarations[0], method_text, steps)
                return steps
    raise _ConstructionError(f"{copy.name} is not a rewrite of {original.name}")


def _require_parser_agreement(source: str, copy: Node, method_text: str, steps: tuple[str, ...]) -> None:
    """javac must read each version of the method, from `method_text` to `copy`, as the rewrites did."""
    versions = list(accumulate(steps, lambda text, step: apply_rewrites(text, [step]), initial=method_text))
    equivalents = [
        after if step == "rename" else add_explicit_grouping(before)
        for step, before, after in zip(steps, versions, versions[1:], strict=False)
    ]

    def add_methods(texts: list[str]) -> str:
        methods = (
            rename_method(get_named_children(parse(text))[0], f"version${index}")
            for index, text in enumerate(texts)
        )
        return apply_edits(source, [insert_text(copy.end_byte, "\n".join(methods))])

    _require_condition(
        have_same_bytecode(add_methods(versions), add_methods([*equivalents, get_text(copy)])),
        f"javac parses {get_name(copy)} differently than the rewrites do",
    )


def _enumerate_rewrites(method: str) -> dict[tuple[str, ...], str]:
    """Return the text of `method` after each subset of the rewrites, applied in their fixed order."""
    variants: dict[tuple[str, ...], str] = {(): method}
    for name in REWRITES:
        new_variants = {
            (*steps, name): new
            for steps, old in variants.items()
            if (new := apply_rewrites(old, [name])) != old
        }
        variants |= new_variants
    del variants[()]
    return variants
