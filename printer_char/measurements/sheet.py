"""Replaced by `measurements.reading.read_recipes`."""

from printer_char.formats.table import Table
from printer_char.measurements.sheets.decoding import Given, read_sheets
from printer_char.measurements.sheets.scales import settle_device
from printer_char.measurements.sheets.sheet import Sheet


def read_sheet(table: Table, scale: float | None) -> Sheet:
    sheet = read_sheets(table, Given(scale), readings=False)[0]
    settle_device(sheet, None)
    return sheet
