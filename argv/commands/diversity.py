"""`argv diversity`: similarity tables, plots and a report for named groups of tasks, files or vectors."""

import logging
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from argv.benchexec.tables import ScoreTable
from argv.core.errors import InputError, require_at_least
from argv.core.files import (
    PathGroups,
    StrPath,
    format_json,
    parse_named_path,
    to_group_arguments,
    to_path_list,
)
from argv.core.outcome import DEFAULT_SEED
from argv.embeddings.context import EmbeddingContext
from argv.embeddings.file_coverage import find_corpus_file_coverage
from argv.embeddings.groups import (
    EmbeddedGroup,
    has_stored_vectors,
    load_stored_group,
    merge_groups,
    require_comparable,
)
from argv.embeddings.items import EmbeddingItem, read_items
from argv.embeddings.pairing import find_pairs
from argv.embeddings.space import EmbeddingSpace
from argv.embeddings.text import TextPreparation
from argv.execution.input_manifest import CombinedResult, InputIdentity, InputManifest, read_published_csv
from argv.execution.output import OutputDirectory
from argv.report.csv_export import render_csv_files
from argv.report.layout import check_layout
from argv.report.page import REPORT_FILE_NAME, render_report_page, with_verifier_results
from argv.report.study import DiversityStudy
from argv.report.tables import build_study_tables, render_table_files
from argv.selection.comparison import CrossGroupStatistics, EmbeddingDrift, GroupStatistics
from argv.selection.energy import MIN_ANGLE, require_exponent
from argv.tasks.names import allocate_task_name
from argv.workflow.stored_run import CANDIDATE_GROUP, CONTROL_GROUP, TASK_GROUP, StoredRun, find_stored_run
lazy from argv.report.plots import render_plot_files

log = logging.getLogger(__name__)

CORPUS = "corpus"


class DiversityResult(Struct, frozen=True):
    """`corpus` names the group that ΔE is measured against. `tables` has the same figures, formatted."""

    space: EmbeddingSpace
    corpus: str
    s: float
    groups: tuple[GroupStatistics, ...]
    across: tuple[CrossGroupStatistics, ...]
    drifts: tuple[EmbeddingDrift, ...]
    tables: tuple[ScoreTable, ...]


def diversity(
    groups: PathGroups,
    out: StrPath,
    *,
    corpus: StrPath | Iterable[StrPath] = (),
    against: str | None = None,
    pair: Iterable[str] = (),
    model: StrPath | None = None,
    s: float = 2.0,
    text: str = "code",
    unit: str = "task",
    layout: str = "auto",
    exclude: Iterable[str] = (),
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
) -> DiversityResult:
    """Compare groups, given as `NAME=PATH` or as a dict, with each other and with the corpus.

    A run's directory without a name gives three groups: random candidates, the chosen candidates and their
    tasks. The run's model and corpus are then the defaults.
    """
    require_exponent(s)
    require_at_least("seed", seed, 0)
    check_layout(layout)
    arguments, corpus, pair = to_group_arguments(groups), to_path_list(corpus), to_path_list(pair)
    run = find_stored_run(arguments)
    paths = _group_paths_by_name(arguments, run)
    against = _find_reference_group(paths, against, corpus)
    stored = {
        name: [load_stored_group(path) for path in members if has_stored_vectors(path)]
        for name, members in paths.items()
    }
    sources = {
        name: [path for path in members if not has_stored_vectors(path)] for name, members in paths.items()
    }
    items = {
        name: read_items(members, to_path_list(exclude), unit) for name, members in sources.items() if members
    }
    if run:
        items |= {CONTROL_GROUP: run.control, CANDIDATE_GROUP: run.candidates}
        model, corpus = model or run.settings.model, corpus or ([] if against else list(run.settings.corpus))
        pair = pair or [f"{CANDIDATE_GROUP}:{TASK_GROUP}"]
    with OutputDirectory(out, "diversity") as output:
        identities = [InputIdentity.from_path(path, output) for group in paths.values() for path in group]
        combined_result = CombinedResult(
            output, identities, lambda: _includes_earlier_items(items, stored, output)
        )
        stored_groups = [group for members in stored.values() for group in members]
        model_name = os.fspath(model) if model else None
        context = EmbeddingContext(
            model_name,
            corpus,
            TextPreparation(text, unit),
            jobs,
            output.state_directory,
            stored_groups,
            against is not None,
        )
        embedded = {name: [context.embed_group(name, members)] for name, members in items.items()}
        compared = {name: merge_groups(name, stored[name] + embedded.get(name, [])) for name in paths}
        study = replace(
            _build_study(list(compared.values()), against, context, pair), s=s, seed=seed, layout=layout
        )
        if unit != "file":
            file_coverage = find_corpus_file_coverage(study.corpus, paths[against] if against else corpus)
            study = replace(study, corpus_file_coverage=file_coverage)
        if run and against not in (CONTROL_GROUP, TASK_GROUP):
            study = replace(study, chosen=compared[TASK_GROUP], control=compared[CONTROL_GROUP])
        return _publish_study(study, combined_result, output.path, run.settings.vetoes if run else ())


def _group_paths_by_name(arguments: Sequence[str], run: StoredRun | None) -> dict[str, list[str]]:
    """A name may be repeated. A bare path is named after its last part. The tasks of `run` come last."""
    paths: dict[str, list[str]] = {}
    for argument in arguments:
        if run and argument == run.path:
            continue
        name, path = parse_named_path(argument)
        if not name and path:
            name = argument if Path(path).resolve().name in paths else Path(path).resolve().name
        if not name or not path:
            raise InputError(f"{argument!r}: a group needs a name and a path, as in NAME=PATH")
        paths.setdefault(name, []).append(path)
    if run:
        if reserved_names := sorted(paths.keys() & {CONTROL_GROUP, CANDIDATE_GROUP, TASK_GROUP}):
            raise InputError(f"the run {run.path} has a group {reserved_names[0]!r}; use another name")
        return {CONTROL_GROUP: [], CANDIDATE_GROUP: [], **paths, TASK_GROUP: [run.path]}
    if not paths:
        raise InputError("name at least one group, as NAME=PATH")
    return paths


def _find_reference_group(
    paths: Mapping[str, list[str]], against: str | None, corpus: Sequence[str]
) -> str | None:
    """Return the name of the group that serves as the corpus, if any."""
    if against is None and not corpus and len(paths) > 1:
        return next((name for name in paths if name.lower() == CORPUS), None)
    if against is not None and corpus:
        raise InputError("--against and --corpus both say what to compare with; give one of them")
    if against is not None and (against not in paths or len(paths) < 2):
        raise InputError(f"--against {against}: need one of two or more groups, not of {', '.join(paths)}")
    return against


def _build_study(
    groups: list[EmbeddedGroup], against: str | None, context: EmbeddingContext, pair: Sequence[str]
) -> DiversityStudy:
    others = [group for group in groups if group.name != against]
    corpus = next((group for group in groups if group.name == against), None) or context.corpus
    while any(group.name == corpus.name for group in others):
        corpus = replace(corpus, name=f"{corpus.name} (reference)")
    for group in others:
        require_comparable(group, corpus)
    return DiversityStudy([corpus, *others], pairs=find_pairs(corpus, others, pair))


def _includes_earlier_items(
    items: Mapping[str, Sequence[EmbeddingItem]],
    stored: Mapping[str, Sequence[EmbeddedGroup]],
    output: OutputDirectory,
) -> bool:
    """Compare with the items.csv of version 0.3.0. Its first group is the corpus; vectors have no path."""
    if InputManifest(output).is_stored:
        return False
    rows = read_published_csv(output, "items.csv")
    keys = {(name, item.name, item.path) for name, group in items.items() for item in group}
    keys |= {(name, item.name, "") for name, groups in stored.items() for g in groups for item in g.items}
    earlier_keys = {
        (row["group"], row["name"], row["path"]) for row in rows if row["group"] != rows[0]["group"]
    }
    return bool(rows) and earlier_keys <= keys


def _publish_study(
    study: DiversityStudy,
    combined_result: CombinedResult,
    output_directory: Path,
    rejection_lines: Sequence[str],
) -> DiversityResult:
    for name, (_, cosines) in study.comparison.nearest.items():
        if shared := int((cosines >= math.cos(MIN_ANGLE)).sum()):
            log.warning("%d of %s are in the corpus too, which swamps their ΔE", shared, name)
    comparison, used_names = study.comparison, set[str]()
    figures = tuple(comparison.groups), tuple(comparison.across), tuple(study.drifts)
    result = DiversityResult(
        study.corpus.space, study.corpus.name, study.s, *figures, tuple(build_study_tables(study))
    )
    page = with_verifier_results(
        render_report_page(study, "Embedding diversity", rejection_lines=rejection_lines), output_directory
    )
    vectors = {
        f"vectors/{allocate_task_name(group.name, used_names)}.npz": group.to_named_vectors().to_npz()
        for group in study.groups
    }
    combined_result.publish(
        {
            "diversity.json": format_json(result),
            REPORT_FILE_NAME: page,
            **render_csv_files(study),
            **render_table_files(study),
            **render_plot_files(study),
            **vectors,
        }
    )
    return result
