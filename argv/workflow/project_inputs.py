"""Projects as the inputs of an output directory."""

from collections.abc import Iterator
from pathlib import Path

from argv.execution.input_manifest import InputIdentity, StageRecord
from argv.execution.output import OutputDirectory
from argv.sources.lock import ProjectPin
from argv.sources.resolution import ResolvedSources
from argv.sources.source_spec import parse_source_spec

PROJECT_STAGE = "projects"


def identify_source(source: str, output: OutputDirectory) -> InputIdentity:
    """Identify a SOURCE argument, which may name many projects. Credentials are left out."""
    address = parse_source_spec(source)
    if address.kind == "local":
        return InputIdentity.from_path(address.location, output)
    return InputIdentity(repr(address), (f"{address.kind}:{address!r}",))


def identify_projects(gathered: ResolvedSources, output: OutputDirectory) -> Iterator[InputIdentity]:
    """A repository is the same input at the same branch or tag, at the same commit, or in the same lock."""
    for entry, pin in zip(gathered.entries, gathered.pins, strict=True):
        if pin.kind == "local":
            yield InputIdentity.from_path(entry.source_spec.location, output)
            continue
        repository = _get_repository(pin)
        identifiers = [f"{repository}#{entry.source_spec.ref or ''}", f"{repository}#{pin.commit}"]
        if entry.pin and entry.listed_in:
            identifiers.append(f"{repository}@{entry.listed_in.resolve().as_uri()}")
        yield InputIdentity(repr(entry.source_spec), tuple(identifiers))


def is_same_project(earlier_pin: ProjectPin, pin: ProjectPin) -> bool:
    """Compare pins alone. A relative path depends on an unknown working directory, so it is not enough."""
    if earlier_pin.kind == pin.kind == "local":
        return earlier_pin.sha256 == pin.sha256 or Path(earlier_pin.location) == Path(pin.location).resolve()
    return (_get_repository(earlier_pin), earlier_pin.commit) == (_get_repository(pin), pin.commit)


def record_skipped_projects(gathered: ResolvedSources) -> StageRecord:
    return StageRecord.from_outcomes(
        PROJECT_STAGE, [(each.source, each.why) for each in gathered.skipped_sources]
    )


def _get_repository(pin: ProjectPin) -> str:
    return pin.url.casefold() if pin.url else pin.location
