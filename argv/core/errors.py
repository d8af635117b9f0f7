"""Errors that terminate a command with a one-line message."""


class ArgvError(Exception):
    """An error that the user can fix. The message states the cause and, if known, the fix."""


class InputError(ArgvError, ValueError):
    """An argument or a file is invalid. Inside a stage, only the current item is skipped."""


class SetupError(ArgvError):
    """A system dependency is missing. Inside a stage it aborts the run, because every item would fail."""


def require_at_least(name: str, value: float, minimum: float) -> None:
    if not value >= minimum:
        raise InputError(f"{name} must be at least {minimum}, not {value}")
