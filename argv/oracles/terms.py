"""Terms: side-effect-free Java expressions over the variables of a program point."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from argv.java.declarations import erase_type, get_name, has_modifier
from argv.java.primitives import PRIMITIVE_BY_BOX, PRIMITIVE_TYPES
from argv.java.scopes import get_parameters
from argv.oracles.candidate import Authority, PreStateValue
from argv.oracles.class_index import ClassIndex, get_return_type, is_accessible

# output: the project's code computes it. state: an output if it ever differs from its pre-state value.
type Role = Literal["output", "state", "input"]

COLLECTION_TYPE = re.compile(r"(?!BitSet)\w*(List|Set|Queue|Deque)|Collection|Stack|Vector")
MAP_TYPE = re.compile(r"\w*Map|Hashtable|Properties")

_TEXT_TYPES = ("String", "StringBuilder", "StringBuffer", "CharSequence")
_ATOMIC_TYPES = {"AtomicBoolean": "boolean", "AtomicInteger": "int", "AtomicLong": "long"}
_MAX_MEMBERS = 6


class PredicateInfo(NamedTuple):
    """What the template that built a boolean term says about it. A priority of zero is never asserted."""

    template_name: str
    priority: float
    negated_priority: float = 0.0
    authority: Authority = Authority.INFERRED
    is_premise: bool = True  # it may be the premise of an implication
    is_branch_condition: bool = False
    vacuity_condition: str = ""  # if this holds, the predicate is trivially true


class Term(NamedTuple):
    """Only terms of primitive types are traced; the others are operands of such terms."""

    text: str
    type: str
    role: Role
    variables: frozenset[str]
    guards: tuple[str, ...] = ()  # conditions under which it cannot be evaluated
    calls_program: bool = False
    pre_state: tuple[PreStateValue, ...] = ()
    weight: float = 1.0  # its relevance: results and fields before temporaries
    post_state_text: str = ""  # of a pre-state value: the term that has the current value
    predicate: PredicateInfo | None = None
    is_unchanged_state: bool = False  # an input that the code could change, but never does

    @property
    def is_size(self) -> bool:
        return self.text.endswith((".length", ".length()", ".size()"))

    def select_member(self, suffix: str, type_name: str, calls_program: bool = False) -> Term:
        return self._replace(
            text=self.text + suffix,
            type=type_name,
            guards=(*self.guards, f"{self.text} == null"),
            calls_program=self.calls_program or calls_program,
            post_state_text=self.post_state_text and self.post_state_text + suffix,
        )


def build_predicate(text: str, info: PredicateInfo, *operands: Term, is_null_safe: bool = False) -> Term:
    """Return the boolean term `text`. Unless `is_null_safe`, it is guarded against null `operands`."""
    guards: list[str] = []
    for operand in operands:
        guards += operand.guards
        if not is_null_safe and operand.type not in PRIMITIVE_TYPES:
            guards.append(f"{operand.text} == null")
    outputs = [operand for operand in operands if operand.role != "input"]
    return Term(
        text,
        "boolean",
        "output" if outputs else "input",
        frozenset().union(*(operand.variables for operand in operands)),
        tuple(dict.fromkeys(guards)),
        any(operand.calls_program for operand in operands),
        tuple(dict.fromkeys(value for operand in operands for value in operand.pre_state)),
        min((operand.weight for operand in outputs), default=1.0),
        predicate=info,
    )


def expand_term(term: Term, classes: ClassIndex, location: Node, depth: int = 1) -> Iterator[Term]:
    """Yield `term` and the terms derived from it: its size, its fields and its getters."""
    yield term
    type_name = erase_type(term.type)
    if type_name in PRIMITIVE_BY_BOX:
        yield term.select_member(f".{PRIMITIVE_BY_BOX[type_name]}Value()", PRIMITIVE_BY_BOX[type_name])
    elif term.type.endswith("[]"):
        yield term.select_member(".length", "int")
    elif type_name in _TEXT_TYPES:
        yield term.select_member(".length()", "int")
        if type_name in ("StringBuilder", "StringBuffer"):
            yield term.select_member(".toString()", "String")
    elif type_name in classes.declarations:
        for member in _find_members(term, classes, location) if depth else ():
            yield from expand_term(member, classes, location, depth - 1)
    elif COLLECTION_TYPE.fullmatch(type_name) or MAP_TYPE.fullmatch(type_name):
        yield term.select_member(".size()", "int")
    elif type_name in ("Writer", "StringWriter"):  # the harness passes a StringWriter for both
        yield from expand_term(term.select_member(".toString()", "String", True), classes, location)
    elif type_name in _ATOMIC_TYPES:
        yield term.select_member(".get()", _ATOMIC_TYPES[type_name])
    elif type_name.startswith("Optional"):
        yield term.select_member(".isPresent()", "boolean")
    elif type_name in ("BigInteger", "BigDecimal"):
        yield term.select_member(".signum()", "int")


def _find_members(term: Term, classes: ClassIndex, location: Node) -> list[Term]:
    getters = [
        term.select_member(
            f".{get_name(method)}()", classes.resolve_member_type(term.type, get_return_type(method)), True
        )
        for method in classes.find_queries(term.type, location)
        if not get_parameters(method) and not has_modifier(method, "static")
        if get_name(method) not in ("toString", "clone", "iterator", "hashCode")
    ]
    fields = [
        term.select_member(f".{field.name}", classes.resolve_member_type(term.type, field.type))
        for field in classes.get_fields(term.type)
        if is_accessible(field.declaration, location) and not has_modifier(field.declaration, "static")
    ]
    return list({member.text: member for member in getters + fields}.values())[:_MAX_MEMBERS]
