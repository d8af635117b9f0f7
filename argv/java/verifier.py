"""SV-COMP's `Verifier` class: our sources of it, and calls to it in a syntax tree."""

from functools import cache

from tree_sitter import Node

from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.resources import JAVA_SOURCE_DIRECTORY
from argv.java.syntax import find_nodes, get_required_child, get_text

PACKAGE = "org.sosy_lab.sv_benchmarks"
PACKAGE_PATH = PACKAGE.replace(".", "/")
VERIFIER = f"{PACKAGE}.Verifier"

# The type that each method returns.
NONDET_TYPES = {f"nondet{name.capitalize()}": name for name in (*PRIMITIVE_TYPES, "String")}


@cache
def read_verifier_sources() -> dict[str, str]:
    """Return the sources of `Verifier` and `ObjectFactory` by their paths relative to `common/`."""
    files = sorted((JAVA_SOURCE_DIRECTORY / "verifier").glob("*.java"))
    return {f"{PACKAGE_PATH}/{file.name}": file.read_text("utf-8") for file in files}


def get_verifier_method_name(call: Node) -> str | None:
    """Return the method name if `call` is `Verifier.name(...)` or its statically imported form, else None."""
    if call.type != "method_invocation":
        return None
    name, receiver = get_text(get_required_child(call, "name")), call.child_by_field_name("object")
    if name not in NONDET_TYPES and name not in ("assume", "nondetObject"):
        return None
    return name if receiver is None or "".join(get_text(receiver).split()) in ("Verifier", VERIFIER) else None


def find_nondet_invocations(root: Node) -> list[tuple[Node, str]]:
    """Return each call that yields a nondet value, with the type of the value, in source order."""
    named_calls = ((call, get_verifier_method_name(call)) for call in find_nodes(root, "method_invocation"))
    return [(call, NONDET_TYPES[name]) for call, name in named_calls if name in NONDET_TYPES]
