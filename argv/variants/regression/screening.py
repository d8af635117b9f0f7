"""Selects the methods to compare in two versions or in a commit. No JVM runs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.outcome import Outcome, Skipped
from argv.generate.scan import is_test
from argv.java.allowlist import is_allowed_class
from argv.java.declarations import get_name, has_modifier
from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.syntax import get_required_child, get_text
from argv.sources.history import Commit, read_blobs
from argv.sources.versions import VersionReader, decode_source
from argv.variants.regression.changes import (
    ChangedMethod,
    find_changed_methods,
    find_renamed_class,
    rename_classes,
)
from argv.variants.regression.hints import MAX_ARGUMENT_LISTS, ArgumentList, find_new_argument_lists
from argv.variants.regression.stage import FileChange

MAX_FILES_PER_COMMIT = 20
MAX_METHODS_PER_COMMIT = 3

_SCALAR_TYPES = {*PRIMITIVE_TYPES, "String", "CharSequence"}
_JDK_IMPORT = re.compile(r"^import\s+(javax?\.[\w.]+\.(\w+));", re.MULTILINE)


class ScreeningResult(Struct, frozen=True):
    """`test_arguments` come from the lines that the new version added to tests."""

    changes: tuple[FileChange, ...]
    test_arguments: tuple[ArgumentList, ...]


class CommitJob(Struct, frozen=True):
    root: str
    commit: Commit
    static_only: bool = False


def check_commit(commit: Commit) -> Skipped | None:
    """Rule out `commit` by the paths that it changed."""
    if commit.parent is None:
        return Skipped("it has no parent")
    file_count = sum(bool(file.old_blob) and not is_test(file.new_path, "") for file in commit.files)
    if file_count > MAX_FILES_PER_COMMIT:
        return Skipped("too many files changed", f"{file_count}; the limit is {MAX_FILES_PER_COMMIT}")
    return None if file_count else Skipped("no Java file outside tests was edited")


def screen_commit(job: CommitJob) -> Outcome[ScreeningResult]:
    """Select up to `MAX_METHODS_PER_COMMIT` methods with distinct names, first those in the subject."""
    files = job.commit.files
    blobs = read_blobs(
        job.root, filter(None, (blob for file in files for blob in (file.old_blob, file.new_blob)))
    )
    methods: list[tuple[tuple[str, str], ChangedMethod]] = []
    test_texts, skip = [], Skipped("no Java file outside tests was edited")
    for file in files:
        old_text, new_text = (
            decode_source(blobs[blob]) if blob else "" for blob in (file.old_blob, file.new_blob)
        )
        if is_test(file.new_path, new_text):
            test_texts.append((old_text, new_text))
        elif file.old_blob:
            outcome = _find_methods(old_text, new_text, file.old_path, file.new_path)
            if isinstance(outcome, Skipped):
                skip = outcome
                continue
            skip = Skipped("a parameter's type is outside the JDK allow-list")
            if job.static_only and not (outcome := list(filter(_is_static_over_scalars, outcome))):
                skip = Skipped("no static method over primitives, strings or arrays changed")
            paths = (file.old_path, file.new_path)
            methods += [(paths, method) for method in _filter_buildable_methods(outcome, new_text)]
    if not methods:
        return skip
    subject_words = set(re.findall(r"\w+", job.commit.subject))
    selected: dict[str, tuple[tuple[str, str], str]] = {}
    for paths, method in sorted(methods, key=lambda pair: _rank_method(pair[1], subject_words)):
        if len(selected) < MAX_METHODS_PER_COMMIT:
            selected.setdefault(method.signature.partition("(")[0], (paths, method.signature))
    changes = (
        FileChange(*paths, tuple(signature for other, signature in selected.values() if other == paths))
        for paths in dict.fromkeys(paths for paths, _ in selected.values())
    )
    return ScreeningResult(tuple(changes), _collect_test_arguments(test_texts))


def screen_versions(old: VersionReader, new: VersionReader) -> tuple[ScreeningResult, dict[str, Skipped]]:
    """Select every changed method. Also return the skipped files by path."""
    changes, test_texts, skipped_files = [], [], {}
    for old_path, new_path in _pair_files(old.project.files, new.project.files):
        try:
            old_text, new_text = old.read_text(old_path) if old_path else "", new.read_text(new_path)
        except InputError as error:
            skipped_files[new_path] = Skipped("unreadable", str(error))
            continue
        if old_text == new_text:
            continue
        if is_test(new_path, new_text):
            test_texts.append((old_text, new_text))
        elif old_path is None:
            skipped_files[new_path] = Skipped("only the new version has the file")
        elif isinstance(methods := _find_methods(old_text, new_text, old_path, new_path), Skipped):
            skipped_files[new_path] = methods
        else:
            changes.append(FileChange(old_path, new_path, tuple(method.signature for method in methods)))
    return ScreeningResult(tuple(changes), _collect_test_arguments(test_texts)), skipped_files


def _pair_files(old_files: dict[str, str], new_files: dict[str, str]) -> Iterator[tuple[str | None, str]]:
    """Pair files that may differ: by path, else by a unique file name, else if each version has only one."""
    if len(old_files) == len(new_files) == 1:
        yield min(old_files), min(new_files)
        return
    removed_paths = sorted(old_files.keys() - new_files.keys())
    for path, digest in sorted(new_files.items()):
        if path not in old_files:
            matches = [
                other for other in removed_paths if PurePosixPath(other).name == PurePosixPath(path).name
            ]
            yield matches[0] if len(matches) == 1 else None, path
        elif old_files[path] != digest:
            yield path, path


def _find_methods(
    old_text: str, new_text: str, old_path: str, new_path: str
) -> list[ChangedMethod] | Skipped:
    if old_path != new_path:
        old_text = rename_classes(old_text, find_renamed_class(old_text, new_text))
    return find_changed_methods(old_text, new_text)


def _filter_buildable_methods(methods: Iterable[ChangedMethod], text: str) -> Iterator[ChangedMethod]:
    stub_names = {
        name for qualified_name, name in _JDK_IMPORT.findall(text) if not is_allowed_class(qualified_name)
    }
    for method in methods:
        if stub_names.isdisjoint(re.findall(r"\w+", get_text(get_required_child(method.node, "parameters")))):
            yield method


def _is_static_over_scalars(method: ChangedMethod) -> bool:
    parameter_types = re.findall(r"\w+", method.signature.partition("(")[2])
    return (
        has_modifier(method.node, "static")
        and bool(parameter_types)
        and _SCALAR_TYPES.issuperset(parameter_types)
    )


def _rank_method(method: ChangedMethod, subject_words: set[str]) -> tuple[bool, ...]:
    return (
        get_name(method.node) not in subject_words,
        not method.is_edited,
        not has_modifier(method.node, "static"),
    )


def _collect_test_arguments(test_texts: Iterable[tuple[str, str]]) -> tuple[ArgumentList, ...]:
    argument_lists = dict.fromkeys(texts for pair in test_texts for texts in find_new_argument_lists(*pair))
    return tuple(argument_lists)[:MAX_ARGUMENT_LISTS]
