"""The bytes of ICC tags (ICC.1:2001-04 for version 2, ICC.1:2010 for version 4)."""

import struct
from collections.abc import Mapping, Sequence

import numpy as np

from printer_char.arrays import Floats
from printer_char.formats.labels import printable

# A 16-bit table holds Lab this way in both versions: 0xFF00 is L* 100, and 0x8000 is a* or b* 0.
_LAB_ZERO = np.array([0, -128, -128])
_LAB_RANGE = np.array([100 / 0xFF00, 1 / 256, 1 / 256]) * 0xFFFF
CURVE_STEPS = np.linspace(0, 1, 4 * 257 + 1)  # The inputs of a curve, of which L* 100 is one.


def encode_lab(lab: Floats) -> Floats:
    """(..., 3) on a table's 0-1."""
    return np.asarray((lab - _LAB_ZERO) / _LAB_RANGE)


def decode_lab(encoded: Floats) -> Floats:
    return np.asarray(encoded * _LAB_RANGE + _LAB_ZERO)


def fixed_point(values: Floats) -> bytes:
    return np.rint(values * 0x10000).astype(">i4").tobytes()


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def _words(values: Floats) -> bytes:
    return np.asarray(np.rint(values.clip(0, 1) * 0xFFFF), ">u2").tobytes()


def _tag(kind: bytes, *parts: bytes) -> bytes:
    return b"".join([kind, bytes(4), *parts])


def _ascii(text: str) -> bytes:
    return printable(text).encode("ascii", "replace")


def _unicode(text: str) -> bytes:
    return printable(text).encode("utf-16-be")


def _localized(text: str) -> bytes:
    data = _unicode(text)
    return _tag(b"mluc", struct.pack(">II4sII", 1, 12, b"enUS", len(data), 28), data)


def ascii_text(content: str) -> bytes:
    """It may have several lines."""
    return _tag(b"text", content.encode("ascii", "replace"), b"\0")


def text(content: str, version: int) -> bytes:
    return _localized(content) if version == 4 else ascii_text(printable(content))


def dictionary(entries: Mapping[str, str]) -> bytes:
    """A record of places for each name and its value, and then those texts."""
    texts = [_unicode(text) for entry in entries.items() for text in entry]
    record_bytes = 16
    place = 16 + record_bytes * len(entries)
    records = []
    for data in texts:
        records.append(struct.pack(">II", place, len(data)))
        place += len(padded(data))
    return _tag(
        b"dict", struct.pack(">II", len(entries), record_bytes), *records, *map(padded, texts)
    )


def curve(values: Floats) -> bytes:
    return _tag(b"curv", struct.pack(">I", len(values)), _words(values))


def description(content: str, version: int) -> bytes:
    if version == 4:
        return _localized(content)
    plain = _ascii(content) + b"\0"
    wide = _unicode(content) + b"\0\0"
    plain_count = struct.pack(">I", len(plain))
    language_and_count = struct.pack(">II", 0, len(wide) // 2)
    no_macintosh_script = bytes(70)
    return _tag(b"desc", plain_count, plain, language_and_count, wide, no_macintosh_script)


def profile_sequence(names: Sequence[str], version: int) -> bytes:
    """The profiles that a link joins, each as a device of that name and of no known maker."""
    no_signatures_or_attributes = bytes(20)
    align = padded if version == 4 else bytes
    entries = (
        no_signatures_or_attributes
        + align(description("", version))
        + align(description(name, version))
        for name in names
    )
    return _tag(b"pseq", struct.pack(">I", len(names)), *entries)


def xyz(values: Floats) -> bytes:
    return _tag(b"XYZ ", fixed_point(values))


def colorant_table(names: Sequence[str], lab: Floats) -> bytes:
    entries = (
        _ascii(name)[:31].ljust(32, b"\0") + _words(encode_lab(color))
        for name, color in zip(names, lab, strict=True)
    )
    return _tag(b"clrt", struct.pack(">I", len(names)), *entries)


def lookup_table(inputs: Floats, grid: Floats, outputs: Floats) -> bytes:
    """A curve a row in `inputs` and `outputs`; `grid` has an axis an input, then the outputs."""
    sizes = struct.pack(">BBBx", len(inputs), len(outputs), len(grid))
    entries = struct.pack(">HH", inputs.shape[1], outputs.shape[1])
    tables = map(_words, (inputs, grid, outputs))
    return _tag(b"mft2", sizes, fixed_point(np.eye(3)), entries, *tables)
