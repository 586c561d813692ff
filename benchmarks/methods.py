"""The four methods side by side, by the measures of Chen and Urban's Table 1 and Figure 6.

    python -m benchmarks.methods DATA [--sets A,B] [--sizes all,tenth,150] [--jobs N]

`rpdl-2022` at full settings is work for a GPU. On a CPU, add `--samples 100 --members 3`.
"""

import argparse
import functools
import itertools
import multiprocessing
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import harness
from printer_char.measurements.reading import read_measurements
from printer_char.model import audit
from printer_char.model.accuracy import evaluate
from printer_char.model.ensemble import Ensemble
from printer_char.model.model import Model
from printer_char.printer.profile import TrainingSettings
from printer_char.printer.resolving import resolve_profile
from printer_char.training.methods import METHODS
from printer_char.training.train import train

TONALS = 100_000
Case = tuple[Path, str, str]  # The set, the size and the method.


def _plausibility(model: Model, ensemble: Ensemble) -> list[float]:
    """Each relation's violations at uniform tonals, then the mean Laplacian."""
    rng = np.random.default_rng(1)
    found = [audit.sample_slopes(ensemble, r, TONALS, rng, faces=False) for r in model.relations]
    return [*(slopes.violations for slopes in found), audit.mean_laplacian(ensemble, 2000, rng)]


def _measure(args: argparse.Namespace, case: Case) -> tuple[float, list[object]]:
    folder, size, method = case
    chart = read_measurements(folder / f"train-{size.replace('tenth', 'all')}.csv")
    profile = resolve_profile(chart, harness.profile_for(chart))
    if method == "rpdl-2022":
        lowered = TrainingSettings(
            args.members, monotonicity_samples=args.samples, laplacian_samples=args.samples
        )
        profile = replace(profile, training=lowered)
    # Only the default method acts on its audit.
    options = {} if method == "rpdl" else {"audit_samples": 100}
    fraction = 0.1 if size == "tenth" else 1
    model = train(chart, profile=profile, method=method, fraction=fraction, **options)
    accuracy = evaluate(model, read_measurements(folder / "test.csv"))
    whole = model.ensemble
    one = np.mean([_plausibility(model, whole.member(i)) for i in range(whole.members)], axis=0)
    ten = _plausibility(model, whole)
    alpha = accuracy["alpha"]
    return accuracy["de00"]["mean"], [
        f"`{folder.name}`, {size}",
        f"`{method}`",
        f"{accuracy['de00']['mean']:.2f} / {accuracy['de00']['p90']:.2f}",
        f"{alpha['mean']:.4f} / {alpha['p90']:.4f}" if alpha else "",
        *(", ".join(f"{round(count, 1):g}" for count in each[:-1]) for each in (one, ten)),
        f"{one[-1]:.0f} / {ten[-1]:.0f}",
    ]


def main() -> None:
    parser = harness.data_parser(__doc__)
    parser.add_argument("--sizes", default="all,tenth")
    parser.add_argument("--methods", default=",".join(METHODS))
    parser.add_argument("--samples", type=int, help="fresh tonals a step, for rpdl-2022")
    parser.add_argument("--members", type=int, help="for rpdl-2022")
    parser.add_argument("--jobs", type=int, default=1, help="trainings to run at once")
    args = parser.parse_args()
    errors = {}
    folders = harness.set_folders(args, "barbieri-cmyk,simulated-cmykt")
    cases = list(itertools.product(folders, args.sizes.split(","), args.methods.split(",")))
    harness.print_header(
        "Data", "Method", "dE00 mean / p90", "Δα mean / p90", "Violations, one member",
        "Violations, ensemble", "Laplacian, one / ensemble",
    )  # fmt: skip
    with multiprocessing.get_context("spawn").Pool(args.jobs) as pool:
        results = pool.imap(functools.partial(_measure, args), cases)
        for case, (error, cells) in zip(cases, results, strict=True):
            errors[case] = error
            harness.print_row(*cells)
    pairs = [((f, "150", "rpdl"), (f, "150", "rpdl-2022")) for f in folders]
    if all(case in errors for pair in pairs for case in pair):
        ratio = harness.geometric_mean(errors[ours] / errors[theirs] for ours, theirs in pairs)
        harness.finish([("`rpdl` over `rpdl-2022` at 150", f"{ratio:.2f}", "≤ 0.6", ratio <= 0.6)])


if __name__ == "__main__":
    main()
