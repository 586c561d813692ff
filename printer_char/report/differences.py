"""Each patch's differences from its reference, as CSV."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_ch, lch_differences
from printer_char.colorimetry.weights import D50
from printer_char.formats import rows
from printer_char.formats.rows import Field
from printer_char.measurements.comparison import Comparison
from printer_char.report.evidence import Evidence

_BLOCK_ROWS = 4096
_LAB = ("LAB_L", "LAB_A", "LAB_B")
_COLORS = Field((*_LAB, *(f"REF_{name}" for name in _LAB)), 4)
_DIFFERENCES = Field(("DE00", "DELTA_L", "DELTA_A", "DELTA_B", "DELTA_C", "DELTA_H", "DELTA_CH"), 4)
_ALPHAS = Field(("ALPHA", "REF_ALPHA"), 5)


def _all_pairs(evidence: Evidence) -> Comparison:
    """A sheet's are in its own order, with the patches that were not judged."""
    return (
        evidence.pairs if evidence.subject == "model" else evidence.reference.beside(evidence.sheet)
    )


def _numbers(pairs: Comparison, with_alpha: bool) -> list[Floats]:
    measured = pairs.measured
    aims = pairs.predicted
    differences = np.column_stack(
        [
            pairs.de00,
            measured.lab - aims.lab,
            lch_differences(measured.lab, aims.lab)[:, 1:],
            delta_ch(measured.lab, aims.lab),
        ]
    )
    numbers = [measured.tonals * measured.device.scale, np.c_[measured.lab, aims.lab], differences]
    if with_alpha:
        unknown = np.full(len(measured), np.nan)
        alphas = (unknown if side.alpha is None else side.alpha for side in (measured, aims))
        numbers.append(np.column_stack(list(alphas)))
    return numbers


def differences_csv(sheets: Mapping[str, Evidence]) -> Iterator[bytes]:
    """In blocks. Cells are empty where the reference has no color; SHEET tells several apart."""
    first = next(iter(sheets.values()))
    with_alpha = first.pairs.predicted.alpha is not None
    with_names = any(evidence.sheet.names for evidence in sheets.values())
    labels = ["SHEET"] * (len(sheets) > 1) + ["SAMPLE_ID"] + ["SAMPLE_NAME"] * with_names
    tonals = Field(first.sheet.device.channels, 4, trimmed=True)
    fields = [*(Field((label,)) for label in labels), tonals, _COLORS, _DIFFERENCES]
    fields += [_ALPHAS] * with_alpha
    viewing = first.sheet.viewing
    stated = (
        {} if viewing == D50 else {"ILLUMINANT": viewing.illuminant, "OBSERVER": viewing.observer}
    )
    fields += [Field((name,)) for name in stated]
    yield rows.header_row(rows.CSV, fields)
    for name, evidence in sheets.items():
        pairs = _all_pairs(evidence)
        count = len(pairs.measured)
        texts = {
            "SHEET": [name] * count,
            "SAMPLE_ID": pairs.measured.ids,
            "SAMPLE_NAME": pairs.measured.names or [""] * count,
        }
        columns: list[Floats | Sequence[str]] = [texts[label] for label in labels]
        columns += _numbers(pairs, with_alpha)
        columns += [[str(value)] * count for value in stated.values()]
        for start in range(0, count, _BLOCK_ROWS):
            block = [column[start : start + _BLOCK_ROWS] for column in columns]
            yield rows.encode_rows(rows.CSV, fields, block)
