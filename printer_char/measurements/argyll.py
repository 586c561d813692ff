"""Moved to `formats.kinds.argyll`."""

from printer_char.formats.kinds.argyll import color_rep, expected_xyz, family

__all__ = ["color_rep", "expected_xyz", "family"]
