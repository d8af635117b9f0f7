"""The fraction of a project's files that `argv generate` loses to syntax or lowering.

python benchmarks/newer_java.py DIRECTORY... [--per-file N] [--list]

Each DIRECTORY is one project; its tests are not counted. A file is affected if it does not parse, if its
slice does not compile, or if it has a newer construct that is replaced or a call to an undeclared method of a
project class, such as one that Lombok generates. Compile errors count even where a missing library causes
them. An affected file is lost if it gives no candidate, and degraded otherwise.
"""

import argparse
import csv
import json
import tempfile
from functools import partial
from itertools import groupby
from pathlib import Path

from argv import api
from argv.core.errors import InputError
from argv.core.files import find_files, read_text
from argv.features.resolution.library import ParsedSource
from argv.generate.batches import create_batches
from argv.generate.codebase import Codebase, ListedFile
from argv.generate.rewriting.errors import NEWER_THAN_JAVA_8
from argv.generate.rewriting.members import RewrittenMember, try_rewrite_member
from argv.generate.scan import FileScanJob, FileScanResult, is_test, read_source, scan_file
from argv.generate.settings import GenerateSettings
from argv.generate.specifications.catalog import UnitTestIndex
from argv.generate.types import get_ancestors, get_class_symbol
from argv.java.syntax import find_nodes, get_required_child, get_text
from argv.sources.project import Project
from argv.tasks.records import Replacement

FAILURE_REASONS = (
    "syntax error",
    "internal error",
    "javac failed",
    "compile",
    "javalang",
    "to be cut",
    "could not",
    "lowered",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directories", nargs="+", type=Path, metavar="DIRECTORY")
    parser.add_argument("--per-file", type=int, default=1, metavar="N", help="most candidates from one file")
    parser.add_argument("--list", action="store_true", help="print each affected file and its cause")
    arguments = parser.parse_args()
    for directory in arguments.directories:
        report_project(directory, arguments.per_file, arguments.list)


def report_project(directory, per_file, lists_files):
    files = {str(file.relative_to(directory)): read_text(file) for file in find_files(directory, ".java")}
    files = {path: text for path, text in files.items() if not is_test(path, text)}
    skip_rows, causes = run_generate(directory, per_file)
    causes |= find_unlowered_constructs(directory, files)
    causes |= {
        path: f"{row['reason']}: {row['detail']}"
        for path, row in skip_rows.items()
        if any(reason in row["reason"] for reason in FAILURE_REASONS)
    }
    lost_count = len(causes.keys() & skip_rows.keys())
    rejected_count = sum(not is_accepted_by_features(text) for text in files.values())
    print(
        f"{directory.name}: {len(files)} files, {len(files.keys() - skip_rows.keys())} with a candidate; "
        f"lost {lost_count} ({lost_count / max(len(files), 1):.1%}), degraded {len(causes) - lost_count}, "
        f"rejected by features {rejected_count}"
    )
    for path, cause in sorted(causes.items()) if lists_files else ():
        print(f"  {'lost' if path in skip_rows else 'degraded'} {path}: {cause}")


def run_generate(directory, per_file):
    """Return the rows of skipped.csv, and the statements that were replaced for a compile error, by path."""
    with tempfile.TemporaryDirectory() as output_directory:
        api.generate([directory], output_directory, jobs=1, per_file=per_file, keep_clones=True)
        with Path(output_directory, "skipped.csv").open(encoding="utf-8-sig", newline="") as table:
            skip_rows = {
                row["item"].removeprefix(f"{directory.resolve().name}/"): row for row in csv.DictReader(table)
            }
        documents = [json.loads(file.read_text()) for file in Path(output_directory).glob("evidence/*.json")]
    return skip_rows, {
        document["origin"]["path"]: f"{row['why']}: {row['original']}"
        for document in documents
        for row in document["slice"]["replaced"]
        if "compile" in row["why"]
    }


def find_unlowered_constructs(directory, paths):
    """Return one cause for each file with conditions in which a construct is replaced or unresolved."""
    scans = {path: scan_file(FileScanJob(str(directory), path, "", GenerateSettings())) for path in paths}
    scans = {path: scan for path, scan in scans.items() if isinstance(scan, FileScanResult)}
    listing = [ListedFile(path, scan.classes, scan.parents) for path, scan in scans.items()]
    suitable_paths = [path for path, scan in scans.items() if not scan.unsuitable]
    project = Project(directory.name, str(directory), files=dict.fromkeys(scans, ""))
    causes = {}
    for visible_files, batches in groupby(
        create_batches(project, listing, suitable_paths, GenerateSettings(), UnitTestIndex(())),
        lambda batch: batch.listing,
    ):
        codebase = Codebase(partial(read_source, str(directory)), visible_files)
        origins = (path for batch in batches for path, _ in batch.origins)
        causes |= {path: cause for path in origins if (cause := next(iter_causes(codebase, path), None))}
    return causes


def iter_causes(codebase, path):
    file = codebase.load_file(path)
    if file.root.has_error:
        yield "the lowered text does not parse"
    for member, node in file.nodes.items():
        rewritten = None if member.is_class else try_rewrite_member(codebase, member, node, None)
        if rewritten == NEWER_THAN_JAVA_8:
            yield f"{NEWER_THAN_JAVA_8}: {member.name}"
        for placeholder in rewritten.placeholders if isinstance(rewritten, RewrittenMember) else ():
            if isinstance(placeholder, Replacement) and placeholder.why == NEWER_THAN_JAVA_8:
                yield f"{NEWER_THAN_JAVA_8}: {placeholder.original}"
    for call in find_nodes(file.root, "method_invocation"):
        receiver, name = call.child_by_field_name("object"), get_text(get_required_child(call, "name"))
        owner = get_class_symbol(file.get_attributes(receiver).type) if receiver else None
        if owner and owner.path and not file.get_attributes(call).symbol:
            ancestors = get_ancestors(owner)
            is_complete = all(
                type_.kind != "missing" for parent in ancestors for type_ in parent.related_types
            )
            members = (member for parent in ancestors for member in codebase.get_outline(parent).members)
            if is_complete and all(member.name != name for member in members):
                yield f"undeclared method: {owner.name}.{name}"


def is_accepted_by_features(text):
    try:
        ParsedSource(text)
    except InputError:
        return False
    return True


if __name__ == "__main__":
    main()
