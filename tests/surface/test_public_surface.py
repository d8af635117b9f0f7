"""The names that users rely on. released.txt lists those of 0.3.0; later versions may only add to them."""

import inspect
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import msgspec.inspect
import pytest
from typer.main import get_command

from argv import api
from argv.benchexec.batches import _BatchMetadata
from argv.cli.main import build_app
from argv.embeddings.context import _ModelRecord
from argv.execution.output import _Manifest
from argv.features.index_statistics import IndexStatistics
from argv.report.page import _VerifierResults
from argv.sources.lock import ProjectLockFile
from argv.tasks.evidence import EvidenceFile
from argv.workflow.lock import RunLock

RELEASED_NAMES = Path(__file__).with_name("released.txt").read_text().splitlines()
STORED_FORMATS = {
    "evidence": EvidenceFile,
    "run.lock": RunLock,
    "projects.lock": ProjectLockFile,
    "index": IndexStatistics,
    "manifest": _Manifest,
    "model": _ModelRecord,
    "batch": _BatchMetadata,
    "tables": _VerifierResults,
}
DOCUMENTED_NAMES = (
    "argv.core.errors:ArgvError",
    "argv.features.codebook:FEATURES",
    "argv.features.finder:features_of",
    "argv.java.program:Program.of",
    "argv.selection:delta_energy",
    "argv.selection:select",
    "argv.selection:total_energy",
    "argv.selection:vendi_score",
    "argv.tasks.licences:ACCEPTABLE",
)


def list_keys(type_info, prefix):
    """Yield the dotted path of each JSON key, with the attribute's name where that differs."""
    for field in getattr(type_info, "fields", ()):
        path = f"{prefix}.{field.encode_name}"
        yield path if field.name == field.encode_name else f"{path} as {field.name}"
        yield from list_keys(field.type, path)
    children = [getattr(type_info, name, None) for name in ("item_type", "value_type")]
    for child in (*children, *getattr(type_info, "types", ()), *getattr(type_info, "item_types", ())):
        if child is not None:
            yield from list_keys(child, prefix)


def list_public_names():
    for name in api.__all__:
        for option in get_command(build_app([name])).commands[name].params:
            flags = (flag for flag in (*option.opts, *option.secondary_opts) if flag.startswith("-"))
            yield from (f"flag {name} {flag}" for flag in flags)
        function = getattr(api, name)
        for index, parameter in enumerate(inspect.signature(function).parameters.values()):
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                yield f"parameter {name} {parameter.name} at {index}"
            elif parameter.kind is parameter.KEYWORD_ONLY:
                yield f"parameter {name} {parameter.name}"
        yield from list_keys(msgspec.inspect.type_info(get_type_hints(function)["return"]), f"json {name}")
    for name, record_type in STORED_FORMATS.items():
        yield from list_keys(msgspec.inspect.type_info(record_type), f"stored {name}")


def test_flags_parameters_and_keys_of_the_release_remain():
    assert len(RELEASED_NAMES) > 500
    assert sorted(set(RELEASED_NAMES) - set(list_public_names())) == []


@pytest.mark.parametrize("name", DOCUMENTED_NAMES)
def test_documented_python_names_remain(name):
    module_name, _, attribute_path = name.partition(":")
    value = import_module(module_name)
    for attribute in attribute_path.split("."):
        value = getattr(value, attribute)
    assert value
