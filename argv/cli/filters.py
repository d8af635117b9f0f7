"""The options of the candidate filter, for every command that generates candidates."""

from collections.abc import Callable

from argv.cli.option_tables import OptionTable, with_options

# The fields of argv.generate.settings.GenerateSettings, which has the defaults: type, metavar and help.
_OPTIONS: OptionTable = {
    "config": (str, "FILE", "Filter settings: a YAML file, or ARG-V's config.properties. Flags override it."),
    "type": (str, "TYPE", "The operands that count: any (the default), integer, real, string or boolean."),
    "min_operations": (int, "N", "The minimum number of operations in a suitable method."),
    "min_conditions": (int, "N", "The minimum number of conditions in a suitable method; 1 by default."),
    "min_parameters": (int, "N", "The minimum number of parameters of a suitable method."),
    "per_file_totals": (bool, None, "Count those three over the whole file, on operands of any type."),
    "min_kept_operations": (int, "N", "The minimum number of the file's operations left in a candidate."),
    "min_kept_conditions": (
        int,
        "N",
        "The minimum number of the file's conditions that remain verbatim; 1 by default.",
    ),
    "min_kept_parameters": (
        int,
        "N",
        "The minimum number of parameters of the methods that the harness calls.",
    ),
    "min_lines": (int, "N", "The minimum number of lines in a candidate."),
    "max_lines": (
        int,
        "N",
        "The maximum number of lines in a candidate, not counting its header; 1,500 by default.",
    ),
    "per_file": (int, "N", "The maximum number of candidates from one file; 10 by default."),
    "include_tests": (bool, None, "Include test code."),
    "include_generated": (bool, None, "Include generated code."),
    "keep_clones": (bool, None, "Keep files and candidates that duplicate others."),
    "require": (list[str], "FEATURE", "Only candidates with this feature. May be repeated."),
    "forbid": (list[str], "FEATURE", "No candidates with this feature. May be repeated."),
}


def with_filter_options[Command: Callable[..., None]](command: Command) -> Command:
    """Give a typer command these options. `argv.generate.settings.split_options` reads them."""
    return with_options(command, _OPTIONS)
