"""From a file to bytes and text."""

import gzip
import tomllib
import zlib
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from teachchip.core.errors import FileError

LARGEST_FILE = 1_000_000_000  # bytes, after unzipping


def read_bytes(path: Path, *, first: int | None = None) -> bytes:
    """The contents of a file, gzipped or not, or its `first` bytes."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(first or LARGEST_FILE + 1)
    except FileNotFoundError:
        raise FileError(path, "there is no such file. Check its name and folder.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(path, f"cannot be read ({error}). Check that it is a whole, readable file.") from None
    if len(data) > LARGEST_FILE:
        raise FileError(path, f"holds more than {LARGEST_FILE:,} bytes. Split it.")
    return data


def read_text(path: Path, *, first: int | None = None) -> str:
    """The same as text, in which every line ends in a plain newline."""
    data = read_bytes(path, first=first)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise FileError(path, "is not a text file. Save it as tab-separated text or CSV, in UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise FileError(
            path, f"{error}. Mend that line; in TOML, text goes in straight double quotes."
        ) from None
