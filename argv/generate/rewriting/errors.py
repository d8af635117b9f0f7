"""The reasons why code is replaced."""

MISSING_LIBRARY = "missing library"
OUTSIDE_ALLOWLIST = "outside the JDK allow-list"
NEWER_THAN_JAVA_8 = "newer than Java 8"
LIBRARY_COMPILE_ERROR = "does not compile without its library"
JAVA_8_COMPILE_ERROR = "does not compile as Java 8"
LOWERING_FAILURES = (NEWER_THAN_JAVA_8, JAVA_8_COMPILE_ERROR)


class UnsupportedNodeError(Exception):
    """No value can replace this node, so the enclosing expression or statement must be replaced."""

    def __init__(self, reason: str) -> None:
        self.reason = reason
