"""The options and the usage line of the commands that query a language model."""

from collections.abc import Callable
from typing import Annotated

from typer import Option

from argv.cli.console import format_count, print_line
from argv.cli.option_tables import OptionTable, with_options
lazy from argv.llm.messages import ModelUsage

_URL_HELP = "The base URL of an OpenAI-compatible server. Its key is read from ARGV_LLM_API_KEY."

Llm = Annotated[str | None, Option(metavar="MODEL", help="The language model to query; needs --llm-url.")]
LlmUrl = Annotated[str | None, Option(metavar="URL", help=_URL_HELP)]
RequiredLlmUrl = Annotated[str, Option(metavar="URL", help=_URL_HELP)]

_LLM_OPTIONS: OptionTable = {
    "llm_max_tokens": (int, "N", "The maximum number of tokens in one reply (2,048)."),
    "llm_budget": (int, "N", "Send no more requests after N tokens (1,000,000)."),
    "llm_temperature": (float, "T", "The sampling temperature (0)."),
    "llm_timeout": (float, "SECONDS", "The timeout of one request (600)."),
}


def with_llm_options[Command: Callable[..., None]](command: Command) -> Command:
    return with_options(command, _LLM_OPTIONS)


def print_usage(usage: ModelUsage | None) -> None:
    if usage:
        print_line(
            f"{usage.model}: {format_count(usage.requests, 'request')} ({usage.cached_requests:,} cached), "
            f"{usage.prompt_tokens:,} prompt tokens, {usage.completion_tokens:,} completion tokens"
            + "".join(f"; {count:,} x {outcome}" for outcome, count in usage.outcomes.items())
        )
