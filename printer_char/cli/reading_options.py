"""The options of every command that reads measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from printer_char.cli.console import warn
from printer_char.cli.options import Scale

if TYPE_CHECKING:
    from printer_char.measurements.patches import Patches

Reference = Annotated[
    Path | None, Option("--reference", metavar="FILE", help="The chart's device values, if apart.")
]
Condition = Annotated[
    str | None, Option("--condition", metavar="M0|M1|M2|M3", help="The readings to use.")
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
    exclude: Exclude = None
    replace: Replace = None

    def inputs(self, files: Sequence[Path]) -> list[Path | None]:
        """Every file that is read, for `check_output`."""
        return [*files, self.reference, self.replace]

    def read(self, files: Sequence[Path], like: "Patches | None" = None) -> "Patches":
        """The chart. Its warnings go to standard error."""
        from printer_char.measurements.reading import read_measurements

        ids = (label.strip() for listed in self.exclude or () for label in listed.split(","))
        patches = read_measurements(
            files,
            reference=self.reference,
            condition=self.condition,
            scale=self.scale,
            exclude=filter(None, ids),
            replace=self.replace,
            like=like,
        )
        warn(patches.warnings)
        return patches
