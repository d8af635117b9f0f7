"""Find library methods without a JBMC model. JBMC treats such a call as a no-op with an arbitrary result."""

import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from argv.java.classfile import ClassFile, MemberReference, read_classes, resolve_library_references
from argv.java.verifier import PACKAGE
from argv.jbmc.installation import Jbmc

# A no-op is an adequate model of these.
_NO_OP_OWNERS = (PACKAGE, "java.io.PrintStream")


def find_unmodeled_calls(jbmc: Jbmc, classes: Mapping[str, bytes]) -> list[str]:
    """Return the methods, such as `java.util.List.add`, that `classes` call and JBMC has no model of."""
    missing = {
        f"{targets[0].owner}.{reference.name}"
        for reference, targets in resolve_library_references(read_classes(classes.values())).items()
        if reference.descriptor.startswith("(")
        and not reference.owner.startswith(("[", *_NO_OP_OWNERS))
        and not any(_is_modeled(jbmc, target) for target in targets)
    }
    return sorted(missing)


def _is_modeled(jbmc: Jbmc, method: MemberReference) -> bool:
    if (model := _load_model(jbmc, method.owner)) is None:
        return False
    if (member := model.find_member(method.name, method.descriptor)) is None:
        return any(_is_modeled(jbmc, method._replace(owner=parent)) for parent in model.supertypes)
    operands = (instruction.operand for instruction in model.decode_instructions(member))
    return not any(
        isinstance(operand, MemberReference) and operand.name == "notModelled" for operand in operands
    )


@cache
def _load_model(jbmc: Jbmc, name: str) -> ClassFile | None:
    for model_path in jbmc.models:
        root: Path | zipfile.Path = model_path if model_path.is_dir() else zipfile.Path(model_path)
        if (file := root / f"{name.replace('.', '/')}.class").is_file():
            return ClassFile(file.read_bytes())
    return None
