"""95% confidence intervals."""

import math
import statistics

type Interval = tuple[float, float]

Z_95 = statistics.NormalDist().inv_cdf(0.975)


def compute_wilson_interval(proportion: float, sample_size: int) -> Interval:
    """Return Wilson's score interval, which is also valid if `proportion` is 0 or 1."""
    correction = Z_95**2 / sample_size
    center = proportion + correction / 2
    radius = math.sqrt(correction * proportion * (1 - proportion) + correction**2 / 4)
    low, high = (center - radius) / (1 + correction), (center + radius) / (1 + correction)
    return max(0.0, min(low, proportion)), min(1.0, max(high, proportion))
