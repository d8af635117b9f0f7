"""How many files `argv generate` turns into candidates that keep their logic, and at what cost.

python benchmarks/generate.py FOLDER [--only PROJECT...] [--y SECONDS] [--compile N] [-o OUT]

FOLDER holds one project in each of its folders. Conditions are counted in the files that were written,
without the generator's own records, and the candidates are compiled again by another JDK's javac.
"""

import argparse
import csv
import random
import re
import statistics
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from measure import measure_baseline_seconds, read_cpu_seconds

from argv import api
from argv.core.errors import InputError
from argv.core.files import find_files, read_text
from argv.generate.conditions import collect_distinct_conditions, find_condition_nodes, remove_whitespace
from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.service import close_services
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    parse_leniently,
)
from argv.java.toolchain import CURRENT_JDK

WANTED = 3  # distinct conditions

_TEST = re.compile(r"(^|/)tests?/|Tests?\.java$")
_CLASSES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_BODIES = ("class_body", "interface_body", "enum_body", "enum_body_declarations")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", metavar="PROJECT", help="take only these projects")
    parser.add_argument("--y", type=float, help="Y for the whole benchmark set; by default that of FOLDER")
    parser.add_argument("--compile", type=int, metavar="N", help="compile only this many, chosen at random")
    parser.add_argument("-o", "--out", type=Path, help="a new folder in which to keep the candidates")
    arguments = parser.parse_args()
    if arguments.out and arguments.out.exists():
        parser.error(f"{arguments.out} exists, and a resumed run would cost too little")
    folders = sorted(path for path in arguments.folder.iterdir() if path.is_dir())
    projects = [path for path in folders if not arguments.only or path.name in arguments.only]
    y = arguments.y or measure_baseline_seconds([arguments.folder])  # first, for a full heap would slow it
    with tempfile.TemporaryDirectory() as scratch:
        out, start = arguments.out or Path(scratch), read_cpu_seconds()
        result = api.generate(projects, out, jobs=1)
        memory = read_peak_megabytes()
        close_services()
        seconds = read_cpu_seconds() - start
        texts = {c.name: read_text(next(out.glob(f"java/*/{c.name}/Main.java"))) for c in result.candidates}
        files, keepers = report_yield(projects, result.candidates, texts, out)
    print(
        f"CPU: {seconds:.0f} s, {seconds / y:.1f} Y (Y = {y:.1f} s); peak memory: {sum(memory):,} MB {memory}"
    )
    print(f"per Y: {keepers * y / seconds:.0f} such candidates, from {files * y / seconds:.0f} files")
    lines = [candidate.lines for candidate in result.candidates]
    print(f"lines, header included: median {statistics.median(lines):.0f}, most {max(lines):,}")
    report_compilation(texts, arguments.compile)


def read_peak_megabytes():
    """Return the peak memory of this process and of each of its JVMs, which together form one worker."""
    children = [
        pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split()
    ]
    statuses = (Path("/proc", pid, "status").read_text() for pid in ("self", *children))
    return [int(peak) >> 10 for status in statuses for peak in re.findall(r"VmHWM:\s*(\d+)", status)]


def report_yield(projects, candidates, texts, out):
    """Print the yield, and return the numbers of files and of candidates that retain enough conditions."""
    eligible, keepers, sliced = dict(find_eligible_files(projects)), Counter(), set()
    for candidate in candidates:
        if (file := f"{candidate.origin.project}/{candidate.origin.path}") in eligible:
            classes, conditions = eligible[file]
            sliced.add(file)
            if len(conditions & find_reachable_conditions(texts[candidate.name], classes)) >= WANTED:
                keepers[file] += 1
    print(f"non-test files with {WANTED} or more distinct conditions: {len(eligible):,}")
    print(f"with a candidate that keeps {WANTED}: {len(keepers):,} ({len(keepers) / len(eligible):.1%})")
    for project in projects:
        own = [file for file in eligible if file.startswith(f"{project.name}/")]
        print(f"{sum(file in keepers for file in own):6} of {len(own):4}  {project.name}")
    print(f"candidates: {len(candidates):,}, of which {keepers.total():,} keep {WANTED}")
    with (out / "skipped.csv").open(encoding="utf-8-sig", newline="") as table:
        reasons = {row["item"]: row["reason"] for row in csv.DictReader(table)}
    reasons |= dict.fromkeys(sliced, f"its candidates keep fewer than {WANTED} conditions")
    losses = Counter(reasons.get(file, "clone") for file in eligible if file not in keepers)
    print("the other files:")
    for reason, count in losses.most_common(10):
        print(f"{count:6}  {reason}")
    return len(keepers), keepers.total()


def find_eligible_files(projects):
    """Yield each file's name, with the names of its top-level classes and its conditions."""
    for project in projects:
        for file in find_files(project, ".java"):
            path = file.relative_to(project).as_posix()
            try:
                root = parse_leniently("" if _TEST.search(path) else read_text(file))
            except InputError:
                continue
            if len(conditions := collect_distinct_conditions(root)) >= WANTED:
                yield f"{project.name}/{path}", (set(map(get_name, find_top_level_classes(root))), conditions)


def find_top_level_classes(root):
    return [node for node in get_named_children(root) if node.type in _CLASSES]


def get_name(node):
    return get_text(get_required_child(node, "name"))


def find_reachable_conditions(text, classes):
    """Return the conditions in the members of `classes` that are reachable from `main`.

    A call is matched by name and argument count. A method that only the JDK calls is not counted.
    """
    members = defaultdict(list)
    for top in find_top_level_classes(parse_leniently(text)):
        is_own = get_name(top) != "Main" and {get_name(top), get_name(top).removeprefix("Original")} & classes
        for member in iter_members(top):
            for key in get_call_keys(member):
                members[key].append((member, is_own))
    conditions, queue = set(), [("main", 1)]
    while queue:
        for member, is_own in members.pop(queue.pop(), ()):
            tests = (test for test in find_condition_nodes(member) if is_own and is_directly_in(member, test))
            conditions.update(remove_whitespace(get_text(test)) for test in tests)
            queue += iter_calls(member)
    return conditions


def iter_members(node):
    for part in get_named_children(get_required_child(node, "body") if node.type in _CLASSES else node):
        if part.type in (*_CLASSES, *_BODIES):
            yield from iter_members(part)
        else:
            yield from {part, *find_nodes(part, "method_declaration")}  # those of anonymous classes too


def is_directly_in(member, node):
    return find_enclosing(node, "method_declaration") in (member, None)


def get_call_keys(member):
    """Return the keys of the calls that execute `member`. Initializers run when their class is referenced."""
    if member.type not in ("method_declaration", "constructor_declaration"):
        return [(get_name(find_enclosing(member, *_CLASSES)), "named")]
    parameters = get_named_children(get_required_child(member, "parameters"))
    is_variadic = parameters and parameters[-1].type == "spread_parameter"
    counts = range(len(parameters) - 1, 256) if is_variadic else [len(parameters)]
    return [(get_name(member), count) for count in (*counts, "referred to")]


def iter_calls(member):
    home = find_enclosing(member, *_CLASSES)
    parents = [part for part in get_named_children(home) if part.type == "superclass"]
    parent = [get_text(name) for clause in parents for name in find_nodes(clause, "type_identifier")]
    yield from ((name, count) for name in parent for count in (0, "named"))
    yield from ((get_text(name), "named") for name in find_nodes(member, "identifier", "type_identifier"))
    for reference in find_nodes(member, "method_reference"):
        last = reference.children[-1]
        yield get_text(reference.children[0] if last.type == "new" else last), "referred to"
    for arguments in find_nodes(member, "argument_list"):
        if not is_directly_in(member, call := arguments.parent):
            continue
        if call.type == "method_invocation":
            names = [get_name(call)]
        elif call.type == "object_creation_expression":
            names = map(get_text, find_nodes(get_required_child(call, "type"), "type_identifier"))
        else:  # this(...), super(...) or an enum constant
            names = parent if get_text(call).startswith("super") else [get_name(home)]
        yield from ((name, len(get_named_children(arguments))) for name in names)


def report_compilation(texts, sample):
    chosen = random.Random(1).sample(sorted(texts), min(sample or len(texts), len(texts)))
    errors = {name: compile_program(Program.of(texts[name]), CURRENT_JDK).errors for name in chosen}
    refused = {name: found[0] for name, found in errors.items() if found}
    print(f"compile with JDK {CURRENT_JDK}'s --release 8: {len(chosen) - len(refused):,} of {len(chosen):,}")
    for name, error in refused.items():
        print(f"        {name}: {error}")


if __name__ == "__main__":
    main()
