"""The top of the report: whether the tasks are far from the corpus, what they add, and their verdicts."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from statistics import median

import numpy as np

from argv.benchexec.tables import ScoreTable
from argv.embeddings.groups import EmbeddedGroup
from argv.features.coverage import Coverage
from argv.report.markup import render_cards, render_table
from argv.report.study import DiversityStudy
from argv.report.tables import format_energy
from argv.selection.comparison import compute_relative_change
from argv.tasks.records import PROPERTIES

_MIN_FREQUENCY_FACTOR = 2  # an added feature is at least this many times as frequent as in the corpus
_FREQUENCY_SMOOTHING = 0.02  # keeps a feature of a single task from ranking first
_MAX_DISPLAYED_FEATURES = 10
_MIN_DISPLAYED_CHANGE = 0.0005


def render_summary(study: DiversityStudy) -> str:
    conclusion = f'<p id="conclusion">{escape(describe_distance(study))}</p>'
    if not (chosen := study.chosen):
        return conclusion
    cards = (
        _render_added_features(chosen.coverage, study.corpus.coverage),
        _render_verdicts(chosen),
        _render_quality(study, chosen),
    )
    return conclusion + render_cards(filter(None, cards))


def describe_distance(study: DiversityStudy) -> str:
    """State in one sentence the direction and size of the chosen tasks' difference from random ones."""
    corpus_name, groups = study.corpus.name, study.groups[1:]
    if not (chosen := study.chosen):
        means = (
            f"{format_energy(study.get_mean_energy(group))} for {group.name}"
            for group in sorted(groups, key=study.get_mean_energy)
        )
        return f"The mean ΔE to {corpus_name}{', farthest first,' * (len(groups) > 1)} is {', '.join(means)}."
    energy = study.get_mean_energy(chosen)
    if study.control:
        baseline = study.get_mean_energy(study.control)
        reference = f"a random sample of all candidates ({len(study.control.items):,} drawn)"
    elif len(groups) > 1:
        energies = np.concatenate(list(study.comparison.energies.values()))
        baseline, reference = float(energies.mean()), f"a random choice from all {len(energies):,}"
    else:
        return f"Every task was chosen, and their mean ΔE to {corpus_name} is {format_energy(energy)}."
    change = compute_relative_change(baseline, energy) or 0
    values = f"{format_energy(energy)} against {format_energy(baseline)}"
    if abs(change) < _MIN_DISPLAYED_CHANGE:
        return f"The chosen tasks are as far from {corpus_name} as {reference}: their mean ΔE is {values}."
    direction, comparative = ("farther from", "lower") if change < 0 else ("closer to", "higher")
    return (
        f"The chosen tasks are {direction} {corpus_name} than {reference}: "
        f"their mean ΔE is {abs(change):.1%} {comparative}, {values}."
    )


def _render_added_features(chosen: Coverage | None, corpus: Coverage | None) -> str:
    if not chosen or not corpus:
        return ""
    names = [
        name for name in chosen.having if chosen.ratio(name) >= _MIN_FREQUENCY_FACTOR * corpus.ratio(name)
    ]
    names.sort(key=lambda name: -chosen.ratio(name) / (corpus.ratio(name) + _FREQUENCY_SMOOTHING))
    items = "".join(
        f"<li>{escape(name)} <b>{chosen.ratio(name):.0%}</b> <small>({corpus.ratio(name):.0%})</small></li>"
        for name in names[:_MAX_DISPLAYED_FEATURES]
    )
    if len(names) > _MAX_DISPLAYED_FEATURES:
        items += f'<li><a href="#feature-coverage">{len(names) - _MAX_DISPLAYED_FEATURES} more</a></li>'
    criterion = f"at least {_MIN_FREQUENCY_FACTOR} times as frequent as in the corpus"
    caption = f"Each is {criterion} (in parentheses)." if names else f"None is {criterion}."
    return f'<h3>Features that the tasks add</h3><ul id="added-features">{items}</ul><small>{caption}</small>'


def _render_verdicts(chosen: EmbeddedGroup) -> str:
    rows = []
    for name in PROPERTIES:
        counts = Counter(item.labels.get(name) for item in chosen.items)
        rows.append([name, *(f"{counts[verdict]:,}" for verdict in (True, False, None))])
    kinds = Counter(item.metadata.kind for item in chosen.items if item.metadata.kind)
    evidence_kinds = Counter(e.by for item in chosen.items for e in item.metadata.verdicts.values())
    captions = (
        f"{title}: {', '.join(f'{count:,} {name}' for name, count in counter.most_common())}."
        for title, counter in (("Task kinds", kinds), ("Evidence", evidence_kinds))
        if counter
    )
    table = render_table(ScoreTable("Verdicts", ["Property", "True", "False", "No verdict"], rows))
    return f'<div id="verdict-counts">{table}<small>{escape(" ".join(captions))}</small></div>'


def _render_quality(study: DiversityStudy, chosen: EmbeddedGroup) -> str:
    qualities = [item.metadata.quality for item in chosen.items if item.metadata.quality]
    mutation_scores = [quality.mutation_score for quality in qualities if quality.mutation_score is not None]
    projects = {item.metadata.origin.project for item in chosen.items if item.metadata.origin}
    vendi_text = f"{study.compute_sample_vendi(chosen, len(chosen.items)):.1f}"
    if study.control and (control_vendi := study.compute_sample_vendi(study.control, len(chosen.items))):
        vendi_text += f" (random: {control_vendi:.1f})"
    rows = [
        ["Vendi score", vendi_text],
        ["Projects", f"{len(projects):,}" if projects else ""],
        ["Median quality score", _format_median([quality.score for quality in qualities], ".2f")],
        ["Median mutation score", _format_median(mutation_scores, ".0%")],
        ["Median statements executed", _format_median([q.executed_fraction for q in qualities], ".0%")],
    ]
    return render_table(ScoreTable("Diversity and quality", [], [row for row in rows if row[1]]))


def _format_median(values: Sequence[float], format_spec: str) -> str:
    return format(median(values), format_spec) if values else ""
