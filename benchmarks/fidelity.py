"""Whether the candidates in which nothing is recorded as replaced behave as their original classes do.

python benchmarks/fidelity.py PROJECT... [--runs N] [-o OUT]

Each PROJECT is a directory of Java sources that need only the JDK; files that javac rejects are left out.
The harness of each candidate runs in the sandbox against the candidate's classes and against the original
ones, on the same inputs. The class of a thrown exception, the results, and the final state of the receivers
and arguments must be equal. The exit status is 1 if they are not.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from argv import api
from argv.core.files import find_files, read_text
from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.sandbox import build_sandbox_command
from argv.java.service import close_services
from argv.java.toolchain import CURRENT_JDK, ensure_jdk

_EXPORT_OPTIONS = [
    f"--add-exports=java.base/jdk.internal.org.objectweb.asm{package}=ALL-UNNAMED"
    for package in ("", ".commons", ".tree")
]
# With hashCode=2, all identity hashes are equal, so they cause no difference.
_JVM_OPTIONS = ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.awt.headless=true"]
_JVM_OPTIONS += ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2"]
_EXCLUDED_PATH = re.compile(r"(^|/)tests?/|(module|package)-info\.java$")
_ERROR_PATH = re.compile(r"^(.+\.java):\d+: error", re.MULTILINE)
_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("projects", type=Path, nargs="+", metavar="PROJECT")
    parser.add_argument("--runs", type=int, default=100, help="the number of runs of each candidate")
    parser.add_argument("-o", "--out", type=Path, help="a directory in which to keep the candidates")
    arguments = parser.parse_args()
    totals = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        driver = Path(scratch, "driver")
        sources = sorted(Path(__file__).with_name("differential").glob("*.java"))
        ensure_jdk(CURRENT_JDK).compile_sources(sources, driver, _EXPORT_OPTIONS).check_returncode()
        for project in arguments.projects:
            directory = Path(scratch, "projects", project.name)
            output_directory = arguments.out / project.name if arguments.out else directory / "out"
            counts = measure_project(project, output_directory, directory, driver, arguments.runs)
            print(f"{project.name}: {format_counts(counts)}")
            totals.update(counts)
    print(f"total: {format_counts(totals)}")
    return int(totals["different"] > 0)


def format_counts(counts):
    return ", ".join(f"{count:,} {label}" for label, count in counts.items())


def measure_project(project, output_directory, directory, driver, run_count):
    """Print each difference, and return the numbers of candidates by outcome."""
    candidates = api.generate(project, output_directory, jobs=1).candidates
    counts = Counter({"candidates": len(candidates), "compared": 0, "different": 0})
    originals, requests = directory / "originals", {}
    compile_project(project, originals)
    for candidate in candidates:
        record = json.loads(read_text(output_directory / "evidence" / f"{candidate.name}.json"))["slice"]
        if record["replaced"]:
            counts["with replacements"] += 1
            continue
        text = read_text(next(output_directory.glob(f"java/*/{candidate.name}/Main.java")))
        classes = compile_program(Program.of(text)).classes
        names = map_class_names(classes, [project / path for path in record["files"]], originals)
        if names is None:
            counts["without original classes"] += 1
            continue
        class_directory = directory / "candidates" / candidate.name
        class_directory.mkdir(parents=True)
        for name, code in classes.items():
            (class_directory / f"{name}.class").write_bytes(code)
        requests[candidate.name] = "\t".join([str(class_directory), *map("=".join, names.items())])
    close_services()
    replies = run_driver(driver, directory, list(requests.values()), run_count)
    for name, (compared_runs, difference) in zip(requests, replies, strict=True):
        counts["compared" if compared_runs or difference else "without a complete run"] += 1
        counts["runs"] += compared_runs
        if difference:
            counts["different"] += 1
            print(f"  {name}: {difference}")
    return counts


def compile_project(project, class_directory):
    """Compile the sources of `project`, leaving out those that javac rejects."""
    sources = {
        str(file)
        for file in find_files(project, ".java")
        if not _EXCLUDED_PATH.search(file.relative_to(project).as_posix())
    }
    options = ["-nowarn", "-Xmaxerrs", "100000", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    while (
        result := ensure_jdk(CURRENT_JDK).compile_sources(sorted(sources), class_directory, options)
    ).returncode:
        rejected = sources.intersection(_ERROR_PATH.findall(result.stderr))
        if not rejected:
            sys.exit(f"javac failed on {project}: {result.stderr[-500:]}")
        sources -= rejected


def map_class_names(classes, files, originals):
    """Return the original internal name of each top-level class, or None if one is missing or ambiguous."""
    packages = {(match[1] if (match := _PACKAGE.search(read_text(file))) else "") for file in files}
    names = {}
    for name in sorted({name.partition("$")[0] for name in classes} - {"Main", "Backport"}):
        paths = [
            Path(*package.split("."), simple_name)
            for package in packages
            for simple_name in {name, name.removeprefix("Original")}
        ]
        matches = [path for path in paths if (originals / f"{path}.class").exists()]
        if len(matches) != 1:
            return None
        names[name] = matches[0].as_posix()
    return names


def run_driver(driver, directory, requests, run_count):
    """Return the number of compared runs and the first difference for each of `requests`."""
    jdk, replies = ensure_jdk(CURRENT_JDK), []
    command = [jdk.java, *_JVM_OPTIONS, *_EXPORT_OPTIONS, "-cp", str(driver), "Differential"]
    command = build_sandbox_command(
        [*command, str(directory / "originals"), str(run_count)], readable=[jdk.prefix, driver, directory]
    )
    while len(replies) < len(requests):
        process = subprocess.run(
            command, input="\n".join(requests[len(replies) :]), capture_output=True, text=True, env={}
        )
        if not process.stdout:
            sys.exit(f"the driver exited with status {process.returncode}: {process.stderr[-500:]}")
        replies += [line.split("\t") for line in process.stdout.splitlines()]
    return [(int(compared_runs), difference) for compared_runs, difference in replies]


if __name__ == "__main__":
    sys.exit(main())
