import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argv.core.errors import InputError
from argv.selection import delta_energy, select, strategies, vendi_score
from argv.selection.decisions import explain_decisions, select_rows
from argv.selection.greedy import GreedySelection, compute_total_cost
from argv.selection.near_duplicates import MIN_DUPLICATE_OVERLAP, compute_minhash, estimate_overlap
from argv.selection.pool import SelectionPool, TaskTraits
from argv.selection.requirements import (
    build_balance_requirements,
    build_feature_requirement,
    build_gap_requirements,
    build_license_requirement,
    build_project_requirements,
)
from argv.selection.strategies import STRATEGIES, build_plan

RANDOM = np.random.default_rng(5)
CORPUS = RANDOM.normal(size=(100, 48)) + 0.8
CANDIDATES = np.repeat(RANDOM.normal(size=(60, 48)), 5, axis=0) + 0.4 * RANDOM.normal(size=(300, 48)) + 0.4
ENERGIES = delta_energy(CANDIDATES, CORPUS)
RANKS = ENERGIES.argsort().argsort()


def run_selection(traits_by_rank, k=20, strategy="balanced", rejected=(), requirements=()):
    traits = [traits_by_rank(int(rank)) for rank in RANKS]
    pool = SelectionPool(CANDIDATES, ENERGIES, traits, signatures=np.arange(len(RANKS))[:, None])
    requirements = [
        *requirements,
        *build_balance_requirements(traits, k),
        *build_project_requirements(traits, k),
    ]
    return select_rows(pool, build_plan(strategy, pool, k, requirements=requirements), k, rejected)


def select_traits(traits_by_rank, k=20, **options):
    return [traits_by_rank(int(RANKS[row])) for row in run_selection(traits_by_rank, k, **options).order]


def explain_by_rank(selection, strategy="balanced"):
    explanations = explain_decisions(selection, strategy, [f"T{rank}" for rank in RANKS])
    return dict(zip(map(int, RANKS), explanations, strict=True))


@given(st.sampled_from(STRATEGIES), st.integers(1, 12), st.integers(1, 15), st.sampled_from([0, 2]))
def test_select_returns_k_distinct_rows_or_all(strategy, count, k, s):
    rows = select(np.vstack([CANDIDATES[:count]] * 2)[: count + 2], CORPUS, k, strategy, s=s)
    assert len(set(rows)) == len(rows) == min(k, count + min(count, 2))


def test_rank_takes_the_lowest_energies():
    assert list(select(CANDIDATES, CORPUS, 10, "rank")) == list(ENERGIES.argsort()[:10])


def test_greedy_adds_each_choice_to_the_corpus():
    selected = []
    for _ in range(8):
        selected.append(delta_energy(CANDIDATES, np.vstack([CORPUS, CANDIDATES[selected]])).argmin())
    assert list(select(CANDIDATES, CORPUS, 8, "greedy")) == selected


def test_random_strategy_is_determined_by_the_seed():
    first, again, other = (list(select(CANDIDATES, CORPUS, 9, "random", seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("shortlist", [20_000, 150])
def test_balanced_retains_the_gain_and_increases_diversity(shortlist, monkeypatch):
    monkeypatch.setattr(strategies, "_MIN_SHORTLIST_SIZE", shortlist)
    monkeypatch.setattr(strategies, "_SHORTLIST_ELEMENT_COUNT", 0)
    balanced, rank = select(CANDIDATES, CORPUS, 30), select(CANDIDATES, CORPUS, 30, "rank")
    assert ENERGIES.mean() - ENERGIES[balanced].mean() >= 0.85 * (ENERGIES.mean() - ENERGIES[rank].mean())
    assert vendi_score(CANDIDATES[balanced]) >= 1.2 * vendi_score(CANDIDATES[rank])


def test_balanced_keeps_the_gain_when_the_farthest_are_all_alike():
    similar_rows = -CORPUS.mean(axis=0) + 0.3 * np.random.default_rng(1).normal(size=(40, 48))
    rows = np.concatenate([similar_rows, CANDIDATES])
    energies = delta_energy(rows, CORPUS)
    pool = SelectionPool(rows, energies)
    assert strategies.compute_retained_gain(pool, select(rows, CORPUS, 30)) >= strategies.MIN_RETAINED_GAIN


def test_a_duplicate_of_a_corpus_vector_barely_changes_the_selection():
    rows = select(np.vstack([CANDIDATES, CORPUS[:3]]), CORPUS, 30)
    assert len(set(rows) & set(select(CANDIDATES, CORPUS, 30))) >= 27


def test_balanced_takes_copies_of_vectors_last():
    rows = select(np.repeat(CANDIDATES[::30], 3, axis=0), CORPUS, 12)
    assert len(set(rows[:10] // 3)) == 10


@pytest.mark.parametrize(
    ("k", "strategy", "cause"), [(0, "rank", "at least 1"), (2.5, "rank", "whole"), (1, "best", "one of")]
)
def test_invalid_arguments_are_rejected(k, strategy, cause):
    with pytest.raises(InputError, match=cause):
        select(CANDIDATES, CORPUS, k, strategy)


@pytest.mark.parametrize("common_component", [0, 1.5])
def test_balanced_takes_no_near_copies_of_bare_vectors(common_component):
    random = np.random.default_rng(3)
    direction = np.ones(384) / 384**0.5
    corpus, others = (random.normal(size=(count, 384)) / 384**0.5 + 0.8 * direction for count in (200, 300))
    centers = random.normal(size=(10, 384)) / 384**0.5 - 0.3 * direction
    clusters = np.repeat(centers, 20, axis=0) + 0.21 * random.normal(size=(200, 384)) / 384**0.5
    offset = common_component * np.resize([1, -1], 384) / 384**0.5  # some models give all texts a high cosine
    rows = select(np.vstack([clusters, others]) + offset, corpus + offset, 40)
    assert len(rows) == 40 and sorted(rows[rows < 200] // 20) == list(range(10))


def test_no_project_dominates():
    traits = select_traits(lambda rank: TaskTraits(project="big" if rank < 150 else f"p{rank % 9}"))
    assert Counter(task.project for task in traits)["big"] == 5 and len(traits) == 20


def test_a_requirement_is_relaxed_when_no_other_task_remains():
    traits = select_traits(lambda rank: TaskTraits(project="big" if rank < 298 else "small"))
    assert Counter(task.project for task in traits)["big"] == 18


def test_a_project_exceeds_its_limit_if_only_it_has_unsafe_tasks():
    def build_traits(rank):
        return TaskTraits(project=f"p{rank % 10}", verdicts={"valid-assert": rank % 10 > 0}, kind="assertion")

    assert sum(not task.is_safe for task in select_traits(build_traits, 60)) >= 15


@pytest.mark.parametrize("k", [20, 43, 86])
def test_the_balance_requirements_hold_although_the_farthest_tasks_violate_them(k):
    def build_traits(rank):
        kind = "exception" if rank < 70 or rank % 7 == 0 else ("assertion", "reachability")[rank % 5 == 0]
        is_safe = rank < 100 or rank % 2 == 0
        return TaskTraits(
            kind=kind,
            verdicts={"no-runtime-exception" if kind == "exception" else "valid-assert": is_safe},
            has_unbounded_input=rank > 180 and rank % 3 > 0,
            is_null_check=70 <= rank < 120,
            has_injected_fault=not is_safe and kind != "exception" and rank < 220,
        )

    traits = select_traits(build_traits, k)
    unsafe = [task for task in traits if task.verdicts.get("valid-assert") is False]
    unbounded = Counter(task.is_safe for task in traits if task.has_unbounded_input)
    assert len(traits) == k and sum("valid-assert" in task.verdicts for task in traits) >= round(0.7 * k)
    assert len(unsafe) >= max(k / 4, 2 * sum(task.has_injected_fault for task in unsafe))
    assert unbounded.total() >= k / 4 and min(unbounded[True], unbounded[False]) >= round(0.09 * k)
    assert sum(task.is_null_check for task in traits) <= k / 10
    kinds = Counter(task.kind for task in traits)
    verdicts_by_kind = Counter((task.kind, task.is_safe) for task in traits)
    assert all(count <= 0.8 * kinds[kind] for (kind, _), count in verdicts_by_kind.items())


def test_exchanges_lower_the_cost_of_the_greedy_selection():
    selection = run_selection(
        lambda rank: TaskTraits(verdicts={"valid-assert": rank % 9 > 0}, has_unbounded_input=rank % 7 == 0)
    )
    pool, plan = selection.pool, selection.plan
    greedy_rows = GreedySelection(pool, plan).select_up_to(20)
    assert compute_total_cost(pool, plan, selection.order) < compute_total_cost(pool, plan, greedy_rows)


def test_only_features_that_the_corpus_lacks_are_required():
    traits = [TaskTraits(features=frozenset(["loops", *["lambdas"] * (row < 4)])) for row in range(100)]
    gap, blind_spot = build_gap_requirements(traits, {"loops": 0.9, "lambdas": 0.0}.get, 50)
    assert (gap.name, blind_spot.name) == ("at least 10 with lambdas", "at least 8 with lambdas")
    assert gap.weight < blind_spot.weight


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_quota_is_met_under_every_strategy(strategy):
    traits = select_traits(
        lambda rank: TaskTraits(features=frozenset(["streams"] * (rank >= 290))),
        strategy=strategy,
        requirements=[build_feature_requirement("streams", 7)],
    )
    assert sum(bool(task.features) for task in traits) == 7


@pytest.mark.parametrize(("licensed_count", "expected_count"), [(30, 20), (12, 12)])
def test_unlicensed_tasks_are_taken_only_if_the_others_are_too_few(licensed_count, expected_count):
    traits = select_traits(
        lambda rank: TaskTraits(has_acceptable_license=rank >= 300 - licensed_count),
        requirements=[build_license_requirement()],
    )
    assert len(traits) == 20 and sum(task.has_acceptable_license for task in traits) == expected_count


def test_higher_quality_wins_among_equally_far_tasks():
    traits = select_traits(lambda rank: TaskTraits(quality=0.9 if rank % 2 else 0.2))
    assert sum(task.quality > 0.5 for task in traits) >= 18


@pytest.mark.parametrize(("method_count", "expected_count"), [(100, 20), (15, 15)])
def test_a_method_gets_a_second_task_only_to_fill_the_selection(method_count, expected_count):
    traits = select_traits(lambda rank: TaskTraits(method_key=f"m{rank // 3 % method_count}"))
    assert len(traits) == 20 and len({task.method_key for task in traits}) == expected_count


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_round_of_rejections_preserves_the_other_choices(strategy):
    rejected, before = [], run_selection(lambda rank: TaskTraits(), strategy=strategy).order
    for _ in range(3):
        rejected += [before[0], before[-1]]
        after = run_selection(lambda rank: TaskTraits(), strategy=strategy, rejected=rejected).order
        assert len(after) == 20 and set(before) - set(after) == set(rejected[-2:])
        assert not set(after) & set(rejected)
        before = after


def test_reasons_for_exclusion_name_the_cause():
    def build_traits(rank):
        return TaskTraits(
            variant_key="v" if rank < 2 else None,
            method_key="m" if rank in (2, 3) else None,
            quality=0 if rank == 12 else 1,
        )

    reasons = explain_by_rank(run_selection(build_traits, rejected=[RANKS.argmax()]))
    assert reasons[0] == "near copy of T1" or reasons[1] == "near copy of T0"
    assert reasons[2] == "T3 has the same method" or reasons[3] == "T2 has the same method"
    assert reasons[12] == "its quality score is too low"
    assert (reasons[299], reasons[298]) == ("rejected", "its ΔE is too high")


def test_a_task_near_the_corpus_is_selected_for_a_requirement_and_says_so():
    selection = run_selection(
        lambda rank: TaskTraits(features=frozenset(["streams"] * (rank == 299))),
        requirements=[build_feature_requirement("streams", 1)],
    )
    reasons = explain_by_rank(selection)
    assert re.fullmatch(
        r"ΔE is \d+% above that of a random candidate; needed for at least 1 with streams", reasons[299]
    )
    assert re.fullmatch(r"ΔE is \d+% below that of a random candidate", reasons[0])


def test_near_duplicates_are_found_despite_renamed_identifiers():
    code = "int gcd(int a, int b) { while (b != 0) { int t = b; b = a % b; a = t; } return a; }"
    renamed = "int hcf(int p,int q){\n while(q!=7){int keep=q;q=p%q;p=keep;}return p;}"
    other = "int sum(int[] a) { int t = 0; for (int b : a) { t += b; } return t; }"
    same, different = estimate_overlap(
        np.array([compute_minhash(renamed), compute_minhash(other)]), compute_minhash(code)
    )
    assert same == 1 and different < MIN_DUPLICATE_OVERLAP / 2
    assert estimate_overlap(compute_minhash(""), compute_minhash(code)) < 0.1


def test_a_rejection_and_its_replacement_name_each_other():
    before = run_selection(lambda rank: TaskTraits()).order
    selection = run_selection(lambda rank: TaskTraits(), rejected=before[:1])
    (replacement,) = set(selection.order) - set(before)
    reasons = explain_decisions(selection, "balanced", [f"T{row}" for row in range(len(selection.pool))])
    assert reasons[before[0]] == f"rejected; replaced by T{replacement}"
    assert reasons[replacement].endswith(f"; replaces T{before[0]}")


def test_a_far_kind_is_selected_although_its_first_task_breaks_the_verdict_balance():
    traits = [
        TaskTraits(kind="exception", verdicts={"no-runtime-exception": row % 2 == 0})
        if row < 4
        else TaskTraits()
        for row in range(20)
    ]
    pool = SelectionPool(np.eye(20), np.array([1.0] * 4 + [2.0] * 16), traits)
    requirements = [r for r in build_balance_requirements(traits, 4) if "exception tasks" in r.name]
    plan = build_plan("balanced", pool, 4, requirements=requirements)
    assert min(select_rows(pool, plan, 4, thorough=False).order) >= 4
    assert sorted(select_rows(pool, plan, 4).order) == [0, 1, 2, 3]
