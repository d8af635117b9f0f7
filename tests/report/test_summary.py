"""The sentence at the top of the report."""

import math

import pytest

from argv.embeddings.items import EmbeddingItem
from argv.report.study import DiversityStudy
from argv.report.summary import describe_distance
from tests.report.synthetic_study import build_group


def build_group_at(name, angle):
    """Its ΔE to a group at angle 0 is 1 / angle²."""
    return build_group(name, [EmbeddingItem(name)], [[math.cos(angle), math.sin(angle)]])


@pytest.mark.parametrize(
    ("angle", "relation", "size"),
    [
        (2, "farther from Old than", "75.0% lower, 0.250 against 1.000"),
        (0.5, "closer to Old than", "300.0% higher, 4.000 against 1.000"),
        (1, "as far from Old as", "1.000 against 1.000"),
    ],
)
def test_direction_and_size_are_relative_to_the_control(angle, relation, size):
    control, chosen = build_group_at("Random", 1), build_group_at("Chosen", angle)
    groups = [build_group_at("Old", 0), control, build_group_at("Not chosen", 0.1), chosen]
    assert describe_distance(DiversityStudy(groups, chosen=chosen, control=control)) == (
        f"The chosen tasks are {relation} a random sample of all candidates (1 drawn): "
        f"their mean ΔE is {size}."
    )


def test_without_a_control_the_baseline_is_the_mean_of_all_tasks():
    groups = [build_group_at("Old", 0), build_group_at("Not chosen", 0.5), build_group_at("Chosen", 1)]
    assert (
        "a random choice from all 2: their mean ΔE is 60.0% lower, 1.000 against 2.500"
        in describe_distance(DiversityStudy(groups, chosen=groups[-1]))
    )
    assert describe_distance(DiversityStudy(groups[::2], chosen=groups[-1])).startswith(
        "Every task was chosen"
    )
    assert describe_distance(DiversityStudy(groups)).endswith("is 1.000 for Chosen, 4.000 for Not chosen.")
