"""The docs' examples: `$` lines and Python are run, other commands are parsed, and links are followed."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from argv import api
from argv.cli.main import build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def find_code_blocks(page, language):
    return [text for kind, text in BLOCK.findall(page.read_text()) if kind == language]


def find_commands(page, language, prompt=""):
    lines = (
        line for text in find_code_blocks(page, language) for line in text.replace("\\\n", "").splitlines()
    )
    return [line.removeprefix(prompt) for line in lines if line.startswith(prompt)]


def find_command_templates(page):
    return [
        shlex.split(line, comments=True) for line in find_commands(page, "sh") if line.startswith("argv ")
    ]


def extract_python(page):
    """The blocks that are programs, and need no cluster."""
    texts = find_code_blocks(page, "python")
    return "\n".join(text for text in texts if not text.startswith(" ") and "dask_jobqueue" not in text)


def parametrize_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs a line in a directory that has the examples, with this `argv` and `python` on the PATH."""
    for name in ("examples", "docs"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    return lambda line: subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)


@parametrize_pages([page for page in PAGES if find_commands(page, "console", "$ ")])
def test_the_commands_run(page, shell):
    for line in find_commands(page, "console", "$ "):
        process = shell(line)
        assert process.returncode == line.endswith("# exits 1"), f"{line}\n{process.stdout}{process.stderr}"


@parametrize_pages([page for page in PAGES if extract_python(page)])
def test_the_python_runs(page, shell):
    process = shell(shlex.join(["python", "-c", extract_python(page)]))
    assert process.returncode == 0, process.stderr
    assert process.stdout


@parametrize_pages([page for page in PAGES if find_command_templates(page)])
def test_commands_on_the_readers_own_files_are_well_formed(page):
    for program, name, *arguments in find_command_templates(page):
        assert name in api.__all__
        get_command(build_app([name])).commands[name].make_context(program, arguments)


@parametrize_pages(PAGES)
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text())):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
