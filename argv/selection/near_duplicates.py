"""Token-based near-duplicate detection. Vectors are unsuitable: renaming identifiers changes them
substantially.
"""

import re
import zlib
from functools import lru_cache

import numpy as np

from argv.selection.vectors import Matrix

MIN_DUPLICATE_OVERLAP = 0.8  # the fraction of token shingles that near duplicates have in common

_SHINGLE_LENGTH = 8
_HASH_COUNT = 256
_TOKEN = re.compile(r"""[\w$]+|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\S""")
_KEYWORD = re.compile(
    "assert|boolean|break|byte|case|catch|char|class|continue|default|do|double|else|enum|extends|finally|"
    "float|for|if|implements|instanceof|int|interface|long|new|null|return|short|static|super|switch|"
    "synchronized|this|throw|throws|try|void|while|nondet[A-Z][a-z]+"
)
_MULTIPLIERS = np.array([zlib.crc32(bytes([i]) * 4) | 1 for i in range(_HASH_COUNT)], np.uint32)[:, None]


def compute_minhash(code: str) -> Matrix:
    """Return a MinHash of the token shingles of comment-free `code`, ignoring identifiers and literal
    values.
    """
    tokens = np.array([*map(_hash_token, _TOKEN.findall(code)), *[0] * (_SHINGLE_LENGTH - 1)], np.uint32)
    shingles = np.zeros(max(len(tokens) - _SHINGLE_LENGTH + 1, 1), np.uint32)
    for offset in range(min(_SHINGLE_LENGTH, len(tokens))):
        shingles = (shingles + tokens[offset : offset + len(shingles)]) * np.uint32(0x9E3779B1)
        shingles ^= shingles >> 15
    blocks = np.array_split(np.unique(shingles), len(shingles) // 4096 + 1)
    return np.asarray(np.min([(_MULTIPLIERS * block).min(axis=1) for block in blocks if len(block)], axis=0))


def estimate_overlap(signatures: Matrix, reference_signature: Matrix) -> Matrix:
    """Estimate the Jaccard index of each of `signatures` with `reference_signature`."""
    return np.asarray((signatures == reference_signature).mean(axis=-1))


@lru_cache(1 << 16)
def _hash_token(token: str) -> int:
    if token[0].isdigit() or token[0] in "\"'":
        token = "0"
    elif (token[0].isalpha() or token[0] in "_$") and not _KEYWORD.fullmatch(token):
        token = "x"
    return zlib.crc32(token.encode(errors="replace"))
