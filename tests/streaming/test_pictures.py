import struct
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy.interpolate import interpn

from printer_char.errors import InputError
from printer_char.streaming.interpolation import PixelTable
from printer_char.streaming.pictures import read_picture

RGBA = np.random.default_rng(0).integers(0, 1 << 16, (6, 5, 4), np.uint16)
RGB8 = (RGBA[..., :3] >> 8).astype(np.uint8)
GREY = RGB8[..., 0]


def tiff(pixels, **options):
    return lambda path: tifffile.imwrite(path, pixels, **options)


def png(pixels):
    return lambda path: path.write_bytes(imagecodecs.png_encode(np.ascontiguousarray(pixels)))


@pytest.mark.parametrize(
    ("write", "color", "alpha"),
    [
        (png(RGBA), RGBA[..., :3], RGBA[..., 3]),
        (png(RGB8), RGB8, None),
        (png(RGBA[..., 2:]), RGBA[..., 2:3], RGBA[..., 3]),
        (png(np.dstack([RGB8, np.full_like(GREY, 255)])), RGB8, None),
        (lambda p: Image.fromarray(RGB8).quantize().save(p, "png"), RGB8, None),
        (lambda p: Image.fromarray(GREY > 99).save(p, "png"), 255 * (GREY[..., None] > 99), None),
        (tiff(RGBA, byteorder=">", compression="lzw"), RGBA[..., :3], RGBA[..., 3]),
        (tiff(RGBA, extrasamples=["unspecified"], tile=(16, 16)), RGBA[..., :3], None),
        (tiff(np.moveaxis(RGB8, 2, 0), photometric="rgb", planarconfig="separate"), RGB8, None),
        (tiff(255 - GREY, photometric="miniswhite"), GREY[..., None], None),
        (
            tiff(GREY, colormap=np.tile(np.arange(256, dtype="u2") * 257, (3, 1))),
            GREY[..., None].astype("u2") * 257,
            None,
        ),
    ],
)
def test_pictures_are_read_however_they_were_saved(tmp_path, write, color, alpha):
    write(path := tmp_path / "picture")
    picture = read_picture(path)
    np.testing.assert_array_equal(picture.color, np.broadcast_to(color, (6, 5, 3)))
    np.testing.assert_array_equal(picture.alpha, alpha)


def test_a_transparent_palette_entry_is_alpha(tmp_path):
    indexed = Image.fromarray(RGB8).quantize()
    indexed.save(tmp_path / "a.png", transparency=0)
    assert (read_picture(tmp_path / "a.png").alpha == 255 * (np.asarray(indexed) > 0)).all()


def huge_png(path):
    data = bytearray(imagecodecs.png_encode(RGB8))
    data[16:24] = struct.pack(">II", 50_000, 50_000)
    data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    path.write_bytes(data)


def cut_off(write):
    def cut(path):
        write(path)
        path.write_bytes(path.read_bytes()[:-60])

    return cut


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "cannot read"),
        (lambda path: Image.fromarray(RGB8).save(path, "jpeg"), "neither a PNG nor a TIFF"),
        (lambda path: path.write_text("III"), "damaged"),
        (cut_off(png(RGBA)), "cut off"),
        (cut_off(tiff(RGBA)), "cut off"),
        (huge_png, "pixels, which is the limit"),
        (tiff(RGBA, photometric="separated"), "is in inks"),
        (tiff(RGB8.astype("f4"), photometric="rgb"), "8 or 16 bits"),
        (tiff(np.array([RGB8, RGB8])), "several pages"),
    ],
)
def test_what_cannot_be_converted_is_refused(tmp_path, write, message):
    write(path := tmp_path / "picture")
    with pytest.raises(InputError, match=message):
        read_picture(path)


@pytest.mark.parametrize("shape", [(5, 4, 3), (4, 4, 4, 6)])
def test_interpolation_is_exact_for_a_sum_of_curves_along_the_axes(shape):
    random, axes = np.random.default_rng(0), [np.linspace(0, 255, count) for count in shape]
    table = sum(np.meshgrid(*(random.random(n) for n in shape), indexing="ij"))[..., None] * [1, 2]
    samples = np.r_[random.integers(0, 256, (500, len(shape))), np.full((1, len(shape)), 255)]
    found = PixelTable(table, 255).look_up(list(samples.T))
    np.testing.assert_allclose(found, interpn(axes, table, samples), atol=1e-4)


def test_a_grey_pixel_takes_only_grey_nodes():
    off_the_axis = np.ptp(np.indices((4, 4, 4)), axis=0)[..., None] * 1.0
    assert np.abs(PixelTable(off_the_axis, 255).look_up([np.arange(256)] * 3)).max() < 1e-6
