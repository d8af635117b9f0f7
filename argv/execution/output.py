"""An output directory. argv changes or removes a file only if it is as argv wrote it, or has a backup."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Self

from filelock import FileLock, Timeout
from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import (
    PARTIAL_SUFFIX,
    StrPath,
    escape_surrogates,
    format_json,
    read_versioned_json,
    write_atomically,
)
from argv.execution.runner import Runner

STATE_DIRECTORY = ".argv"
FORMAT = 2  # a reader of format 1 ignores the input manifests, and would delete other inputs' files

_TASK_WRITERS = frozenset({"run", "generate", "label", "select", "mutate", "repair", "transpile"})


class _Manifest(Struct):
    """For each command, its files and their allowed digests: two while a file is being replaced."""

    format: int = FORMAT
    commands: dict[str, dict[str, list[str]]] = {}


def _compute_digest(content: str | bytes) -> str:
    data = escape_surrogates(content).encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()


class OutputDirectory:
    """With `incremental`, the caller retains files, and calls `require_unedited` for the others itself."""

    def __init__(self, path: StrPath, command: str, *, incremental: bool = False) -> None:
        self.path, self.command, self._is_incremental = Path(path), command, incremental
        self.state_directory = self.path / STATE_DIRECTORY
        self._manifest_path = self.state_directory / "manifest.json"
        self._lock = FileLock(self.state_directory / "lock", blocking=False)

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: a file, where an output directory is needed")
        self._is_new = not self.path.exists()
        if (
            not self._is_new
            and not self.state_directory.is_dir()
            and (existing_file := min(self.path.iterdir(), default=None))
        ):
            raise InputError(
                f"{self.path}: holds files that argv did not write ({existing_file.name}); "
                "name another directory"
            )
        self.state_directory.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise InputError(
                f"{self.path}: another argv is writing there; wait, or name another directory"
            ) from error
        try:
            self._acquire_ownership()
        except BaseException:
            self._lock.release()
            raise
        return self

    def _acquire_ownership(self) -> None:
        has_manifest = self._manifest_path.exists()
        self._manifest = (
            read_versioned_json(self._manifest_path, _Manifest, FORMAT) if has_manifest else _Manifest()
        )
        conflicting_commands = sorted(_TASK_WRITERS.intersection(self._manifest.commands) - {self.command})
        if conflicting_commands and self.command in _TASK_WRITERS:
            raise InputError(
                f"{self.path}: holds the tasks of `argv {conflicting_commands[0]}`; name another directory"
            )
        self._manifest.format = FORMAT
        if not self._is_incremental:
            self.require_unedited(self._owned_files)  # fail early, before any stage runs
        for partial_file in self.path.rglob(f".*{PARTIAL_SUFFIX}"):
            partial_file.unlink()

    def __exit__(self, *exception_info: object) -> None:
        is_unused = [file.name for file in self.state_directory.iterdir()] == ["lock"]
        if is_unused:
            (self.state_directory / "lock").unlink()
        self._lock.release()
        if is_unused:
            with suppress(OSError):
                self.state_directory.rmdir()
                if self._is_new:
                    self.path.rmdir()

    @property
    def _owned_files(self) -> dict[str, list[str]]:
        return self._manifest.commands.get(self.command, {})

    def create_runner(self, jobs: int | None = None, scheduler: str | None = None) -> Runner:
        return Runner(jobs, scheduler, self.state_directory / "journal.sqlite")

    def get_published_files(self) -> set[str]:
        """Return the relative paths of the files that this command published and that still exist."""
        return {name for name in self._owned_files if (self.path / name).exists()}

    def is_unedited(self, name: str) -> bool:
        file = self.path / name
        return file.is_file() and _compute_digest(file.read_bytes()) in self._owned_files.get(name, ())

    def require_unedited(self, names: Iterable[str]) -> None:
        self._check_unmodified(names)

    def publish_files(self, files: Mapping[str, str | bytes], retained_files: Iterable[str] = ()) -> None:
        """Make `files`, by relative paths, the command's whole output besides `retained_files`."""
        contents = dict(sorted(files.items()))
        digests = {name: [_compute_digest(content)] for name, content in contents.items()}
        retained = {name: self._owned_files[name] for name in retained_files if name in self._owned_files}
        stale = self._owned_files.keys() - contents.keys() - retained.keys()
        current_digests = self._check_unmodified({*contents, *stale})
        self._record_files(
            self._owned_files | {name: self._owned_files.get(name, []) + digests[name] for name in contents}
        )
        for name in stale:
            self._remove_file(name)
        for name, content in contents.items():
            if [current_digests.get(name)] != digests[name]:
                write_atomically(self.path / name, content)
        self._record_files(retained | digests)

    def update_file(self, name: str, content: str) -> bool:
        """Rewrite a file that any command published here, unless it is missing or was edited."""
        file = self.path / name
        current_digest = _compute_digest(file.read_bytes()) if file.is_file() else None
        for digests in (files.get(name, []) for files in self._manifest.commands.values()):
            if current_digest and current_digest in digests:
                digests[:] = [current_digest, _compute_digest(content)]
                self._save_manifest()
                write_atomically(file, content)
                return True
        return False

    def is_used_by(self, command: str) -> bool:
        return command in self._manifest.commands

    def overwrite_files(
        self, files: Mapping[str, str | bytes], stale_files: Iterable[str], backup_directory: str
    ) -> Path | None:
        """Write `files` and remove `stale_files`, whoever wrote them.

        Content that no command wrote is first copied to a backup, whose path is returned.
        """
        digests = {name: [_compute_digest(content)] for name, content in files.items()}
        stale_files = list(stale_files)
        edited_files = [
            name
            for name in (*files, *stale_files)
            if (self.path / name).is_file()
            and not any(
                _compute_digest((self.path / name).read_bytes()) in known_digests.get(name, ())
                for known_digests in (digests, *self._manifest.commands.values())
            )
        ]
        backup = self._copy_to_backup(edited_files, backup_directory) if edited_files else None
        self._record_files(self._owned_files | digests)
        for name, content in files.items():
            write_atomically(self.path / name, content)
        for name in stale_files:
            self._remove_file(name)
        return backup

    def move_to_backup(self, names: Collection[str], backup_directory: str) -> Path:
        backup = self._copy_to_backup(names, backup_directory)
        for name in names:
            self._remove_file(name)
        return backup

    def _copy_to_backup(self, names: Iterable[str], backup_directory: str) -> Path:
        """Use a new numbered directory, and a suffix that hides the copies from every command."""
        paths = (self.path / backup_directory / str(number) for number in count(1))
        backup = next(path for path in paths if not path.exists())
        for name in names:
            write_atomically(backup / f"{name}.bak", (self.path / name).read_bytes())
        return backup

    def _check_unmodified(self, names: Iterable[str]) -> dict[str, str]:
        """Return the digests of the existing files in `names`. Raise unless each is as this command wrote
        it.
        """
        current_digests = {}
        for name in sorted(names):
            file = self.path / name
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                raise InputError(f"{name}: lies outside the output directory {self.path}")
            if file.exists():
                current_digests[name] = _compute_digest(file.read_bytes()) if file.is_file() else ""
                if current_digests[name] not in self._owned_files.get(name, ()):
                    reason = (
                        "was edited" if name in self._owned_files else f"is not from `argv {self.command}`"
                    )
                    raise InputError(
                        f"{file} {reason} and would be lost; move it away, or name another directory"
                    )
        return current_digests

    def _record_files(self, files: dict[str, list[str]]) -> None:
        self._manifest.commands[self.command] = dict(sorted(files.items()))
        self._save_manifest()

    def _save_manifest(self) -> None:
        write_atomically(self._manifest_path, format_json(self._manifest))

    def _remove_file(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)
        with suppress(OSError):
            for directory in PurePosixPath(name).parents[:-1]:
                (self.path / directory).rmdir()
