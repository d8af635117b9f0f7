"""Removal of the declarations that `main` cannot reach. It works on names, so javac must check the result."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from argv.java.call_graph import find_calls, get_callee_name
from argv.java.declarations import TYPE_DECLARATIONS, erase_type, get_members, get_name, has_modifier
from argv.java.identifiers import find_all_names
from argv.java.scopes import get_fields, get_parameters
from argv.java.syntax import (
    COMMENTS,
    Edit,
    apply_edits,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    parse,
    replace_node,
)
from argv.oracles.class_index import get_arguments

_SUPERTYPE_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_ALL_TYPE_DECLARATIONS = (*TYPE_DECLARATIONS, "annotation_type_declaration")
_ANY_ARITY = -1  # of a method reference
_MARKER_INTERFACES = ("Serializable", "Cloneable")
# The names through which the JDK can use an interface that the program does not mention.
_INTERFACE_USERS = {
    "Comparable": (
        *("sort", "sorted", "binarySearch", "naturalOrder", "reverseOrder", "Comparator", "Collections"),
        *("TreeSet", "TreeMap", "PriorityQueue", "ConcurrentSkipListSet", "ConcurrentSkipListMap"),
    ),
    "Runnable": ("Thread",),
}
_COLLECTION_CALLBACKS = ("equals", "compareTo", "compare", "iterator", "hasNext", "next")


class _ReachableDeclarations:
    """The fixed point of the declarations that are mentioned by name, starting from `Main.main`."""

    def __init__(self, root: Node, is_aggressive: bool) -> None:
        self.declarations = list(_iter_declarations(root, None))
        self.reachable: set[Node] = set()
        self._is_aggressive = is_aggressive
        self._has_lambdas = bool(find_nodes(root, "lambda_expression", "method_reference"))
        self._types = {
            get_name(node): node for node, _ in self.declarations if node.type in TYPE_DECLARATIONS
        }
        self._names, self._calls = {"Main"}, {("main", 1)}
        self._supertype_names: set[str] = set()
        while pending := [
            n for n, owner in self.declarations if n not in self.reachable and self._is_needed(n, owner)
        ]:
            for node in pending:
                self._add_declaration(node)
            for node in self.reachable.intersection(self._types.values()):
                if self.needs_supertypes(node):
                    self._add_references(*_get_supertype_clauses(node))
                    self._supertype_names.update(_get_supertype_names(node))

    def needs_supertypes(self, owner: Node) -> bool:
        name = get_name(owner)
        is_instantiated = name in self._supertype_names or any(name == callee for callee, _ in self._calls)
        return not self._is_aggressive or is_instantiated or owner.type != "class_declaration"

    def _add_declaration(self, node: Node) -> None:
        self.reachable.add(node)
        if node.type in TYPE_DECLARATIONS:
            children = (*node.children, *get_members(node))
            self._add_references(
                *(c for c in children if c.type in ("enum_constant", "type_parameters", "modifiers"))
            )
            return
        self._add_references(node)
        if node.type == "method_declaration" and not node.child_by_field_name("body"):
            self._calls.add((get_name(node), len(get_parameters(node))))

    def _add_references(self, *nodes: Node) -> None:
        self._names |= find_all_names(*nodes)
        for node in nodes:
            self._calls |= {(get_callee_name(call), len(get_arguments(call))) for call in find_calls(node)}
            for reference in find_nodes(node, "method_reference"):
                target, *_, member = map(get_text, reference.children)
                self._calls.add((erase_type(target) if member == "new" else member, _ANY_ARITY))

    def _is_needed(self, node: Node, owner: Node | None) -> bool:
        if owner is not None and owner not in self.reachable:
            return False
        if owner is None or node.type in _ALL_TYPE_DECLARATIONS:
            return get_name(node) in self._names
        if node.type == "method_declaration":
            return self._is_called(node) or (self.needs_supertypes(owner) and self._is_callback(node, owner))
        if node.type == "constructor_declaration":
            may_be_chained = get_name(owner) in self._supertype_names or "this(" in get_text(owner)
            is_implicit = owner.type == "enum_declaration" or (
                may_be_chained and self.needs_supertypes(owner)
            )
            is_only_constructor = sum(member.type == node.type for member in get_members(owner)) == 1
            has_supertype = not self._is_aggressive and bool(_get_supertype_clauses(owner))
            return is_implicit or self._is_called(node) or (is_only_constructor and has_supertype)
        if node.type == "static_initializer":
            fields = (
                field for field in get_fields(get_members(owner)) if field.declaration in self.reachable
            )
            return not find_all_names(node).isdisjoint(field.name for field in fields)
        if node.type == "block":
            return self.needs_supertypes(owner)
        return any(field.name in self._names for field in get_fields([node]))

    def _is_called(self, method: Node) -> bool:
        name = get_name(method)
        if find_nodes(get_required_child(method, "parameters"), "spread_parameter"):
            return any(name == callee for callee, _ in self._calls)
        return not self._calls.isdisjoint({(name, len(get_parameters(method))), (name, _ANY_ARITY)})

    def _is_callback(self, method: Node, owner: Node) -> bool:
        """Return whether the JDK may call `method`, or a lambda may implement it."""
        if owner.type == "interface_declaration":
            abstract_methods = [
                m for m in get_members(owner) if m.type == method.type and not m.child_by_field_name("body")
            ]
            if self._has_lambdas and abstract_methods == [method]:
                return True
        if has_modifier(method, "static") or not (
            has_modifier(method, "public") or has_modifier(method, "protected")
        ):
            return False
        if get_name(method) in _COLLECTION_CALLBACKS:
            return get_name(method) != "compareTo" or "Comparable" in self._names
        return not self._is_aggressive and (
            get_name(method) in ("hashCode", "toString") or self._extends_jdk_type(owner)
        )

    def _extends_jdk_type(self, owner: Node) -> bool:
        names = [get_name(owner)]
        for name in names:
            supertypes = _get_supertype_names(self._types[name]) if name in self._types else []
            names += [supertype for supertype in supertypes if supertype not in (*names, *_MARKER_INTERFACES)]
        return any(
            name not in self._types and name not in ("Comparable", "Comparator", "Iterable") for name in names
        )


def prune_declarations(source: str, is_aggressive: bool = False) -> str:
    """Return `source` without unreachable types and members.

    `is_aggressive` is for pure code, whose objects the JDK does not hash or print. It also removes
    `hashCode` and `toString`, and the supertypes of classes that are never instantiated.
    """
    analysis, edits = _ReachableDeclarations(parse(source), is_aggressive), []
    for node, owner in analysis.declarations:
        if node not in analysis.reachable:
            if owner is None or owner in analysis.reachable:
                edits.append(build_member_removal(node))
        elif node.type == "class_declaration" and not analysis.needs_supertypes(node):
            edits += [replace_node(clause, "") for clause in _get_supertype_clauses(node)]
        elif node.type == "method_declaration" and is_aggressive:  # the overridden method may be removed
            modifiers = (
                modifier
                for child in node.children
                if child.type == "modifiers"
                for modifier in child.children
            )
            edits += [
                replace_node(modifier, "") for modifier in modifiers if get_text(modifier) == "@Override"
            ]
    return apply_edits(source, edits)


def find_object_overrides(root: Node) -> list[list[Node]]:
    """Return the overrides of `Object`'s methods. `equals` and `hashCode` of one class form one group."""
    groups = defaultdict(list)
    for method in find_nodes(root, "method_declaration"):
        signature = (get_name(method), *(parameter.type for parameter in get_parameters(method)))
        if signature in (("equals", "Object"), ("hashCode",), ("toString",)) and method.child_by_field_name(
            "body"
        ):
            groups[method.parent, signature == ("toString",)].append(method)
    return list(groups.values())


def build_member_removal(member: Node) -> Edit:
    return Edit(_find_comment_start(member), member.end_byte, "")


def remove_unused_interfaces(source: str) -> str:
    """Remove `Comparable` and `Runnable` from supertype lists if nothing can use a class as one of them."""
    root, edits = parse(source), []
    type_lists = [
        node
        for node in find_nodes(root, "type_list")
        if node.parent and node.parent.type in _SUPERTYPE_CLAUSES
    ]
    use_counts = Counter(map(get_text, find_nodes(root, "identifier", "type_identifier")))
    use_counts.subtract(
        erase_type(get_text(node)) for nodes in type_lists for node in get_named_children(nodes)
    )
    unused_names = {
        name
        for name, users in _INTERFACE_USERS.items()
        if not any(use_counts[user] for user in (name, *users))
    }
    for type_list in type_lists:
        supertypes = list(map(get_text, get_named_children(type_list)))
        remaining = [text for text in supertypes if erase_type(text) not in unused_names]
        if remaining != supertypes and type_list.parent:
            edits.append(replace_node(type_list if remaining else type_list.parent, ", ".join(remaining)))
    return apply_edits(source, edits)


def _iter_declarations(container: Node, owner: Node | None) -> Iterator[tuple[Node, Node | None]]:
    """Yield each type and member with its declaring type, which is None at the top level."""
    for node in get_members(container) if owner else get_named_children(container):
        if node.type in _ALL_TYPE_DECLARATIONS or (owner and node.type != "enum_constant"):
            yield node, owner
        if node.type in TYPE_DECLARATIONS:
            yield from _iter_declarations(node, node)


def _get_supertype_clauses(declaration: Node) -> list[Node]:
    return [child for child in declaration.children if child.type in _SUPERTYPE_CLAUSES]


def _get_supertype_names(declaration: Node) -> list[str]:
    children = (
        child for clause in _get_supertype_clauses(declaration) for child in get_named_children(clause)
    )
    types = (
        node
        for child in children
        for node in (get_named_children(child) if child.type == "type_list" else [child])
    )
    return [erase_type(" ".join(get_text(node).split())) for node in types]


def _find_comment_start(node: Node) -> int:
    """Return the offset of the comments directly above `node`, excluding the file's license notice."""
    while (comment := node.prev_sibling) and comment.type in COMMENTS:
        previous = comment.prev_sibling
        if previous is None or previous.end_point[0] == comment.start_point[0]:
            break
        node = comment
    return node.start_byte
