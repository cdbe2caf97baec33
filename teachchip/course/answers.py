"""Reading what a student types, in whichever way they write it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?"
_JOINING_WORDS = {"and", "then", "with", "gene", "genes", "option", "options", "number"}


@dataclass(frozen=True)
class Reading:
    value: float
    decimals: int | None
    """As typed; None for a fraction, which is exact."""


def tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2044", "/")
    return re.sub("[−\u2010-\u2015]", "-", text).strip()


def read_number(text: str) -> list[Reading]:
    """Every number that the text could mean: none if it is no number, and two for the likes of 1,234.

    >>> [reading.value for reading in read_number("r = −,5")], [r.value for r in read_number("1/4")]
    ([-0.5], [0.25])
    """
    text = re.sub(r"[\s'\u2019]", "", tidied(text).rpartition("=")[2]).removesuffix(".")
    text = re.sub(
        r"^(its|itis)?(about|roughly|approx\w*?\.?|[~≈])?(?=[-+\d.,])|(?<=\d)-?(fold|times|x|×|pixels?)$",
        "",
        text,
    )[:60]
    if text.endswith("%"):
        return [Reading(r.value / 100, (r.decimals or 0) + 2) for r in _plain(text[:-1])]
    above, slash, below = text.partition("/")
    if slash:
        return [Reading(a.value / b.value, None) for a in _plain(above) for b in _plain(below) if b.value]
    return _plain(text)


def _plain(text: str) -> list[Reading]:
    spellings = {text.replace(",", ".")}
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        spellings.add(text.replace(",", ""))
    numbers = [Decimal(spelling) for spelling in sorted(spellings) if re.fullmatch(_DECIMAL, spelling)]
    return [Reading(float(number), -int(number.as_tuple().exponent)) for number in numbers]


def read_items(text: str, names: Sequence[str], *, numbered: bool) -> list[int] | None:
    """The places in `names` of the items typed, in order; None if some word is not among them.

    >>> read_items("e, gene c", "CDE", numbered=False), read_items("31", ["x", "y", "z"], numbered=True)
    ([2, 0], [2, 0])
    """
    by_name = {tidied(name).rstrip("."): place for place, name in enumerate(names)}
    known = by_name | ({str(place + 1): place for place in range(len(names))} if numbered else {})
    text = tidied(text).rstrip(".")
    if text in known:
        return [known[text]]
    places = []
    for phrase in map(str.strip, re.split(r"[,;&+<>/]|\band\b", text)):
        words = [phrase] if phrase in known else re.findall(r"[^\s()\[\]{}]+", phrase)
        for word in (word for word in words if word in known or word not in _JOINING_WORDS):
            parts = (
                [word] if word in known else list(word.replace("-", "").replace(".", ""))
            )  # "CE" is C and E
            if not all(part in known for part in parts):
                return None
            places += [known[part] for part in parts]
    return places or None
