"""The ranking of candidates, on synthetic ones: each has a subject that determines its vector."""

import numpy as np

from argv.embeddings.groups import EmbeddedGroup
from argv.embeddings.space import EmbeddingSpace
from argv.selection import delta_energy
from argv.selection.decisions import select_rows
from argv.selection.pool import SelectionPool, TaskTraits
from argv.selection.prediction import compute_word_weights
from argv.selection.requirements import build_balance_requirements, build_feature_requirement
from argv.selection.strategies import build_plan
from argv.workflow.candidate_ranking import CandidateRanker, find_preferences
from argv.workflow.population import CandidatePopulation

K, COUNT = 6, 120
SUBJECTS = ("sum", "sort", "paint", "parse")  # the last two are equally far from the corpus
RANDOM = np.random.default_rng(2)
CORPUS = np.eye(32)[[0, 1] * 10] + 0.1 * RANDOM.normal(size=(20, 32))
VECTORS = np.eye(32)[np.arange(COUNT) % 4] + 0.1 * RANDOM.normal(size=(COUNT, 32))
ENERGIES = delta_energy(VECTORS, CORPUS)
TRAITS = [TaskTraits(features=frozenset(["streams"] * (row == 100))) for row in range(COUNT)]
POPULATION = CandidatePopulation(
    (),
    TRAITS,
    [compute_word_weights(f"int {SUBJECTS[row % 4]}Count = {row % 3};") for row in range(COUNT)],
    range(16),
    EmbeddedGroup("control", (), VECTORS[:16], EmbeddingSpace()),
    ENERGIES[:16],
)


def build_selection(rows, traits, requirements=()):
    pool = SelectionPool(VECTORS[rows], ENERGIES[rows], traits, np.array(rows)[:, None], ENERGIES.mean())
    return select_rows(
        pool,
        build_plan("balanced", pool, K, requirements=requirements, scales=POPULATION.reference.scales),
        K,
    )


def rank_untried(finished=(), failed=(), requirements=()):
    task_rows = {row: index for index, row in enumerate(finished)} | dict.fromkeys(failed)
    selection = (
        build_selection(finished, [TRAITS[row] for row in finished], requirements) if finished else None
    )
    return [
        row
        for row in CandidateRanker(POPULATION, K).rank_candidates(task_rows, selection)
        if row not in task_rows
    ]


def get_subjects(rows):
    return {SUBJECTS[row % 4] for row in rows}


def test_the_control_sample_predicts_which_candidates_are_far():
    assert get_subjects(rank_untried()[: COUNT // 2]) == {"paint", "parse"}


def test_a_real_vector_overrules_the_prediction():
    ranker, far_vector = CandidateRanker(POPULATION, K), np.eye(32)[[20]]
    assert 40 not in ranker.rank_candidates({}, None)[: COUNT // 4]
    ranker.record_vectors([40], far_vector, delta_energy(far_vector, CORPUS))
    assert ranker.rank_candidates({}, None)[0] == 40


def test_candidates_like_those_that_failed_come_later():
    def compute_mean_rank(subject, failed):
        ranking = rank_untried(failed=failed)
        return np.mean([rank for rank, row in enumerate(ranking) if SUBJECTS[row % 4] == subject])

    paint_rows, parse_rows = [18, 22, 26, 30], [19, 23, 27, 31]
    assert compute_mean_rank("paint", paint_rows) > compute_mean_rank("parse", paint_rows) + 10
    assert compute_mean_rank("parse", parse_rows) > compute_mean_rank("paint", parse_rows) + 10


def test_candidates_like_the_selected_tasks_come_later():
    assert get_subjects(rank_untried(finished=[18, 22, 26, 30])[:10]) == {"parse"}
    assert get_subjects(rank_untried(finished=[19, 23, 27, 31])[:10]) == {"paint"}


def test_a_near_candidate_comes_first_if_a_quota_needs_it():
    assert rank_untried([18, 19], requirements=[build_feature_requirement("streams", 1)])[0] == 100


def test_the_missing_verdict_is_preferred():
    traits = [TaskTraits(kind="assertion", verdicts={"valid-assert": True})] * K
    selection = build_selection(list(range(K)), traits, list(build_balance_requirements(traits, K)))
    preferences = find_preferences(selection, K)
    assert preferences[:2] == (("assertion", False), ("reachability", False))
    assert ("assertion", True) not in preferences
