"""The `argv` command."""

import io
import logging
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from argv import __version__, api
from argv.cli.console import print_line, print_note, show_progress
from argv.core import progress
from argv.core.errors import ArgvError
from argv.core.outcome import FAILURE_KEY
lazy from argv.java.service import JvmTerminated


class _StderrHandler(logging.Handler):
    failure_count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.failure_count += hasattr(record, FAILURE_KEY)
        print_note(record.getMessage())


_log_handler = _StderrHandler()


def _show_version(requested: bool) -> None:
    if requested:
        print_line(f"argv {__version__}")
        raise typer.Exit


def _apply_global_options(
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show the traceback of each failure.")
    ] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Turn real Java projects into finished SV-COMP tasks, with evidence for every verdict."""
    logging.getLogger("argv").setLevel(logging.DEBUG if verbose else logging.INFO)


def build_app(arguments: list[str]) -> typer.Typer:
    """Build the application with only the requested command loaded, or with all if none is requested."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_apply_global_options)
    requested = next((argument for argument in arguments if not argument.startswith("-")), None)
    for name in [requested] if requested in api.__all__ else api.__all__:
        app.command(name)(_wrap_command(getattr(import_module(f"argv.cli.{name}"), name)))
    return app


def _wrap_command(command: Callable[..., None]) -> Callable[..., None]:
    """Reserve status 1 for results. Typer would also use it for an EOFError and a closed pipe."""

    @wraps(command)
    def run_command(**options: Any) -> None:
        try:
            try:
                command(**options)
            finally:
                sys.stdout.flush()
        except (EOFError, OSError) as error:
            _exit_with_error(error)
        except typer.Exit as exit_request:
            # A failed item may be the only reason for status 1. A label that `audit` refutes has evidence.
            if exit_request.exit_code == 1 and _log_handler.failure_count and command.__name__ != "audit":
                raise typer.Exit(2) from exit_request
            raise

    return run_command


def _exit_with_error(error: Exception) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:  # the flush at exit would fail too, and change the status
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with suppress(OSError):
        if logging.getLogger("argv").isEnabledFor(logging.DEBUG):
            print_note("".join(traceback.format_exception(error)).rstrip())
        print_note(f"argv: {_describe_error(error)}")
    sys.exit(2)


def _describe_error(error: Exception) -> str:
    if isinstance(error, OSError):
        path = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        return f"{path}{error.strerror or error}"
    if isinstance(error, ArgvError) or isinstance(error, JvmTerminated):  # noqa: SIM101 (avoids the import)
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"the Python module {error.name} is not installed; `pip install .` installs argv in full"
    first_line = str(error).partition("\n")[0]
    return f"internal error: {type(error).__name__}: {first_line}; `argv -v` shows the traceback"


def main() -> None:
    logging.getLogger("argv").handlers = [_log_handler]
    logging.getLogger("argv").propagate = False
    progress.display.set(show_progress)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app(sys.argv[1:])(prog_name="argv")
    except Exception as error:
        _exit_with_error(error)
