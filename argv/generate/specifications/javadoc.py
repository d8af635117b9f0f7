"""Translates the checkable sentences of a method's Javadoc into conditions that hold when a call returns.

A sentence is translated only if a pattern matches all of it, so that no qualification is lost.
"""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from argv.generate.specifications.expressions import (
    Expression,
    create_class_expression,
    create_operation,
    parse_literal,
)
from argv.java.syntax import find_nodes, get_named_children, get_required_child, get_text, parse_leniently
from argv.tasks.records import RESULT_SLOT, format_argument_slot

_MAX_COMMENT_LENGTH = 20_000
_MAX_SENTENCE_LENGTH = 300
_INTEGRAL_TYPES = ("byte", "short", "int", "long", "char")
_REAL_TYPES = ("float", "double")
_NUMBER = r"-?\d{1,9}(?:\.\d+)?"
_MARKUP = re.compile(r"\{@(?:code|literal|link|value)\s+#?([^{}]*)\}|</?(?:code|tt|b|i|em|strong|p)>|\$")
_TAG = re.compile(r"^[ \t]*@(throws|exception|return)\s+((?:(?!\n[ \t]*@).)*)", re.MULTILINE | re.DOTALL)
_EXAMPLE = re.compile(r"^[ \t]*(\w+\.\w+\(.*\))[ \t]+=[ \t]+(\S.*?);?[ \t]*$", re.MULTILINE)
_WILDCARD = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(\*)|\(\w+\) *(?=null)""")
_WILDCARD_NAME = "wildcard"
_PREDICATES = {
    "negative": "< 0", "positive": "> 0", "non-negative": ">= 0", "non-positive": "<= 0", "zero": "== 0",
    "not positive": "<= 0", "not strictly positive": "<= 0", "nonpositive": "<= 0", "0": "== 0",
}  # fmt: skip
_COMPARISONS = {
    "less than or equal to": "<=", "greater than or equal to": ">=", "less than": "<", "smaller than": "<",
    "greater than": ">", "larger than": ">", "bigger than": ">", "equal to": "==", "below": "<", "above": ">",
}  # fmt: skip
_NEGATIONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_RANGE = re.compile(
    rf"(?:between|from|in(?: the)?(?: range| interval)?(?: of| from)?) \[?({_NUMBER})"
    rf"(?: and | to | ?\.\.\.? ?|, ?|-)({_NUMBER})\]?(?:,? \(?inclusive\)?)?\)?(?:[,.;]|$)"
)
_NON_NULL = re.compile(
    r"(?:, |; |\(|\. )not null\)?$|\bnever (?:be |returns? )?null\b|^(?:an?|the) non-null "
)
_NON_NEGATIVE = re.compile(
    r"\b(?:always|an?) non-?negative\b|\bnever negative\b|\balways (?:>= ?0|positive)\b"
)
_EXCEPTION_WORDS = re.compile(r"\b(?:or|if|unless|except|when|otherwise|else)\b")


class Signature(NamedTuple):
    """Types are those of `get_scalar_name`, or "array", "object" or "void"."""

    class_name: str
    name: str
    parameters: Mapping[str, str]  # the type by name
    result_type: str


class JavadocSentence(NamedTuple):
    """`condition` is Java text, or an expression that still has to be resolved."""

    condition: str | Expression
    quote: str


def translate_javadoc(comment: str, signature: Signature) -> Iterator[JavadocSentence]:
    text = re.sub(r"(?m)^[ \t]*\*", "", comment[:_MAX_COMMENT_LENGTH].removeprefix("/**").removesuffix("*/"))
    for tag, body in _TAG.findall(text):
        sentence = " ".join(html.unescape(_MARKUP.sub(r"\1", body)).split()).removesuffix(".")
        if len(sentence) <= _MAX_SENTENCE_LENGTH:
            translate = _translate_return if tag == "return" else _translate_throws
            yield from (JavadocSentence(c, f"@{tag} {sentence}") for c in translate(sentence, signature))
    lines = (line for line in text.split("\n") if "*" in line and len(line) <= _MAX_SENTENCE_LENGTH)
    for call, value in _EXAMPLE.findall(html.unescape("\n".join(lines))):
        if condition := _translate_example(call, value, signature):
            yield JavadocSentence(condition, f"{call} = {value}")


def _translate_throws(sentence: str, signature: Signature) -> Iterator[str]:
    match = re.fullmatch(r"[\w.]+ (?:- )?(?:thrown )?(?:if|when) (.*)", sentence, re.IGNORECASE)
    if match and (negations := list(_negate_alternatives(match[1], signature))):
        yield " && ".join(negations)


def _translate_return(sentence: str, signature: Signature) -> Iterator[str]:
    result_type, lowercase = signature.result_type, sentence.lower()
    is_unconditional = not _EXCEPTION_WORDS.search(lowercase)
    if result_type in ("String", "array", "object"):
        if is_unconditional and _NON_NULL.search(lowercase):
            yield f"{RESULT_SLOT} != null"
    elif result_type in (*_INTEGRAL_TYPES, *_REAL_TYPES):
        if is_unconditional and (match := _RANGE.search(lowercase)) and float(match[1]) < float(match[2]):
            yield f"{RESULT_SLOT} >= {match[1]} && {RESULT_SLOT} <= {match[2]}"
        elif is_unconditional and _NON_NEGATIVE.search(lowercase):
            yield f"{RESULT_SLOT} >= 0"
        elif re.match(r"(the )?(\w+ )?(index|position)\b", lowercase) and set(
            re.findall(r"-\d+", lowercase)
        ) == {"-1"}:
            yield f"{RESULT_SLOT} >= -1"
    for value, clause in re.findall(
        rf"(?:^|, (?:or )?|; | or )(true|false|{_NUMBER}) if ([^,;]*)(?=[,;]|$)", sentence
    ):
        is_boolean = value in ("true", "false")
        if result_type in (("boolean",) if is_boolean else (*_INTEGRAL_TYPES, *_REAL_TYPES)):
            consequence = (
                "!" * (value == "false") + RESULT_SLOT if is_boolean else f"{RESULT_SLOT} == {value}"
            )
            yield from (f"{n} || {consequence}" for n in _negate_alternatives(clause, signature))


def _negate_alternatives(clause: str, signature: Signature) -> Iterator[str]:
    """Yield the negation of each alternative of `clause` that can be translated."""
    if re.search(r"\b(and|but|unless|except|while|when|if|neither|both)\b|&&", clause):
        return
    subject = ""
    for alternative in re.split(r",? or (?!equal)(?:if )?|, | \|\| ", clause):
        match = re.fullmatch(
            r"(?:the )?(?:(?:specified|given) )?(\w+)(?: parameter| argument)? is (.*)", alternative
        )
        subject, predicate = (match[1], match[2]) if match else (subject, alternative)
        if not match and re.search(r"\b(is|are)\b", alternative):
            subject = ""
        if predicate == "empty" and signature.parameters.get(subject) in ("String", "array"):
            slot = format_argument_slot(list(signature.parameters).index(subject))
            yield f"!{slot}.isEmpty()" if signature.parameters[subject] == "String" else f"{slot}.length != 0"
            continue
        for phrase, operator in _COMPARISONS.items():
            predicate = predicate.replace(f"{phrase} ", f"{operator} ")
        predicate = _PREDICATES.get(predicate, predicate)
        comparison = f"{subject} {predicate}" if predicate.startswith(("<", ">", "==")) else alternative
        if negation := _negate_comparison(comparison.replace(" zero", " 0"), signature):
            yield negation


def _negate_comparison(comparison: str, signature: Signature) -> str | None:
    """Accept one comparison of arithmetic over numbers, numeric parameters and lengths of parameters."""
    if not (match := re.fullmatch(r"([^<>=!]+?) ?([<>]=?|[=!]=) ?([^<>=!]+)", comparison)):
        return None
    types, sides = set[str](), []
    for side in (match[1], match[3]):
        tokens = re.findall(rf"{_NUMBER}(?![\w.])|\w+(?:\.length(?:\(\))?)?|\S", side)
        for index, token in enumerate(tokens):
            name, _, length = token.partition(".")
            type_name = signature.parameters.get(name)
            allowed_types = {
                "": (*_INTEGRAL_TYPES, *_REAL_TYPES),
                "length": ("array",),
                "length()": ("String",),
            }
            if type_name and type_name in allowed_types.get(length, ()):
                types.add(type_name)
                tokens[index] = (
                    format_argument_slot(list(signature.parameters).index(name)) + token[len(name) :]
                )
            elif not re.fullmatch(rf"{_NUMBER}|[-+*()]", token):
                return None
        sides.append(" ".join(tokens))
    if not types or parse_leniently(f"boolean b = {sides[0]} < {sides[1]};").has_error:
        return None
    if types.intersection(_REAL_TYPES):  # NaN satisfies neither a comparison nor its opposite
        return f"!({sides[0]} {match[2]} {sides[1]})"
    return f"{sides[0]} {_NEGATIONS[match[2]]} {sides[1]}"


def _translate_example(call: str, value: str, signature: Signature) -> Expression | None:
    """Translate `Class.method("", *) = 0`. The value `*` stands for the only wildcard argument."""
    source = _WILDCARD.sub(lambda match: match[1] or _WILDCARD_NAME * bool(match[2]), f"f({call}, {value});")
    if (root := parse_leniently(source)).has_error or len(
        calls := find_nodes(root, "method_invocation")
    ) != 2:
        return None
    outer, inner = (get_named_children(get_required_child(node, "arguments")) for node in calls)
    if not call.startswith(f"{signature.class_name}.{signature.name}(") or len(outer) != 2:
        return None
    operands: list[Expression] = []
    for index, node in enumerate([*inner, outer[1]]):
        if get_text(node) == _WILDCARD_NAME:
            operands.append(Expression("slot", format_argument_slot(index)))
        elif literal := parse_literal(node):
            operands.append(literal[0])
        else:
            return None
    *arguments, expected = operands
    wildcards: Sequence[Expression] = [argument for argument in arguments if argument.kind == "slot"]
    if (
        len(wildcards) in (0, len(arguments))  # a wildcard alone may stand for one of several varargs
        or len(arguments) != len(signature.parameters)
        or (expected.kind == "slot" and len(wildcards) > 1)
    ):
        return None
    invocation = Expression(
        "call", signature.name, (create_class_expression(signature.class_name), *arguments)
    )
    return create_operation("equals", invocation, wildcards[0] if expected.kind == "slot" else expected)
