import pytest

from argv.generate import limits
from argv.generate.limits import check_limits, check_token_count
from argv.java.syntax import parse


def render_class(name, members):
    return f"class {name} {{ static int f(int x) {{ return x > 1 ? x : 0; }} {members} }}"


def render_array(length):
    return f"static int[] table = {{{'1,' * length}}};"


def render_sum(term_count):
    return f"static int sum(int x) {{ return {'+'.join('x' * term_count)}; }}"


def render_methods(count):
    return "".join(f"void m{index}() {{}}" for index in range(count))


def test_file_past_a_limit_is_skipped_and_its_callers_still_give_candidates(generate):
    members = {"Table": render_array(900_000), "Sum": render_sum(50_000), "Wide": render_methods(10_000)}
    caller = "class Caller { static int g(int x) { return x > 5 ? Table.f(x) + Sum.f(x) + Wide.f(x) : 1; } }"
    result = generate(
        {"Caller": caller, **{name: render_class(name, text) for name, text in members.items()}}
    )
    assert result.skipped == dict.fromkeys(members, "file too complex")
    assert list(result.texts) == ["Caller_g"]


@pytest.mark.parametrize(
    ("render_members", "limit", "description"),
    [
        (render_sum, limits.MAX_DEPTH, "too deep"),
        (render_methods, limits.MAX_METHOD_COUNT, "methods"),
        (lambda count: "".join(f"int f{index};" for index in range(count)), limits.MAX_FIELD_COUNT, "field"),
        (lambda count: render_array(count // 2), limits.MAX_MEMBER_NODE_COUNT, "in one member"),
    ],
)
def test_each_limit_applies_at_its_stated_value(render_members, limit, description):
    assert check_limits(parse(render_class("A", render_members(limit - 20)))) is None
    detail = check_limits(parse(render_class("A", render_members(limit + 1)))).detail
    assert description in detail
    assert detail.endswith(f"the limit is {limit:,}")


def test_comments_and_strings_count_as_one_token():
    words = "a, " * limits.MAX_NODE_COUNT
    assert check_token_count(f'/* {words} */ class A {{ String s = "{words}"; }} // {words}') is None
    assert check_token_count(render_array(limits.MAX_NODE_COUNT // 2)).reason == "file too complex"
