"""Writing tonals as a 16-bit TIFF with a sample for each channel, which its description names."""

from collections.abc import Iterator
from pathlib import Path

from printer_char.formats.labels import printable
from printer_char.model.model import Model
from printer_char.separation.preferences import PROCESS_INKS
from printer_char.streaming.pictures import ORIENTATION, Raster

SOFTWARE = "printer-char"


def _photometric(model: Model) -> str:
    """Inks beyond CMYK are extra samples, as spot channels are, and so are all of another set."""
    if model.device.additive:
        return "rgb"
    return "separated" if model.profile.channels[:4] == PROCESS_INKS else "miniswhite"


def write_ink_tiff(
    path: Path, model: Model, picture: Raster, strips: Iterator[bytes], strip_rows: int
) -> None:
    """It has the picture's size, resolution and orientation. The strips are in native order."""
    import tifffile

    inks = printable(", ".join(model.profile.channels))
    channels = model.ensemble.channels
    tifffile.imwrite(
        path,
        strips,
        shape=(*picture.color.shape[:2], channels) if channels > 1 else picture.color.shape[:2],
        dtype="u2",
        photometric=_photometric(model),
        planarconfig="contig" if channels > 1 else None,
        description=inks.encode("ascii", "replace").decode(),
        rowsperstrip=strip_rows,
        resolution=picture.dpi,
        resolutionunit="inch" if picture.dpi else None,
        software=SOFTWARE,
        metadata=None,
        extratags=[(ORIENTATION, "H", 1, picture.orientation, True)],
    )
