from typing import Annotated

from typer import Option

from argv import api
from argv.cli.console import print_json, print_line, print_table
from argv.cli.options import Json


def doctor(
    install: Annotated[bool, Option("--install", help="Install the required tools now.")] = False,
    jbmc: Annotated[bool, Option("--jbmc", help="Install Debian's JBMC into the cache.")] = False,
    json: Json = False,
) -> None:
    """Show what is installed, what is missing and how to get it."""
    result = api.doctor(install=install, jbmc=jbmc)
    if json:
        print_json(result)
        return
    rows = [(check.name, check.state, check.needed_for, check.detail) for check in result.checks]
    print_table(("Tool", "State", "Needed for", "Details"), rows)
    print_line(f"Cache: {result.cache}")
