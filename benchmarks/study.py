"""Whether a study of 400 recipes forecasts the full chart's error.

python -m benchmarks.study DATA [--sets A,B]
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import harness
from printer_char import evaluate, read_measurements, study, train
from printer_char.planning.study.law import Laws

SETS = "barbieri-cmyk,inkjet-cmyk,fogra51-cmyk"
MOST_MISS = {"mean": 0.25, "median": 0.25, "p95": 0.4}


def _checks(folder: Path) -> Iterator[harness.Check]:
    part, full, test = (
        read_measurements(folder / f"{name}.csv") for name in ("train-400", "train-all", "test")
    )
    errors = evaluate(train(full), test)["de00"]
    for name, law in study(part)["laws"].items():
        forecast = float(Laws(**law).error_at(full.recipe_count))
        miss = forecast / errors[name] - 1
        figure = f"{forecast:.3f} / {errors[name]:.3f} ({100 * miss:+.0f} %)"
        most = MOST_MISS[name]
        yield f"{name}, forecast / measured", figure, f"{most:.0%}", abs(miss) <= most


def main() -> None:
    folders = harness.set_folders(harness.data_parser(__doc__).parse_args(), SETS)
    harness.finish(check for f in folders for check in harness.of_set(f, _checks(f)))


if __name__ == "__main__":
    main()
