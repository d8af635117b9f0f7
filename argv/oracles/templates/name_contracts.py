"""The conditions that the name and signature of a method imply, such as that `gcd` returns a divisor."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_INTEGRAL = "(byte|short|int|long)"
_TEXT = "(?:String|CharSequence)"
_SEARCH = r"(last)?[iI]ndexOf|find(Index|First|Last)?|(binary|linear)?[sS]earch"


class _NameContract(NamedTuple):
    """Patterns for a method's name and its `parameters->result`, and what holds of the result `r`."""

    name: str
    types: str
    condition: str


_NAME_CONTRACTS = (
    _NameContract("max|min", rf"{_INTEGRAL},\1->\1", "{r} == Math.{name}({0}, {1})"),
    _NameContract("max|min", rf"{_INTEGRAL},\1,\1->\1", "{r} == Math.{name}({0}, Math.{name}({1}, {2}))"),
    _NameContract("max|min", r"int\[\]->int", "{r} == java.util.Arrays.stream({0}).{name}().getAsInt()"),
    _NameContract("max|min", r"long\[\]->long", "{r} == java.util.Arrays.stream({0}).{name}().getAsLong()"),
    _NameContract(r"clamp\w*", rf"{_INTEGRAL},\1,\1->\1", "{1} > {2} || ({r} >= {1} && {r} <= {2})"),
    _NameContract("round", r"(float|double)->(int|long)", "{r} == Math.round({0})"),
    _NameContract("floor|ceil", r"(float|double)->(int|long)", "{r} == Math.{name}({0})"),
    _NameContract("floorDiv|floorMod", rf"{_INTEGRAL},\1->\1", "{r} == Math.{name}({0}, {1})"),
    _NameContract(r"i?[sS]qrt", r"(int|long)->(int|long)", "{0} < 0 || {r} == (long) Math.sqrt({0})"),
    _NameContract(r"i?[lL]og2", "int->int", "{0} <= 0 || {r} == 31 - Integer.numberOfLeadingZeros({0})"),
    _NameContract("bitCount|popCount|countBits", "int->int", "{r} == Integer.bitCount({0})"),
    _NameContract("bitCount|popCount|countBits", "long->int", "{r} == Long.bitCount({0})"),
    _NameContract(r"isPowerOf(2|Two)", "(int|long)->boolean", "{0} <= 0 || {r} == (Long.bitCount({0}) == 1)"),
    _NameContract(
        "gcd|greatestCommonDivisor", rf"{_INTEGRAL},\1->\1", "{r} == 0 || ({0} % {r} == 0 && {1} % {r} == 0)"
    ),
    _NameContract(
        "lcm", rf"{_INTEGRAL},\1->\1", "{0} == 0 || {1} == 0 || ({r} % {0} == 0 && {r} % {1} == 0)"
    ),
    _NameContract(
        "compare",
        r"(byte|short|char|int),\1->int",
        "Integer.signum({r}) == Integer.signum(Integer.compare({0}, {1}))",
    ),
    _NameContract(r"\w*[hH]ex\w*", "char->(int|byte)", "{r} == Character.digit({0}, 16)"),
    _NameContract(
        r"\w*[hH]ex\w*", "(int|byte)->char", "{0} < 0 || {0} > 15 || Character.digit({r}, 16) == {0}"
    ),
    _NameContract(
        "is(Digit|Letter|LetterOrDigit|Whitespace|UpperCase|LowerCase)",
        "(char|int)->boolean",
        "{r} == Character.{name}({0})",
    ),
    _NameContract(
        _SEARCH, r"(byte|short|char|int|long|boolean)\[\],\1(,int)*->int", "{r} < 0 || {0}[{r}] == {1}"
    ),
    _NameContract(_SEARCH, r"([A-Z]\w*)\[\],\1(,int)*->int", "{r} < 0 || {0}[{r}].equals({1})"),
    _NameContract(_SEARCH, rf"{_TEXT},char(,int)*->int", "{r} < 0 || {0}.charAt({r}) == {1}"),
    _NameContract(_SEARCH, r"String,String(,int)*->int", "{r} < 0 || {0}.startsWith({1}, {r})"),
    _NameContract(
        "contains|startsWith|endsWith|equalsIgnoreCase", "String,String->boolean", "{r} == {0}.{name}({1})"
    ),
    _NameContract(
        "replace", "String,String,String->String", "{1}.isEmpty() || {r}.equals({0}.replace({1}, {2}))"
    ),
    _NameContract("reverse", "String->String", "{r}.equals(new StringBuilder({0}).reverse().toString())"),
    _NameContract("repeat", "String,int->String", "{1} < 0 || {r}.length() == {1} * {0}.length()"),
    _NameContract(
        r"\w*[pP]ad(Left|Right|Start|End)?",
        r"String,int(,\w+)?->String",
        "{r}.length() == Math.max({1}, {0}.length())",
    ),
    _NameContract("truncate|abbreviate|shorten", "String,int->String", "{1} < 0 || {r}.length() <= {1}"),
)


def find_name_contracts(
    name: str, arguments: Sequence[tuple[str, str]], result: tuple[str, str]
) -> Iterator[str]:
    """Yield the conditions on a call of the method `name`. Each value is a pair of its type and its text."""
    types = f"{','.join(type_ for type_, _ in arguments)}->{result[0]}"
    for contract in _NAME_CONTRACTS:
        if re.fullmatch(contract.name, name) and re.fullmatch(contract.types, types):
            yield contract.condition.format(*(text for _, text in arguments), r=result[1], name=name)
