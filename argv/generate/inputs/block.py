"""Generated statements with their local names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from argv.generate.scan import KEYWORDS
from argv.generate.types import THROWABLE, get_class_symbol, is_checked
from argv.java.symbols import Type

INDENT = "  "


def format_nondet_call(scalar: str) -> str:
    return f"Verifier.nondet{scalar.capitalize()}()"


def to_variable_name(class_name: str) -> str:
    """Convert `class_name` to lower camel case: `URLParser` becomes `urlParser`."""
    return re.sub(r"^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)", lambda capitals: capitals[0].lower(), class_name)


class StatementBlock:
    def __init__(self, *reserved_names: str) -> None:
        self.lines: list[str] = []
        self.throws = ""  # the supertype of the checked exceptions that the block can throw
        self._names = {*reserved_names, *KEYWORDS, "java", "var", "record", "yield", "_"}
        self._depth = 0

    def add_line(self, line: str) -> None:
        self.lines.append(INDENT * self._depth + line)

    def record_exceptions(self, exceptions: Iterable[Type]) -> None:
        for exception in exceptions:
            class_symbol = get_class_symbol(exception)
            if exception.kind == "variable" or (class_symbol and class_symbol.detail == THROWABLE):
                self.throws = "Throwable"
            elif is_checked(exception):
                self.throws = self.throws or "Exception"

    def allocate_name(self, hint: str) -> str:
        stem = (
            to_variable_name(hint) if hint.isidentifier() and not re.fullmatch(r"arg\d+", hint) else "value"
        )
        name, count = stem, 1
        while name in self._names:
            name = f"{stem}{(count := count + 1)}"
        self._names.add(name)
        return name

    def declare_variable(self, type_text: str, hint: str, value: str) -> str:
        name = self.allocate_name(hint)
        self.add_line(f"{type_text} {name} = {value};")
        return name

    def declare_bounded_int(self, hint: str, minimum: int, maximum: int) -> str:
        name = self.declare_variable("int", hint, format_nondet_call("int"))
        self.add_line(f"Verifier.assume({name} >= {minimum} && {name} <= {maximum});")
        return name

    def add_nondet_switch(
        self, hint: str, alternatives: Sequence[Callable[[], object]], exhaustive: bool = False
    ) -> None:
        """Add a switch over `alternatives`, which each add statements. With `exhaustive`, the last is the
        default.
        """
        if len(alternatives) == 1:
            alternatives[0]()
            return
        last = len(alternatives) - 1
        with self.open_block(f"switch ({self.declare_bounded_int(hint, 0, last)})"):
            for number, alternative in enumerate(alternatives):
                with self.open_block("default:" if exhaustive and number == last else f"case {number}:"):
                    alternative()
                    self.add_line("break;")

    @contextmanager
    def open_block(self, opening: str) -> Iterator[None]:
        self.add_line(f"{opening} {{")
        outer, self._depth = set(self._names), self._depth + 1
        yield
        self._names, self._depth = outer, self._depth - 1
        self.add_line("}")

    @contextmanager
    def open_loop(self, count: str) -> Iterator[str]:
        index = self.allocate_name(next((name for name in "ijk" if name not in self._names), "i"))
        with self.open_block(f"for (int {index} = 0; {index} < {count}; {index}++)"):
            yield index
        self._names.remove(index)

    def render_method(self, header: str) -> str:
        """Return the statements as the body of a method with `header`."""
        return "\n".join([f"{INDENT}{header} {{", *(INDENT * 2 + line for line in self.lines), f"{INDENT}}}"])
