"""The allow-list of JDK members that a task may use.

Classes have dotted binary names (`java.util.Map$Entry`), a constructor is `<init>`, and a descriptor is the
JVM's (`(I)Ljava/lang/String;`). `owner` may be the class that declares the member or one that inherits it.
Uses of identity hashes, including the iteration order of a HashSet and the default `toString`, cannot be
detected by name, so the engine checks for them in every run.
"""

import re
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_ALWAYS_DENIED_MEMBERS = ("wait", "notify", "notifyAll", "finalize", "parallel*")
_OBJECT_METHODS = ("equals", "hashCode", "toString", "getClass")

# Members that access state outside the process, as `owner.member` patterns.
_SYSTEM_CALLS = (
    *("java.io.File.*", "java.io.File*Stream.*", "java.io.FileReader.*", "java.io.FileWriter.*"),
    *("java.io.FileDescriptor.*", "java.io.RandomAccessFile.*", "java.io.Console.*"),
    *("java.nio.file.File*", "java.nio.file.Watch*", "java.nio.channels.*"),
    *("java.util.zip.ZipFile.*", "java.util.jar.JarFile.*", "java.util.logging.FileHandler.*"),
    *("java.net.*Socket*", "java.net.*Connection.*", "java.net.Inet*Address.get*", "java.net.URL.open*"),
    *("java.net.URL.getContent", "java.net.NetworkInterface.*", "javax.net.*", "java.rmi.*"),
    *("java.sql.DriverManager.*", "java.util.prefs.*", "javax.naming.*", "javax.sound.*", "javax.imageio.*"),
    *("javax.swing.J*", "java.awt.Toolkit.*", "java.awt.Desktop.*", "java.awt.Robot.*", "java.applet.*"),
    *("java.lang.Process*", "java.lang.Runtime.exec", "java.lang.Runtime.load*", "java.lang.System.load*"),
    *("java.lang.System.in", "java.lang.System.console", "java.lang.System.getenv"),
    *("java.lang.System.currentTimeMillis", "java.lang.System.nanoTime", "java.lang.Thread.sleep"),
    *("java.time.*.now", "java.time.Clock.system*", "java.util.*Calendar.getInstance"),
    *("java.security.SecureRandom.*", "java.util.UUID.randomUUID", "java.lang.Class*.getResource*"),
)
_SYSTEM_OVERLOADS = (
    *("java.util.Date.<init>()V", "java.util.GregorianCalendar.<init>()V"),
    *("java.io.Print*.<init>(Ljava/lang/String;*", "java.io.Print*.<init>(Ljava/io/File;*"),
)


class _AllowlistRule(NamedTuple):
    classes: tuple[str, ...]
    allowed: tuple[str, ...]
    denied: tuple[str, ...]


def is_allowed_class(owner: str) -> bool:
    """Return whether any member of the class `owner` is allowed."""
    return _find_rule(owner) is not None


@cache
def is_allowed(owner: str, member: str, descriptor: str | None = None) -> bool:
    """Return whether `member` depends only on its arguments; without `descriptor`, whether any overload
    does.
    """
    rule = _find_rule(owner)
    if rule is None or any(fnmatchcase(member, pattern) for pattern in _ALWAYS_DENIED_MEMBERS):
        return False
    if any(_matches_pattern(pattern, member, descriptor, default=False) for pattern in rule.denied):
        return False
    allowed_patterns = (*rule.allowed, *_OBJECT_METHODS)
    return not rule.allowed or any(
        _matches_pattern(pattern, member, descriptor, default=True) for pattern in allowed_patterns
    )


def makes_system_call(owner: str, member: str, descriptor: str | None = None) -> bool:
    """Return whether SV-COMP's rules forbid `member`: files, network, processes, devices and the clock."""
    if is_allowed(owner, member, descriptor):
        return False
    name = f"{owner}.{member}"
    return any(fnmatchcase(name, pattern) for pattern in _SYSTEM_CALLS) or any(
        fnmatchcase(name + (descriptor or ""), pattern) for pattern in _SYSTEM_OVERLOADS
    )


def _matches_pattern(pattern: str, member: str, descriptor: str | None, *, default: bool) -> bool:
    name, bracket, rest = pattern.partition("(")
    if not fnmatchcase(member, name):
        return False
    if not bracket:
        return True
    return default if descriptor is None else fnmatchcase(descriptor, "(" + rest.replace("[", "[[]"))


@cache
def _find_rule(owner: str) -> _AllowlistRule | None:
    return next(
        (rule for rule in _load_rules() if any(fnmatchcase(owner, name) for name in rule.classes)), None
    )


@cache
def _load_rules() -> list[_AllowlistRule]:
    text = files("argv.java").joinpath("allowlist.txt").read_text(encoding="ascii")
    entries = re.findall(r"^([\w.]+) \{(.*?)\}(.*(?:\n +.*)*)", text, re.MULTILINE)
    return [
        _AllowlistRule(
            tuple(f"{package}.{name}" for name in classes.split()),
            tuple(pattern[1:] for pattern in patterns.split() if pattern[0] == "+"),
            tuple(pattern[1:] for pattern in patterns.split() if pattern[0] == "-"),
        )
        for package, classes, patterns in entries
    ]
