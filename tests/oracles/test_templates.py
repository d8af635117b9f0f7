"""The conditions that each template proposes, from traces in real JVMs."""

import pytest

from argv.bounds.execution_profile import profile_candidate
from argv.java.syntax import parse
from argv.labeling.settings import resolve_engine_settings
from argv.oracles.context import ProgramContext
from argv.oracles.settings import OracleSettings
from argv.oracles.sources.inference import InferenceSource
from argv.oracles.templates.name_contracts import find_name_contracts

INT = "int x = Verifier.nondetInt();\n"
TEXT = "String s = Verifier.nondetString();\n"
SIZE = "int n = Verifier.nondetInt();\nVerifier.assume(n >= 0 && n <= 3);\n"
LOOP = SIZE + "{}\nfor (int i = 0; i < n; i++) {{ {} }}\n"
ARRAY = LOOP.format("int[] a = new int[n];", "a[i] = Verifier.nondetInt();")
LIST = LOOP.format("java.util.List<Integer> a = new java.util.ArrayList<>();", "a.add(Verifier.nondetInt());")


@pytest.fixture(scope="module")
def infer_conditions(candidate):
    engine = resolve_engine_settings(jbmc=False)

    def infer_from_source(main, members):
        record = candidate(f"{main}\nassert true;", f"class A {{\n{members}\n}}")
        profile = profile_candidate(record.program, parse(record.program.files["Main.java"]), engine, 2000)
        context = ProgramContext(record, profile, engine, OracleSettings())
        return [candidate.readable_condition for candidate in InferenceSource().generate_candidates(context)]

    return infer_from_source


@pytest.mark.parametrize(
    ("main", "members", "expected"),
    [
        pytest.param(
            INT + "java.io.Writer out = new java.io.StringWriter();\nA a = new A();\na.f(out, x);",
            "int depth;\nvoid f(java.io.Writer out, int x) { depth++;\n"
            'new java.io.PrintWriter(out).print("<" + x);\ndepth--; }',
            ['out.toString().startsWith("<")', "a.depth == 0"],
            id="written text, constant value",
        ),
        pytest.param(
            INT + "int result = A.f(x);",
            "static int f(int x) { return x < 0 ? 0 : x > 99 ? 99 : x; }",
            ["result >= 0 && result <= 99", "result == A.f(result)"],
            id="range, idempotence",
        ),
        pytest.param(
            ARRAY + INT + "int result = A.indexOf(a, x);",
            "static int indexOf(int[] a, int x) { for (int i = 0; i < a.length; i++) {\n"
            "if (a[i] == x) { return i; } }\nreturn -1; }",
            ["result < 0 || a[result] == x", "result >= -1 && result < a.length"],
            id="name contract, order",
        ),
        pytest.param(
            TEXT + "String result = A.quote(s);",
            'static String quote(String s) { return "<" + s + ">"; }\n'
            "static String unquote(String s) { return s.substring(1, s.length() - 1); }",
            ["s.equals(A.unquote(result))", "result.length() == s.length() + 2", "result.contains(s)"],
            id="round trip, linear combination, substring",
        ),
        pytest.param(
            LIST + "java.util.List<Integer> result = A.f(a);",
            "static java.util.List<Integer> f(java.util.List<Integer> a) {\n"
            "return a.stream().filter(v -> v > 0).collect(java.util.stream.Collectors.toList()); }",
            ["a.containsAll(result)", "result.size() <= a.size()"],
            id="inclusion",
        ),
        pytest.param(
            LOOP.format("A a = new A();", 'a.put("" + i, i);') + TEXT + INT + "a.put(s, x);",
            "java.util.Map<String, Integer> map = new java.util.TreeMap<>();\n"
            "void put(String key, int value) { map.put(key, value); }\n"
            "boolean has(String key) { return map.containsKey(key); }",
            [
                "a.map.containsKey(s)",
                "a.map.size() >= oldMapSize && a.map.size() <= oldMapSize + 1",
                "a.has(s)",
            ],
            id="membership, offset, query",
        ),
        pytest.param(
            "A a = new A();\n" + INT + "a.add(x);",
            "int sum = 5; void add(int x) { if (x > 0) { sum += x; } } int next() { return ++sum; }",
            ["x <= 0 || a.sum == oldSum + x"],
            id="implication",
        ),
        pytest.param(
            LIST + "boolean result = A.f(a);",
            "static boolean f(java.util.List<Integer> a) { for (int v : a) { return false; }\nreturn true; }",
            ["result == a.isEmpty()"],
            id="equivalence",
        ),
    ],
)
def test_templates_propose_the_expected_conditions(infer_conditions, main, members, expected):
    conditions = infer_conditions(main, members)
    assert set(expected) <= set(conditions), conditions
    assert not any("next()" in condition for condition in conditions)


@pytest.mark.parametrize(
    ("name", "types", "count"),
    [("gcd", "long long long", 1), ("gcd", "long int long", 0), ("maxWidth", "int int int", 0)],
)
def test_name_contract_requires_the_name_and_the_signature(name, types, count):
    *arguments, result = zip(types.split(), "abr", strict=True)
    assert len(list(find_name_contracts(name, arguments, result))) == count
