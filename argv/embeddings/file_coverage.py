"""Feature coverage counted per source file, as the MHE study counts the corpus."""

from collections.abc import Sequence
from pathlib import Path

from argv.embeddings.groups import EmbeddedGroup
from argv.embeddings.items import EmbeddingItem
from argv.embeddings.space import is_vector_file
from argv.features.batch_analysis import MemberBatch, analyze_batch
from argv.features.coverage import Coverage, compute_coverage, merge_coverages
from argv.features.groups import GroupMember
from argv.features.index_statistics import BUNDLED_INDEX, is_index, read_index_statistics
from argv.tasks.reader import read_task


def find_corpus_file_coverage(corpus: EmbeddedGroup, paths: Sequence[str]) -> Coverage | None:
    """`corpus` was read from `paths`, or is the default corpus if there are none.

    Return None if a part of it has no figures per file, or if its members are files already.
    """
    source_items = [item for item in corpus.items if item.program] if paths else []
    index_paths = [Path(path) for path in paths if is_index(path)] if paths else [BUNDLED_INDEX]
    index_parts = [read_index_statistics(path).file_coverage for path in index_paths]
    if not all(index_parts) or any(map(is_vector_file, paths)) or any(map(_is_file_item, source_items)):
        return None
    source_part = compute_file_coverage(corpus.name, source_items, set())
    return merge_coverages(corpus.name, [source_part, *(entry for part in index_parts for entry in part)])


def _is_file_item(item: EmbeddingItem) -> bool:
    return item.path.lower().endswith(".java")


def compute_file_coverage(name: str, items: Sequence[EmbeddingItem], seen_files: set[Path]) -> Coverage:
    """Count per file the sources of `items` that are not in `seen_files`, and add them to it."""
    files: set[Path] = set()
    for item in {item.path: item for item in items}.values():
        files.update(
            [Path(item.path)] if _is_file_item(item) else read_task(item.path).find_sources().values()
        )
    members = tuple(GroupMember(name, str(file), "file", file.name) for file in sorted(files - seen_files))
    seen_files.update(files)
    results = analyze_batch(MemberBatch(members, reachable=False, show=()))
    return compute_coverage(name, (result.counts for result in results if result.counts is not None))
