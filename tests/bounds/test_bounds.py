import re

from hypothesis import given, settings
from hypothesis import strategies as st

from argv.bounds.domains import InputRequirements, build_domain_sequence
from argv.java.nondet_calls import find_nondet_calls
from argv.java.syntax import parse


@settings(max_examples=300)
@given(
    type_=st.sampled_from(["byte", "short", "int", "long", "float", "double"]),
    values=st.lists(st.integers(-120, 120), max_size=6),
    floor=st.none() | st.integers(-101, 99),
    room=st.none() | st.integers(1, 20),
    costly=st.booleans(),
)
def test_domain_sequences_are_nonempty_and_increasing(type_, values, floor, room, costly):
    (nondet_call,) = find_nondet_calls(
        parse(f"class A {{ void f() {{ {type_} x = Verifier.nondet{type_.title()}(); }} }}")
    )
    ceiling = room and max(floor or 0, 0) + room
    sizes = [
        domain.size
        for domain in build_domain_sequence(
            nondet_call, InputRequirements(tuple(values), floor, ceiling, costly)
        )
    ]
    assert sizes == sorted(set(sizes))
    assert sizes[0] > 0


def test_an_argument_gets_wider_bounds_than_array_elements(label_source):
    main = """int n = Verifier.nondetInt();\nVerifier.assume(n >= 0 && n <= 3);\nint[] a = new int[n];
    for (int i = 0; i < n; i++) { int element = Verifier.nondetInt();\na[i] = element; }
    int x = Verifier.nondetInt();\nint result = A.indexOf(a, x);\nassert true;"""
    members = """static int indexOf(int[] a, int x) { for (int i = 0; i < a.length; i++) {
    if (a[i] == x) { return i; } }\nreturn -1; }"""
    bounds = " ".join(label_source(main, members).metadata.bounds)
    upper_bounds = {name: int(limit) for name, limit in re.findall(r"(\w+) <= (\d+)", bounds)}
    assert upper_bounds["x"] > upper_bounds["element"]
