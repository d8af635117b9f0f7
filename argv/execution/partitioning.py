"""Partition a sequence of items so that each worker gets a contiguous range."""

from collections.abc import Iterator


class RangePartitioner:
    """Work stealing: a worker whose range is empty takes the second half of the longest range."""

    def __init__(self, count: int) -> None:
        self._remaining = {0: range(count)}

    def iter_indices(self, worker: int) -> Iterator[int]:
        """Yield the next indices of `worker` until all ranges are empty. Each index is yielded once."""
        while indices := self._remaining.get(worker) or self._split_longest_range():
            self._remaining[worker] = indices[1:]
            yield indices[0]

    def _split_longest_range(self) -> range:
        worker, longest = max(self._remaining.items(), key=lambda pair: len(pair[1]))
        self._remaining[worker] = longest[: len(longest) // 2]
        return longest[len(longest) // 2 :]
