"""Converting a picture or a texture to the printer's tonals."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from printer_char.arrays import Floats
from printer_char.colorimetry.lcms import IccProfile
from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output
from printer_char.model.model import Model
from printer_char.outputs import check_output
from printer_char.rendering.destination import Destination, table_separator
from printer_char.rendering.intents import intent_named
from printer_char.rendering.rgb_table import rgb_table
from printer_char.rendering.source import SRGB, RgbSpace, lab_to_srgb
from printer_char.separation.limits import InkLimit
from printer_char.separation.separate import Inking
from printer_char.streaming.ink_tiff import SOFTWARE, write_ink_tiff
from printer_char.streaming.interpolation import PixelTable
from printer_char.streaming.pictures import ORIENTATION, Raster, read_picture
from printer_char.threads import in_parallel

_OPAQUE_NODES = (33, 1)  # Along each of red, green and blue, and along alpha.
_TRANSLUCENT_NODES = (15, 9)
_STRIP_PIXELS = 1 << 15  # Its arrays fit the cache.
_STRIPS_AT_ONCE = 32
_FULL_TONAL, _FULL_PROOF = 0xFFFF, 0xFF


@dataclass(frozen=True)
class Converted:
    width: int
    height: int
    source: str  # The color space that the picture was taken to be in.
    alpha: str  # What became of its alpha: "none", "translucency" or "substrate".
    ink_limit: InkLimit


def _source(picture: Raster, image: PathLike, given: PathLike | None) -> RgbSpace:
    if given:
        return RgbSpace.of_profile(IccProfile.read(given))
    if picture.profile:
        return RgbSpace.of_profile(
            IccProfile(picture.profile, f"the profile in {Path(image).name}")
        )
    return SRGB


def _samples(picture: Raster, rows: slice, with_alpha: bool) -> list[NDArray[Any]]:
    """An array for each axis of the table. With none for alpha, the substrate shows through."""
    color = picture.color[rows].reshape(-1, 3).T
    if picture.alpha is None:
        return list(color)
    alpha = picture.alpha[rows].reshape(-1)
    if with_alpha and not picture.premultiplied:
        return [*color, alpha]
    cover = alpha / np.float32(picture.full)
    if with_alpha:
        mended = color / np.maximum(cover, 1e-6)
    else:
        mended = (color if picture.premultiplied else color * cover) + picture.full * (1 - cover)
    whole = np.rint(mended).clip(0, picture.full).astype(alpha.dtype)
    return [*whole, alpha] if with_alpha else list(whole)


def _proof_table(destination: Destination, tonals: Floats, with_alpha: bool) -> Floats:
    """The print at each node, as sRGB whose white is the substrate, and its alpha."""
    press = destination.inversion.press
    response = press.ensemble.respond(tonals.reshape(-1, tonals.shape[-1]))
    srgb = lab_to_srgb(press.relative_lab_of(response.bands))
    colors = np.column_stack([srgb, response.alpha]) if with_alpha else srgb
    return colors.reshape(*tonals.shape[:-1], -1)


def _save_proof(path: Path, pixels: NDArray[np.uint8], picture: Raster) -> None:
    from PIL import Image, PngImagePlugin

    texts = PngImagePlugin.PngInfo()
    texts.add_text("Software", SOFTWARE)
    exif = Image.Exif()
    exif[ORIENTATION] = picture.orientation
    Image.fromarray(pixels).save(
        path, "png", pnginfo=texts, exif=exif, dpi=picture.dpi, compress_level=1
    )


def _check_outputs(
    output: PathLike, proof: PathLike | None, inputs: list[PathLike | None], force: bool
) -> None:
    if Path(output).suffix.lower() not in (".tif", ".tiff"):
        raise InputError(f"{output}: tonals are written as TIFF; end `output` in .tif")
    if proof and Path(proof).suffix.lower() != ".png":
        raise InputError(f"{proof}: the proof is written as PNG; end `proof` in .png")
    for path in filter(None, (output, proof)):
        check_output(path, "image", inputs, force=force)


def convert_image(
    model: Model,
    image: PathLike,
    output: PathLike,
    *,
    intent: str = "perceptual",
    source: PathLike | None = None,
    proof: PathLike | None = None,
    force: bool = False,
    progress: Callable[[float], None] = lambda _: None,
    **inking: Unpack[Inking],
) -> Converted:
    """Convert a PNG or TIFF to a 16-bit TIFF in which 65535 is a full channel.

    The picture is in the RGB profile `source`, or else its own, or else sRGB. Its alpha is printed
    as translucency if the model has alpha. `proof` is a PNG that shows the print. `progress` is
    told the share of the pixels that is done. `inking` takes the keys of `Inking`.
    """
    rendering = intent_named(intent)
    separator = table_separator(model, inking)
    _check_outputs(output, proof, [image, source], force)
    picture = read_picture(image)
    space = _source(picture, image, source)
    with_alpha = model.has_alpha and picture.alpha is not None
    destination = Destination.of(separator, with_alpha)

    nodes = _TRANSLUCENT_NODES if with_alpha else _OPAQUE_NODES
    tonals = rgb_table(destination, space, rendering, *nodes)
    tonals = tonals if with_alpha else tonals[..., 0, :]
    to_tonals = PixelTable(_FULL_TONAL * tonals, picture.full)
    height, width = picture.color.shape[:2]
    if proof:
        proofed = _proof_table(destination, tonals, with_alpha)
        to_proof = PixelTable(_FULL_PROOF * proofed, picture.full)
        proof_pixels = np.empty((height, width, proofed.shape[-1]), np.uint8)
    strip_rows = max(_STRIP_PIXELS // width, 1)

    def strip(top: int) -> bytes:
        rows = slice(top, top + strip_rows)
        samples = _samples(picture, rows, with_alpha)
        if proof:
            proof_pixels[rows] = np.rint(to_proof.look_up(samples)).reshape(
                proof_pixels[rows].shape
            )
        return np.rint(to_tonals.look_up(samples)).astype(np.uint16).tobytes()

    def strips() -> Iterator[bytes]:
        tops = range(0, height, strip_rows)
        for first in range(0, len(tops), _STRIPS_AT_ONCE):
            progress(first / len(tops))
            yield from in_parallel(strip, tops[first : first + _STRIPS_AT_ONCE])

    with ExitStack() as outputs:
        write_ink_tiff(
            outputs.enter_context(atomic_output(output)), model, picture, strips(), strip_rows
        )
        if proof:
            _save_proof(outputs.enter_context(atomic_output(proof)), proof_pixels, picture)
    progress(1.0)
    alpha = "none" if picture.alpha is None else "translucency" if with_alpha else "substrate"
    return Converted(width, height, space.name, alpha, separator.ink_limit)
