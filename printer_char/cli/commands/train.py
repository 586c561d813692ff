"""`printer-char train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note, print_facts
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import record_facts


def train(
    files: options.MeasurementFiles,
    output: options.Output,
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
    Example:
      printer-char train chart.txt -o press.h5
    """
    from printer_char.cli.progress import shown_progress
    from printer_char.measurements.splits import Split, missing_primaries
    from printer_char.model.bundle import save_model
    from printer_char.model.model import mixture_of
    from printer_char.outputs import SPLIT_FILES, check_output
    from printer_char.printer.resolving import resolve_profile
    from printer_char.training.train import train as train_model

    folder = files[0] if len(files) == 1 and files[0].is_dir() else None
    inputs = reading.inputs([folder / name for name in SPLIT_FILES] if folder else files)
    check_output(output, "model", [*inputs, Path(profile) if profile else None], force=force)
    given = reading.read_split(folder) if folder else reading.read(files)
    patches = given.train if isinstance(given, Split) else given
    resolved = resolve_profile(patches, profile)
    channels = patches.device.channels
    mixture = mixture_of(resolved, patches.device, patches.tonals)
    lacking = f"lacking {len(missing_primaries(patches))} of {2 ** len(channels)} primaries"
    with shown_progress(
        f"Read {len(patches)} patches of {' '.join(channels)} on 0-{patches.device.scale:g}, "
        f"{f'where {mixture}' if mixture else lacking}; "
        f"printer profile {resolved.name}"
    ) as progress:
        model = train_model(
            given,
            profile=profile,
            method=method,
            members=members,
            test=test,
            fraction=fraction,
            seed=seed,
            device=device,
            progress=progress,
        )
    save_model(model, output, force=force)
    print_facts(record_facts(model.record), say=note)
    note(f"Wrote {output}")
