"""The measurements that an ICC profile carries in its tags."""

import io
import struct
import zlib
from collections.abc import Iterator

from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.format import Content, Format, read_as_first_of
from printer_char.formats.kinds import argyll, cgats, cxf
from printer_char.formats.table import Table

_TAG_TABLE = 128
_MOST_TAGS = 1000
_CARRIED = cxf.CXF, argyll.TI1, cgats.CGATS


def is_profile(head: bytes) -> bool:
    return head[36:40] == b"acsp"


def profile_tag(data: bytes, source: str, name: bytes) -> bytes:
    """A tag of an ICC profile, or b"" if it has none of that name."""
    count = int.from_bytes(data[_TAG_TABLE : _TAG_TABLE + 4])
    table = data[_TAG_TABLE + 4 :][: 12 * count]
    if len(table) < 12 * count or count > _MOST_TAGS:
        raise InputError(f"{source}: the ICC profile's tag table is damaged")
    places = {tag: (start, size) for tag, start, size in struct.iter_unpack(">4sII", table)}
    if any(start + size > len(data) for start, size in places.values()):
        raise InputError(f"{source}: the ICC profile is cut off")
    start, size = places.get(name, (0, 0))
    return data[start : start + size]


def _inflate(packed: bytes, source: str) -> Iterator[bytes]:
    inflater = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32)  # zlib or gzip
    size = 0
    try:
        for start in range(0, len(packed), 1 << 14):
            chunk = inflater.decompress(packed[start : start + (1 << 14)])
            size += len(chunk)
            limits.check(size, limits.FILE_BYTES, "bytes once unpacked", source)
            yield chunk
    except zlib.error as error:
        raise InputError(f"{source}: the profile's CxF tag is damaged: {error}") from error


def _embedded_files(data: bytes, source: str) -> list[bytes]:
    """The CxF or CGATS file inside, or its readings and then their reference."""
    if packed := profile_tag(data, source, b"CxF "):
        if packed.startswith(b"utf8"):
            return [packed[8:]]
        for _ in _inflate(packed[12:], source):
            pass  # Measured before any of it is kept.
        return [b"".join(_inflate(packed[12:], source))]
    for names in ([b"targ"], [b"CIED", b"DevD"], [b"CIED"]):
        texts = [profile_tag(data, source, name)[8:].rstrip(b"\0") for name in names]
        if all(b"BEGIN_DATA" in text for text in texts):
            return texts
    raise InputError(f"{source}: this ICC profile does not carry its measurements")


def _read(content: Content) -> Iterator[Table]:
    for data in _embedded_files(content.whole(), content.source):
        needs_reference = False
        for table in read_as_first_of(_CARRIED, Content(io.BytesIO(data), content.source)):
            needs_reference = not table.layout.device
            yield table
        if not needs_reference:
            return


ICC_PROFILE = Format("icc", lambda content: is_profile(content.head), _read)
