"""Contracts of havoc values: sizes are not negative, indexes are in range and iterations end."""

import re

from argv.generate.inputs.block import INDENT
from argv.generate.placeholders import Havoc, HavocContract, HelperDeclaration, PlaceholderTable
from argv.generate.types import BOOLEAN, INT
from argv.java.symbols import Type

MAX_HAVOC_ITERATIONS = 3  # in one run, over all loops

QUERY_NAME = re.compile(r"(get(?!Next|And)|is|has(?!Next|More))[A-Z]\w*|size|length|ordinal")

_CONTRACT_BY_NAME: dict[Type, dict[HavocContract, re.Pattern[str]]] = {
    INT: {
        "size": re.compile(
            r"size|length|count|ordinal|available|get\w*(Size|Length|Count|Width|Height)|(getN|n)um[A-Z]\w*"
        ),
        "position": re.compile(r"(i|\w+I)ndexOf\w*|getSelected(Index|Row|Column)|read"),
    },
    BOOLEAN: {"has_more": re.compile(r"has(Next|More)\w*")},
}
# The helper's name, and its declaration with {name} for that name.
_HELPERS: dict[HavocContract, tuple[str, str]] = {
    "size": (
        "anySize",
        """static int {name}() {{
  int size = Verifier.nondetInt();
  Verifier.assume(size >= 0);
  return size;
}}""",
    ),
    "position": (
        "anyPosition",
        """static int {name}() {{
  int position = Verifier.nondetInt();
  Verifier.assume(position >= -1);
  return position;
}}""",
    ),
    "index": (
        "anyIndex",
        """static int {name}(int length) {{
  int offset = Verifier.nondetInt();
  Verifier.assume(offset >= 0 && length > 0);
  return offset % length;
}}""",
    ),
    "has_more": (
        "hasMore",
        """static int iterations;

static boolean {name}() {{
  return iterations++ < {limit} && Verifier.nondetBoolean();
}}""",
    ),
    "is_done": (
        "isDone",
        """static int attempts;

static boolean {name}() {{
  return attempts++ >= {limit} || Verifier.nondetBoolean();
}}""",
    ),
}


def infer_contract(method_name: str, result_type: Type) -> HavocContract | None:
    """Return the contract that `method_name` implies for a result of `result_type`."""
    patterns = _CONTRACT_BY_NAME.get(result_type, {})
    return next((contract for contract, pattern in patterns.items() if pattern.fullmatch(method_name)), None)


def get_contract_helper_name(havoc: Havoc) -> str:
    """Return the preferred name of the member of Main that implements `havoc`."""
    if havoc.getter:
        receiver, *calls = havoc.getter.replace("()", "").removeprefix("this.").split(".")
        property_name = calls[-1].removeprefix("get")
        return receiver[0].lower() + receiver[1:] + property_name[0].upper() + property_name[1:]
    assert havoc.contract
    return _HELPERS[havoc.contract][0]


def render_contract_helper(placeholders: PlaceholderTable, havoc: Havoc) -> str:
    """Return the member of Main that implements `havoc`: a field for a getter, else a method."""
    name = placeholders(HelperDeclaration(havoc))
    if havoc.getter:
        value = placeholders(Havoc(havoc.type, havoc.contract))
        return f"{INDENT}// {havoc.getter}\n{INDENT}static final {havoc.type.name} {name} = {value};"
    assert havoc.contract
    text = _HELPERS[havoc.contract][1].format(name=name, limit=MAX_HAVOC_ITERATIONS)
    return "\n".join(line and INDENT + line for line in text.split("\n"))
