"""Builds the human-readable record of what a candidate retains from its project and what it replaces."""

from collections.abc import Iterator

from argv.generate.boundary import is_external_type
from argv.generate.codebase import Codebase
from argv.generate.compilation import CompiledSlice
from argv.generate.placeholders import Havoc, Placeholder, TypeReference
from argv.generate.rewriting.hashing import IDENTITY_HASH
from argv.generate.slicing.hash_codes import needs_hash_code
from argv.generate.slicing.runtime_names import iter_name_replacements
from argv.generate.slicing.state import SliceContents
from argv.generate.types import format_dotted_name, format_signature, format_simple_type
from argv.java.symbols import SymbolFlag
from argv.tasks.records import Replacement, Slice

_CONTRACT_DESCRIPTIONS = {
    "size": "a nondet int that is not negative",
    "position": "a nondet int from -1 up",
    "index": "a nondet index below ",
    "has_more": "a nondet boolean that is eventually false",
    "is_done": "a nondet boolean that is eventually true",
}


def build_slice_record(codebase: Codebase, compiled_slice: CompiledSlice, origin: str) -> Slice:
    contents = compiled_slice.contents
    inline = (
        Replacement(
            placeholder.original,
            codebase.placeholders.expand_text(placeholder.replacement, _describe_placeholder),
            placeholder.why,
        )
        for placeholder in compiled_slice.assembled.placeholders
        if isinstance(placeholder, Replacement)
    )
    names = iter_name_replacements(
        contents, compiled_slice.assembled.placeholders, compiled_slice.assembled.renamed_classes
    )
    return Slice(
        files=tuple(dict.fromkeys([origin, *(class_symbol.path for class_symbol in contents.classes)])),
        kept=tuple(format_signature(member) for member, text in contents.retained.items() if text),
        replaced=tuple(dict.fromkeys([*inline, *_iter_structural_replacements(contents), *names])),
    )


def _describe_placeholder(placeholder: Placeholder) -> str:
    if isinstance(placeholder, Havoc) and placeholder.contract:
        return _CONTRACT_DESCRIPTIONS[placeholder.contract]
    if isinstance(placeholder, Havoc):
        return (
            f"a {'stub' if is_external_type(placeholder.type) else 'nondet'} "
            f"{format_simple_type(placeholder.type)}"
        )
    if isinstance(placeholder, TypeReference):
        return (
            placeholder.type_name
            if isinstance(placeholder.type_name, str)
            else format_dotted_name(placeholder.type_name)
        )
    return ""


def _iter_structural_replacements(contents: SliceContents) -> Iterator[Replacement]:
    for member in contents.havoc_members:
        reason = contents.rewrite_failures.get(member, "beyond the cut")
        yield Replacement(format_signature(member), "a body that only gives a nondet result", reason)
    for excerpt in contents.omitted_initializers.values():
        yield Replacement(excerpt, "", "an initializer beyond the cut")
    for variable, value in contents.havoc_fields.items():
        if value:
            yield Replacement(
                format_signature(variable), "a nondet initial value", "the code that sets it is left out"
            )
    for implementation in contents.havoc_implementations:
        yield Replacement(
            format_simple_type(implementation.type), "an implementation with nondet results", "abstract"
        )
    for stub in contents.stubs:
        reason = "missing library" if isinstance(stub, str) else "outside the JDK allow-list"
        yield Replacement(stub if isinstance(stub, str) else stub.detail, "an empty stub", reason)
    for class_symbol in contents.classes:
        if class_symbol in contents.created_uninitialized:
            yield Replacement(
                f"new {format_dotted_name(class_symbol)}(...)",
                "an instance on which no original constructor ran",
                "its constructor is left out",
            )
        if needs_hash_code(contents, class_symbol):
            yield Replacement(f"{format_dotted_name(class_symbol)}.hashCode()", "a constant", IDENTITY_HASH)
    for member in contents.retained:
        if member in contents.exposed and member.has_flag(SymbolFlag.PRIVATE):
            yield Replacement(format_signature(member), "the same, no longer private", "the harness calls it")
