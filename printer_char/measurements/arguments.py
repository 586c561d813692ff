"""Checks of what Python callers pass, where a slip would fail far from its cause."""

import os
from numbers import Integral, Real
from typing import Any

from printer_char.errors import InputError

_DESCRIBED: dict[type, str] = {
    Real: "a number",
    Integral: "a whole number",
    str: "text",
    os.PathLike: "a path",
}


def require(kind: type, **arguments: Any) -> None:
    """Each argument is of that kind, or None. Text will do for a path."""
    accepted = (str, os.PathLike) if kind is os.PathLike else kind
    for name, value in arguments.items():
        if value is not None and not isinstance(value, accepted):
            wanted = _DESCRIBED.get(kind, kind.__name__)
            raise InputError(f"`{name}` takes {wanted}, not {type(value).__name__}")
