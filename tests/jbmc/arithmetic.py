"""Edge-case operands, on which JBMC must compute each operator bit for bit as the JVM does."""

import random
import struct

from argv.jbmc.installation import install_jbmc
from argv.jbmc.invocation import check_property
from argv.jbmc.screen import prepare_classes_for_proof
from tests.jbmc.differential import HIGH_LIMITS, build_program, compile_classes, run_on_jvm
from tests.jbmc.generated import VALUES

FORMATS = {"float": (">f", 8, 23, "f"), "double": (">d", 11, 52, "d")}

# The type of the operands `a` and `b`, that of the result, and the expression.
OPERATIONS = [
    *((kind, kind, f"a {sign} b") for kind in ("float", "double") for sign in "+-*/"),
    *((kind, kind, "b == 0 ? 0 : a / b ^ a % b * 3 ^ a * b") for kind in ("int", "long")),
    *(
        (kind, kind, "a << b ^ (a >> b) * 3 ^ (a >>> b) * 5 ^ (byte) a + (char) b + (short) a")
        for kind in ("int", "long")
    ),
    *(
        (kind, to, f"({to}) a")
        for kind in VALUES
        for to in VALUES
        if kind != to and {kind, to} & set(FORMATS)
    ),
    *(
        (kind, "int", "(a < b ? 1 : 0) + (a >= b ? 2 : 0) + (-a == b ? 4 : 0) + (a > b ? 8 : 0)")
        for kind in FORMATS
    ),
]


def generate_operand(kind, rng):
    if rng.random() < 0.25:
        return rng.choice(VALUES[kind])
    if kind not in FORMATS:
        bits = rng.randint(1, 31 if kind == "int" else 63)
        return f"{rng.choice((1, -1)) * rng.getrandbits(bits)}{'L' if kind == 'long' else ''}"
    layout, exponent_bits, fraction_bits, suffix = FORMATS[kind]
    bias = (1 << exponent_bits - 1) - 1
    base_exponent = rng.choice(
        (0, 0, 0, bias, bias, bias, bias + 31, bias + 63, bias - 140, 2 * bias, bias // 2)
    )
    exponent = min(max(base_exponent + rng.randint(-3, 3), 0), 2 * bias)
    fraction = rng.getrandbits(fraction_bits) >> rng.choice((0, 0, rng.randrange(fraction_bits)))
    fraction &= -1 << rng.choice((0, rng.randrange(fraction_bits)))
    bits = (rng.getrandbits(1) << exponent_bits | exponent) << fraction_bits | fraction
    return struct.unpack(layout, bits.to_bytes(struct.calcsize(layout)))[0].hex() + suffix


def find_mismatch(kind, result_type, expression, case_count, seed, symbolic):
    """Return operands on which JBMC's result differs from the JVM's, or None."""
    rng = random.Random(seed)
    pairs = [(generate_operand(kind, rng), generate_operand(kind, rng)) for _ in range(case_count)]
    members = f"static {result_type} f({kind} a, {kind} b) {{ return {expression}; }}"
    print_statements = "".join(f"System.out.println(f({a}, {b}));" for a, b in pairs)
    results = [
        _format_literal(result_type, token)
        for token in run_on_jvm(build_program(print_statements, members)).split()
    ]
    members += (
        f"static void same({result_type} x, {result_type} y) "
        f"{{ assert Double.compare(x, y) == 0 && (x == y || x != x); }}"
    )
    rows = (
        f"case {n}: a = {a}; b = {b}; r = {r}; break;"
        if symbolic
        else f"case {n}: same(f({a}, {b}), {r}); return;"
        for n, ((a, b), r) in enumerate(zip(pairs, results, strict=True))
    )
    main = (
        f"{kind} a, b; {result_type} r; switch (Verifier.nondetInt()) {{ {' '.join(rows)} default: return; }}"
    )
    classes = prepare_classes_for_proof(
        compile_classes(build_program(main + "same(f(a, b), r);" * symbolic, members))
    )
    answer = check_property(install_jbmc(), classes, "valid-assert", 3, limits=HIGH_LIMITS)
    assert answer.outcome in ("success", "violation"), answer
    return answer.inputs and (*pairs[int(answer.inputs[0].value)], results[int(answer.inputs[0].value)])


def _format_literal(kind, token):
    special = {"NaN": "(0 / 0f)", "Infinity": "(1 / 0f)", "-Infinity": "(-1 / 0f)"}
    return special.get(token, token + {"float": "f", "double": "d", "long": "L"}.get(kind, ""))
