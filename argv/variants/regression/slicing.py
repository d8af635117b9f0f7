"""Slices one version of a project around each method under comparison."""

from collections.abc import Iterable, Mapping
from itertools import batched
from posixpath import commonpath
from typing import NamedTuple

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.generate.codebase import Codebase, ListedFile
from argv.generate.compilation import build_compilable_slice
from argv.generate.entries import build_entry_point
from argv.generate.footprint import get_rewritten_member
from argv.generate.record import build_slice_record
from argv.generate.scan import is_test, list_class_names, parse_within_limits
from argv.generate.settings import GenerateSettings
from argv.generate.slicing.state import SlicingError
from argv.sources.project import Project
from argv.sources.versions import VersionReader
from argv.tasks.records import Slice
from argv.variants.regression.changes import index_members, rename_classes
from argv.variants.regression.harness import ComparisonHarnessFactory
from argv.variants.regression.havoc_guards import assemble_guarded_slice
from argv.variants.regression.reduction import ProjectReducer, remove_comments

_MAX_CACHED_LISTINGS = 100_000
_READ_BATCH_SIZE = 200

_listing_cache: dict[tuple[str, str], ListedFile | None] = {}  # by path and digest


class VersionSlice(NamedTuple):
    """`source` is a whole program. `original_texts` are the files that it has code from, by path."""

    source: str
    record: Slice
    project: Project
    original_texts: dict[str, str]


class VersionSlicer:
    """Slices methods of the file `path`. javac holds one project, so a new instance invalidates the last."""

    def __init__(
        self, reader: VersionReader, path: str, signatures: Iterable[str], new_class_names: Mapping[str, str]
    ) -> None:
        self._reader, self._path = reader, path
        listing = _list_files(reader, path)
        method_names = (signature.partition("(")[0].rpartition(".")[2] for signature in signatures)
        reducer = ProjectReducer(reader, listing, path, method_names)

        def read_file(file_path: str) -> str:
            return rename_classes(reducer.read_reduced_text(file_path), new_class_names)

        if (origin := _list_file(path, read_file(path))) is None:
            raise InputError(f"{path}: it has a syntax error, or is too complex")
        self._codebase = Codebase(read_file, [*listing, origin])

    def slice_method(
        self, signature: str, harness_factory: ComparisonHarnessFactory
    ) -> VersionSlice | Skipped:
        codebase, file = self._codebase, self._codebase.load_file(self._path)
        node = index_members(file.root).get(signature)
        member = next(iter(file.get_declared_symbols(node)), None) if node else None
        if member is None or not get_rewritten_member(codebase, member):
            return Skipped("the method cannot be rewritten")
        if member.kind == "constructor" and member.declaring_class.kind != "class":
            return Skipped("the constructor of an enum cannot be called")
        entry = build_entry_point(codebase, member)
        compiled_slice = build_compilable_slice(
            codebase, [entry], GenerateSettings().max_lines, harness_factory
        )
        if isinstance(compiled_slice, Skipped):
            return compiled_slice
        if member not in compiled_slice.contents.retained:
            return Skipped("its method had to be cut")
        try:
            source = assemble_guarded_slice(codebase, compiled_slice.contents)
        except SlicingError as error:
            return Skipped(*error.args)
        record = build_slice_record(codebase, compiled_slice, self._path)
        texts = self._reader.read_texts(record.files)
        return VersionSlice(source, record, self._reader.project, texts)


def _list_files(reader: VersionReader, origin: str) -> list[ListedFile]:
    """Return the files other than `origin` and tests, the nearest to `origin` last."""
    digests = {
        path: digest
        for path, digest in reader.project.files.items()
        if path != origin and not is_test(path, "")
    }
    listed_files = {key: _listing_cache[key] for key in digests.items() if key in _listing_cache}
    missing_paths = [path for path, digest in digests.items() if (path, digest) not in listed_files]
    for paths in batched(missing_paths, _READ_BATCH_SIZE, strict=False):
        texts = reader.read_texts(paths)
        listed_files |= {(path, digests[path]): _list_file(path, texts.get(path, "")) for path in paths}
    if len(_listing_cache) > _MAX_CACHED_LISTINGS:
        _listing_cache.clear()
    _listing_cache.update(listed_files)
    return sorted(
        filter(None, listed_files.values()),
        key=lambda file: (len(commonpath([file.path, origin])), file.path),
    )


def _list_file(path: str, text: str) -> ListedFile | None:
    root = parse_within_limits(remove_comments(text))
    return None if isinstance(root, Skipped) else ListedFile(path, *list_class_names(path, root))
