"""CxF3 (ISO 17972) as i1Profiler and others write it: .cxf, .mxf, .txf and .pxf."""

import re

from printer_char.formats.format import Content, Format
from printer_char.formats.table import Table

_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!|(\w+:)?CxF)|\xff\xfe<\0\?\0|\xfe\xff\0<\0\?")


def _read(content: Content) -> list[Table]:
    from printer_char.formats.kinds.cxf_objects import read_cxf  # Every command would wait for it.

    return read_cxf(content.whole(), content.source)


CXF = Format("cxf", lambda content: bool(_XML.match(content.head)), _read)
