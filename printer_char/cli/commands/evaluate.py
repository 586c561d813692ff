"""`printer-char evaluate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note, print_facts, print_json, warn
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import Facts, accuracy_facts
from printer_char.outputs import check_output

if TYPE_CHECKING:
    from printer_char.model.evaluation import Overlap, WorstPatch

ErrorList = Annotated[
    Path | None, Option("--output", "-o", metavar="OUT.csv", help="Write each patch's error.")
]


def _warnings(overlap: "Overlap", patches: int) -> Iterator[str]:
    if seen := overlap["training_patches"]:
        yield (
            f"{seen:,} of the {patches:,} patches are training patches, so these errors flatter "
            "the model; info gives its cross-validated ones"
        )


def _facts(overlap: "Overlap", worst: list["WorstPatch"]) -> Facts:
    if overlap["training_recipes"]:
        yield "  printed again", f"{overlap['training_recipes']:,} have a training patch's tonals"
    for index, patch in enumerate(worst):
        tonals = " ".join(f"{value:g}" for value in patch["tonals"])
        yield "" if index else "Worst", f"{patch['de00']:.3f}  patch {patch['id']}  at {tonals}"


def evaluate(
    model: options.ModelFile,
    files: options.MeasurementFiles,
    output: ErrorList = None,
    json: options.Json = False,
    *,
    reading: Reading,
    force: options.Force = False,
) -> None:
    """Give a model's error on other measurements, and name the worst patches.

    \b
    Example:
      printer-char evaluate press.h5 second-chart.txt -o errors.csv
    """
    from printer_char.model.accuracy import compare
    from printer_char.model.bundle import load_model
    from printer_char.model.evaluation import overlap_with_training, worst_patches, write_errors

    check_output(output, "errors", [model, *reading.inputs(files)], force=force)
    loaded = load_model(model)
    pairs = compare(loaded, reading.read(files, like=loaded.patches))
    accuracy = pairs.accuracy()
    overlap = overlap_with_training(loaded, pairs)
    worst = worst_patches(pairs)
    warn(_warnings(overlap, accuracy["patches"]))
    if output:
        write_errors(loaded, pairs, output, force=force)
        note(f"Wrote {output}")
    if json:
        print_json({**accuracy, **overlap, "worst": worst})
    else:
        print_facts([*accuracy_facts("Compared", accuracy), *_facts(overlap, worst)])
