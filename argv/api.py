"""One function per command, with the same name. Each is imported when it is first used."""

lazy from argv.commands.audit import audit
lazy from argv.commands.compare import compare
lazy from argv.commands.crawl import crawl
lazy from argv.commands.diversity import diversity
lazy from argv.commands.doctor import doctor
lazy from argv.commands.export import export
lazy from argv.commands.features import features
lazy from argv.commands.generate import generate
lazy from argv.commands.history import history
lazy from argv.commands.index import index
lazy from argv.commands.label import label
lazy from argv.commands.lint import lint
lazy from argv.commands.localize import localize
lazy from argv.commands.mutate import mutate
lazy from argv.commands.predict import predict
lazy from argv.commands.repair import repair
lazy from argv.commands.replay import replay
lazy from argv.commands.run import run
lazy from argv.commands.score import score
lazy from argv.commands.select import select
lazy from argv.commands.transpile import transpile
lazy from argv.commands.verify import verify

__all__ = [  # noqa: RUF022 (the order of `argv --help`)
    "run",
    "crawl",
    "generate",
    "label",
    "select",
    "lint",
    "export",
    "audit",
    "replay",
    "features",
    "diversity",
    "verify",
    "score",
    "compare",
    "history",
    "mutate",
    "localize",
    "repair",
    "predict",
    "transpile",
    "index",
    "doctor",
]
