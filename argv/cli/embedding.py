"""Options of the commands that embed."""

from typing import Annotated, Literal

from typer import Option

Model = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="CodeRankEmbed, nomic-embed-code, MiniLM, or any sentence-transformers name or directory. "
        "By default CodeRankEmbed, or MiniLM if that or a corpus for it is unavailable.",
    ),
]
Corpus = Annotated[
    list[str] | None,
    Option(
        metavar="DIR", help="A checkout, index or file of vectors instead of SV-COMP 2026. May be repeated."
    ),
]
Strategy = Annotated[
    Literal["balanced", "rank", "greedy", "random"],
    Option(case_sensitive=False, help="How to choose; rank is the published method."),
]
Reject = Annotated[
    str | None, Option(metavar="FILE", help="Names of tasks to reject. They are replaced; the others stay.")
]
Quota = Annotated[
    list[str] | None,
    Option(metavar="FEATURE=N", help="Choose at least N tasks that execute this feature. May be repeated."),
]
Exponent = Annotated[float, Option("-s", "--exponent", metavar="S", help="The energy exponent, at least 0.")]
Text = Annotated[
    Literal["code", "raw"],
    Option(case_sensitive=False, help="Embed the code alone, or the files as they are."),
]
Unit = Annotated[
    Literal["task", "main", "file"],
    Option(
        case_sensitive=False, help="What gets a vector: a whole task, its Main.java, or each of its files."
    ),
]
