"""Size limits for slices."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from argv.generate.codebase import Codebase
from argv.generate.footprint import compute_file_closure, get_footprint, get_rewritten_member
from argv.generate.rewriting.members import RewrittenMember
from argv.java.symbols import Symbol

_MAX_LARGE_SLICE_HAVOCS = 2
_MIN_ENVIRONMENT_HAVOCS = 3  # from this count on, a call is replaced with one nondet value
_MAX_TRIVIAL_STATEMENTS = 3
_MAX_VALUE_METHOD_STATEMENTS = 9


class SliceBudget(NamedTuple):
    """With `strict_threshold`, the slice fails instead of being truncated, and may have few havocs above
    that size.
    """

    lines: int
    strict_threshold: int | None = None

    def is_exceeded(self, lines: int, havocs: int) -> bool:
        if self.strict_threshold is None:
            return lines > 4 * self.lines + 400  # the members that cannot be omitted are too large
        return lines > self.lines or (lines > self.strict_threshold and havocs > _MAX_LARGE_SLICE_HAVOCS)


def compute_budgets(max_lines: int, same_file_lines: Sequence[int]) -> list[SliceBudget]:
    """Return the budgets to try in order. Only an untruncated slice may use all of `max_lines`."""
    truncated_lines = min(max(max_lines // 9, sum(same_file_lines) + max_lines // 20), max_lines * 3 // 4)
    return [
        SliceBudget(max_lines, max(truncated_lines, max_lines // 6)),
        SliceBudget(truncated_lines),
        SliceBudget(truncated_lines // 2),
    ]


def is_trivial_member(codebase: Codebase, member: Symbol, retained: Collection[Symbol]) -> bool:
    """Return whether `member` and its dependencies are barely longer than a havoc replacement.

    Constructors, `equals`, `hashCode` and `compareTo` have a higher limit, because nondet results there
    break every container.
    """
    is_value_method = member.kind == "constructor" or member.name in ("equals", "hashCode", "compareTo")
    remaining, queue = _MAX_VALUE_METHOD_STATEMENTS if is_value_method else _MAX_TRIVIAL_STATEMENTS, [member]
    for dependency in queue:
        if text := get_rewritten_member(codebase, dependency):
            remaining -= text.text.count(";") - dependency.is_field + text.havocs
            used = dict.fromkeys(use.member for use in text.uses if use.member.path)
            queue += [other for other in used if other not in retained and other not in queue]
        if remaining < 0:
            return False
    return True


def is_environment_initializer(codebase: Codebase, path: str, initializer: RewrittenMember) -> bool:
    """Return whether `initializer`, from the file `path`, mostly calls code outside the slice boundary."""
    texts = [initializer, *compute_file_closure(codebase, initializer.uses, path)[0]]
    return sum(text.havocs for text in texts) >= _MIN_ENVIRONMENT_HAVOCS


def is_environment_method(codebase: Codebase, method: Symbol) -> bool:
    """Return whether `method`, from another file, mostly calls code outside the slice boundary."""
    footprint = get_footprint(codebase, method)
    return footprint.same_file_havocs >= _MIN_ENVIRONMENT_HAVOCS
