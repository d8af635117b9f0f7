"""The soundness screen: selects the programs on which JBMC is sound, and prepares their class files.

JBMC's success alone is often not a proof. Three modules make it one. `rules` rejects a program that can
reach anything not known to be modeled exactly. `library` replaces JDK calls by our own models, which are
tested against the JDK. `rewriting` replaces bytecode that JBMC misinterprets by equivalent bytecode that it
interprets correctly.
"""

from collections.abc import Mapping

from argv.jbmc.screen.reachability import ProgramBytecode
from argv.jbmc.screen.rewriting import rewrite_classes
from argv.jbmc.screen.rules import find_rule_violations

# The screen compensates for the bugs of this version. Other versions may have different bugs.
TESTED_JBMC = "6.6.0"


def find_soundness_violation(classes: Mapping[str, bytes]) -> str | None:
    """Return why JBMC may be unsound on `classes`, as compiled by JDK 8, or None if they pass."""
    return next(find_rule_violations(ProgramBytecode(classes)), None)


def prepare_classes_for_proof(classes: Mapping[str, bytes], *, assertions: bool = True) -> dict[str, bytes]:
    """Return the class files to pass to JBMC instead of `classes`, which passed the screen."""
    return rewrite_classes(ProgramBytecode(classes), assertions)
