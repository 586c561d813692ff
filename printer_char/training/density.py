"""Moved to `methods.density`."""

from printer_char.training.methods.density import HIDDEN_UNITS

__all__ = ["HIDDEN_UNITS"]
