"""Options that several commands share as a set, and take as `**options`."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from typer import Option

type OptionTable = Mapping[str, tuple[type, str | None, str]]  # by name: type, metavar and help


def with_options[Command: Callable[..., None]](command: Command, options: OptionTable) -> Command:
    """Give a typer command these options. One that the user does not give is None."""
    declared = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
    parameters = [*declared, *(_build_parameter(name, *details) for name, details in options.items())]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _build_parameter(name: str, kind: Any, metavar: str | None, description: str) -> inspect.Parameter:
    option = Option("--" + name.replace("_", "-"), metavar=metavar, help=description, show_default=False)
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
