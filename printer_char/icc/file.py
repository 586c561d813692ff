"""An ICC profile's header and tag table."""

import hashlib
import struct
from collections.abc import Mapping
from datetime import UTC, datetime

from printer_char.colorimetry.cielab import PCS_WHITE
from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output
from printer_char.icc.tags import fixed_point, padded

NO_COPYRIGHT = "No copyright is claimed"
_VERSIONS = {2: 0x02400000, 4: 0x04300000}
_HEADER = struct.Struct(">I4xI4s4s4s6H4s24xI12s4s44x")
_CREATOR = b"pchr"
_INTENT = slice(64, 68)
_PROFILE_ID = slice(84, 100)


def check_version(version: int) -> None:
    if version not in _VERSIONS:
        raise InputError(f"`version={version}` is neither 2 nor 4")


def write_profile(
    output: PathLike,
    tags: Mapping[bytes, bytes],
    version: int,
    kind: str,
    space: str,
    connection: str,
    intent: int = 0,
) -> None:
    """`kind` is the profile's class. A link's `connection` is its output. Equal tags are shared."""
    places: dict[bytes, int] = {}
    end = _HEADER.size + 4 + 12 * len(tags)
    for data in dict.fromkeys(tags.values()):
        places[data] = end
        end += len(padded(data))
    names = (name.ljust(4).encode() for name in (kind, space, connection))
    created = datetime.now(UTC).utctimetuple()[:6]
    header = _HEADER.pack(
        end, _VERSIONS[version], *names, *created, b"acsp", 0, fixed_point(PCS_WHITE), _CREATOR
    )
    table = (struct.pack(">4sII", name, places[data], len(data)) for name, data in tags.items())
    profile = bytearray().join([header, struct.pack(">I", len(tags)), *table, *map(padded, places)])
    if version == 4:  # The fields that the checksum leaves out are still zero.
        profile[_PROFILE_ID] = hashlib.md5(profile, usedforsecurity=False).digest()
    profile[_INTENT] = intent.to_bytes(4)
    with atomic_output(output) as scratch:
        scratch.write_bytes(profile)
