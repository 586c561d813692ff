"""An ICC output profile's header and tag table."""

import hashlib
import struct
from collections.abc import Mapping
from datetime import datetime

from printer_char.colorimetry.cielab import PCS_WHITE
from printer_char.icc.tags import fixed_point

_VERSIONS = {2: 0x02400000, 4: 0x04300000}
_HEADER = struct.Struct(">I4xI4s4s4s6H4s28x12s48x")
_PROFILE_ID = slice(84, 100)


def assemble(tags: Mapping[bytes, bytes], space: bytes, version: int, created: datetime) -> bytes:
    """The whole file, for the device color space `space`. Equal tags are stored once."""
    places: dict[bytes, int] = {}
    end = _HEADER.size + 4 + 12 * len(tags)
    for data in dict.fromkeys(tags.values()):
        places[data] = end
        end += len(data) + -len(data) % 4
    header = _HEADER.pack(
        *(end, _VERSIONS[version], b"prtr", space, b"Lab "),
        *(*created.utctimetuple()[:6], b"acsp", fixed_point(PCS_WHITE)),
    )
    table = (struct.pack(">4sII", name, places[data], len(data)) for name, data in tags.items())
    padded = (data + bytes(-len(data) % 4) for data in places)
    profile = bytearray().join([header, struct.pack(">I", len(tags)), *table, *padded])
    if version == 4:  # The fields that the checksum leaves out are all zero.
        profile[_PROFILE_ID] = hashlib.md5(profile, usedforsecurity=False).digest()
    return bytes(profile)
