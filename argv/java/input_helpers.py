"""The helper methods that labeling adds to `Main` to bound inputs."""

import re

from tree_sitter import Node

from argv.java.syntax import find_nodes, get_line_range, get_text

_ONE_OF = """
/** Any one of the values. */
static TYPE NAME(TYPE... values) {
  return values[anyInt(0, values.length - 1)];
}"""
INPUT_HELPERS = {
    "anyInt": """
/** Any value from min to max. */
static int anyInt(int min, int max) {
  int value = Verifier.nondetInt();
  Verifier.assume(value >= min && value <= max);
  return value;
}""",
    **{
        f"any{type_.title()}Of": _ONE_OF.replace("TYPE", type_).replace("NAME", f"any{type_.title()}Of")
        for type_ in ("int", "long", "char", "float", "double")
    },
    "anyString": """
/** Any string made of at most maxParts of the parts. */
static String anyString(int maxParts, String... parts) {
  String text = "";
  for (int n = anyInt(0, maxParts); n > 0; n--) {
    text += parts[anyInt(0, parts.length - 1)];
  }
  return text;
}""",
}
_HELPER_NAME = re.compile(rf"({'|'.join(INPUT_HELPERS)})_?\d*\(")


def identify_helper(method: Node) -> str | None:
    """Return the default name of the input helper that `method` is an unedited copy of, or None."""
    text = _HELPER_NAME.sub(r"\1(", "".join(get_text(method).split()))
    return next(
        (
            name
            for name, source in INPUT_HELPERS.items()
            if "".join(source.partition("*/")[2].split()) == text
        ),
        None,
    )


def find_helper_lines(root: Node) -> set[int]:
    """Return the line numbers of the input helpers in the file `root`."""
    helpers = filter(identify_helper, find_nodes(root, "method_declaration"))
    return {line for method in helpers for line in get_line_range(method)}
