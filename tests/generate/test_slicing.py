"""The code that a candidate retains from its project, and the replacements for the rest."""

import re

import pytest

from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.toolchain import CURRENT_JDK

PROJECT = {
    "shop/Price": """package shop;
        import static shop.tax.Rates.BASE;
        import shop.tax.Rates;
        /** Prices in cents. */
        public class Price {
            /** Adds the tax. */
            public static int gross(int net, Rates.Kind kind) {
                if (net   <  0) return 0; // no refunds
                return net + net * (BASE + Rates.extra(kind)) / 100;
            }
            public static int unused() { return 7; }
        }""",
    "shop/tax/Rates": """package shop.tax;
        public class Rates {
            public enum Kind { FOOD, LUXURY }
            public static final int BASE = 7;
            public static final int UNREAD = 8;
            public static int extra(Kind kind) { return kind.ordinal() * 12; }
        }""",
    "a/Main": """package a;
        public class Main {
            public static int twin(int n) { return n > 0 ? b.List.size(n) : java.util.List.of(n).size(); }
        }""",
    "b/List": "package b; public class List { public static int size(int n) { return n / 2; } }",
    "Library": """import org.acme.Client;
        import org.acme.Refusal;
        import org.acme.Reply;
        class Library {
            static long ask(Client client, int limit) {
                Reply reply = client.send(limit);
                if (reply == null) return -1;
                long size = reply.size();
                try {
                    if (size > limit) throw new Refusal("long");
                } catch (Refusal refusal) {
                    return limit;
                }
                return client.isOpen() ? size : 0;
            }
        }""",
    "Base": "abstract class Base<P extends org.acme.Options> { int limit = 3; }",
    "Bounded": """class Bounded extends Base<org.acme.SplitOptions> {
            int fit(int n) { return n > limit ? limit : n; }
        }""",
    "Logging": """class Logging {
            private static final org.slf4j.Logger LOG = org.slf4j.LoggerFactory.getLogger(Logging.class);
            static int clamp(int n) {
                if (LOG.isDebugEnabled()) LOG.debug("got " + n);
                if (n == 5) System.out.println("five");
                if (n > 9) { LOG.warn("large"); n = 9; }
                return n;
            }
        }""",
    "Shell": """class Shell { static void show(int n) { if (n > 0) System.err.println(n); } }""",
    "Machine": """import java.io.*;
        class Machine {
            static long probe(File file, String text) throws Exception {
                long start = System.currentTimeMillis();
                int dice = new java.util.Random().nextInt();
                String home = System.getenv("HOME");
                Thread.sleep(5);
                if (dice == 6) System.exit(1);
                if (file.exists() && text.toUpperCase().equals(home)) return start;
                return Math.random() > 0.5 ? 1 : 0;
            }
        }""",
    "Server": "class Server { int n; void serve() { while (true) { if (++n > 5) n = 0; } } }",
}


@pytest.fixture(scope="module")
def generated(generate):
    return generate(PROJECT)


def test_references_are_followed_and_unreachable_members_removed(generated):
    slice_record = generated.read_evidence("Price_gross")["slice"]
    assert slice_record["files"] == ["shop/Price.java", "shop/tax/Rates.java"]
    assert {"Price.gross(int, Kind)", "Rates.extra(Kind)", "Rates.BASE"} <= set(slice_record["kept"])
    assert slice_record["replaced"] == []
    assert not re.search("unused|UNREAD", generated.get_code("Price_gross"))


def test_statements_and_comments_are_retained_verbatim(generated):
    for fragment in (
        "/** Prices in cents. */",
        "/** Adds the tax. */",
        "if (net   <  0) return 0; // no refunds",
    ):
        assert fragment in generated.get_code("Price_gross")


def test_a_candidate_has_stubs_and_an_origin_but_no_verdict(generated):
    assert generated.get_code("Price_gross").count("assert true;") == 2
    assert generated.read_evidence("Price_gross")["origin"]["path"] == "shop/Price.java"
    assert "expected_verdict" not in (generated.out / "java/argv-mhe/Price_gross.yml").read_text()


def test_conflicting_class_names_are_disambiguated(generated):
    assert "class OriginalMain" in generated.get_code("Main_twin")
    assert generated.sample_outcomes("Main_twin") == {"ok"}


def test_a_missing_library_gives_values_of_the_type_that_the_context_needs(generated):
    code = generated.get_code("Library_ask")
    assert "long size = Verifier.nondetLong();" in code
    assert "return Verifier.nondetBoolean() ? size : 0;" in code
    assert "class Client {}" in code
    assert generated.read_replacements("Library_ask")["reply.size()"] == "missing library"


def test_replaced_value_is_nullable_if_checked_for_null(generated):
    assert "Reply reply = Verifier.nondetBoolean() ? null : new Reply();" in generated.get_code("Library_ask")


def test_missing_exception_class_is_caught_by_its_handler(generated):
    assert generated.sample_outcomes("Library_ask") == {"ok"}
    assert "return limit;" in generated.sample_covered_lines("Library_ask")


def test_a_stub_meets_the_bound_of_its_type_variable(generated):
    assert "class SplitOptions extends Options {}" in generated.get_code("Bounded_fit")


def test_logging_is_removed_with_its_guard_conditions(generated):
    assert not re.search("LOG|println|n == 5", generated.get_code("Logging_clamp"))
    assert "if (n > 9)" in generated.get_code("Logging_clamp")
    assert set(generated.read_replacements("Logging_clamp").values()) == {"logging"}


def test_method_without_remaining_conditions_is_skipped(generated):
    assert generated.skipped["Shell"] == "too few conditions survive"


def test_method_with_infinite_loop_is_not_an_entry(generated):
    assert generated.skipped["Server"] == "no method to call"


def test_verifier_is_the_only_source_of_nondeterminism(generated):
    code = generated.get_code("Machine_probe")
    assert not re.search(r"System\.|Random|random|Thread|java\.io", code)
    assert "if (dice == 6) Verifier.assume(false);" in code
    assert "text.toUpperCase(Locale.ROOT)" in code
    assert generated.sample_outcomes("Machine_probe") == {"ok"}


def test_every_candidate_compiles_with_release_8(generated):
    errors = {
        name: compile_program(Program.of(text), CURRENT_JDK).errors for name, text in generated.texts.items()
    }
    assert len(errors) == 6
    assert not any(errors.values()), errors


def generate_statements(count):
    return "".join(f"    n = n * 3 + {step};\n" for step in range(count))


def test_most_distant_references_are_omitted_first(generate):
    generated = generate(
        {
            "Near": "class Near { static int f(int n) { return n > 0 ? Middle.g(n) : Far.tiny(n); } }",
            "Middle": f"class Middle {{\n  static int g(int n) {{\n"
            f"{generate_statements(5)}    return Far.h(n);\n}} }}",
            "Far": f"""class Far {{
                static int tiny(int n) {{ return -n; }}
                static int h(int n) {{\n{generate_statements(400)} return n; }} }}""",
        },
        max_lines=300,
    )
    assert generated.read_replacements("Near_f") == {"Far.h(int)": "beyond the cut"}
    assert generated.get_code("Near_f").count("\n") < 300


def test_havocked_factory_does_not_call_itself(generate):
    generated = generate(
        {
            "User": "class User { static int f(int n) { return n > 0 ? Id.of(n).value() : 0; } }",
            "Id": f"""class Id {{
                private final int value;
                private Id(int value) {{ this.value = value; }}
                int value() {{ return value; }}
                static Id of(int n) {{\n{generate_statements(400)} return new Id(n); }} }}""",
        },
        max_lines=300,
    )
    assert generated.read_replacements("User_f")["Id.of(int)"] == "beyond the cut"
    assert "Id.value()" in generated.read_evidence("User_f")["slice"]["kept"]
    assert generated.sample_outcomes("User_f") == {"ok"}


def test_method_that_exceeds_line_limit_is_skipped(generate):
    generated = generate(
        {
            "A": f"class A {{ static int f(int n) {{ if (n > 0) n--;\n"
            f"{generate_statements(90)} return n; }} }}"
        },
        max_lines=60,
    )
    assert (generated.texts, generated.skipped) == ({}, {"A": "its method had to be cut"})


def test_each_module_sees_its_own_declaration_of_a_class(generate):
    user = "class {} {{ static int f(int n) {{ return n {} 0 ? Limit.VALUE : 0; }} }}"
    generated = generate(
        {
            "app/A": user.format("A", ">"),
            "app/Limit": "class Limit { static final int VALUE = 111; }",
            "app2/B": user.format("B", "<"),
            "app2/Limit": "class Limit { static final int VALUE = 222; }",
        }
    )
    assert "111" in generated.get_code("A_f")
    assert "222" in generated.get_code("B_f")


@pytest.fixture(scope="module")
def renamed(generate):
    return generate(
        {
            "a/Main": """package a;
                class Main { static String f(int n) { return n > 0 ? Main.class.getSimpleName() : ""; } }""",
            "a/Named": """package a;
                class Named { static String f(int n) { return n > 1 ? Named.class.getName() : "a"; } }""",
            "a/Simple": """package a;
                class Simple { static int f(int n) {
                    return n < 2 ? Simple.class.getSimpleName().length() : n; } }""",
            "a/Printed": """package a;
                enum Printed { GRÜN; static String f(int n) { return n > 3 ? "" + GRÜN : null; } }""",
        }
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Main_f", ["the name Main"]),
        ("Named_f", ["the name a.Named"]),
        ("Printed_f", ["the name Printed.GRÜN"]),
        ("Simple_f", []),
    ],
)
def test_changed_name_is_recorded_if_the_code_can_read_it(renamed, name, expected):
    assert list(renamed.read_replacements(name)) == expected


@pytest.fixture(scope="module")
def unlowered(generate):
    return generate(
        {
            "NewMethod": """class NewMethod { static int f(int n) {
                java.nio.ShortBuffer buffer = java.nio.ShortBuffer.allocate(4);
                if (n > 0) buffer.put(1, new short[] {7}); return buffer.get(1); } }""",
            "Switch": """class Switch { static int f(int n) {
                return n == 0 ? 0 : switch (9 / n) { case 0 -> n++; default -> 1; }; } }""",
            "Callee": """class Callee { static int total;
                static void add(int n) { synchronized (n) { total++; } }
                static int f(int n) { if (n > 0) add(n); return total; } }""",
            "Rejected": """class Rejected { static int f(int n) { if (n > 0) n = "text"; return n; } }""",
            "Handler": """class Handler { static int f(int n) {
                try { return n > 9 ? 0 : 10 / n; }
                catch (RuntimeException first) { return 1; }
                catch (ArithmeticException second) { return 2; } } }""",
            "Value": """class Value { static int f(int n) { if (n > 0) return "text"; return n; } }""",
        }
    )


@pytest.mark.parametrize("name", ["NewMethod", "Switch", "Callee", "Rejected", "Handler"])
def test_write_that_is_not_java_8_gives_no_candidate(unlowered, name):
    assert unlowered.skipped[name] == "a write cannot be lowered to Java 8"


def test_compile_error_without_a_library_is_not_attributed_to_one(unlowered):
    assert unlowered.read_replacements("Value_f") == {'"text"': "does not compile as Java 8"}


def test_observable_initializer_beyond_the_budget_is_recorded(generate):
    constants = "".join(f"static final int CODE{index} = next++;\n" for index in range(200))
    method = "static int f(int n) { return n > next ? 1 : 0; }"
    generated = generate({"A": f"class A {{ static int next;\n{constants}{method} }}"}, max_lines=100)
    assert set(generated.read_replacements("A_f").values()) == {"an initializer beyond the cut"}


def test_instance_without_its_constructor_is_recorded(generate):
    parameters = ", ".join(f"org.acme.Part part{index}, int[][] table{index}" for index in range(12))
    generated = generate(
        {
            "Engine": f"class Engine {{ Engine({parameters}) {{}} }}",
            "A": "class A { static int f(Engine engine, int n) { return n > 0 ? 1 : 0; } }",
        }
    )
    assert generated.read_replacements("A_f") == {"new Engine(...)": "its constructor is left out"}
