"""Running a model on CPUs so that its vectors depend neither on batches nor on the number of jobs."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch

from argv.selection.vectors import Matrix


def has_bfloat16() -> bool:
    """Return whether this CPU has native bfloat16 multiplication. If it is emulated, float32 is faster."""
    capabilities = torch.cpu.get_capabilities()
    native = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return bool(
        native and torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )


def encode_individually(
    encode: Callable[[str], Matrix], texts: Sequence[str], jobs: int
) -> Iterator[tuple[Sequence[str], Matrix]]:
    """Encode each text separately on one thread. One chunk saturates a core and needs no padding."""
    thread_count = torch.get_num_threads()
    pool = ThreadPoolExecutor(jobs, initializer=torch.set_num_threads, initargs=(1,))
    try:
        for text, vectors in zip(texts, pool.map(encode, texts), strict=True):
            yield [text], vectors
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(thread_count)
