"""`printer-char split`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.reading_options import Reading


def split(
    files: options.MeasurementFiles,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    test: Annotated[int, Option(metavar="N", help="Recipes to keep for testing.")] = 0,
    folds: Annotated[int, Option(metavar="N", help="Validation folds.")] = 10,
    fraction: Annotated[float, Option(metavar="F", help="The share of the rest to keep.")] = 1.0,
    seed: options.Seed = 0,
    *,
    reading: Reading,
    force: options.Force = False,
) -> None:
    """Split a chart by recipe into train.csv, test.csv and folds.csv.

    Repeats stay together, and primaries always go to training.

    \b
    Example:
      printer-char split chart.txt -o parts --test 300
    """
    from printer_char.measurements.splits import missing_primaries, split_patches, write_split
    from printer_char.outputs import check_output

    check_output(output, "split", reading.inputs(files), force=force)
    patches = reading.read(files)
    parts = split_patches(patches, test=test, folds=folds, fraction=fraction, seed=seed)
    write_split(parts, output, force=force)
    note(f"{output}: {len(parts.train)} patches to train on, {len(parts.test or ())} to test")
    if missing := len(missing_primaries(patches)):
        note(f"the chart lacks {missing} of its {2 ** len(patches.device.channels)} primaries")
