import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from argv.core.errors import InputError
from argv.selection import delta_energy, total_energy, vendi_score
from argv.selection.energy import MIN_ANGLE, find_nearest
from argv.selection.statistics import (
    compute_mean_corpus_cosines,
    compute_mean_pairwise_cosine,
    run_welch_test,
)


def sample_normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


def compute_cosines(a, b):
    return (a / np.linalg.norm(a, axis=1)[:, None]) @ (b / np.linalg.norm(b, axis=1)[:, None]).T


def compute_reference_energy(a, b, s):
    angles = np.maximum(np.arccos(np.clip(compute_cosines(a, b), -1, 1)), MIN_ANGLE)
    return (angles**-s if s else np.log(1 / angles)).sum(axis=1)


@given(
    st.integers(0, 99),
    st.sampled_from([2, 3, 16, 384]),
    st.sampled_from([0, 0.5, 1, 2, 4, 12]),
    st.integers(0, 9),
)
def test_delta_energy_matches_the_formula_for_close_pairs(seed, dimensions, s, closeness):
    corpus, candidates = sample_normal(seed, 40, dimensions), sample_normal(seed + 1, 30, dimensions)
    candidates[:5] = 3 * corpus[:5] + candidates[:5] * 10.0**-closeness
    assert delta_energy(candidates, corpus, s) == pytest.approx(
        compute_reference_energy(candidates, corpus, s), 1e-4, 1e-4
    )


def test_blockwise_results_match_the_formula():
    candidates, corpus = sample_normal(1, 2100, 16), sample_normal(2, 2200, 16)
    assert delta_energy(candidates, corpus) == pytest.approx(
        compute_reference_energy(candidates, corpus, 2), 1e-5
    )
    assert (find_nearest(candidates, corpus)[0] == compute_cosines(candidates, corpus).argmax(axis=1)).all()


@pytest.mark.parametrize("s", [0, 1, 2])
def test_a_new_vector_adds_its_delta_twice_to_the_total(s):
    corpus, new = sample_normal(1, 50, 8), sample_normal(2, 1, 8)
    added = total_energy(np.vstack([corpus, new]), s) - total_energy(corpus, s)
    assert added == pytest.approx(2 * delta_energy(new, corpus, s)[0])


def test_energy_of_two_points():
    assert total_energy([[1, 0], [0, 1]]) == pytest.approx(2 / (np.pi / 2) ** 2)
    assert delta_energy([[1, 0]], [[-1, 0]], 1) == pytest.approx([1 / np.pi])


@pytest.mark.parametrize("s", [0, 2, 4, 500])
def test_duplicates_are_finite_and_highest(s):
    corpus = sample_normal(1, 20, 32)
    energies = delta_energy(np.vstack([corpus[:1], sample_normal(2, 5, 32)]), corpus, s)
    assert np.isfinite(energies).all() and energies.argmax() == 0
    assert np.isfinite(total_energy(np.vstack([corpus, corpus]), s))


@pytest.mark.parametrize("scale", [1e-200, 1e-30, 1e30, 1e200])
def test_energy_is_scale_invariant(scale):
    candidates, corpus = sample_normal(1, 5, 32), sample_normal(2, 9, 32)
    assert delta_energy(candidates * scale, corpus) == pytest.approx(delta_energy(candidates, corpus))


def test_memory_does_not_grow_with_the_input():
    candidates, corpus = sample_normal(1, 60_000, 64).astype(np.float32), sample_normal(2, 500, 64)
    tracemalloc.start()
    delta_energy(candidates, corpus)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < candidates.nbytes / 2


@pytest.mark.parametrize(
    ("candidates", "corpus", "s", "cause"),
    [
        ([], [[1, 0]], 2, "candidates: empty"),
        ([[1, 0]], np.zeros((0, 2)), 2, "corpus: empty"),
        ([[1, 0], [np.nan, 1]], [[1, 0]], 2, "candidates: row 1 holds NaN"),
        ([[1, 0]], [[1, 0], [0, 0]], 2, "corpus: row 1 is a zero vector"),
        ([[1, 0, 0]], [[1, 0]], 2, "3 dimensions, but the corpus has 2"),
        ([[1, 0], [1]], [[1, 0]], 2, "differ in length"),
        ([1, 0], [[1, 0]], 2, "one vector of numbers per row"),
        ([["a", "b"]], [[1, 0]], 2, "one vector of numbers per row"),
        ([[1, 0]], [[0, 1]], -1, "s must be"),
        ([[1, 0]], [[0, 1]], float("nan"), "s must be"),
    ],
)
def test_invalid_input_reports_its_cause(candidates, corpus, s, cause):
    with pytest.raises(InputError, match=cause):
        delta_energy(candidates, corpus, s)


def test_mean_cosines_are_those_of_all_pairs():
    a, b = sample_normal(1, 30, 5) + 1, sample_normal(2, 20, 5)
    assert compute_mean_pairwise_cosine(a) == pytest.approx(
        compute_cosines(a, a)[np.triu_indices(30, 1)].mean()
    )
    assert compute_mean_corpus_cosines(a, b) == pytest.approx(compute_cosines(a, b).mean(axis=1))
    assert compute_mean_pairwise_cosine(a[:1]) is None


@pytest.mark.parametrize("copies", [1, 5])
def test_vendi_score_counts_distinct_directions(copies):
    assert vendi_score(np.tile(np.eye(6)[:4], (copies, 1))) == pytest.approx(4)


def test_welch_test_matches_scipy():
    a, b = sample_normal(1, 30) * 3, sample_normal(2, 12) + 1
    actual, expected = run_welch_test(a, b), stats.ttest_ind(a, b, equal_var=False)
    assert (actual.t, actual.degrees_of_freedom, actual.p) == pytest.approx(
        (expected.statistic, expected.df, expected.pvalue)
    )
    assert run_welch_test(a, b[:1]) is None and run_welch_test(np.ones(3), np.ones(4)) is None
