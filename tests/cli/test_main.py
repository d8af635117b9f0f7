import json
import subprocess
import sys

import pytest

from argv import api

HEAVY_MODULES = {"torch", "numpy", "umap", "tree_sitter", "requests", "rattler", "distributed", "benchexec"}


def list_imported_modules(code):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return set(process.stderr.split())


def test_help_lists_every_command_and_loads_nothing_heavy(cli):
    listed = [line.split()[0] for line in cli("--help").stdout.partition("Commands:\n")[2].splitlines()]
    assert listed == api.__all__
    assert not HEAVY_MODULES & list_imported_modules(
        "from argv.cli.main import build_app; build_app(['--help'])"
    )


def test_no_function_of_the_api_loads_torch_or_umap_before_it_is_called():
    assert not {"torch", "umap", "distributed"} & list_imported_modules("from argv.api import *")


@pytest.mark.parametrize("name", api.__all__)
def test_every_command_takes_json(name):
    from typer.main import get_command

    from argv.cli.main import build_app

    command = get_command(build_app([name])).commands[name]
    assert any("--json" in parameter.opts for parameter in command.params)


def test_doctor_says_how_to_get_what_an_empty_cache_lacks(cli, tmp_path):
    checks = json.loads(cli("doctor", "--json", env={"ARGV_CACHE": str(tmp_path)}).stdout)["checks"]
    formatter = next(check for check in checks if check["name"] == "google-java-format")
    assert formatter["state"] == "missing"
    assert "argv doctor --install" in formatter["detail"]
    assert list(tmp_path.iterdir()) == []


def test_doctor_installs_what_the_main_job_needs():
    needed = {"JDK 8", "JDK 21", "JDK 25", "google-java-format", "sandbox"}
    assert needed <= {check.name for check in api.doctor(install=True).checks if check.state == "ok"}


def test_control_characters_in_input_are_escaped(cli):
    assert "\x1b" not in cli("lint", "gone\x1b[2J", status=2).stderr
