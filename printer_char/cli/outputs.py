"""Moved to printer_char.outputs."""

from printer_char.outputs import check_output

__all__ = ["check_output"]
