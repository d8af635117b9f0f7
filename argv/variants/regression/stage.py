"""The stage of `argv compare` and `argv history`: compare the changed methods of one file."""

from collections.abc import Mapping

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.generate.slicing.state import SlicingError
from argv.java.service import JavaError
from argv.labeling.settings import LabelSettings
from argv.sources.versions import SourceVersion, VersionReader
from argv.tasks.records import Lineage
from argv.variants.regression.changes import find_renamed_class
from argv.variants.regression.comparison import ComparisonOutcome, MethodComparator
from argv.variants.regression.harness import ComparisonHarnessFactory
from argv.variants.regression.hints import ArgumentList
from argv.variants.regression.slicing import VersionSlice, VersionSlicer


class FileChange(Struct, frozen=True):
    """The methods to compare in one file, by signature."""

    old_path: str
    new_path: str
    signatures: tuple[str, ...]


class ComparisonJob(Struct, frozen=True):
    old: SourceVersion
    new: SourceVersion
    change: FileChange
    lineage: Lineage
    test_arguments: tuple[ArgumentList, ...]
    settings: LabelSettings


def compare_file(job: ComparisonJob) -> list[ComparisonOutcome]:
    """Return the outcome for each of `job.change.signatures`."""
    change, old_reader, new_reader = job.change, VersionReader(job.old), VersionReader(job.new)
    new_class_names = {}
    if change.old_path != change.new_path:
        new_class_names = find_renamed_class(
            old_reader.read_text(change.old_path), new_reader.read_text(change.new_path)
        )
    factories = {signature: ComparisonHarnessFactory() for signature in change.signatures}
    new_slices = _slice_methods(new_reader, change.new_path, {}, factories)
    factories = {
        key: factory for key, factory in factories.items() if not isinstance(new_slices[key], Skipped)
    }
    old_slices = _slice_methods(old_reader, change.old_path, new_class_names, factories) if factories else {}
    outcomes = []
    for signature in change.signatures:
        new = new_slices[signature]
        old = old_slices.get(signature, new)
        if isinstance(old, VersionSlice) and isinstance(new, VersionSlice):
            outcomes.append(_compare_slices(job, signature, old, new, factories[signature].observes_result))
        else:
            outcomes.append(ComparisonOutcome("undecided", skip=old if isinstance(old, Skipped) else None))
    return outcomes


def _slice_methods(
    reader: VersionReader,
    path: str,
    new_class_names: Mapping[str, str],
    factories: Mapping[str, ComparisonHarnessFactory],
) -> dict[str, VersionSlice | Skipped]:
    try:
        slicer = VersionSlicer(reader, path, factories, new_class_names)
        return {
            signature: slicer.slice_method(signature, factory) for signature, factory in factories.items()
        }
    except RecursionError:
        return dict.fromkeys(factories, Skipped("nested too deeply"))
    except JavaError as error:
        return dict.fromkeys(factories, Skipped("javac failed", " ".join(str(error).split()[:12])))


def _compare_slices(
    job: ComparisonJob, signature: str, old: VersionSlice, new: VersionSlice, observes_result: bool
) -> ComparisonOutcome:
    class_name, method_name = signature.partition("(")[0].split(".")[-2:]
    name = f"{class_name}_{'new' if method_name == class_name else method_name}"
    try:
        comparator = MethodComparator(name, old, new, job.lineage, job.settings)
        return comparator.compare_versions(job.test_arguments, observes_result)
    except SlicingError as error:
        return ComparisonOutcome("undecided", skip=Skipped(*error.args))
    except InputError as error:
        return ComparisonOutcome("undecided", skip=Skipped("the merged versions do not compile", str(error)))
