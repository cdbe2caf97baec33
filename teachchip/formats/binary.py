"""Stepping through a binary file without ever trusting the sizes that it states."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from teachchip.core.errors import FileError

LARGEST_SIDE = 4_096  # cells; the largest expression chips have 2,560


@dataclass
class Cursor:
    path: Path
    data: bytes
    order: str
    """`<` for little-endian, `>` for big-endian."""
    at: int = 0

    def skip(self, size: int) -> int:
        """Move on, and give the place moved from."""
        if size < 0 or not 0 <= self.at <= len(self.data) - size:
            raise FileError(self.path, f"is cut short or damaged near byte {self.at:,}. Copy it again.")
        self.at += size
        return self.at - size

    def numbers(self, codes: str) -> tuple[Any, ...]:
        return struct.unpack_from(
            self.order + codes, self.data, self.skip(struct.calcsize(self.order + codes))
        )

    def counted(self, width: int = 1) -> bytes:
        """Bytes that follow their own count, in units of `width`."""
        return self.data[self.skip(width * self.numbers("i")[0]) : self.at]

    def array(self, dtype: DTypeLike, count: int) -> np.ndarray:
        return np.frombuffer(self.data, dtype, count, self.skip(count * np.dtype(dtype).itemsize))


def checked_shape(path: Path, rows: int, columns: int) -> tuple[int, int]:
    if not (0 < rows <= LARGEST_SIDE and 0 < columns <= LARGEST_SIDE):
        raise FileError(
            path, f"claims {rows:,} x {columns:,} cells, and no chip is like that. Copy it again."
        )
    return rows, columns
