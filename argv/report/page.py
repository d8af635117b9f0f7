"""report.html: one file that needs no network."""

import json
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from msgspec import Struct
lazy from plotly.offline import get_plotlyjs

from argv import __version__
from argv.benchexec.tables import ScoreTable
from argv.core.files import read_versioned_json
from argv.core.funnel import FunnelStage
from argv.embeddings.items import EmbeddingItem
from argv.report import markup
from argv.report.page_data import build_edit_data, build_page_data
from argv.report.study import DiversityStudy
from argv.report.summary import render_summary
from argv.report.tables import build_study_tables

REPORT_FILE_NAME = "report.html"

_SCRIPT_NAMES = ("common", "source", "figures", "rejections", "task_list", "details", "main")
_HISTOGRAM_HTML = '<div id="energy" role="img" aria-label="Histogram of ΔE"></div>'
_EDITS_PATTERN = re.compile(r'(?<=<script type="application/json" id="edits">)[^<]*')
_VERIFIER_RESULTS_PATTERN = re.compile(r"(?<=<!--verifiers-->).*?(?=<!--/verifiers-->)", re.DOTALL)


class _VerifierResults(Struct):
    tables: list[ScoreTable]
    notes: list[str] = []


def render_report_page(
    study: DiversityStudy,
    title: str,
    *,
    funnel: Sequence[FunnelStage] = (),
    tables: Sequence[ScoreTable] = (),
    feature_scope: str = "",
    rejection_lines: Sequence[str] = (),
) -> str:
    """`feature_scope` says which code the features were counted in. `rejection_lines` are the `--reject`
    file that produced the selection.
    """
    page = Template(_read_asset("page.html")).substitute(
        title=escape(title),
        subtitle=escape(f"Embeddings by {study.corpus.space}"),
        summary=render_summary(study),
        method=study.projection.method,
        funnel=markup.render_section(
            "Funnel", markup.render_funnel(funnel), "How many reached each stage, and why others stopped."
        ),
        tables=markup.render_table_cards([*build_study_tables(study), *tables], _HISTOGRAM_HTML),
        features=markup.render_section(
            "Feature coverage",
            markup.render_coverage(study.feature_columns),
            f"The fraction of each group that uses a feature, largest gain first. {feature_scope}",
        ),
        version=__version__,
        data=_format_script_json(build_page_data(study, rejection_lines)),
        edits=_format_script_json(build_edit_data(())),
        style=_read_asset("page.css"),
        plotly=get_plotlyjs(),
        script="\n".join(_read_asset(f"{name}.js") for name in _SCRIPT_NAMES),
    )
    return page.encode(errors="replace").decode()  # a file's name may not be valid Unicode


def with_verifier_results(page: str, output_directory: Path) -> str:
    """Return `page` with the tables that `argv score` or `argv verify` wrote to
    `output_directory`, if any.
    """
    if not (path := output_directory / "scores" / "tables.json").is_file():
        return page
    results = read_versioned_json(path, _VerifierResults, 1)
    section_html = markup.render_section(
        "Verifier results", markup.render_table_cards(results.tables), " ".join(results.notes)
    )
    return _VERIFIER_RESULTS_PATTERN.sub(lambda _: section_html, page, count=1)


def with_edited_tasks(page: str, items: Sequence[EmbeddingItem]) -> str:
    """Return `page` with `items` shown in place of the chosen tasks of the same names."""
    return _EDITS_PATTERN.sub(lambda _: _format_script_json(build_edit_data(items)), page, count=1)


def _format_script_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")


def _read_asset(name: str) -> str:
    return files("argv.report").joinpath("assets", name).read_text("utf-8")
