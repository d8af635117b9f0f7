"""`argv index`: a corpus as figures only, which `--corpus` takes in place of a checkout."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from argv.core.files import StrPath, to_path_list
from argv.embeddings.embedder import Embedder
from argv.embeddings.file_coverage import compute_file_coverage
from argv.embeddings.groups import VECTORS_FILE_NAME, compute_item_coverage, compute_items_digest
from argv.embeddings.items import EmbeddingItem, read_items
from argv.embeddings.models import MINI_LM, resolve_model
from argv.embeddings.space import EmbeddingSpace, NamedVectors
from argv.embeddings.text import TextPreparation
from argv.execution.input_manifest import CombinedResult, InputIdentity
from argv.execution.output import OutputDirectory
from argv.features.index_statistics import (
    FORMAT,
    STATISTICS_FILE_NAME,
    IndexedTask,
    IndexStatistics,
    read_index_statistics,
)


class IndexResult(Struct, frozen=True):
    out: str
    tasks: int
    dimensions: int
    space: EmbeddingSpace


def index(
    tasks: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    model: StrPath = MINI_LM.name,
    title: str = "corpus",
    text: str = "code",
    unit: str = "task",
    exclude: Iterable[str] = (),
    jobs: int | None = None,
) -> IndexResult:
    """Write the names, labels, vectors and feature figures of these tasks, and none of their text."""
    preparation = TextPreparation(text, unit)
    paths = to_path_list(tasks)
    items = read_items(paths, to_path_list(exclude), unit)
    with OutputDirectory(out, "index") as output:
        identities = [InputIdentity.from_path(path, output) for path in paths]
        result = CombinedResult(output, identities, lambda: _is_index_of(items, output))
        embedder = Embedder(resolve_model(os.fspath(model)), preparation, jobs)
        rows = embedder.embed_programs([item.get_model_input(unit) for item in items])
        vectors = NamedVectors(tuple(item.name for item in items), rows, embedder.space)
        figures = msgspec.json.encode(_compute_figures(title, items)).replace(b'}],["', b'}],\n["')
        result.publish({VECTORS_FILE_NAME: vectors.to_npz(), STATISTICS_FILE_NAME: figures + b"\n"})
    return IndexResult(os.fspath(out), len(items), rows.shape[1], embedder.space)


def _is_index_of(items: Sequence[EmbeddingItem], output: OutputDirectory) -> bool:
    return STATISTICS_FILE_NAME in output.get_published_files() and read_index_statistics(
        output.path
    ).sha256 == compute_items_digest(items)


def _compute_figures(title: str, items: Sequence[EmbeddingItem]) -> IndexStatistics:
    parents = [Path(item.path).parent.resolve() for item in items]
    root = Path(os.path.commonpath(parents))
    directories = [(*parent.relative_to(root).parts, root.name)[0] for parent in parents]
    members = defaultdict(list)
    for directory, item in zip(directories, items, strict=True):
        members[directory].append(item)
    coverage, reachable = (
        tuple(
            compute_item_coverage(directory, directory_items, reach)
            for directory, directory_items in members.items()
        )
        for reach in (False, True)
    )
    indexed = (
        IndexedTask(item.name, directory, item.labels)
        for directory, item in zip(directories, items, strict=True)
    )
    seen_files: set[Path] = set()
    file_coverage = tuple(
        compute_file_coverage(directory, directory_items, seen_files)
        for directory, directory_items in members.items()
    )
    return IndexStatistics(
        FORMAT, title, compute_items_digest(items), coverage, reachable, tuple(indexed), file_coverage
    )
