"""Types and symbols of a whole project, from a persistent javac that tolerates missing libraries.

Files are read and attributed on demand (see jvm/attribution).
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from argv.java.service import JavaService, cache_per_thread
from argv.java.symbols import Symbol, Type
from argv.java.toolchain import ATTRIBUTION_JDK, ensure_jdk

UNKNOWN = Type("missing")

_EXPORT_OPTIONS = tuple(
    f"--add-exports=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
    for package in ("api", "code", "comp", "main", "tree", "util")
)
_MEMORY_OPTIONS = ("-XX:TieredStopAtLevel=1", "-Xms128m", "-Xmn48m", "-Xmx1g")


class ExpressionAttributes(NamedTuple):
    """The type of an expression, and the symbol that it references, calls or instantiates."""

    type: Type
    symbol: Symbol | None


class ComponentPattern(NamedTuple):
    """A pattern in a record pattern. An unconditional one matches every value of its component, and null."""

    accessor: Symbol
    is_unconditional: bool


class FileAttributes(NamedTuple):
    """The attribution results of one file. Offsets are UTF-8 byte offsets."""

    expressions: dict[tuple[int, int], ExpressionAttributes]
    calls: dict[int, Type]  # the instantiated parameters, by the call's end
    declarations: dict[int, Symbol]  # by the start of the name; a class by its end
    constructor_calls: dict[Symbol, Symbol]  # the constructor that a constructor or an enum constant calls
    component_patterns: dict[int, ComponentPattern]  # by the end of the pattern


class ClassOutline(NamedTuple):
    members: tuple[Symbol, ...]
    overrides: dict[Symbol, Symbol]  # inherited method -> its implementation in the project
    abstract_methods: tuple[Symbol, ...]  # declared or inherited, with no implementation in this class


class _AttributionReply(msgspec.Struct):
    symbols: list[Any] = []
    types: list[Any] = []
    expressions: list[int] = []
    calls: list[int] = []
    declarations: list[int] = []
    constructions: list[int] = []
    components: list[int] = []
    members: list[int] = []
    overrides: list[int] = []
    abstract_methods: list[int] = []


@cache_per_thread
def _get_javac_service() -> JavaService:
    options = (*_MEMORY_OPTIONS, *_EXPORT_OPTIONS)
    main = "argv.attribution.Attribution"
    return JavaService(
        "attribution", main, ensure_jdk(ATTRIBUTION_JDK), options=options, build_options=_EXPORT_OPTIONS
    )


def _split_rows(numbers: list[int], width: int) -> Iterator[Any]:
    return zip(*[iter(numbers)] * width, strict=True)


class Attribution:
    """One project in this thread's javac. Opening another project invalidates this one."""

    def __init__(self, classes: Mapping[str, str], read: Callable[[str], str]) -> None:
        """`classes` maps each qualified top-level class name to its path; `read` returns a path's text."""
        self._read = read
        self._symbols: list[Any] = [None]
        self._types = [UNKNOWN]
        self._send_request("open", *(part for entry in classes.items() for part in entry))

    def attribute_file(self, class_name: str) -> FileAttributes:
        """Attribute the file of the top-level class `class_name`. Each file can be requested only once."""
        reply, symbols, types = self._send_request("file", class_name), self._symbols, self._types
        shared = {
            (t, s): ExpressionAttributes(types[t], symbols[s])
            for _, _, t, s in _split_rows(reply.expressions, 4)
        }
        return FileAttributes(
            {(start, end): shared[t, s] for start, end, t, s in _split_rows(reply.expressions, 4)},
            {end: types[t] for end, t in _split_rows(reply.calls, 2)},
            {offset: symbols[s] for offset, s in _split_rows(reply.declarations, 2)},
            {symbols[caller]: symbols[callee] for caller, callee in _split_rows(reply.constructions, 2)},
            {end: ComponentPattern(symbols[s], bool(u)) for end, s, u in _split_rows(reply.components, 3)},
        )

    def find_class(self, binary_name: str) -> Symbol | None:
        number = self._send_request("class", binary_name).members[0]
        symbol: Symbol | None = self._symbols[number]
        return symbol

    def get_outline(self, class_symbol: Symbol) -> ClassOutline:
        reply, symbols = self._send_request("outline", str(class_symbol.number)), self._symbols
        return ClassOutline(
            tuple(symbols[number] for number in reply.members),
            {
                symbols[callee]: symbols[implementation]
                for callee, implementation in _split_rows(reply.overrides, 2)
            },
            tuple(symbols[number] for number in reply.abstract_methods),
        )

    def _send_request(self, *request: str) -> _AttributionReply:
        status, payload = _get_javac_service().send_request(*request)
        try:
            while status == b"need":
                status, payload = _get_javac_service().send_request("text", self._read(payload.decode()))
        except BaseException:
            _get_javac_service().kill()  # javac is still waiting for the text
            raise
        reply = msgspec.json.decode(payload, type=_AttributionReply)
        self._register_reply(reply)
        return reply

    def _register_reply(self, reply: _AttributionReply) -> None:
        symbols, types, first = self._symbols, self._types, len(self._symbols)
        symbols += [Symbol() for _ in reply.symbols]
        for kind, name, symbol, arguments, outer in reply.types:
            argument_types = tuple(types[a] for a in arguments)
            types.append(Type(kind, name, symbols[symbol], argument_types, types[outer] if outer else None))
        for number, row in enumerate(reply.symbols, first):
            new_symbol = symbols[number]
            (
                new_symbol.kind,
                new_symbol.name,
                owner,
                new_symbol.flags,
                new_symbol.path,
                new_symbol.detail,
                new_symbol.in_java_8,
                type_index,
                *lists,
            ) = row
            new_symbol.number, new_symbol.owner, new_symbol.type = number, symbols[owner], types[type_index]
            parameters, names, related, variables = lists
            new_symbol.parameter_names = tuple(names)
            new_symbol.parameters, new_symbol.related_types, new_symbol.type_variables = (
                tuple(types[t] for t in type_indices) for type_indices in (parameters, related, variables)
            )
