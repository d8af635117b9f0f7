"""Copies of projects in an output directory.

A crawl can be far larger than memory, so each project's directory is written atomically on its own.
"""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from argv.core.errors import InputError
from argv.core.files import write_atomically
from argv.core.progress import track_progress
from argv.sources.directories import compute_file_digest
from argv.sources.project import Project, compute_tree_digest


class ProjectCopyStore:
    """The project copies in `directory`. `state_directory` records their digests, so that user edits are
    never overwritten.
    """

    def __init__(self, directory: Path, state_directory: Path) -> None:
        self._directory, self._records, self._scratch = (
            directory,
            state_directory / "copies",
            state_directory / "copying",
        )

    def sync_projects(self, projects: Sequence[Project], retained_names: Iterable[str] = ()) -> None:
        """Make these the only copies, besides the existing ones in `retained_names`."""
        shutil.rmtree(self._scratch, ignore_errors=True)
        expected_names = {*retained_names, *(project.name for project in projects)}
        with track_progress("Copying projects", len(projects)) as advance:
            for project in projects:
                self._copy_project(project)
                advance(1)
        for record in sorted(self._records.glob("[!.]*")):
            if record.name not in expected_names:
                self._remove_copy(record.name)
                record.unlink()

    def _copy_project(self, project: Project) -> None:
        files = {path: digest for path, digest in (project.files | project.legal_files).items() if digest}
        expected_digest, target = compute_tree_digest(files), self._directory / project.name
        if target.exists() and self._read_recorded_digest(project.name) == expected_digest:
            return
        self._remove_copy(project.name)
        self._scratch.mkdir()
        for path in files:
            (self._scratch / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(project.root, path), self._scratch / path)
        write_atomically(self._records / project.name, expected_digest)
        self._directory.mkdir(exist_ok=True)
        self._scratch.rename(target)

    def _read_recorded_digest(self, name: str) -> str | None:
        record = self._records / name
        return record.read_text() if record.exists() else None

    def _remove_copy(self, name: str) -> None:
        root = self._directory / name
        if not root.exists():
            return
        files = {
            file.relative_to(root).as_posix(): compute_file_digest(file)
            for file in root.rglob("*")
            if file.is_file()
        }
        if compute_tree_digest(files) != self._read_recorded_digest(name):
            raise InputError(f"{root} was edited and would be lost; move it away, or name another directory")
        shutil.rmtree(root.rename(self._scratch))
