"""A study's statistics as tables, for the terminal, the page and a paper."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from argv.benchexec.tables import ScoreTable
from argv.core.tables import escape_markdown, format_csv_table, format_latex_table, format_markdown_table
from argv.features.codebook import NAMES
from argv.report.study import DiversityStudy
from argv.selection.comparison import EmbeddingDrift, SummaryStatistics, compute_relative_change

_SUMMARY_HEADER = ("Mean", "Median", "Lowest", "Highest")


class NumberCell(NamedTuple):
    """CSV files get `value`, and all other formats `text`."""

    value: float | None
    text: str


class StudyTable(NamedTuple):
    file_stem: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | NumberCell]]

    def to_text_table(self) -> ScoreTable:
        rows = [[cell if isinstance(cell, str) else cell.text for cell in row] for row in self.rows]
        return ScoreTable(self.title, list(self.header), rows)


def build_study_tables(study: DiversityStudy) -> list[ScoreTable]:
    return [table.to_text_table() for table in _build_embedding_tables(study) if table.rows]


def render_table_files(study: DiversityStudy) -> dict[str, str]:
    """Return each table, and the feature table, as CSV, Markdown and LaTeX."""
    files = {}
    for table in (*_build_embedding_tables(study), _build_feature_table(study)):
        if not table.rows:
            continue
        path, text_rows = f"tables/{table.file_stem}", table.to_text_table().rows
        values = ([cell if isinstance(cell, str) else cell.value for cell in row] for row in table.rows)
        files[f"{path}.csv"] = format_csv_table(table.header, values)
        files[f"{path}.md"] = (
            f"{escape_markdown(table.title)}\n\n{format_markdown_table(table.header, text_rows)}"
        )
        files[f"{path}.tex"] = format_latex_table(table.title, table.header, text_rows)
    return files


def format_number(value: float | None, decimal_places: int = 3, sign: str = "") -> str:
    if value is None:
        return "–"
    return f"{value:{sign}.3g}" if abs(value) >= 1e7 else f"{value:{sign},.{decimal_places}f}"


def format_energy(value: float, sign: str = "") -> str:
    return format_number(value, 1 if abs(value) >= 10 else 3, sign)


def _create_number_cell(value: float | None, decimal_places: int = 3, sign: str = "") -> NumberCell:
    return NumberCell(value, format_number(value, decimal_places, sign))


def _create_energy_cell(value: float, sign: str = "") -> NumberCell:
    return NumberCell(value, format_energy(value, sign))


def _create_percent_cell(fraction: float | None) -> NumberCell:
    return NumberCell(fraction, "–" if fraction is None else f"{fraction:+.1%}")


def _list_summary_values(summary: SummaryStatistics) -> Iterable[float]:
    return summary.mean, summary.median, summary.least, summary.most


def _build_embedding_tables(study: DiversityStudy) -> list[StudyTable]:
    group_drifts = [drift for drift in study.drifts if drift.rewrite is None]
    return [
        _build_energy_table(study),
        _build_similarity_table(study),
        *(_build_before_after_table(study, drift, index) for index, drift in enumerate(group_drifts)),
        _build_pairwise_table(study),
        _build_self_similarity_table(group_drifts),
        _build_rewrite_table([drift for drift in study.drifts if drift.rewrite is not None]),
    ]


def _build_energy_table(study: DiversityStudy) -> StudyTable:
    rows: list[Sequence[str | NumberCell]] = [
        (group.name, *map(_create_energy_cell, _list_summary_values(group.delta_energy)))
        for group in study.comparison.groups
        if group.delta_energy
    ]
    title = f"ΔE to {study.corpus.name} (s = {study.s:g}; lower is farther)"
    return StudyTable("energy", title, ("Group", *_SUMMARY_HEADER), rows)


def _build_similarity_table(study: DiversityStudy) -> StudyTable:
    """The MHE study's Table 5.1. The Vendi score grows with size, so a control needs it at equal size too."""
    header = ["Group", "Size", "Cosine within", "Cosine to the corpus", "Vendi score"]
    rows: list[list[str | NumberCell]] = [
        [
            group.name,
            _create_number_cell(group.size, 0),
            _create_number_cell(group.cosine),
            _create_number_cell(study.get_corpus_cosine(group.name)),
            _create_number_cell(group.vendi, 1),
        ]
        for group in study.comparison.groups
    ]
    if study.chosen and study.control:
        header.append(f"Vendi score of {len(study.chosen.items):,}")
        for row, group in zip(rows, study.groups, strict=True):
            row.append(_create_number_cell(study.compute_sample_vendi(group, len(study.chosen.items)), 1))
    return StudyTable("similarity", "Embedding diversity: mean cosine similarity", header, rows)


def _build_before_after_table(study: DiversityStudy, drift: EmbeddingDrift, index: int) -> StudyTable:
    """The MHE study's Table 5.2, followed by the random control if there is one."""
    energies, cosines = drift.delta_energy, drift.cosine_to_corpus
    rows: list[Sequence[str | NumberCell]] = [
        (drift.before, _create_energy_cell(energies.before), _create_number_cell(cosines.before)),
        (drift.after, _create_energy_cell(energies.after), _create_number_cell(cosines.after)),
        (
            "Mean difference",
            _create_energy_cell(energies.difference, "+"),
            _create_number_cell(cosines.difference, sign="+"),
        ),
        (
            "Mean relative change",
            _create_percent_cell(energies.relative),
            _create_percent_cell(cosines.relative),
        ),
    ]
    if control := study.control:
        energy, cosine = study.get_mean_energy(control), study.get_corpus_cosine(control.name)
        rows += [
            (control.name, _create_energy_cell(energy), _create_number_cell(cosine)),
            (
                f"{drift.after} against {control.name}",
                _create_percent_cell(compute_relative_change(energy, energies.after)),
                _create_percent_cell(compute_relative_change(cosine or 0, cosines.after)),
            ),
        ]
    title = (
        f"Difference to {study.corpus.name} before and after ({drift.pairs:,} pair{'s' * (drift.pairs != 1)})"
    )
    file_stem = f"before-after-{index + 1}" if index else "before-after"
    return StudyTable(file_stem, title, ("Group", "Mean ΔE", "Mean cosine"), rows)


def _build_pairwise_table(study: DiversityStudy) -> StudyTable:
    rows: list[Sequence[str | NumberCell]] = []
    for pair in study.comparison.across:
        if study.corpus.name in (pair.first, pair.second):
            continue
        test_cells = [_create_number_cell(None)] * 3
        if welch := pair.welch:
            test_cells = [
                _create_number_cell(welch.t, 2),
                _create_number_cell(welch.degrees_of_freedom, 1),
                NumberCell(welch.p, f"{welch.p:.3g}"),
            ]
        rows.append((f"{pair.first} against {pair.second}", _create_number_cell(pair.cosine), *test_cells))
    title = "Mean cosine across groups, and Welch's t-test of their ΔE"
    return StudyTable("pairwise", title, ("Groups", "Cosine", "t", "Degrees of freedom", "p"), rows)


def _build_self_similarity_table(drifts: Sequence[EmbeddingDrift]) -> StudyTable:
    rows: list[Sequence[str | NumberCell]] = [
        (
            f"{drift.before} and {drift.after}",
            _create_number_cell(drift.pairs, 0),
            *map(_create_number_cell, _list_summary_values(drift.self_similarity)),
        )
        for drift in drifts
    ]
    return StudyTable(
        "self-similarity", "Self-similarity of pairs", ("Pairs", "Count", *_SUMMARY_HEADER), rows
    )


def _build_rewrite_table(drifts: Sequence[EmbeddingDrift]) -> StudyTable:
    rows: list[Sequence[str | NumberCell]] = [
        (
            str(drift.rewrite),
            _create_number_cell(drift.pairs, 0),
            _create_number_cell(drift.self_similarity.mean),
            _create_number_cell(drift.self_similarity.least),
            _create_energy_cell(drift.delta_energy.difference, "+"),
            _create_percent_cell(drift.delta_energy.relative),
        )
        for drift in drifts
    ]
    header = ("Rewrite", "Pairs", "Mean cosine to the original", "Lowest", "Change in ΔE", "Relative")
    return StudyTable("rewrites", "Drift per rewrite", header, rows)


def _build_feature_table(study: DiversityStudy) -> StudyTable:
    columns = study.feature_columns[::-1]
    rows: list[Sequence[str | NumberCell]] = [
        (name, *(_create_number_cell(column.coverage.ratio(name)) for column in columns))
        for name in (NAMES if columns else ())
    ]
    title = "The fraction of each group's tasks, or files, that use a feature"
    return StudyTable("features", title, ("Feature", *(column.title for column in columns)), rows)
