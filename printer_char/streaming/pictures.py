"""Reading a PNG or TIFF picture."""

import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import limits

MOST_PIXELS = 128 << 20  # A gigabyte in memory, at 16 bits with alpha.
ORIENTATION = 274  # The tag, in TIFF and in a PNG's Exif chunk.
_MOST_SAMPLES = 5


@dataclass(frozen=True, eq=False)
class Raster:
    color: NDArray[Any]  # (height, width, 3) of 8 or 16 bits. A grey picture has three alike.
    alpha: NDArray[Any] | None  # (height, width); None if all of it is opaque.
    premultiplied: bool
    profile: bytes | None
    dpi: tuple[float, float] | None
    orientation: int  # TIFF's code; 1 is upright.

    @property
    def full(self) -> int:
        """The highest value of a sample."""
        return int(np.iinfo(self.color.dtype).max)


def _split(pixels: NDArray[Any], colors: int, has_alpha: bool) -> tuple[Any, Any]:
    """The color and the alpha of pixels (height, width, samples)."""
    color = np.broadcast_to(pixels[..., :colors], (*pixels.shape[:2], 3))
    is_opaque = not has_alpha or pixels[..., colors].min() == np.iinfo(pixels.dtype).max
    return color, None if is_opaque else pixels[..., colors]


def _read_png(path: Path) -> Raster:
    """Pillow reads the header. It would cut 16 bits down to 8, so libpng reads the pixels."""
    from imagecodecs import png_decode
    from PIL import Image, PngImagePlugin

    with PngImagePlugin.PngImageFile(path) as header:
        limits.check(header.width * header.height, MOST_PIXELS, "pixels", str(path))
        info = header.info
    exif = Image.Exif()
    exif.load(info.get("exif", b""))
    pixels = np.atleast_3d(png_decode(path.read_bytes()))
    samples = pixels.shape[2]
    color, alpha = _split(pixels, 3 if samples > 2 else 1, has_alpha=samples in (2, 4))
    orientation = exif.get(ORIENTATION, 1)
    return Raster(color, alpha, False, info.get("icc_profile"), info.get("dpi"), orientation)


def _check_tiff(page: Any, path: Path) -> None:
    from tifffile import COMPRESSION, PHOTOMETRIC

    limits.check(
        page.imagewidth * page.imagelength * page.imagedepth, MOST_PIXELS, "pixels", str(path)
    )
    limits.check(page.samplesperpixel, _MOST_SAMPLES, "samples in a pixel", str(path))
    kinds = [PHOTOMETRIC.RGB, PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE]
    decodes_to_rgb = (page.photometric, page.compression) == (PHOTOMETRIC.YCBCR, COMPRESSION.JPEG)
    if page.photometric not in kinds and not decodes_to_rgb:
        kind = "in inks" if page.photometric == PHOTOMETRIC.SEPARATED else "not RGB or grey"
        raise InputError(f"{path} is {kind}; save it as RGB")
    if page.bitspersample not in (8, 16) or page.dtype.kind != "u" or page.imagedepth > 1:
        raise InputError(f"{path} is not a flat picture of 8 or 16 bits; save it as one")


def _read_tiff(path: Path) -> Raster:
    from tifffile import EXTRASAMPLE, PHOTOMETRIC, RESUNIT, TiffFile

    with TiffFile(path) as tiff:
        page = tiff.pages.first
        _check_tiff(page, path)
        if any(not other.aspage().is_reduced for other in tiff.pages[1:3]):
            raise InputError(f"{path} has several pages; save each as a file of its own")
        pixels = page.asarray().reshape(page.shaped)[:, 0]  # (planes, height, width, samples)
        pixels = np.moveaxis(pixels[..., 0], 0, -1) if len(pixels) > 1 else pixels[0]
        if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
            pixels = page.colormap.T[pixels[..., 0]]
        elif page.photometric == PHOTOMETRIC.MINISWHITE:
            pixels[..., 0] = ~pixels[..., 0]
        is_grey = page.photometric in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
        colors = 1 if is_grey else 3
        extra = page.extrasamples[0] if page.extrasamples else EXTRASAMPLE.UNSPECIFIED
        has_alpha = extra != EXTRASAMPLE.UNSPECIFIED and pixels.shape[2] > colors
        color, alpha = _split(pixels, colors, has_alpha)
        has_dpi = "XResolution" in page.tags and page.resolutionunit != RESUNIT.NONE
        return Raster(
            color,
            alpha,
            premultiplied=extra == EXTRASAMPLE.ASSOCALPHA,
            profile=page.iccprofile,
            dpi=page.get_resolution(RESUNIT.INCH) if has_dpi else None,
            orientation=int(page.tags.valueof(ORIENTATION, 1)),
        )


_READERS: dict[bytes, Callable[[Path], Raster]] = {
    b"\x89P": _read_png,
    b"II": _read_tiff,
    b"MM": _read_tiff,
}


def read_picture(source: PathLike) -> Raster:
    path = Path(source)
    try:
        with path.open("rb") as file:
            reader = _READERS.get(file.read(2))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if not reader:
        raise InputError(f"{path} is neither a PNG nor a TIFF; save it as one")
    try:
        return reader(path)
    except InputError:
        raise
    # What Pillow, tifffile and the codecs raise for a damaged file.
    except (
        OSError,
        ValueError,
        RuntimeError,
        SyntaxError,
        LookupError,
        struct.error,
        zlib.error,
    ) as error:
        raise InputError(f"{path} is damaged or cut off: {error}") from error
