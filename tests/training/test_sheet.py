import json
from dataclasses import replace

import numpy as np
import pytest

from examples.simulator import STRIP_PATCHES, SimulatedPrinter, sheet_field
from printer_char.colorimetry.difference import delta_e00
from printer_char.formats.places import in_strips
from printer_char.measurements.reading import read_measurements
from printer_char.model.bundle import load_model, save_model
from printer_char.report.qa import qa_report
from printer_char.report.qa_page import qa_page
from printer_char.training.methods import anchored
from printer_char.training.sheet.field import find_field
from printer_char.training.targets import Targets
from tests.cli.shell import run

PRINTER = SimulatedPrinter("CMYK")
PATCHES = 30 * STRIP_PATCHES
UNEVENNESS = 0.012
SIX = {"settings": {"members": 6, "steps": 900}, "distil": False}


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    def measure(unevenness, order=None):
        tonals = np.random.default_rng(3).permutation(PRINTER.random_chart(PATCHES, 3))
        tonals = tonals[order(tonals)] if order else tonals
        path = tmp_path_factory.mktemp("sheet") / "simulated.csv"
        return read_measurements(PRINTER.measure(tonals, path, unevenness=unevenness))

    return measure


@pytest.fixture(scope="module")
def evened(sheet, quick_train):
    return quick_train(sheet(UNEVENNESS), **SIX)


def true_error(model):
    tonals = PRINTER.random_chart(2000, seed=9)
    truth = model.ensemble.lab_of(PRINTER.respond(tonals)[0])
    return delta_e00(model.ensemble.lab(tonals), truth).mean()


def field_of(patches, model):
    """The model never saw these patches, so any folds will do."""
    return find_field(Targets.of(patches, np.arange(len(patches)) % 6), model.ensemble)


def test_the_average_printer_is_learned_better(evened, quick_train, monkeypatch):
    monkeypatch.setattr(anchored, "find_field", lambda *_: None)
    assert true_error(evened) < 0.85 * true_error(quick_train(evened.patches, **SIX))
    found = evened.record["unevenness"]
    assert found["remaining"] < 0.75 * evened.record["cross_validation"]["de00"]["mean"]


def test_the_map_shows_each_inks_field_in_strips_of_the_length_found(evened):
    places, tone_values = evened.sheet_map
    assert places[:, 2].max() + 1 == STRIP_PATCHES
    truth = UNEVENNESS * sheet_field(PATCHES, 4)
    allowed = UNEVENNESS * np.array([0.4, 0.4, 0.8, 0.4])  # Yellow hardly shows in dark patches.
    assert (np.std(tone_values - truth, axis=0) < allowed).all()


@pytest.mark.parametrize("label", ["places", "names", "ids"])
def test_the_files_places_serve_whatever_the_order_of_its_rows(sheet, evened, label):
    shuffle = np.random.default_rng(0).permutation(PATCHES)
    patches = sheet(UNEVENNESS)
    assert field_of(patches.take(shuffle), evened) is None
    labelled = replace(patches, **{label: tuple(in_strips(PATCHES, STRIP_PATCHES))})
    field = field_of(labelled.take(shuffle), evened)
    assert field.after < 0.75 * field.before


def test_an_even_sheet_is_left_alone(sheet, evened, trained):
    assert field_of(sheet(0), evened) is None
    assert (trained("CMYK").record["unevenness"], trained("CMYK").sheet_map) == (None, None)


def test_a_chart_laid_out_by_color_is_left_alone(sheet, evened):
    in_order = sheet(UNEVENNESS, order=lambda tonals: np.lexsort((3 * tonals.T).round()))
    assert field_of(in_order, evened) is None


def test_the_bundle_the_summary_and_the_report_show_it(evened, tmp_path):
    save_model(evened, path := tmp_path / "press.h5")
    found = json.loads(run("info", path, "--json").stdout)["unevenness"]
    assert found == evened.record["unevenness"]
    assert f"on an even one the error would be {found['remaining']:.2f}" in run("info", path).stdout
    page = qa_page(qa_report(load_model(path)))
    cyan = sheet_field(PATCHES, 4)[:, 0].reshape(-1, STRIP_PATCHES).mean(axis=1)
    near = in_strips(30, 1)[max(cyan.argmax() - 1, 0) : cyan.argmax() + 2]
    assert page.partition("<h4>Cyan</h4>")[2].partition("Strip ")[2].split()[0] + "1" in near
