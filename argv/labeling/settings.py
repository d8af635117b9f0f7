"""The settings of the label stage, resolved once against the installed tools."""

from msgspec import Struct

from argv.core.errors import InputError, SetupError, require_at_least
from argv.core.outcome import DEFAULT_SEED
from argv.java.formatter import ensure_formatter_jar, read_formatter_version
from argv.java.sandbox import require_sandbox
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK, ensure_jdk
from argv.jbmc.installation import get_jbmc_version
from argv.oracles.settings import OracleSettings
from argv.verdicts.runs import EngineSettings

DEFAULT_PATHS, MAX_PATHS = 30_000, 1_000_000


def resolve_engine_settings(
    seed: int = DEFAULT_SEED, jbmc: bool | None = None, sandbox: bool = True
) -> EngineSettings:
    """With `jbmc` None, JBMC is used if it is installed. What is asked for and missing is a SetupError."""
    has_jbmc = jbmc is not False and get_jbmc_version() is not None
    if jbmc and not has_jbmc:
        raise SetupError("--jbmc: JBMC is not installed; `argv doctor --jbmc` installs it on Debian")
    if sandbox:
        require_sandbox()
    return EngineSettings(seed=seed, jbmc=has_jbmc, sandboxed=sandbox)


class LabelSettings(Struct, frozen=True):
    engine: EngineSettings = EngineSettings()
    paths: int = DEFAULT_PATHS  # about how many combinations of inputs the bounds allow
    formatter: str | None = None  # a jar of google-java-format
    oracles: OracleSettings = OracleSettings()

    def __post_init__(self) -> None:
        require_at_least("--paths", self.paths, 2)
        if self.paths > MAX_PATHS:
            raise InputError(f"--paths must be at most {MAX_PATHS}, not {self.paths}")

    def get_tool_versions(self) -> dict[str, str | list[str] | None]:
        """The versions that an evidence file records. JBMC's is None when it is off."""
        return {
            "jdks": [ensure_jdk(major).version for major in (OLDEST_JDK, CURRENT_JDK)],
            "formatter": read_formatter_version(ensure_formatter_jar(self.formatter)),
            "jbmc": get_jbmc_version() if self.engine.jbmc else None,
        }
