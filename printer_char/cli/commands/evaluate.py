"""`printer-char evaluate`."""

from printer_char.cli import options
from printer_char.cli.console import print_facts, print_json
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import accuracy_facts


def evaluate(
    model: options.ModelFile,
    files: options.MeasurementFiles,
    json: options.Json = False,
    *,
    reading: Reading,
) -> None:
    """Give a model's error on other measurements.

    \b
    Example:
      printer-char evaluate press.h5 second-chart.txt
    """
    from printer_char.model.accuracy import evaluate as evaluate_model
    from printer_char.model.bundle import load_model

    loaded = load_model(model)
    patches = reading.read(files, like=loaded.patches)
    accuracy = evaluate_model(loaded, patches)
    if json:
        print_json(accuracy)
    else:
        print_facts(accuracy_facts("Compared", accuracy))
