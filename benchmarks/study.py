"""Whether a study of 400 recipes foretells the full chart's error.

python -m benchmarks.study DATA [--sets A,B]
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import harness
from printer_char import evaluate, read_measurements, study, train
from printer_char.planning.study.law import Laws

SETS = "barbieri-cmyk,inkjet-cmyk,fogra51-cmyk"
JUDGED = ("mean", "median")  # The 95th percentile is shown, but has no target.


def _checks(folder: Path) -> Iterator[harness.Check]:
    part, full, test = (
        read_measurements(folder / f"{name}.csv") for name in ("train-400", "train-all", "test")
    )
    errors = evaluate(train(full), test)["de00"]
    for name, law in study(part)["laws"].items():
        foretold = float(Laws(**law).error_at(full.recipe_count))
        miss, judged = foretold / errors[name] - 1, name in JUDGED
        figure = f"{foretold:.3f} / {errors[name]:.3f} ({100 * miss:+.0f} %)"
        yield (
            f"{name}, foretold / measured",
            figure,
            "25 %" * judged,
            abs(miss) <= 0.25 or not judged,
        )


def main() -> None:
    folders = harness.set_folders(harness.data_parser(__doc__).parse_args(), SETS)
    harness.finish(check for f in folders for check in harness.of_set(f, _checks(f)))


if __name__ == "__main__":
    main()
