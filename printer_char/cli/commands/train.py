"""`printer-char train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note, print_facts
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import record_facts, record_line
from printer_char.errors import InputError

if TYPE_CHECKING:
    from printer_char.measurements.patches import Patches
    from printer_char.measurements.splits import Split

Each = Annotated[
    bool, Option("--each", help="Each file is a chart, and -o a folder for their bundles.")
]


def _read(files: list[Path], reading: Reading) -> "Patches | Split":
    is_split = len(files) == 1 and files[0].is_dir()
    return reading.read_split(files[0]) if is_split else reading.read(files)


def _opening(patches: "Patches", profile: str | None) -> str:
    from printer_char.measurements.splits import missing_primaries
    from printer_char.model.model import mixture_of
    from printer_char.printer.resolving import resolve_profile

    resolved = resolve_profile(patches, profile)
    channels = patches.device.channels
    mixture = mixture_of(resolved, patches.device, patches.tonals)
    lacking = f"lacking {len(missing_primaries(patches))} of {2 ** len(channels)} primaries"
    return (
        f"Read {len(patches)} patches of {' '.join(channels)} on 0-{patches.device.scale:g}, "
        f"{f'where {mixture}' if mixture else lacking}; printer profile {resolved.name}"
    )


def _train_one(files: list[Path], output: Path, reading: Reading, force: bool, **how: Any) -> None:
    from printer_char.cli.progress import shown_progress
    from printer_char.measurements.splits import Split
    from printer_char.model.bundle import save_model
    from printer_char.outputs import SPLIT_FILES, check_output
    from printer_char.training.train import train as train_model

    in_splits = [folder / name for folder in files if folder.is_dir() for name in SPLIT_FILES]
    inputs = [*reading.inputs(files), *in_splits, how["profile"]]
    check_output(output, "model", inputs, force=force)
    given = _read(files, reading)
    patches = given.train if isinstance(given, Split) else given
    with shown_progress(_opening(patches, how["profile"])) as progress:
        model = train_model(given, **how, progress=progress)
    save_model(model, output, force=force)
    print_facts(record_facts(model.record), say=note)
    note(f"Wrote {output}")


def _train_each(files: list[Path], folder: Path, reading: Reading, force: bool, **how: Any) -> None:
    from printer_char.training.batch import train_each

    if reading.replace:
        raise InputError("--replace is for one chart; leave out --each")
    results = train_each(
        files, folder, read=lambda file: _read([file], reading), force=force, **how
    )
    refused = 0
    for done in results:
        refused += not done.model
        if done.model:
            note(f"Wrote {done.bundle}: {record_line(done.model.record)}")
        else:
            note(f"error: no model of {done.chart}: {done.error}")
    if refused:
        raise InputError(f"{refused} of {len(files)} charts gave no model")


def train(
    files: options.MeasurementFiles,
    output: options.Output,
    each: Each = False,
    profile: options.Profile = None,
    method: options.Method = "rpdl",
    members: Annotated[
        int | None, Option(metavar="N", help="Ten by default, and 100 at most.")
    ] = None,
    test: Annotated[int, Option(metavar="N", help="Recipes to keep out for testing.")] = 0,
    fraction: Annotated[float, Option(metavar="F", help="The share of the rest to use.")] = 1.0,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    force: options.Force = False,
    *,
    reading: Reading,
) -> None:
    """Learn a printer's response from a measured chart.

    Fits an ensemble, escalates its loss weights, audits it for reversals and writes its bundle.
    Given the folder that split wrote, it uses the folds and the test set there.

    \b
    Examples:
      printer-char train chart.txt -o press.h5
      printer-char train --each coated.txt uncoated.txt -o models
    """
    how = {"profile": profile, "method": method, "members": members, "seed": seed, "device": device}
    run = _train_each if each else _train_one
    run(files, output, reading, force, test=test, fraction=fraction, **how)
