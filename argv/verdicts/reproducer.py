"""A counterexample as a shell script that needs only a JDK."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence

from argv.core.files import escape_surrogates
from argv.java.literals import quote_literal
from argv.java.verifier import PACKAGE
from argv.tasks.records import Input

_NEXT_INPUT = "INPUTS[next++]"
# A class file limits a method and a string constant to 65,535 bytes each, and the constants to 65,535.
_MAX_INLINE_INPUTS = 1_000
_MAX_CONSTANT_CHARACTERS = 10_000
_READ_METHOD = """\
  static String[] readInputs() {
    try {
      java.util.Properties file = new java.util.Properties();
      file.load(Verifier.class.getResourceAsStream("/inputs.properties"));
      String[] inputs = new String[file.size()];
      for (int i = 0; i < inputs.length; i++) {
        String quoted = file.getProperty(String.valueOf(i));
        inputs[i] = quoted.substring(1, quoted.length() - 1);
      }
      return inputs;
    } catch (java.io.IOException error) {
      throw new Error(error);
    }
  }
"""
_PARSE_EXPRESSIONS = {
    "boolean": "Boolean.parseBoolean({})",
    "byte": "Byte.parseByte({})",
    "char": "(char) Integer.parseInt({})",
    "short": "Short.parseShort({})",
    "int": "Integer.parseInt({})",
    "long": "Long.parseLong({})",
    "float": "Float.parseFloat({})",
    "double": "Double.parseDouble({})",
    "String": "new String({})",
}


def build_reproducer(inputs: Sequence[Input], sources: Iterable[str]) -> str:
    """Return shell commands that compile and run `sources` with a Verifier that returns `inputs`.

    They write only to a new temporary directory, and end with the stack trace of the failure.
    """
    literals = [quote_literal(entry.value) for entry in inputs]
    is_inline = len(inputs) <= _MAX_INLINE_INPUTS and all(
        len(entry.value) <= _MAX_CONSTANT_CHARACTERS for entry in inputs
    )
    paths = [f"./{path}" if path.startswith(("-", "@")) else path for path in sources]
    copy_commands, files = _quote_sources(paths)
    return (
        "dir=$(mktemp -d)\n"
        f"{copy_commands}{'' if is_inline else _render_input_file(literals)}"
        'cat > "$dir/Verifier.java" '
        f"<<'END'\n{_build_verifier_source(literals if is_inline else None)}END\n"
        f"echo 'package {PACKAGE}; public interface ObjectFactory<T> {{ T createObject(); }}' \\\n"
        '  > "$dir/ObjectFactory.java"\n'
        f'javac -encoding UTF-8 -proc:none -d "$dir" "$dir"/*.java {files} &&\n'
        '  java -ea -cp "$dir" Main\n'
    )


def _quote_sources(paths: Sequence[str]) -> tuple[str, str]:
    """Return commands that copy the files whose paths are not UTF-8, and javac's arguments."""
    commands, arguments = "", []
    for index, path in enumerate(paths):
        if escape_surrogates(path) == path:
            arguments.append(shlex.quote(path))
        else:
            octal_path = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
            commands += f"""mkdir "$dir/{index}" && cp "$(printf '{octal_path}')" "$dir/{index}"\n"""
            arguments.append(f'"$dir/{index}"/*.java')
    return commands, " ".join(arguments)


def _render_input_file(literals: Sequence[str]) -> str:
    """A properties file has the escapes of a Java literal, except for backspace."""
    lines = "".join(f"{index}={literal}\n" for index, literal in enumerate(literals))
    lines = re.sub(r"\\.", lambda escape: r"\u0008" if escape[0] == r"\b" else escape[0], lines)
    return f"cat > \"$dir/inputs.properties\" <<'END'\n{lines}END\n"


def _build_verifier_source(literals: Sequence[str] | None) -> str:
    """Without `literals`, the class reads its inputs from inputs.properties."""
    initializer = "readInputs()" if literals is None else f"{{{', '.join(literals)}}}"
    methods = "".join(
        f"  public static {name} nondet{name.capitalize()}() {{ return {expression.format(_NEXT_INPUT)}; }}\n"
        for name, expression in _PARSE_EXPRESSIONS.items()
    )
    return (
        f"package {PACKAGE};\n"
        "public final class Verifier {\n"
        f"  static final String[] INPUTS = {initializer};\n"
        "  static int next;\n"
        "  public static void assume(boolean holds) { if (!holds) Runtime.getRuntime().halt(0); }\n"
        f"{methods}{_READ_METHOD if literals is None else ''}"
        "  public static <T> T nondetObject(Class<T> type, ObjectFactory<T> f) { return f.createObject(); }\n"
        "}\n"
    )


def format_input(input_value: Input) -> str:
    """Format an input like a Java literal: characters and strings in quotes."""
    if input_value.type == "char":
        return quote_literal(chr(int(input_value.value)), "'")
    return quote_literal(input_value.value) if input_value.type == "String" else input_value.value
