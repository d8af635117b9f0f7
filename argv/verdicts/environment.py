"""The JDK members whose results depend on the machine, and therefore on the sandbox."""

from fnmatch import fnmatchcase

from argv.java.allowlist import makes_system_call
from argv.java.classfile import MemberReference

# All patterns match `owner.name` followed by the descriptor. Members of other packages count as dependent.
_COMPUTATIONAL_PACKAGES = (
    *("java.lang.*", "java.util.*", "java.io.*", "java.math.*", "java.text.*", "java.time.*"),
    *(
        "java.nio.*Buffer.*",
        "java.nio.charset.*",
        "java.net.URI.*",
        "java.net.URL*coder.*",
        "java.awt.geom.*",
    ),
    *("java.security.MessageDigest.*", "java.*Exception.*", "javax.*Exception.*"),
)
_ENVIRONMENT_QUERIES = (
    *("java.lang.Runtime.*Memory(*", "java.lang.Runtime.availableProcessors*", "java.lang.management.*"),
    *("java.lang.System.getProperty(Ljava/lang/String;)*", "java.lang.System.getProperties*"),
    *("java.lang.Integer.getInteger(Ljava/lang/String;)*", "java.lang.Long.getLong(Ljava/lang/String;)*"),
    "java.lang.Boolean.getBoolean(*",
    *("java.lang.ClassLoader.get*Resource*", "java.lang.Class.getProtectionDomain*"),
    *("java.util.*ResourceBundle.*", "java.util.ServiceLoader.*", "java.util.logging.SocketHandler.*"),
    *("java.util.Formatter.<init>(Ljava/lang/String;*", "java.util.*.getDefault(*"),
    *("java.time.*.systemDefault*", "java.nio.charset.Charset.defaultCharset*"),
    *("java.util.concurrent.ForkJoinPool.get*", "java.util.GregorianCalendar.<init>(Ljava/util/*"),
    *(
        "java.time.*.dateNow(*",
        "java.time.Clock.tick*",
        "java.text.*.getCalendar(*",
        "java.text.*.get2DigitYearStart(*",
    ),
)
# These show that the runner, not the `java` launcher, called `main`.
_RUNNER_QUERIES = (
    *("*StackTraceElement*", "*.printStackTrace(L*", "*ClassLoader*", "*SecurityManager*", "*ThreadGroup*"),
    *("java.lang.Thread.activeCount*", "java.lang.Thread.enumerate*", "java.lang.Thread.getId*"),
    *("java.lang.Thread.getAllStackTraces*", "java.lang.invoke.*", "*LogRecord*", "java.lang.System.setErr*"),
)
# Replays vary these or do not depend on them, unlike the date. The runner stops a run that reads `System.in`.
_UNAFFECTED_SYSTEM_CALLS = (
    *("java.lang.System.nanoTime*", "java.lang.Thread.sleep*", "java.util.UUID.*"),
    *("java.lang.System.inLjava/io/InputStream;", "java.io.File*Exception.*"),
)


def depends_on_environment(member: MemberReference) -> bool:
    """Return whether `member`, which is not on the allow-list, may behave differently in the runner."""
    signature = f"{member.owner}.{member.name}{member.descriptor}"

    def matches_any(patterns: tuple[str, ...]) -> bool:
        return any(fnmatchcase(signature, pattern) for pattern in patterns)

    if matches_any(_UNAFFECTED_SYSTEM_CALLS):
        return False
    return (
        makes_system_call(*member)
        or matches_any(_ENVIRONMENT_QUERIES)
        or matches_any(_RUNNER_QUERIES)
        or not matches_any(_COMPUTATIONAL_PACKAGES)
    )
