"""Tasks on different subjects, with evidence files."""

import pytest

from argv.core.cache import get_cache_directory
from argv.core.files import write_atomically
from argv.java.program import Program
from argv.tasks.records import Evidence, Input, Lineage, Origin, TaskMetadata, TaskRecord
from argv.workflow.output_tree import build_task_files

MARKUP = '</script><img src=x onerror="document.title=1"><!--verifiers-->&amp;$title'
BODIES = {
    "Gcd": "int a = n, b = 12; while (b != 0) { int rest = a % b; a = b; b = rest; }",
    "Colour": "int red = n >> 16 & 255, green = n >> 8 & 255; double luminance = 0.3 * red + 0.6 * green;",
    "Calendar": "boolean leap = n % 4 == 0 && (n % 100 != 0 || n % 400 == 0); int days = leap ? 29 : 28;",
    "Invoice": 'java.util.Map<String, Integer> prices = new java.util.TreeMap<>(); prices.put("tax", n);',
    "Queue": "int[] ring = new int[4]; for (int head = 0; head < 9; head++) { ring[head % 4] += n; }",
    "Chess": "switch (n) { case 1: int pawn = 'p'; break; case 9: int queen = 'q'; break; }",
    "Lambda": "java.util.function.IntPredicate isPositive = value -> value > 0; isPositive.test(n);",
    "Markup": f'String page = "<b>" + n; try {{ page.charAt(n); }} catch (Exception e) {{ }} // {MARKUP}',
}


def build_task_record(name, body, safe=True, project="one", lineage=None):
    main = f"""import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {{
  public static void main(String[] args) {{
    int n = Verifier.nondetByte();
    {body}
    assert n {"<" if safe else ">"} 200;
  }}
}}
"""
    counterexample = Evidence(False, "counterexample", (Input("byte", "-7"),))
    verdicts = {"valid-assert": Evidence(True, "exhaustion", runs=256) if safe else counterexample}
    origin = Origin(project, None, None, f"src/{name}.java", "MIT")
    return TaskRecord(name, Program.of(main), TaskMetadata(origin, lineage=lineage, verdicts=verdicts))


def use_separate_vector_cache(monkeypatch, directory):
    """Share the JDKs and compiled classes of the current cache, which replaying evidence needs."""
    directory.mkdir(exist_ok=True)
    for name in ("classes", "conda", "tools"):
        (get_cache_directory() / name).mkdir(parents=True, exist_ok=True)
        if not (directory / name).exists():
            (directory / name).symlink_to(get_cache_directory() / name)
    monkeypatch.setenv("ARGV_CACHE", str(directory))


@pytest.fixture(scope="module", autouse=True)
def isolated_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        use_separate_vector_cache(patch, tmp_path_factory.getbasetemp() / "report-cache")
        yield


@pytest.fixture(scope="session")
def task_records():
    tasks = [
        build_task_record(name, body, number % 2 == 0, MARKUP if name == "Markup" else f"project{number % 3}")
        for number, (name, body) in enumerate(BODIES.items())
    ]
    return [
        *tasks,
        build_task_record(
            "Gcd_bug", BODIES["Gcd"], False, "project0", Lineage("Gcd", "bug", "wrong operator")
        ),
        build_task_record(
            "Queue_renamed",
            BODIES["Queue"].replace("ring", "v1"),
            lineage=Lineage("Queue", "rewrite", "rename"),
        ),
    ]


@pytest.fixture(scope="session")
def suite(task_records, tmp_path_factory):
    root = tmp_path_factory.mktemp("suite") / "tâches à moi"
    for name, content in build_task_files(task_records).items():
        write_atomically(root / name, content)
    return root


@pytest.fixture(scope="module")
def small_index(suite, isolated_cache, tmp_path_factory):
    """A corpus of two tasks, which is quicker to draw than the shipped one."""
    from argv import api

    root = tmp_path_factory.mktemp("corpus")
    for name, content in build_task_files(
        [build_task_record("Old", "n++;"), build_task_record("Older", "n *= n;", False)]
    ).items():
        write_atomically(root / "tasks" / name, content)
    api.index(root / "tasks", root / "index", title="Small")
    return root / "index"
