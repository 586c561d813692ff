"""Training's progress on standard error: a bar on a terminal, and otherwise a line or two."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress

from printer_char.cli.bar import progress_bar
from printer_char.cli.console import note
from printer_char.training.progress import Progress

_LONG_SECONDS = 120


class _Shown(Progress):
    def __init__(self, bar: rich.progress.Progress, opening: str) -> None:
        self._opening = opening
        self._bar = bar
        self._task = bar.add_task("Starting", total=None)
        self._expected = 0
        self._taken = 0
        self._times: list[float] = []

    def start(self, device: str, expected_steps: int) -> None:
        note(f"{self._opening}\nTraining on {device}")
        self._expected = expected_steps

    def advance(self, stage: str, steps: int) -> None:
        self._taken += steps
        total = max(self._expected, 1.05 * self._taken)
        self._bar.update(self._task, description=stage, completed=self._taken, total=total)
        self._times.append(time.perf_counter())
        if len(self._times) == 2 and steps:  # The first steps include compilation.
            seconds = (self._times[1] - self._times[0]) * self._expected / steps
            if seconds > _LONG_SECONDS:
                note(
                    f"This will take about {seconds / 60:.0f} minutes; "
                    "a GPU, or lower training settings in a profile, would shorten it"
                )


@contextmanager
def shown_progress(opening: str) -> Iterator[Progress]:
    """`opening` is said once training starts, so that a refusal stands alone."""
    with progress_bar() as bar:
        yield _Shown(bar, opening)
