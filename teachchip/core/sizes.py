"""Sizes of grids, which are always rows × columns."""

import re

from .errors import TeachchipError

Size = tuple[int, int]


def parse_size(text: str) -> Size:
    """
    >>> parse_size("8x4")
    (8, 4)
    """
    if not (found := re.fullmatch(r"\s*([1-9]\d{0,2})\s*[xX×*,]\s*([1-9]\d{0,2})\s*", text)):
        raise TeachchipError(
            f"'{text}' is not a size. Write rows x columns, each from 1 to 999, such as 8x4."
        )
    return int(found[1]), int(found[2])
