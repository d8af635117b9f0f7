"""A study's statistics as CSV files, for external analysis tools."""

from collections.abc import Iterator

from msgspec.structs import astuple

from argv.core.tables import format_csv_table
from argv.report.study import DiversityStudy
from argv.selection.comparison import PairedChange, SummaryStatistics

_ITEM_COLUMNS = ("group", "name", "path", "delta_energy", "nearest_corpus_task", "nearest_cosine", "x", "y")


def render_csv_files(study: DiversityStudy) -> dict[str, str]:
    comparison = study.comparison
    groups = (
        (g.name, g.size, g.cosine, g.vendi, *(astuple(g.delta_energy) if g.delta_energy else [None] * 4))
        for g in comparison.groups
    )
    across = (
        (a.first, a.second, a.cosine, *(astuple(a.welch) if a.welch else [None] * 3))
        for a in comparison.across
    )
    drifts = (
        (*astuple(d)[:4], *astuple(d.delta_energy), *astuple(d.cosine_to_corpus), *astuple(d.self_similarity))
        for d in study.drifts
    )
    changes = (
        *_build_column_names("delta_energy", PairedChange),
        *_build_column_names("cosine_to_corpus", PairedChange),
    )
    return {
        "groups.csv": format_csv_table(
            ("group", "size", "cosine", "vendi", *_build_column_names("delta_energy", SummaryStatistics)),
            groups,
        ),
        "across.csv": format_csv_table(
            ("first", "second", "cosine", "welch_t", "welch_df", "welch_p"), across
        ),
        "drift.csv": format_csv_table(
            (
                "before",
                "after",
                "rewrite",
                "pairs",
                *changes,
                *_build_column_names("self_similarity", SummaryStatistics),
            ),
            drifts,
        ),
        "items.csv": format_csv_table(_ITEM_COLUMNS, _iter_item_rows(study)),
    }


def _build_column_names(prefix: str, record_type: type[PairedChange | SummaryStatistics]) -> list[str]:
    return [f"{prefix}_{name}" for name in record_type.__struct_fields__]


def _iter_item_rows(study: DiversityStudy) -> Iterator[tuple[object, ...]]:
    for group in study.groups:
        projected_rows = zip(
            study.projection.rows[group.name],
            study.projection.coordinates[group.name].round(4).tolist(),
            strict=True,
        )
        coordinates = dict(projected_rows)
        for row, item in enumerate(group.items):
            distance = study.get_corpus_distance(group, row) or (None, None, None)
            yield group.name, item.name, item.path, *distance, *coordinates.get(row, (None, None))
