"""Projects and repositories for the tests of sources."""

import subprocess

from argv.tasks.licences import read_license_text

JAVA = "class A {\n  int twice(int x) {\n    return 2 * x;\n  }\n}\n"
MIT = read_license_text("MIT").replace("<year> <copyright holders>", "2020 Ada Example")


def build_tagged_source(expression):
    return f"// SPDX-License-Identifier: {expression}\n{JAVA}"


def write_tree(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def read_tree(root):
    """Read every file below `root`, except argv's state directory."""
    files = {str(file.relative_to(root)): file for file in root.rglob("*") if file.is_file()}
    return {path: file.read_bytes() for path, file in files.items() if not path.startswith(".argv")}


def run_git_command(repository, *arguments):
    identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    command = ["git", "-C", repository, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit_files(repository, files, message="Change"):
    """Commit `files`, creating the repository if necessary, and return the commit hash."""
    write_tree(repository, files)
    run_git_command(repository, "init", "--quiet", "--initial-branch=main")
    run_git_command(repository, "add", "--all")
    run_git_command(repository, "commit", "--quiet", f"--message={message}")
    return run_git_command(repository, "rev-parse", "HEAD")


def get_project_names(resolved):
    return [project.name for project in resolved.projects]


def get_skip_reasons(resolved):
    return {skipped.source: skipped.why.reason for skipped in resolved.skipped_sources}
