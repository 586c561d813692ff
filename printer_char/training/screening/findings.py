"""What screening makes of a chart."""

from dataclasses import dataclass

from printer_char.arrays import Bools


@dataclass(frozen=True, eq=False)
class Findings:
    suspects: Bools
