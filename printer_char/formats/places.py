"""Where patches lie on the sheet, in labels such as A12: the twelfth patch of strip A.

A number in front is the page. Some writers use it to go on past Z instead: 2A follows Z.
"""

import re
import string
from collections.abc import Sequence

import numpy as np

from printer_char.arrays import Ints

_LABEL = re.compile(r"(\d{0,3})[ _-]?([A-Z]{1,3})[ _-]?(\d{1,4})", re.ASCII)
_LETTERS = string.ascii_uppercase
_LEAST_FILLED = 0.05  # Of a grid. Names such as C100 and M50 fill less, and so do few patches.


def strip_letters(strip: int) -> str:
    earlier, letter = divmod(strip, len(_LETTERS))
    return (strip_letters(earlier - 1) if earlier else "") + _LETTERS[letter]


def _strip(letters: str) -> int:
    earlier = _strip(letters[:-1]) + 1 if len(letters) > 1 else 0
    return earlier * len(_LETTERS) + _LETTERS.index(letters[-1])


def place_label(strip: int, patch: int, page: int | None = None) -> str:
    """All are counted from 0.

    >>> place_label(0, 11), place_label(26, 0, page=1)
    ('A12', '2AA1')
    """
    return f"{'' if page is None else page + 1}{strip_letters(strip)}{patch + 1}"


def in_strips(count: int, length: int) -> list[str]:
    """The labels of that many patches in file order, in strips of that length."""
    return [place_label(*divmod(row, length)) for row in range(count)]


def parse_places(labels: Sequence[str]) -> Ints | None:
    """(n, 3) page, strip and patch, counted from 0; None unless the labels are places.

    A place that comes again is on another sheet, which counts as further pages.
    """
    matches = [_LABEL.fullmatch(label.strip().upper()) for label in labels]
    found = [(int(m[1] or 1) - 1, _strip(m[2]), int(m[3]) - 1) for m in matches if m]
    if not found or len(found) < len(labels):
        return None
    places = np.array(found)
    pages, strips, _ = places.T
    if strips.max() == len(_LETTERS) - 1 and np.isin(pages, (0, 1, 2)).all():
        strips += pages * len(_LETTERS)
        pages[:] = 0
    seen: dict[tuple[int, ...], int] = {}
    sheets = []
    for place in map(tuple, places.tolist()):
        sheets.append(seen.get(place, 0))
        seen[place] = sheets[-1] + 1
    places[:, 0] = np.unique(np.c_[sheets, pages], axis=0, return_inverse=True)[1].ravel()
    places[:, 1:] -= places[:, 1:].min(axis=0).clip(max=0)
    return places if len(places) >= _LEAST_FILLED * np.prod(places.max(axis=0) + 1.0) else None
