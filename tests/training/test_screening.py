"""A model of the same printer stands in for the short fits, so nothing is trained here."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from examples.simulator import SimulatedPrinter
from printer_char.errors import InputError
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.splits import assign_folds
from printer_char.printer.profile import PrinterProfile
from printer_char.training.assessment import misread_runs
from printer_char.training.methods import METHODS
from printer_char.training.screening.misreads import Opinion
from printer_char.training.screening.screen import by_polynomial, screen
from printer_char.training.screening.steps import find_steps
from printer_char.training.targets import Targets
from printer_char.training.train import train
from tests.training.faults import printed_as, with_readings, with_spectra


@pytest.fixture
def chart(simulated_patches):
    return simulated_patches("CMYK", 600, seed=1)


@pytest.fixture
def screened(trained):
    def run(patches):
        targets = Targets.of(patches, assign_folds(patches))
        glance = by_polynomial(targets)
        return screen(targets, lambda *_: trained("CMYK").ensemble, glance)

    return run


def test_a_clean_chart_takes_one_fit_and_loses_nothing(chart, trained):
    targets, fits = Targets.of(chart, assign_folds(chart)), []
    glance = by_polynomial(targets)
    findings = screen(targets, lambda *_: fits.append(1) or trained("CMYK").ensemble, glance)
    assert (len(fits), findings.suspects.any(), findings.steps) == (1, False, ())


@pytest.mark.parametrize(
    ("first", "order", "runs"),
    [
        (100, np.arange(20)[::-1], [("reversed", "101", "120", 0)]),
        (400, np.roll(np.arange(200), 1), [("slipped", "402", "600", -1)]),
        (300, np.roll(np.arange(300), -1), [("slipped", "301", "599", 1)]),
        (
            50,
            np.roll(np.arange(30), 15),
            [("slipped", "51", "65", 15), ("slipped", "66", "80", -15)],
        ),
    ],
    ids=["reversed strip", "patch read twice", "patch skipped", "two strips swapped"],
)
def test_a_run_is_named_and_its_readings_go_to_their_own_patches(
    chart, screened, first, order, runs
):
    rows = np.arange(len(chart))
    rows[first : first + len(order)] = first + order
    spoiled = with_readings(chart, rows)
    findings = screened(spoiled)
    named = [(r["fault"], r["first"], r["last"], r["shift"]) for r in misread_runs(chart, findings)]
    assert named == runs
    assert np.array_equal(findings.suspects, rows != np.arange(len(chart)))
    mended = findings.mend(Targets.of(spoiled, assign_folds(chart)))
    assert mended.used.sum() >= len(chart) - 2
    assert np.array_equal(mended.bands[mended.used], chart.spectra[mended.used])


def test_a_long_slip_on_a_chart_in_regular_order_is_seen_whole():
    fogra = read_measurements(Path(__file__).parents[2] / "examples" / "FOGRA39L.ti3")
    rows = np.r_[np.arange(808), np.arange(809, 1617), 808]
    targets = Targets.of(with_readings(fogra, rows), assign_folds(fogra))
    (slip,) = by_polynomial(targets).stretches
    assert 750 < slip.rows[0] <= 808  # The short fits find the exact place.
    assert slip.rows[-1] == 1615


def test_a_smudge_is_set_aside_and_named_as_a_run(chart, screened):
    smudged = (np.arange(len(chart)) // 10 == 20)[:, None]
    findings = screened(with_spectra(chart, np.where(smudged, 0.3, 1) * chart.spectra))
    assert np.array_equal(findings.suspects, smudged[:, 0])
    assert [(r["fault"], r["patches"]) for r in misread_runs(chart, findings)] == [("misread", 10)]


def test_patches_that_are_odd_together_in_tonal_space_are_the_printer(chart, screened):
    pooled = (chart.tonals.sum(axis=1) > 3.01)[:, None]
    spectra = chart.spectra + 0.04 * pooled
    assert 15 < pooled.sum() < 60
    assert not screened(with_spectra(chart, spectra)).suspects.any()
    lone = np.flatnonzero(pooled)[-1]
    spectra = chart.spectra + 0.04 * (np.arange(len(chart)) == lone)[:, None]
    assert np.flatnonzero(screened(with_spectra(chart, spectra)).suspects).tolist() == [lone]


def test_a_jump_is_placed_and_then_tried_in_every_channel(chart, trained):
    jumping = printed_as(chart, chart.tonals + [0, 0.08, 0, 0] * (chart.tonals // 0.505 == 1))
    steps = find_steps(jumping, trained("CMYK").ensemble)
    assert steps == tuple((channel, 0.5, 0.51) for channel in range(4))
    assert find_steps(chart, trained("CMYK").ensemble) == ()


def test_two_printers_are_refused_with_the_place_where_they_meet(chart, screened):
    other = SimulatedPrinter("CMYK", drift=0.8).respond(chart.tonals)[0]
    both = with_spectra(chart, np.r_[chart.spectra[:420], other[420:]])
    with pytest.raises(
        InputError, match=r"(?s)from (17 to 42.|42. to 600) print \d.* another printer"
    ):
        screened(both)


def test_two_printers_are_refused_even_when_sorted_together(chart, screened):
    twice = chart.take(np.arange(600) // 2)
    other = SimulatedPrinter("CMYK", drift=1.5).respond(twice.tonals)[0]
    with pytest.raises(InputError, match="repeats of its recipes differ"):
        screened(with_spectra(twice, np.where(np.arange(600)[:, None] % 2, other, twice.spectra)))


def test_an_isolated_primary_is_a_misread_if_more_ink_made_it_far_lighter(chart, trained):
    patches = chart.take(chart.is_primary | (chart.tonals.sum(axis=1) < 1.6))
    overprint = (patches.tonals == [1, 1, 1, 0]).all(axis=1)
    for shift, wrong in (([20, 0, 0], True), ([0, 12, 0], False)):
        moved = replace(patches, lab=patches.lab + np.outer(overprint, shift))
        targets = Targets.of(moved, assign_folds(moved))
        found = Opinion(targets, trained("CMYK").ensemble).wrong(targets, ())
        assert np.array_equal(found, overprint & wrong)


def test_a_slighter_disorder_counts_together_with_the_error(chart, trained, monkeypatch):
    ensemble = trained("CMYK").ensemble
    monkeypatch.setattr(type(ensemble), "spread", lambda _, tonals: np.full(len(tonals), 1.5))
    patches = chart.take(chart.is_primary | (chart.tonals[:, 3] < 0.5))
    overprint = (patches.tonals == [0, 1, 0, 1]).all(axis=1)
    black = patches.lab[(patches.tonals == [0, 0, 0, 1]).all(axis=1), 0].min()
    for lighter, wrong in ((11, True), (5, False)):
        lab = patches.lab.copy()
        lab[overprint, 0] = black + lighter
        targets = Targets.of(replace(patches, lab=lab), assign_folds(patches))
        assert np.array_equal(Opinion(targets, ensemble).wrong(targets, ()), overprint & wrong)


@pytest.mark.parametrize("shuffled", [600, 250])
def test_readings_of_another_chart_are_refused(chart, screened, shuffled):
    rng, rows = np.random.default_rng(0), np.arange(len(chart))
    chosen = rng.choice(rows, shuffled, replace=False)
    rows[chosen] = np.roll(chosen, 1)
    with pytest.raises(InputError, match=r"cannot be right(.|\n)*another chart"):
        screened(with_readings(chart, rows))


@pytest.fixture
def no_training(monkeypatch):
    def fit(job):
        raise StopIteration

    monkeypatch.setattr(METHODS["rpdl"], "fit", fit)


def columns(*order):
    return lambda chart: replace(chart, tonals=chart.tonals[:, order])


def dark_paper(chart):
    return with_spectra(chart, np.where(chart.is_substrate[:, None], 0.01, 1) * chart.spectra)


@pytest.mark.usefixtures("no_training")
@pytest.mark.parametrize(
    ("channels", "change", "message"),
    [
        ("CMYK", columns(3, 1, 2, 0), "C prints as K should .* K prints as C should"),
        ("CMYK", columns(1, 2, 0, 3), "probably swapped"),
        ("CMYKT", columns(0, 1, 2, 4, 3), "K prints as T"),
        ("RGB", columns(2, 1, 0), "RGB_R prints as RGB_B"),
        ("CMYK", lambda chart: with_spectra(chart, chart.spectra / 100), "100 times too small"),
        ("CMYK", lambda chart: with_spectra(chart, chart.spectra * 100), "100 times too large"),
        ("CMYK", dark_paper, r"the paper, patch 1, is L\* 8"),
        ("CMYK", lambda chart: replace(chart, tonals=1 - chart.tonals), "run the wrong way"),
        ("RGB", lambda chart: replace(chart, tonals=1 - chart.tonals), "run the wrong way"),
        ("CMYK", lambda chart: with_readings(chart, np.roll(np.arange(300), 1)), "1 row earlier"),
        ("CMYK", lambda chart: with_readings(chart, np.arange(300)[::-1]), "reverse order"),
        ("CMYK", lambda chart: replace(chart, tonals=chart.tonals * [1, 0, 1, 1]), "M is 0 in"),
        ("CMYK", columns(0, 0, 0, 3), "M, Y always move together"),
        ("CMYK", lambda chart: replace(chart, tonals=chart.tonals.round()), "too few patches"),
    ],
)
def test_charts_that_are_refused_before_any_training(simulated_patches, channels, change, message):
    with pytest.raises(InputError, match=message):
        train(change(simulated_patches(channels)))


@pytest.mark.usefixtures("no_training")
def test_a_profile_may_declare_the_inks(chart):
    profile = PrinterProfile("ours", ("black", "magenta", "yellow", "cyan"))
    with pytest.raises(StopIteration):
        train(columns(3, 1, 2, 0)(chart), profile=profile)


@pytest.mark.usefixtures("no_training")
def test_white_ink_may_lighten_a_black_medium(simulated_patches):
    grey = simulated_patches("K", 40)
    white = with_spectra(grey, 0.02 + 0.7 * grey.tonals * np.ones(31))
    white = replace(white, device=replace(grey.device, channels=("W",)))
    with pytest.raises(StopIteration):
        train(white)
