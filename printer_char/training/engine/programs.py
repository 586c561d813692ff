"""Compiled programs, kept between runs in the user's cache folder. They hold no measurement.

An engine runs whatever it finds there. So a program is sealed with its checksum when the process
that made it ends, and any that does not match its seal is deleted before an engine sees it.
"""

import atexit
import functools
import hashlib
import os
import platform
import shutil
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

_SEAL = ".sha256"
_MOST_BYTES = 128 << 20  # Some sixty programs, of all engines. The oldest make way.
_ROOM_BYTES = 64 << 20  # TensorFlow stops if it cannot write a program, so there must be room.


def _checksum(program: Path) -> bytes:
    with program.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest().encode()


def _seal_of(program: Path) -> Path:
    return program.with_name(program.name + _SEAL)


def _programs(folder: Path, pattern: str = "*") -> list[Path]:
    return [path for path in folder.glob(pattern) if path.is_file() and path.suffix != _SEAL]


def _delete(program: Path) -> None:
    _seal_of(program).unlink(missing_ok=True)
    program.unlink(missing_ok=True)


def seal(folder: Path) -> None:
    with suppress(OSError):
        for program in _programs(folder):
            if not _seal_of(program).exists():
                _seal_of(program).write_bytes(_checksum(program))


def tidy(folder: Path) -> None:
    """Delete the damaged programs in a folder, and the oldest of it and its siblings."""
    kept_bytes = 0
    everywhere = _programs(folder.parent, "*/*")
    for program in sorted(everywhere, key=lambda path: path.stat().st_mtime, reverse=True):
        kept_bytes += program.stat().st_size
        if kept_bytes > _MOST_BYTES:
            _delete(program)
    for program in _programs(folder):
        sealed = _seal_of(program)
        if not sealed.exists() or sealed.read_bytes() != _checksum(program):
            _delete(program)


def _fingerprint(engine: str) -> str:
    """Machine code suits one processor, one release of the engine and one set of flags."""
    processor = np.show_config(mode="dicts")["SIMD Extensions"]
    facts = (platform.node(), processor, version(engine), os.environ.get("XLA_FLAGS"))
    return f"{engine}-{hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}"


@functools.cache
def program_folder(engine: str) -> Path | None:
    """Where that engine keeps its programs; None if it cannot, and must compile them anew."""
    cache = Path(os.environ.get("PRINTER_CHAR_CACHE") or user_cache_path("printer-char"))
    folder = cache.absolute() / "compiled-programs" / _fingerprint(engine)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tidy(folder)
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.truncate(_ROOM_BYTES)
        if shutil.disk_usage(folder).free < _ROOM_BYTES:
            return None
    except OSError:
        return None
    atexit.register(seal, folder)
    return folder
