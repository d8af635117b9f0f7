import pytest

from argv.java.program import Program
from argv.verdicts.engine import EngineSettings, create_session, resolve_verdicts


def _build_source(main, members=""):
    """Return a task's source. The body of main begins at line 6."""
    return (
        "import static org.sosy_lab.sv_benchmarks.Verifier.*;\n"
        "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*;\n"
        "import org.sosy_lab.sv_benchmarks.*;\n"
        "public class Main {\n"
        f"  public static void main(String[] arguments) throws Exception {{\n{main}\n  }}\n{members}\n}}\n"
    )


@pytest.fixture(scope="session")
def source():
    return _build_source


@pytest.fixture(scope="session")
def session():
    def create_test_session(main, members="", **settings):
        return create_session(
            Program.of(_build_source(main, members)), EngineSettings(**settings), probes=True
        )

    return create_test_session


@pytest.fixture(scope="session")
def decision():
    def decide_program(main, members="", **settings):
        return resolve_verdicts(
            Program.of(_build_source(main, members)), EngineSettings(**{"search_fuel": 10**6, **settings})
        )

    return decide_program
