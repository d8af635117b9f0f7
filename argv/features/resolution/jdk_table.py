"""The bundled table of the JDK's public classes: a zip file with one JSON document per package.

Regenerate it with `python -m argv.features.resolution.jdk_table JDK_HOME` (JDK 17 or later).
"""

import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from io import BytesIO
from pathlib import Path
lazy import subprocess

from msgspec import Raw, json

from argv.features.resolution.declarations import (
    ClassDeclaration,
    MethodDeclaration,
    TypeParameter,
    VariableDeclaration,
)
from argv.java.resources import JAVA_SOURCE_DIRECTORY

TABLE_PATH = Path(__file__).with_name("jdk.zip")


@cache
def _open_archive() -> zipfile.ZipFile:
    return zipfile.ZipFile(
        BytesIO(TABLE_PATH.read_bytes())
    )  # in memory, so forked workers share no file offset


@cache
def list_packages() -> frozenset[str]:
    return frozenset(_open_archive().namelist())


@cache
def _load_package(name: str) -> dict[str, Raw]:
    return json.decode(_open_archive().read(name), type=dict[str, Raw])


def find_jdk_declaration(package: str, name: str) -> ClassDeclaration | None:
    raw = _load_package(package).get(name) if package in list_packages() else None
    return None if raw is None else json.decode(raw, type=ClassDeclaration)


def build_table(jdk_home: Path) -> bytes:
    lister_path = str(JAVA_SOURCE_DIRECTORY / "jdk_table/JdkApiPrinter.java")
    command = [str(jdk_home / "bin/java"), "--add-modules=ALL-SYSTEM", lister_path]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    classes = _read_listing(listing.splitlines())
    by_package: dict[str, dict[str, ClassDeclaration]] = defaultdict(dict)
    for name, declaration in sorted(classes.items()):
        outer, _, inner = name.rpartition("$")
        if not outer:
            package, _, simple = name.rpartition(".")
            by_package[package][simple] = declaration
        elif outer in classes:
            classes[outer].members[inner] = declaration
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for package, members in by_package.items():
            content = json.encode(members, order="deterministic")
            archive.writestr(zipfile.ZipInfo(package), content, zipfile.ZIP_DEFLATED, 9)
    return buffer.getvalue()


def _read_listing(lines: Iterable[str]) -> dict[str, ClassDeclaration]:
    classes, owner = {}, ClassDeclaration("class")
    for line in lines:
        kind, name, modifier_text, variables, type_text = line.split("\t")
        modifiers = tuple(modifier_text.split())
        types = tuple(VariableDeclaration(text) for text in type_text.replace("$", ".").split(";") if text)
        bounded_variables = [text.split("&") for text in variables.replace("$", ".").split(";") if text]
        type_parameters = tuple(
            TypeParameter(variable, tuple(bounds)) for variable, *bounds in bounded_variables
        )
        if kind == "field":
            owner.fields[name] = VariableDeclaration(types[0].type, modifiers)
        elif kind in ("method", "varargs"):
            modifiers += (kind,) if kind == "varargs" else ()
            overloads = owner.methods.setdefault(name, [])
            overloads.append(MethodDeclaration(types[0].type, types[1:], modifiers, type_parameters))
            overloads.sort(key=json.encode)  # reflection lists them in no fixed order
        else:
            owner = classes[name] = ClassDeclaration(kind, modifiers, type_parameters, types)
    return classes


if __name__ == "__main__":
    TABLE_PATH.write_bytes(build_table(Path(sys.argv[1])))
