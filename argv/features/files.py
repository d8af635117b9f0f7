"""Finds the features of single files, resolving names against the other files of each file's source root."""

import gc
import os
from functools import lru_cache

from argv.core.errors import InputError
from argv.features.finder import FeatureOccurrences, analyze_file, raise_recursion_limit
from argv.features.resolution.workspace import SourceWorkspace

_MAX_CACHED_FILES = 1000


class RealPathResolver:
    """Equivalent to `os.path.realpath`, but resolves each directory only once."""

    def __init__(self) -> None:
        self._resolve_directory = lru_cache(64)(os.path.realpath)

    def __call__(self, path: str) -> str:
        directory, name = os.path.split(path)
        if os.path.islink(path):  # noqa: PTH114
            return os.path.realpath(path)
        return f"{self._resolve_directory(directory)}/{name}"


class FileFeatureFinder:
    """Caches the declarations of one project at a time, so callers should pass each project's files
    consecutively.
    """

    def __init__(self) -> None:
        self._workspace = SourceWorkspace()
        self._resolve_real_path = RealPathResolver()

    def find_features(self, path: str, reachable: bool = False) -> FeatureOccurrences:
        real_path = self._resolve_real_path(path)
        if len(self._workspace.files) > _MAX_CACHED_FILES and not self._workspace.is_in_known_root(real_path):
            self._workspace = SourceWorkspace()
            gc.collect()  # classes and their scopes form cycles
        try:
            with raise_recursion_limit():
                analysis = analyze_file(*self._workspace.load_for_analysis(real_path), self._workspace.memo)
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{real_path}: ")) from error
        return FeatureOccurrences({path: analysis}, reachable)
