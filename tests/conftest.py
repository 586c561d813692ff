"""Small models of simulated printers, trained once for the whole suite."""

import functools
import gc
import os
import pickle
from dataclasses import replace

import pytest
from filelock import FileLock

from examples.simulator import SimulatedPrinter
from printer_char.measurements.reading import read_measurements
from printer_char.model.bundle import save_model
from printer_char.printer.profile import TrainingSettings
from printer_char.printer.resolving import resolve_profile
from printer_char.training.train import train


@pytest.fixture(scope="session", autouse=True)
def quick_engine(request):
    """The engine starts as the command starts it, but with a cache of its own."""
    os.environ["TF_USE_LEGACY_KERAS"] = "1"
    worker = os.environ.get("PYTEST_XDIST_WORKER", "only")
    os.environ["PRINTER_CHAR_CACHE"] = str(request.config.cache.mkdir(f"programs-{worker}"))
    gc.set_threshold(200_000)


@pytest.fixture(scope="session")
def simulated_patches(tmp_path_factory):
    """simulated_patches("CMYK", 300) measures a random chart on that simulated printer."""

    @functools.cache
    def measure(channels, count=300, seed=0, drift=0.0):
        printer, path = SimulatedPrinter(channels, drift), tmp_path_factory.mktemp("chart")
        tonals = printer.random_chart(count, seed)
        return read_measurements(printer.measure(tonals, path / "simulated.csv", seed=seed))

    return measure


@pytest.fixture(scope="session")
def quick_train():
    """`train` with three members and few steps. Runs with the same channels share a program."""

    def run(patches, *, relations=None, settings=None, **options):
        quick = {"members": 3, "steps": 600, "rung_steps": 50}
        profile = resolve_profile(patches)
        profile = replace(
            profile,
            training=TrainingSettings(**quick | (settings or {})),
            relations=profile.relations if relations is None else relations,
        )
        return train(patches, profile=profile, audit_samples=20_000, **options)

    return run


@pytest.fixture(scope="session")
def trained(simulated_patches, quick_train, tmp_path_factory):
    """trained("CMYK") is a model; so are "CMYKT", "RGB" and "CMYKOGV". Workers share them."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder

    @functools.cache
    def model_of(channels):
        path = folder / f"{channels}.pickle"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.write_bytes(pickle.dumps(quick_train(simulated_patches(channels))))
        return pickle.loads(path.read_bytes())

    return model_of


@pytest.fixture
def bundle(trained, tmp_path):
    """bundle("CMYK") is the path of that model's bundle, which the test may change."""

    def save(channels):
        save_model(trained(channels), path := tmp_path / f"{channels.lower()}.h5")
        return path

    return save
