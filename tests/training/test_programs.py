import atexit
import os
import subprocess
import sys

import pytest

from printer_char.training.engine import programs

SQUARES = """
import numpy
from printer_char.training.engine import load_engine
print(float(load_engine("cpu").compile(lambda x: x * x)(numpy.array(3, "float32"))))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Each call is that of a new process."""
    monkeypatch.setenv("PRINTER_CHAR_CACHE", str(tmp_path / "my cache"))
    monkeypatch.setattr(atexit, "register", lambda *_: None)
    return lambda: programs.program_folder.__wrapped__("numpy")


@pytest.mark.parametrize("engine", ["tensorflow", "jax"])
def test_a_program_is_kept_and_a_damaged_one_is_compiled_anew(folder, engine):
    pytest.importorskip(engine)
    cache = folder().parent
    environment = os.environ | {"KERAS_BACKEND": engine, "TF_USE_LEGACY_KERAS": "1"}

    def run():
        assert subprocess.check_output([sys.executable, "-c", SQUARES], env=environment) == b"9.0\n"
        return sorted(path for path in cache.glob("*/*") if path.suffix != ".sha256")

    kept = run()
    damaged = kept[0].read_bytes()[:-40] + 40 * b"\xff"
    kept[0].write_bytes(damaged)
    assert run() == kept
    assert kept[0].read_bytes() != damaged


def test_only_what_matches_its_seal_is_kept(folder):
    place = folder()
    for name in ("sound", "changed"):
        (place / name).write_bytes(b"code")
    programs.seal(place)
    (place / "changed").write_bytes(b"cod")
    (place / "half written").write_bytes(b"co")
    assert sorted(path.name for path in folder().iterdir()) == ["sound", "sound.sha256"]


def test_the_oldest_make_way(folder, monkeypatch):
    place = folder()
    for age in range(3):
        (place / str(age)).write_bytes(b"code")
        os.utime(place / str(age), (0, 1000 - age))
    programs.seal(place)
    monkeypatch.setattr(programs, "_MOST_BYTES", 9)
    assert sorted(path.name for path in folder().glob("?")) == ["0", "1"]


def test_other_flags_get_another_folder(folder, monkeypatch):
    usual = folder()
    monkeypatch.setenv("XLA_FLAGS", "--xla_cpu_enable_fast_math=true")
    assert folder() != usual


def test_a_cache_that_cannot_be_written_is_done_without(folder, tmp_path):
    (tmp_path / "my cache").write_text("a file")
    assert folder() is None
