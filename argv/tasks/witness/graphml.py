"""Violation witnesses in SV-COMP's GraphML format 1.0: a chain of edges, one for each input."""

import hashlib
import re
import xml.etree.ElementTree as ET
from pathlib import PurePosixPath

from tree_sitter import Node

from argv import __version__
from argv.java.primitives import SIGNED_LIMITS
from argv.java.program import MAIN
from argv.java.syntax import find_enclosing, get_line_number, get_required_child, get_text
from argv.tasks.properties import PROPERTY_TEXTS
from argv.tasks.records import Input, Property, TaskRecord
from argv.tasks.witness.locations import CounterexampleTrace, InputRead

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_RESULT = "\\result"
_TYPES = ("class_declaration", "enum_declaration", "interface_declaration")
_EDGE_KEYS = ("originfile", "startline", "assumption", "assumption.scope", "assumption.resultfunction")


def render_graphml_witness(record: TaskRecord, trace: CounterexampleTrace, creation_time: str) -> str:
    graph_data = _build_graph_data(record, trace.property) | {"creationtime": creation_time}
    root = ET.Element("graphml", xmlns=_NAMESPACE)
    _declare_keys(root, list(graph_data))
    graph = _add_element(root, "graph", {"edgedefault": "directed"}, graph_data)
    edges = [*map(_build_edge_data, trace.reads), {}]
    _add_element(graph, "node", {"id": "n0"}, {"entry": "true"})
    for number, data in enumerate(edges, 1):
        _add_element(graph, "node", {"id": f"n{number}"}, {} if data else {"violation": "true"})
        _add_element(graph, "edge", {"source": f"n{number - 1}", "target": f"n{number}"}, data)
    ET.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ET.tostring(root, encoding="unicode")}\n'


def _build_graph_data(record: TaskRecord, property: Property) -> dict[str, str]:
    path = MAIN if MAIN in record.program.files else min(record.program.files)
    return {
        "witness-type": "violation_witness",
        "sourcecodelang": "Java",
        "producer": f"argv {__version__}",
        "specification": PROPERTY_TEXTS[property].strip(),
        "programfile": f"{record.name}/{path}",
        "programhash": hashlib.sha256(record.program.files[path].encode()).hexdigest(),
        "architecture": "64bit",
    }


def _declare_keys(root: ET.Element, graph_keys: list[str]) -> None:
    for owner, keys in (("graph", graph_keys), ("node", ["entry", "violation"]), ("edge", _EDGE_KEYS)):
        for key in keys:
            name = "originFileName" if key == "originfile" else key
            kind = "boolean" if owner == "node" else "int" if key == "startline" else "string"
            key_element = ET.SubElement(
                root, "key", {"id": key, "attr.name": name, "attr.type": kind, "for": owner}
            )
            if owner == "node":
                ET.SubElement(key_element, "default").text = "false"


def _add_element(
    parent: ET.Element, tag: str, attributes: dict[str, str], data: dict[str, str]
) -> ET.Element:
    element = ET.SubElement(parent, tag, attributes)
    for key, text in data.items():
        ET.SubElement(element, "data", key=key).text = text
    return element


def _get_target_variable(call: Node) -> str:
    """Return the variable that a whole statement sets to the result of `call`, or else `\\result`."""
    parent = call.parent
    if parent is None or parent.parent is None:
        return _RESULT
    if parent.parent.type == "local_variable_declaration":
        return get_text(get_required_child(parent, "name"))
    if parent.type == "assignment_expression" and parent.parent.type == "expression_statement":
        target = get_required_child(parent, "left")
        if target.type == "identifier" and get_required_child(parent, "operator").type == "=":
            return get_text(target)
    return _RESULT


def _format_scope(path: str, call: Node) -> str:
    """wit4java drops an edge whose scope lacks the file's name, so that name always comes first."""
    owner, method = find_enclosing(call, *_TYPES), find_enclosing(call, "method_declaration")
    names = [
        PurePosixPath(path).stem,
        *(get_text(get_required_child(node, "name")) for node in (owner, method) if node),
    ]
    return "java::" + ".".join(dict.fromkeys(names))


def _build_edge_data(read: InputRead) -> dict[str, str]:
    path, variable = read.location.path, _get_target_variable(read.call)
    line = get_line_number(read.call)  # wit4java locates a call that spans several lines at its first
    values = [path, str(line), _format_assumption(variable, read.value), _format_scope(path, read.call)]
    if variable == _RESULT:
        values.append(f"nondet{read.value.type.capitalize()}")
    return dict(zip(_EDGE_KEYS, values, strict=False))


def _format_assumption(variable: str, input_value: Input) -> str:
    """Return an assumption that holds only for `input_value`, in the syntax that both validators read.

    GWIT replaces each `=` with `==` and compiles the result. wit4java extracts the value by regular
    expression, and fails on the suffix `L` but ignores the suffix `l`.
    """
    if input_value.type == "String":
        return f'{variable}.equals("{_escape_string(input_value.value)}");'
    if input_value.type in ("float", "double"):
        box = input_value.type.capitalize()
        return f'{box}.compare({variable}, {box}.parse{box}("{input_value.value}")) = 0;'
    needs_suffix = input_value.type == "long" and abs(int(input_value.value)) >= SIGNED_LIMITS["int"]
    return f"{variable} = {input_value.value}{'l' if needs_suffix else ''};"


def _escape_string(text: str) -> str:
    """Escape punctuation, `null` and `equals`, because validators process assumptions as plain text."""

    def escape_match(match: re.Match[str]) -> str:
        data = match[0].encode("utf-16-be", "surrogatepass")
        units = (int.from_bytes(data[offset : offset + 2]) for offset in range(0, len(data), 2))
        return "".join(f"\\{unit:03o}" if unit < 256 else f"\\u{unit:04x}" for unit in units)

    return re.sub(r"[^A-Za-z0-9 ]|^n(?=ull$)|e(?=quals)", escape_match, text)
