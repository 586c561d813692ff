"""Outputs that appear whole or not at all."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from printer_char.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]

_NAME_CHARACTERS = 50  # Of up to four bytes each, so that a hidden name stays within 255 bytes.
_STOP_SIGNALS = ("SIGTERM", "SIGHUP")  # They end Python without running any `finally`.
_unfinished: set[Path] = set()


def hidden_beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name[:_NAME_CHARACTERS]}.{ending}")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.exists():
        path.unlink()


def _tidy_and_stop(number: int, _frame: object) -> None:
    for path in list(_unfinished):
        _remove(path)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # A container's first process outlives that signal.


def _unhandled_stop_signals() -> list[signal.Signals]:
    if threading.current_thread() is not threading.main_thread():
        return []
    stops = [number for number in signal.Signals if number.name in _STOP_SIGNALS]
    return [number for number in stops if signal.getsignal(number) is signal.SIG_DFL]


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """An unused name. What is made under it is removed, even if the run is terminated."""
    scratch = hidden_beside(path, f"{secrets.token_hex(4)}.part")
    _unfinished.add(scratch)
    stops = _unhandled_stop_signals()
    for number in stops:
        signal.signal(number, _tidy_and_stop)
    try:
        yield scratch
    finally:
        _remove(scratch)
        _unfinished.discard(scratch)
        for number in stops:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def writing_to(output: PathLike) -> Iterator[None]:
    """Inside the block, a refusal by the system is an `InputError` that names the output."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot write {output}: {reason}") from error


def _real(output: PathLike) -> Path:
    return Path(os.path.realpath(output))


def _is_device_or_pipe(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


def check_writable(output: PathLike, *, folder: bool = False) -> None:
    """Refuse a file, or a folder, that could not be written. Nothing is left behind."""
    path = Path(output)
    with writing_to(output):
        if path.exists() and path.is_dir() != folder:
            problem = "a file; name a folder" if folder else "a folder; name a file"
            raise InputError(f"{path} is {problem} to write")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        if not _is_device_or_pipe(path):
            with _scratch_beside(_real(path)) as trial:
                trial.write_bytes(b"\0")  # A full disk still takes an empty file.


@contextmanager
def atomic_output(output: PathLike) -> Iterator[Path]:
    """Yield a scratch path to write, which becomes `output` only if the block succeeds."""
    check_writable(output)
    if _is_device_or_pipe(Path(output)):
        yield Path(output)  # Renaming over it would destroy it.
        return
    path = _real(output)
    with writing_to(output), _scratch_beside(path) as scratch:
        scratch.touch()
        if path.exists():
            shutil.copymode(path, scratch)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)


@contextmanager
def atomic_folder(output: PathLike) -> Iterator[Path]:
    """Yield a scratch folder, which takes the place of `output` and of all that is in it."""
    check_writable(output, folder=True)
    path = _real(output)
    with writing_to(output), _scratch_beside(path) as scratch, _scratch_beside(path) as replaced:
        scratch.mkdir()
        yield scratch
        if path.exists():
            path.rename(replaced)
        scratch.rename(path)


def write_text(output: PathLike, text: str) -> None:
    with atomic_output(output) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")
