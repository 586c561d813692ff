"""Many charts in one call, each to its own bundle."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from printer_char.errors import InputError, TrainingError
from printer_char.files import PathLike, writing_to
from printer_char.measurements.patches import Patches
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.splits import Split
from printer_char.model.bundle import save_model
from printer_char.model.model import Model
from printer_char.outputs import check_output
from printer_char.threads import side_by_side
from printer_char.training.descent.objective import Descent
from printer_char.training.engine import load_engine
from printer_char.training.methods import method_named
from printer_char.training.train import train


@dataclass(frozen=True, eq=False)
class Trained:
    """What came of one chart: its `model`, which is saved in `bundle`, or else the `error`."""

    chart: Path
    bundle: Path
    model: Model | None = None
    error: Exception | None = None


def train_each(
    charts: Sequence[PathLike],
    folder: PathLike,
    *,
    read: Callable[[Path], Patches | Split] = read_measurements,
    force: bool = False,
    **options: Any,
) -> Iterator[Trained]:
    """Train on each chart's file, side by side, and save NAME.txt as NAME.h5 in `folder`.

    The results come in the charts' order, and a chart that is refused does not stop the rest.
    `options` are those of `train`, and each model is the one that it would give.
    """
    if isinstance(charts, str | Path):
        raise InputError("`charts` is a list of files, each of which is a chart")
    files = list(map(Path, charts))
    names = Counter(file.stem.casefold() for file in files)
    if twins := [str(file) for file in files if names[file.stem.casefold()] > 1]:
        raise InputError(f"{twins[0]} would share its bundle with another chart; rename one")
    if isinstance(method_named(options.get("method", "rpdl")), Descent):
        load_engine(options.get("device", "auto"))  # While it starts, no message could be seen.
    with writing_to(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)

    def train_one(file: Path) -> Trained:
        bundle = Path(folder, f"{file.stem}.h5")
        try:
            check_output(bundle, "model", files, force=force)
            model = train(read(file), **options)
            save_model(model, bundle, force=force)
        except (InputError, TrainingError, OSError) as error:
            return Trained(file, bundle, error=error)
        return Trained(file, bundle, model)

    return side_by_side(train_one, files)
