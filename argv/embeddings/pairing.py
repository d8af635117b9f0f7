"""Pairs the items of two groups that are versions of the same program."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from argv.core.errors import InputError
from argv.embeddings.groups import EmbeddedGroup
from argv.selection.comparison import PairedRows


def find_pairs(
    corpus: EmbeddedGroup, others: Sequence[EmbeddedGroup], requested_pairs: Sequence[str] = ()
) -> list[PairedRows]:
    """Return the `BEFORE:AFTER` pairs in `requested_pairs`, or else the groups that share most names; then
    the variant pairs.
    """
    groups = [corpus, *others]
    if requested_pairs:
        return [
            *(_parse_requested_pair(groups, text) for text in requested_pairs),
            *_find_variant_pairs(groups),
        ]
    detected_pairs = [
        PairedRows(before.name, after.name, rows)
        for before, after in combinations(others, 2)
        if 2 * len(rows := _match_rows_by_name(before, after)) > min(len(before.items), len(after.items))
        and not all(before.items[row].name == str(row) for row, _ in rows)  # vectors without names
    ]
    return [*detected_pairs, *_find_variant_pairs(groups)]


def _parse_requested_pair(groups: Sequence[EmbeddedGroup], text: str) -> PairedRows:
    groups_by_spec = {f"{before.name}:{after.name}": (before, after) for before in groups for after in groups}
    if text not in groups_by_spec:
        raise InputError(
            f"--pair {text}: need BEFORE:AFTER, from {', '.join(group.name for group in groups)}"
        )
    before, after = groups_by_spec[text]
    if not (rows := _match_rows_by_name(before, after)):
        raise InputError(f"--pair {text}: no name occurs once in each of the two groups")
    return PairedRows(before.name, after.name, rows)


def _index_rows_by_name(group: EmbeddedGroup) -> dict[str, int]:
    """Map each unique item name to its row. Duplicate names are omitted."""
    counts = Counter(item.name for item in group.items)
    return {item.name: row for row, item in enumerate(group.items) if counts[item.name] == 1}


def _match_rows_by_name(before: EmbeddedGroup, after: EmbeddedGroup) -> list[tuple[int, int]]:
    before_rows = _index_rows_by_name(before)
    return [
        (before_rows[name], row) for name, row in _index_rows_by_name(after).items() if name in before_rows
    ]


def _find_variant_pairs(groups: Sequence[EmbeddedGroup]) -> list[PairedRows]:
    """Pair each variant with its parent, searching its own group, then the earlier groups, then the later
    ones.
    """
    rows_by_group = {group.name: _index_rows_by_name(group) for group in groups}
    rows_by_rewrite: dict[tuple[str, str, str], list[tuple[int, int]]] = defaultdict(list)
    for index, group in enumerate(groups):
        search_order = [parent_group.name for parent_group in (*groups[index::-1], *groups[index + 1 :])]
        for row, item in enumerate(group.items):
            lineage = item.metadata.lineage
            if lineage and lineage.kind == "rewrite":
                for parent_group in [name for name in search_order if lineage.parent in rows_by_group[name]][
                    :1
                ]:
                    rows_by_rewrite[lineage.change, parent_group, group.name].append(
                        (rows_by_group[parent_group][lineage.parent], row)
                    )
    return [
        PairedRows(before, after, rows, rewrite)
        for (rewrite, before, after), rows in sorted(rows_by_rewrite.items())
    ]
