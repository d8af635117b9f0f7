"""Expands imports of the project's own modules. javac resolves only those of the JDK's modules."""

import re
from collections.abc import Iterable, Mapping

from argv.java.source_parser import COMMENT_OR_LITERAL

_MODULE_IMPORT = re.compile(rf"{COMMENT_OR_LITERAL}|\bimport\s+module\s+([\w.]+)\s*;")


def read_module_imports(descriptors: Iterable[str]) -> dict[str, str]:
    """Map the name of each module in `descriptors`, texts of module-info.java, to equivalent imports."""
    imports_by_module = {}
    for descriptor in descriptors:
        code = re.sub(COMMENT_OR_LITERAL, " ", descriptor)
        if name := re.search(r"\bmodule\s+([\w.]+)\s*\{", code):
            packages = re.findall(r"\bexports\s+([\w.]+)\s*;", code)
            modules = re.findall(r"\brequires\s+transitive\s+([\w.]+)\s*;", code)
            imports_by_module[name[1]] = " ".join(
                [*(f"import {package}.*;" for package in packages), *(f"import module {m};" for m in modules)]
            )
    return imports_by_module


def expand_module_imports(text: str, imports_by_module: Mapping[str, str]) -> str:
    def expand_import(match: re.Match[str]) -> str:
        if match[1] not in imports_by_module:
            return match[0]
        if match[1] in expanded_modules:
            return ""
        expanded_modules.add(match[1])
        return _MODULE_IMPORT.sub(expand_import, imports_by_module[match[1]])

    expanded_modules: set[str] = set()
    return _MODULE_IMPORT.sub(expand_import, text) if imports_by_module and "module" in text else text
