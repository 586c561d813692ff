"""How much a small chart's error depends on the seed.

python -m benchmarks.seeds DATA [--sets A,B]
"""

from pathlib import Path

from benchmarks import harness
from printer_char import evaluate, read_measurements, train
from printer_char.threads import in_parallel

SETS = "barbieri-cmyk,inkjet-cmyk,glossy-rgb"
SEEDS = range(6)


def _check(folder: Path) -> harness.Check:
    chart, test = (read_measurements(folder / name) for name in ("train-150.csv", "test.csv"))

    def error(seed: int) -> float:
        model = train(chart, seed=seed, audit_samples=10_000, distil=False)
        return evaluate(model, test)["de00"]["mean"]

    errors = in_parallel(error, SEEDS)
    low, high = min(errors), max(errors)
    return f"`{folder.name}`, 150", f"{low:.3f} to {high:.3f}", "within 8 %", high <= 1.08 * low


def main() -> None:
    folders = harness.set_folders(harness.data_parser(__doc__).parse_args(), SETS)
    harness.finish(map(_check, folders))


if __name__ == "__main__":
    main()
