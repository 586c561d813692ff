"""How each ink varied over the sheet that a model was trained on."""

from typing import NamedTuple

from printer_char.arrays import Floats, Ints


class SheetMap(NamedTuple):
    """A row for each patch."""

    places: Ints  # (n, 3) its page, its strip and its place in the strip, counted from 0.
    tone_values: Floats  # (n, channels) a midtone's gain there over its average, on 0-1.
