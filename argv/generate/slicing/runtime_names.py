"""Finds the names that differ in a candidate and that its code can read at run time."""

from collections.abc import Collection, Iterator

from argv.generate.placeholders import MemberUse, Placeholder
from argv.generate.slicing.state import SliceContents
from argv.generate.types import OBJECT, THROWABLE, inherits_from, may_contain_instance
from argv.java.symbols import Symbol
from argv.tasks.records import Replacement

RENAMED = "renamed, and the code reads names"

_CLASS, _ENUM = "java.lang.Class", "java.lang.Enum"


def iter_name_replacements(
    contents: SliceContents, placeholders: list[Placeholder], renamed_classes: Collection[Symbol]
) -> Iterator[Replacement]:
    """`renamed_classes` are the top-level classes whose simple names were taken."""
    uses = [use for use in placeholders if isinstance(use, MemberUse) and use.member.kind == "method"]
    calls = {(use.member.declaring_class.detail, use.member.name) for use in uses}
    reads_full_names = any(
        (_CLASS, name) in calls for name in ("getName", "getCanonicalName", "toString")
    ) or any(
        use.member.name == "toString"
        and (type_ := use.receiver_type)
        and type_.symbol
        and type_.symbol.detail == _CLASS
        for use in uses
    )
    for class_symbol in contents.classes:
        is_renamed = class_symbol in renamed_classes or not class_symbol.name.isascii()
        has_other_full_name = is_renamed or "." in class_symbol.detail
        prints_name = inherits_from(class_symbol, THROWABLE) and _is_printed(uses, class_symbol, THROWABLE)
        if is_renamed and (_CLASS, "getSimpleName") in calls:
            yield Replacement(f"the name {class_symbol.name}", "another name", RENAMED)
        elif has_other_full_name and (prints_name or (reads_full_names and not class_symbol.owner)):
            yield Replacement(f"the name {class_symbol.detail}", "a name without a package", RENAMED)
    for constant in contents.retained:
        if constant.kind == "enum_constant" and not constant.name.isascii():
            enum = constant.declaring_class
            is_parsed = (_ENUM, "valueOf") in calls or (enum.detail, "valueOf") in calls
            if is_parsed or (_ENUM, "name") in calls or _is_printed(uses, enum, _ENUM):
                yield Replacement(f"the name {enum.name}.{constant.name}", "a name in ASCII", RENAMED)


def _is_printed(uses: list[MemberUse], class_symbol: Symbol, owner: str) -> bool:
    """Return whether `uses` may call the `toString` that `class_symbol` inherits from `owner`."""
    return any(
        use.member.name == "toString"
        and use.member.declaring_class.detail in (OBJECT, owner)
        and may_contain_instance(class_symbol, use.receiver_type)
        for use in uses
    )
