"""`printer-char update`."""

from typing import TYPE_CHECKING

from printer_char.cli import options
from printer_char.cli.console import note, print_facts, print_json, warn
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import Facts, record_facts

if TYPE_CHECKING:
    from printer_char.training.outcome import Outcome

_REASONS = {
    "use the update": "it follows the printer",
    "keep the parent": "the printer has hardly moved, and the update gains next to nothing",
    "print a full chart": "a fresh chart and train would serve better than this update",
}


def _outcome_facts(outcome: "Outcome") -> Facts:
    yield "Held out", f"{outcome['patches']} patches of the new sheet, in dE00"
    for label, errors in (
        ("before", outcome["before"]),
        ("after", outcome["after"]),
        ("from the sheet alone", outcome["afresh"]),
    ):
        yield f"  {label}", f"mean {errors['mean']:.3f}  p95 {errors['p95']:.3f}"
    yield "  the last full chart", f"mean {outcome['full_chart']:.3f}"
    yield "Advice", f"{outcome['advice']}: {_REASONS[outcome['advice']]}"


def update(
    model: options.ModelFile,
    files: options.MeasurementFiles,
    output: options.Output,
    json: options.Json = False,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    force: options.Force = False,
    *,
    reading: Reading,
) -> None:
    """Follow a drifted printer or a new medium from a small chart.

    Writes a new bundle, and says when a fresh chart would serve better.

    \b
    Example:
      printer-char update press.h5 sixty-patches.txt -o press-june.h5
    """
    from printer_char.cli.progress import shown_progress
    from printer_char.model.bundle import load_model, save_model
    from printer_char.outputs import check_output
    from printer_char.training.outcome import outcome_of
    from printer_char.training.update import update as update_model

    check_output(output, "model", [model, *reading.inputs(files)], force=force)
    patches = reading.read(files, like=load_model(model).patches)
    with shown_progress(f"Read {len(patches)} patches to update {model} with") as progress:
        updated = update_model(model, patches, seed=seed, device=device, progress=progress)
    save_model(updated, output, force=force)
    outcome = outcome_of(updated)
    assert outcome
    print_facts(
        [*_outcome_facts(outcome), ("", ""), *record_facts(updated.record, advise=False)], say=note
    )
    warn(outcome["notes"])
    note(f"Wrote {output}")
    if json:
        print_json(outcome)
