"""Ridge regression on token counts: estimates for candidates that are neither embedded nor labeled."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from argv.selection.vectors import Matrix

_MAX_TRAINING_ROW_COUNT = 1500  # the latest ones; the solve is cubic in their number
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\S")


def compute_word_weights(code: str) -> dict[str, float]:
    """Return the square roots of the frequencies of the symbols and identifier parts in `code`."""
    counts = Counter(word.lower() for word in _WORD.findall(code))
    total = counts.total()
    return {word: (count / total) ** 0.5 for word, count in counts.items()}


class RidgeRegressor:
    """Fits values that are known for some rows, and predicts them for all rows."""

    def __init__(self, rows: Sequence[Mapping[str, float]]) -> None:
        """Each of `rows` maps the names of its nonzero columns to their values."""
        columns: dict[str, int] = {}
        indices = [columns.setdefault(name, len(columns)) for row in rows for name in row]
        values = [value for row in rows for value in row.values()]
        offsets = np.cumsum([0, *map(len, rows)])
        self._design = csr_array(
            (values, indices, offsets), shape=(len(rows), len(columns)), dtype=np.float64
        )

    def predict_values(
        self, known_rows: Sequence[int], known_values: ArrayLike, regularization: float, prior: float = 0.0
    ) -> Matrix:
        """Return an estimate for every row. Without `known_rows`, it is `prior`."""
        if not len(known_rows):
            return np.full(self._design.shape[0], prior)
        training = self._design[list(known_rows)[-_MAX_TRAINING_ROW_COUNT:]]
        targets = np.asarray(known_values, np.float64)[-_MAX_TRAINING_ROW_COUNT:] - prior
        kernel = (training @ training.T).toarray() + 1  # the constant is an intercept
        coefficients = np.linalg.solve(kernel + regularization * np.eye(len(kernel)), targets)
        return np.asarray(self._design @ (training.T @ coefficients) + coefficients.sum() + prior)
