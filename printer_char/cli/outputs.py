"""The one check that every command makes of its output, before it does any work."""

from collections.abc import Iterable
from pathlib import Path

from printer_char import files


def check_output(
    output: Path, kind: str, inputs: Iterable[files.PathLike | None], *, force: bool
) -> None:
    """Refuse an output that cannot be written, or that would replace what cannot be made again."""
    files.check_output(output, inputs)
    if output.exists():
        from printer_char.model.bundle import check_replaceable

        check_replaceable(output, force=force)
