"""Named vectors, their embedding space, and their file formats."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import StrPath
from argv.selection.vectors import Matrix, validate_matrix

VECTOR_FILE_SUFFIXES = (".npz", ".npy")
MAX_VECTOR_BYTES = 16 << 30


class EmbeddingSpace(Struct, frozen=True):
    """The model and preprocessing that produced some vectors; a field is None if their file omits it. Only
    vectors of one space are comparable.
    """

    model: str | None = None
    revision: str | None = None
    preparation: str | None = None

    def __str__(self) -> str:
        details = [f"revision {self.revision[:12]}"] if self.revision else []
        details += [f"text {self.preparation}"] if self.preparation else []
        return (self.model or "an unnamed model") + (f" ({', '.join(details)})" if details else "")

    def is_compatible_with(self, other: EmbeddingSpace) -> bool:
        """Compare preprocessing and model. A revision identifies a model regardless of its name or
        directory.
        """
        same_model = self.revision == other.revision and (bool(self.revision) or self.model == other.model)
        return same_model and self.preparation == other.preparation


@dataclass(frozen=True)
class NamedVectors:
    names: tuple[str, ...]
    rows: Matrix
    space: EmbeddingSpace

    def to_npz(self) -> bytes:
        metadata = {
            key: value for key in EmbeddingSpace.__struct_fields__ if (value := getattr(self.space, key))
        }
        buffer = io.BytesIO()
        np.savez_compressed(buffer, names=np.array(self.names), vectors=self.rows, **metadata)
        return buffer.getvalue()


def is_vector_file(path: StrPath) -> bool:
    return Path(path).suffix.lower() in VECTOR_FILE_SUFFIXES


def require_same_space(name: str, space: EmbeddingSpace, other_name: str, expected: EmbeddingSpace) -> None:
    if not space.is_compatible_with(expected):
        raise InputError(
            f"vectors cannot be mixed: {name} has those of {space}, but {other_name} those of {expected}"
        )


def read_vectors(path: StrPath) -> NamedVectors:
    """Read an `.npy` matrix, or an `.npz` with `vectors` and optionally `names` and the fields of
    `EmbeddingSpace`.
    """
    arrays = _load_arrays(path)
    if "vectors" not in arrays:
        raise InputError(f"{path}: no array is called vectors; it has {', '.join(arrays) or 'none'}")
    rows = validate_matrix(str(path), arrays["vectors"])
    names = tuple(str(name) for name in np.ravel(arrays.get("names", np.arange(len(rows)))))
    if len(names) != len(rows):
        raise InputError(f"{path}: {len(names)} names for {len(rows)} vectors")
    return NamedVectors(
        names,
        rows,
        EmbeddingSpace(**{k: str(arrays[k]) for k in EmbeddingSpace.__struct_fields__ if k in arrays}),
    )


def _load_arrays(path: StrPath) -> dict[str, Matrix]:
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return {"vectors": loaded}
        with loaded:
            if sum(entry.file_size for entry in loaded.zip.infolist()) > MAX_VECTOR_BYTES:
                raise InputError(
                    f"{path}: more than {MAX_VECTOR_BYTES >> 30} GB of vectors; use an .npy file"
                )
            return dict(loaded)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a NumPy file of plain numbers and strings") from error
