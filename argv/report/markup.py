"""HTML fragments of the report. All user-supplied text is escaped here."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from argv.benchexec.tables import ScoreTable
from argv.core.funnel import FunnelStage
from argv.report.study import FeatureColumn

_MAX_DISPLAYED_REASONS = 4
_MAX_NARROW_COLUMNS = 6


def render_section(title: str, content: str, lead: str = "") -> str:
    """Return an HTML section whose id is its hyphenated title, or "" if `content` is empty."""
    intro = f'<p class="lead">{escape(lead)}</p>' if lead else ""
    section_id = escape(title.lower().replace(" ", "-"))
    return (
        f'<section id="{section_id}"><h2>{escape(title)}</h2>{intro}{content}</section>\n' if content else ""
    )


def render_cards(contents: Iterable[str]) -> str:
    cards_html = "".join(f'<div class="card">{content}</div>' for content in contents)
    return f'<div class="cards">{cards_html}</div>' if cards_html else ""


def render_table_cards(tables: Iterable[ScoreTable], first_card: str = "") -> str:
    """`first_card` is the HTML content of a card that precedes the tables."""
    cards = [f'<div class="card">{first_card}</div>'] if first_card else []
    cards += (
        f'<div class="card{" wide" * (len(table.header) > _MAX_NARROW_COLUMNS)}">{render_table(table)}</div>'
        for table in tables
    )
    return f'<div class="cards">{"".join(cards)}</div>' if cards else ""


def render_table(table_data: ScoreTable) -> str:
    numeric = [
        all(re.match(r"[-+−–]?[\d.,]*(%|e[-+]|$| [\[(±])", cell) for cell in column)
        for column in zip(*table_data.rows, strict=False)
    ]

    def render_row(cells: Sequence[str], tag: str) -> str:
        kinds = (' class="number"' * is_number for is_number in numeric)
        return f"<tr>{''.join(f'<{tag}{next(kinds, str())}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(render_row(cells, "td") for cells in table_data.rows)
    return (
        f"<h3>{escape(table_data.title)}</h3>"
        f"<table><thead>{render_row(table_data.header, 'th')}</thead>{body}</table>"
    )


def render_funnel(stages: Sequence[FunnelStage]) -> str:
    max_count = max((stage.reached for stage in stages), default=0) or 1
    rows = "".join(
        f"<div>{escape(stage.name)}</div><b>{stage.reached:,}</b>{_render_bar(stage.reached / max_count)}"
        f"<small>{escape(_format_skip_reasons(stage))}</small>"
        for stage in stages
    )
    return f'<div class="card funnel">{rows}</div>' if stages else ""


def _format_skip_reasons(stage: FunnelStage) -> str:
    reasons = list(stage.stopped.items())
    labels = [f"{count:,} {reason}" for reason, count in reasons[:_MAX_DISPLAYED_REASONS]]
    other_count = sum(count for _, count in reasons[_MAX_DISPLAYED_REASONS:])
    return " · ".join([*labels, f"{other_count:,} other"] if other_count else labels)


def render_coverage(columns: Sequence[FeatureColumn]) -> str:
    """Render bars for each column, with the last column's largest lead over the first on top."""
    names = sorted(
        {name for column in columns for name in column.coverage.having},
        key=lambda name: (columns[0].coverage.ratio(name) - columns[-1].coverage.ratio(name), name),
    )
    header = "".join(f"<th>{escape(column.title)}</th>" for column in columns)
    halves = (names[: (len(names) + 1) // 2], names[(len(names) + 1) // 2 :])
    bodies = ("".join(_render_coverage_row(name, columns) for name in half) for half in halves if half)
    return render_cards(
        f'<table class="coverage"><thead><tr><th>Feature</th>{header}</tr></thead>{body}</table>'
        for body in bodies
    )


def _render_coverage_row(feature: str, columns: Sequence[FeatureColumn]) -> str:
    ratios = ((column.coverage.ratio(feature), column.color) for column in columns)
    cells = "".join(
        f"<td><div>{_render_bar(ratio, color)}<span>{ratio:.1%}</span></div></td>" for ratio, color in ratios
    )
    return f"<tr><td>{escape(feature)}</td>{cells}</tr>"


def _render_bar(fraction: float, color: str = "var(--blue)") -> str:
    return f'<i class="bar"><i style="width:{fraction:.2%};background:{color}"></i></i>'
