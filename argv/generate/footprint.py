"""A fast estimate of the code that a member adds to a slice, for selecting entries and constructors."""

from typing import NamedTuple

from argv.generate.codebase import Codebase
from argv.generate.placeholders import LogicItem, MemberUse
from argv.generate.rewriting.calls import LOGGING
from argv.generate.rewriting.members import RewrittenMember, rewrite_member
from argv.java.symbols import Symbol
from argv.tasks.records import Replacement

MAX_ESTIMATED_LINES = 600


class SliceFootprint(NamedTuple):
    """`logic`, `uses` and the `same_file_` counts cover only the file that declares the member."""

    lines: int
    same_file_lines: int
    havocs: int
    same_file_havocs: int
    replacement_count: int  # replaced expressions and removed statements, excluding logging
    logic: tuple[LogicItem, ...]
    uses: tuple[MemberUse, ...]


def get_rewritten_member(codebase: Codebase, member: Symbol) -> RewrittenMember | None:
    node = (
        codebase.find_declaration(member)
        if member.path and not member.is_class and not member.is_local
        else None
    )
    return rewrite_member(codebase, member, node) if node else None


def compute_file_closure(
    codebase: Codebase, start: list[MemberUse], path: str
) -> tuple[list[RewrittenMember], list[Symbol]]:
    """Return the rewritten members reachable from `start` within `path`, and the external members that they
    use.
    """
    texts, internal_members, queue = [], set(), [use.member for use in start]
    external_members: dict[Symbol, None] = {}
    for member in queue:
        if member.path != path:
            external_members[member] = None
        elif member not in internal_members:
            internal_members.add(member)
            if text := get_rewritten_member(codebase, member):
                texts.append(text)
                queue += [use.member for use in text.uses if use.member.path]
    return texts, list(external_members)


def get_footprint(codebase: Codebase, member: Symbol) -> SliceFootprint:
    return codebase.get_or_compute(("reach", member), lambda: _compute_footprint(codebase, member))


def _compute_footprint(codebase: Codebase, member: Symbol) -> SliceFootprint:
    same_file_texts, queue = compute_file_closure(codebase, [MemberUse(member)], member.path)
    texts, visited, lines = list(same_file_texts), set(queue), sum(text.lines for text in same_file_texts)
    for other in queue:
        if lines > MAX_ESTIMATED_LINES:
            break
        if text := get_rewritten_member(codebase, other):
            texts.append(text)
            lines += text.lines
            new_members = dict.fromkeys(
                u.member for u in text.uses if u.member.path and u.member not in visited
            )
            visited.update(new_members)
            queue += new_members
    return SliceFootprint(
        lines,
        sum(text.lines for text in same_file_texts),
        sum(text.havocs for text in texts),
        sum(text.havocs for text in same_file_texts),
        sum(isinstance(m, Replacement) and m.why != LOGGING for text in texts for m in text.placeholders),
        tuple(dict.fromkeys(logic for text in same_file_texts for logic in text.logic)),
        tuple(dict.fromkeys(use for text in same_file_texts for use in text.uses)),
    )
