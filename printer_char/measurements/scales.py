"""Moved to `measurements.sheets.scales`."""

from printer_char.measurements.sheets.scales import check_scale

__all__ = ["check_scale"]
