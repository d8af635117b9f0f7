"""Detection of edited copies of `Verifier` and `ObjectFactory`.

Verdicts assume the standard semantics of these classes, and a task's digest does not cover them.
"""

import hashlib
from functools import cache
from pathlib import Path

from argv.core.errors import InputError
from argv.core.files import find_files, read_text
from argv.java.syntax import MAX_SOURCE_BYTES
from argv.java.tokens import get_token_texts, parse_unambiguous
from argv.java.verifier import read_verifier_sources
from argv.tasks.reader import Task

# Token digests, so that comments, formatting and line endings may differ.
_RELEASED_VERIFIER_DIGESTS = frozenset(
    {
        "bf5d672f85bbc29e074d93be3d53d77df5582e9f1f70d7ffd63227abcbfc83ae",  # sv-benchmarks, SV-COMP 2026
        "5483fed34aee133a34fdb8a109b11048538d7fd09669b75b481f18ded276f60a",  # before nondetObject
        "80a57552c913d061e90a7ab7b096985479ad519253905458b61f134ab9233533",  # before nondetString's assume
        "be2b6d3c1489f9e955319d37ec81fab47c6fe8210e3eb510157988fcc96bf8e6",  # argv 0.3.0
    }
)


def find_edited_verifier_files(task: Task) -> list[Path]:
    """Return the task's copies of these classes whose code is neither argv's nor sv-benchmarks'."""
    files = (file for root in task.inputs for file in find_files(Path(root), ".java"))
    return [file for file in dict.fromkeys(files) if is_edited_verifier_file(file)]


def is_edited_verifier_file(file: Path) -> bool:
    for path, standard_source in read_verifier_sources().items():
        if file.as_posix().endswith(path):
            released_digests = _RELEASED_VERIFIER_DIGESTS if file.stem == "Verifier" else ()
            try:
                digest = _compute_token_digest(read_text(file, MAX_SOURCE_BYTES))
            except InputError:
                return True
            return digest not in (_compute_token_digest(standard_source), *released_digests)
    return False


@cache
def _compute_token_digest(source: str) -> str:
    return hashlib.sha256("\0".join(get_token_texts(parse_unambiguous(source))).encode()).hexdigest()
