"""The options of every command that reads measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from printer_char.cli.console import warn
from printer_char.cli.options import Scale
from printer_char.errors import InputError

if TYPE_CHECKING:
    from printer_char.measurements.patches import Device, Patches
    from printer_char.measurements.splits import Split

Reference = Annotated[
    Path | None, Option("--reference", metavar="FILE", help="The chart's device values, if apart.")
]
Condition = Annotated[
    str | None, Option("--condition", metavar="M0|M1|M2|M3", help="The readings to use.")
]
ReadingScale = Annotated[
    float | None,
    Option("--reading-scale", metavar="1|100", help="That of spectra and XYZ, if it is unclear."),
]
Exclude = Annotated[
    list[str] | None,
    Option("--exclude", metavar="IDS", help="Sample IDs to leave out, separated by commas."),
]
Replace = Annotated[
    Path | None, Option("--replace", metavar="FILE", help="New readings for some sample IDs.")
]


@dataclass(frozen=True)
class Reading:
    """The options of every command that reads measurements."""

    reference: Reference = None
    condition: Condition = None
    scale: Scale = None
    reading_scale: ReadingScale = None
    exclude: Exclude = None
    replace: Replace = None

    def inputs(self, files: Sequence[Path]) -> list[Path | None]:
        """Every file that is read, for `check_output`."""
        return [*files, self.reference, self.replace]

    def _excluded(self) -> list[str]:
        ids = (label.strip() for listed in self.exclude or () for label in listed.split(","))
        return list(filter(None, ids))

    def read(
        self,
        files: Sequence[Path],
        like: "Patches | Device | None" = None,
        *,
        average: bool = False,
        lightness_only: bool = False,
    ) -> "Patches":
        """The chart. Its warnings go to standard error."""
        from printer_char.measurements.reading import read_measurements

        patches = read_measurements(
            files,
            reference=self.reference,
            condition=self.condition,
            scale=self.scale,
            reading_scale=self.reading_scale,
            exclude=self._excluded(),
            replace=self.replace,
            like=like,
            average=average,
            lightness_only=lightness_only,
        )
        warn(patches.warnings)
        return patches

    def read_split(self, folder: Path) -> "Split":
        """What `split` wrote. Its warnings go to standard error."""
        from printer_char.measurements.splits import read_split

        if self.reference or self.replace or self.reading_scale:
            raise InputError("give --reference, --replace and --reading-scale to split, not here")
        split = read_split(
            folder, condition=self.condition, scale=self.scale, exclude=self._excluded()
        )
        warn(split.train.warnings)
        return split
