"""The result type of mutation operators."""

from tree_sitter import Node

type Replacement = tuple[Node, str]  # a node, and the Java text that replaces it
