"""The filter settings for methods and candidates, and their configuration files."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from argv.core.errors import InputError, require_at_least
from argv.core.files import StrPath, read_text, read_yaml
from argv.features.codebook import resolve_names

OperandType = Literal["any", "integer", "real", "string", "boolean"]

_TYPE_LETTERS = {"x": "any", "i": "integer", "r": "real", "s": "string", "b": "boolean"}
_ARGV_NAMES = {
    "minexpr": "min_operations",
    "minifstmt": "min_conditions",
    "minparams": "min_parameters",
    "simplifyfilter": "per_file_totals",
    "mintypeexpr": "min_kept_operations",
    "mintypecond": "min_kept_conditions",
    "mintypeparams": "min_kept_parameters",
}
# These select projects and directories in ARG-V; argv takes those from the command line.
_IGNORED_ARGV_KEYS = (
    *("csv", "projectcount", "minloc", "maxloc", "downloaddir", "benchmarkdir"),
    *("transformall", "target", "verifier", "debug", "debuglevel"),
)
_PROPERTY = re.compile(r"^[ \t]*([^\s#!=:]+)[ \t]*[=: \t][ \t]*(.*?)[ \t]*$", re.MULTILINE)


class GenerateSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The `min_` counts are of operands of `type` in one method, with the file's methods that it calls."""

    type: OperandType = "any"
    min_operations: int = 0
    min_conditions: int = 1
    min_parameters: int = 0
    per_file_totals: bool = False  # count over the whole file, and operands of any type
    min_kept_operations: int = 0
    min_kept_conditions: int = 1
    min_kept_parameters: int = 0
    min_lines: int = 0
    max_lines: int = 1500
    per_file: int = 10
    include_tests: bool = False
    include_generated: bool = False
    keep_clones: bool = False
    require: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if name.startswith("min_"):
                require_at_least(name, getattr(self, name), 0)
        require_at_least("per_file", self.per_file, 1)
        require_at_least("max_lines", self.max_lines, max(self.min_lines, 1))


def load_settings(config: StrPath | None = None, **overrides: Any) -> GenerateSettings:
    """Merge the defaults, then `config` (YAML or ARG-V's config.properties), then the `overrides` that are
    set.
    """
    explicit_overrides = {name: value for name, value in overrides.items() if value not in (None, [], ())}
    values = {**(_read_config(config) if config else {}), **_normalize_settings(explicit_overrides, "")}
    try:
        return msgspec.convert(values, GenerateSettings, strict=False)
    except msgspec.ValidationError as error:
        error_prefix = f"{config}: " if config else ""
        raise InputError(error_prefix + str(error).replace(" - at `$.", " for `")) from error


def split_options(options: Mapping[str, Any]) -> tuple[GenerateSettings, dict[str, Any]]:
    """Split a command's keyword arguments into the filter settings and the remaining arguments."""
    names = ("config", *GenerateSettings.__struct_fields__)
    filter_options = {name: value for name, value in options.items() if name in names}
    return load_settings(**filter_options), {
        name: value for name, value in options.items() if name not in names
    }


def _read_config(config: StrPath) -> dict[str, Any]:
    if Path(config).suffix.lower() == ".properties":
        pairs = _PROPERTY.findall(read_text(config))
        values = {key: value for key, value in pairs if value and key.lower() not in _IGNORED_ARGV_KEYS}
    else:
        values = read_yaml(config) or {}
    if not isinstance(values, dict):
        raise InputError(f"{config}: expected settings such as `min_conditions: 3`")
    return _normalize_settings(values, f"{config}: ")


def _normalize_settings(values: dict[Any, Any], error_prefix: str) -> dict[str, Any]:
    field_names, result = GenerateSettings.__struct_fields__, {}
    for key, value in values.items():
        name = re.sub(r"[- ]", "_", str(key).strip().lower())
        name = _ARGV_NAMES.get(name, name)
        if name not in field_names:
            nearest = difflib.get_close_matches(name, field_names, n=1, cutoff=0)[0]
            raise InputError(f"{error_prefix}unknown setting {key!r}; the nearest is {nearest}")
        if value is not None:
            result[name] = _normalize_value(name, value, error_prefix)
    return result


def _normalize_value(name: str, value: Any, error_prefix: str) -> Any:
    if name in ("require", "forbid") and isinstance(value, str | list | tuple):
        items = [value] if isinstance(value, str) else value
        names = [part.strip() for text in items for part in re.split("[,;]", str(text)) if part.strip()]
        return resolve_names(names) if names else ()
    if name != "type":
        return value
    type_text = str(value).strip().lower()
    if (
        operand_type := _TYPE_LETTERS.get(type_text, type_text.removesuffix("s"))
    ) not in _TYPE_LETTERS.values():
        raise InputError(
            f"{error_prefix}type must be one of {', '.join(_TYPE_LETTERS.values())}, not {value!r}"
        )
    return operand_type
