"""A byte stream as whole lines of text, handed on as soon as they arrive."""

import io
from collections.abc import Iterator

import chardetng_py  # type: ignore[import-untyped]
import webencodings  # type: ignore[import-untyped]

from printer_char.formats import limits

CHUNK_BYTES = 1 << 19
_TELLING_BYTES = 1 << 14  # Hundreds of names. More would only take time.
_WESTERN = b"uk"  # A few signs such as ® fit many code pages. This domain's is Windows-1252.


def _decoder_for(data: bytes) -> webencodings.IncrementalDecoder:
    """As a browser decodes a page that does not name its encoding."""
    detector = chardetng_py.EncodingDetector()
    telling = b"".join(line for line in data.splitlines(keepends=True) if not line.isascii())
    detector.feed(telling[:_TELLING_BYTES], last=False)
    return webencodings.IncrementalDecoder(detector.guess(tld=_WESTERN, allow_utf8=True))


class Lines:
    """Lines that all end in a line feed, whatever they ended in. `number` is the next one's."""

    def __init__(self, chunks: Iterator[bytes], source: str) -> None:
        self.source = source
        self.number = 1
        self.buffered = ""
        self._chunks = chunks
        self._unfinished = ""
        self._ended = False
        self._decoder: webencodings.IncrementalDecoder | None = None
        self._newlines = io.IncrementalNewlineDecoder(None, translate=True)
        self.fill()

    def _decode(self, data: bytes) -> str:
        """The first chunk that is not ASCII tells the encoding."""
        if not self._decoder and not data.isascii():
            self._decoder = _decoder_for(data)
        text = self._decoder.decode(data, self._ended) if self._decoder else data.decode()
        return self._newlines.decode(text, self._ended)

    def _add(self, data: bytes) -> None:
        self._ended = not data
        place = f"{self.source}, line {self.number + self.buffered.count(chr(10))}"
        text = self._unfinished + self._decode(data)
        if self._ended:
            text = text.rstrip("\0\x1a")  # The terminators of C and of DOS.
            text += "\n" if text else ""
        end = text.rfind("\n") + 1
        self.buffered += text[:end]
        self._unfinished = text[end:]
        longest = max(text.find("\n"), len(self._unfinished))
        limits.check(longest, limits.LINE_CHARACTERS, "characters in a line", place)

    def fill(self) -> bool:
        """Wait for at least one more line. False at the end of the stream."""
        before = len(self.buffered)
        while len(self.buffered) == before and not self._ended:
            self._add(next(self._chunks, b""))
        return len(self.buffered) > before

    def first_filled(self) -> str:
        """The next line that is not blank, without taking it, or "" if there is none."""
        while self.buffered.isspace() and len(self.buffered) < CHUNK_BYTES and self.fill():
            pass
        return self.buffered.lstrip().partition("\n")[0]

    def _take(self, end: int) -> str:
        text = self.buffered[:end]
        self.buffered = self.buffered[end:]
        self.number += text.count("\n")
        return text

    def put_back(self, text: str) -> None:
        self.buffered = text + self.buffered
        self.number -= text.count("\n")

    def line(self) -> str:
        """The next line, or "" at the end."""
        if not self.buffered:
            self.fill()
        return self._take(self.buffered.find("\n") + 1)

    def chunk(self) -> str:
        """The lines that have arrived, up to about a block's worth, or "" at the end."""
        if not self.buffered:
            self.fill()
        return self._take(self.buffered.find("\n", CHUNK_BYTES) + 1 or len(self.buffered))
