"""The sources of one task."""

import hashlib

from msgspec import Struct

MAIN = "Main.java"


class Program(Struct, frozen=True):
    """Java sources by path, such as `Main.java`, excluding `Verifier` and `ObjectFactory`."""

    files: dict[str, str]

    @classmethod
    def of(cls, main: str) -> Program:
        return cls({MAIN: main})

    def with_file(self, path: str, text: str) -> Program:
        return Program({**self.files, path: text})

    def compute_sha256(self) -> str:
        """Return the digest of each path and text in path order, each followed by a zero byte."""
        parts = (f"{path}\0{text}\0" for path, text in sorted(self.files.items()))
        return hashlib.sha256("".join(parts).encode()).hexdigest()
