"""Calls the allowed members of the JDK in JVMs that differ in identity hashes, locale and charset."""

import subprocess
import zipfile
from pathlib import Path

import pytest

from argv.java.allowlist import is_allowed, is_allowed_class
from argv.java.classfile import ClassFile
from argv.java.resources import JAVA_SOURCE_DIRECTORY
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK, ensure_jdk

ACC_PUBLIC = 1
COMMON_OPTIONS = ("-XX:+UnlockExperimentalVMOptions", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
# Sequential hashes, as in the runner, show whether a call generated one.
RUNNER_OPTIONS = ("-XX:hashCode=3", "-Duser.language=en", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC")
OTHER_OPTIONS = (
    "-XX:hashCode=0",
    "-Duser.language=tr",
    "-Dfile.encoding=ISO-8859-1",
    "-Duser.timezone=Japan",
)
# Members that are off the list, to show that the comparison notices each kind of dependency.
CONTROLS = {
    "java.lang.System.identityHashCode": "java.lang.System identityHashCode (Ljava/lang/Object;)I",
    "java.lang.String.toUpperCase": "java.lang.String toUpperCase ()Ljava/lang/String;",
    "java.lang.String.getBytes": "java.lang.String getBytes ()[B",
    "java.lang.Math.random": "java.lang.Math random ()D",
}


def list_allowed_members():
    """Yield the public members of Java 8, each under every allowed class that has it."""
    with zipfile.ZipFile(ensure_jdk(OLDEST_JDK).home / "jre" / "lib" / "rt.jar") as archive:
        for path in sorted(archive.namelist()):
            owner = path.removesuffix(".class").replace("/", ".")
            if not (path.startswith("java/") and is_allowed_class(owner)):
                continue
            file = ClassFile(archive.read(path))
            while file.access & ACC_PUBLIC:
                for member in file.fields + file.methods:
                    # hashCode and toString are observed on every result.
                    is_observer = member[:2] in (("hashCode", "()I"), ("toString", "()Ljava/lang/String;"))
                    if member.access & ACC_PUBLIC and not is_observer and is_allowed(owner, *member[:2]):
                        yield f"{owner} {member.name} {member.descriptor}"
                if file.superclass is None or is_allowed_class(file.superclass):
                    break
                file = ClassFile(archive.read(file.superclass.replace(".", "/") + ".class"))


@pytest.fixture(scope="module")
def class_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("members")
    (directory / "members.txt").write_text("\n".join([*list_allowed_members(), *CONTROLS.values()]))
    # UnstableObjects only sets this flag of RunState, whose real source needs the whole runner.
    (directory / "RunState.java").write_text(
        "package argv.runner.hooks; class RunState { static boolean needsCrossCheck; }"
    )
    sources = [
        directory / "RunState.java",
        Path(__file__).with_name("CallAllowedMembers.java"),
        JAVA_SOURCE_DIRECTORY / "runner" / "hooks" / "UnstableObjects.java",
    ]
    compilation = ensure_jdk(OLDEST_JDK).compile_sources(sources, directory)
    assert compilation.returncode == 0, compilation.stderr
    return directory


def call_members(class_directory, major, options):
    command = [
        ensure_jdk(major).java,
        *COMMON_OPTIONS,
        *options,
        "-cp",
        ".",
        "CallAllowedMembers",
        "members.txt",
    ]
    output = subprocess.run(command, cwd=class_directory, capture_output=True, check=True, timeout=600).stdout
    return [line.split("\t") for line in output.decode().split("\n")[:-1]]


@pytest.mark.parametrize("major", [OLDEST_JDK, CURRENT_JDK])
def test_allowed_members_give_equal_results_unless_the_runner_detects_why_not(class_directory, major):
    rows = call_members(class_directory, major, RUNNER_OPTIONS)
    other_results = {
        call: result for _, call, result, _ in call_members(class_directory, major, OTHER_OPTIONS)
    }
    differences = {
        member: (call, result, other_results.get(call))
        for member, call, result, is_detected in rows
        if is_detected == "false" and other_results.get(call) != result
    }
    unexpected = [f"{member}: {differences[member]}" for member in differences.keys() - CONTROLS.keys()]
    assert not unexpected, "\n".join(unexpected)
    assert differences.keys() == CONTROLS.keys()
    assert len({member for member, call, *_ in rows if not call.startswith("throws")}) > 3000
