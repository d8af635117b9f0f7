import msgspec
import numpy as np

from argv.oracles.scoring import ScoreTerms, compute_score


def test_a_score_from_numpy_terms_can_be_stored():
    score = compute_score(ScoreTerms(priority=np.float64(0.5)))
    assert msgspec.json.decode(msgspec.json.encode(score)) == score
