"""One round of calibration on simulated presses, judged by printing through the curves."""

from dataclasses import replace

import numpy as np
import pytest

from printer_char.calibration.calibrate import calibrate
from printer_char.colorimetry.difference import delta_ch
from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.measurements.patches import Device
from printer_char.references.greys import is_grey, neutral_tonals
from printer_char.references.loading import reference_of
from printer_char.references.paper import on_paper_of
from tests.references.presses import GREYS, STRIP, gained, moved, printed, ramps, row_of

WRONG = {"gains": [0.08, -0.05, 0.12, 0.03], "uneven": 0.02}
FINE = ramps(50)


def tones(sheet, method):
    press = reference_of(sheet)
    return 100 * np.array([press.ramp(at).tone_values(method) for at in range(len(press.inks))])


def reprinted(curves, tonals, **press):
    return replace(printed(curves.apply(tonals), **press), tonals=tonals)


@pytest.mark.parametrize("steps", [10, 20])
def test_a_sheet_of_ramps_brings_tone_values_to_a_reference(steps):
    made = calibrate(printed(ramps(steps), **WRONG), printed(ramps(20)))
    aim = tones(printed(FINE), "colorimetric")
    before = np.abs(tones(printed(FINE, **WRONG), "colorimetric") - aim)
    after = np.abs(tones(reprinted(made.curves, FINE, **WRONG), "colorimetric") - aim)
    assert before.max() > 10
    # Below its first tint a ramp says nothing, and the simulated inks are at their steepest.
    assert after[:, 50 // steps + 1 :].max() < 0.5
    told = made.outlook["tone_value"]["yellow"]
    assert told["before"]["max"] == pytest.approx(before[2].max(), abs=0.3)
    assert told["after"]["mean"] < 1


def test_noise_is_smoothed_and_shows_in_the_outlook():
    noise = np.random.default_rng(0).normal(0, 0.15, (161, 3))
    made = calibrate(moved(printed(ramps(40), **WRONG), ..., noise), "linear")
    after = tones(reprinted(made.curves, FINE, **WRONG), "sctv") - np.linspace(0, 100, 51)
    assert np.abs(after).mean() < 0.5
    assert np.diff(made.curves.outputs, axis=0).min() > 0
    wobble = made.curves.table(41) - calibrate(printed(ramps(40), **WRONG)).curves.table(41)
    assert np.abs(np.diff(wobble[:, 1:], 2, axis=0)).mean() < 0.002
    assert 0.1 < made.outlook["tone_value"]["black"]["after"]["mean"] < 0.7


def test_dots_that_do_not_print_get_a_bump():
    tonals = ramps(50)
    flexo = replace(printed(np.where(tonals < 0.1, 0, tonals)), tonals=tonals)
    outputs = calibrate(flexo, printed(tonals)).curves.apply(np.full((1, 4), 0.04))
    assert outputs.min() > 0.075


def test_an_rgb_printers_curves_work_on_its_own_values():
    tonals = 1 - ramps(20, 3)
    curves = calibrate(printed(tonals, 0.1, channels="RGB"), "linear").curves
    after = tones(reprinted(curves, tonals, gains=0.1, channels="RGB"), "sctv")
    assert np.abs(after - np.linspace(0, 100, 21)).max() < 0.5


@pytest.mark.parametrize(("channel", "name"), [(0, "C"), (3, "K")])
def test_one_ink_with_lightness_alone_follows_a_four_color_reference(channel, name):
    whole = printed(ramps(20), **WRONG)
    alone = whole.take(whole.tonals.sum(axis=1) == whole.tonals[:, channel])
    sheet = replace(
        alone,
        device=Device((name,), 100),
        tonals=alone.tonals[:, [channel]],
        lab=alone.lab * [1, 0, 0],
    )
    sent = calibrate(sheet, printed(ramps(20))).curves.apply(sheet.tonals)
    assert gained(sent, WRONG["gains"][channel], 0.02) == pytest.approx(sheet.tonals, abs=0.005)


def test_grey_curves_match_greys_that_tone_values_alone_do_not(trained):
    model = trained("CMYK")
    own = reference_of(model)
    tonals = np.r_[STRIP, neutral_tonals(own, [0, 1, 2], np.linspace(0.1, 0.9, 17))]
    # Another press, with the same paper and solids, whose magenta traps badly on cyan.
    effective = gained(tonals, 0.05) * (1 - np.outer(tonals[:, 0], [0, 0.06, 0, 0]))
    aim = replace(printed(tonals), lab=own.lab(effective))
    greys = is_grey(aim.lab, aim.lab[0]) & tonals[:, :3].all(axis=1) & (tonals.max(axis=1) < 0.86)
    plain, balanced = (calibrate(model, aim, grey=grey) for grey in (False, True))
    casts = [
        delta_ch(own.lab(made.curves.apply(tonals[greys])), aim.lab[greys]).mean()
        for made in (plain, balanced)
    ]
    assert casts[0] > 1
    assert casts[1] < 0.3
    assert balanced.outlook["greys"]["after"]["mean"] == pytest.approx(casts[1], abs=0.01)
    assert balanced.curves.outputs[:, 3] == pytest.approx(plain.curves.outputs[:, 3], abs=0.001)
    assert np.diff(balanced.curves.outputs, axis=0).min() > 0


def test_a_model_aimed_at_itself_needs_no_curves(trained):
    curves = calibrate(trained("CMYK"), trained("CMYK"), grey=True).curves
    assert curves.apply(GREYS) == pytest.approx(GREYS, abs=0.003)


def test_greys_that_differ_only_by_the_paper_need_no_curves_once_it_is_adapted(trained):
    model = trained("CMYK")
    bluer = reference_of(moved(printed(STRIP), 0, [0, 0, -8]))
    aim = on_paper_of(bluer, reference_of(model))
    absolute, adapted = (
        calibrate(model, aim, grey=True, adapt_paper=adapt).curves.apply(GREYS) - GREYS
        for adapt in (False, True)
    )
    assert np.abs(adapted).max() < 0.005 < 0.015 < np.abs(absolute).max()


def test_clear_is_left_alone(trained):
    made = calibrate(trained("CMYKT"))
    assert made.outlook["left_alone"] == ["clear"]
    assert made.curves.outputs[:, 4] == pytest.approx(made.curves.inputs)


def test_what_cannot_be_calibrated_is_refused(trained):
    sheet = printed(STRIP)
    misread = moved(sheet, row_of(sheet, 0, 60, 0, 0), [25, -30, 0])
    for printer, aim, options, message in [
        (misread, "linear", {}, "magenta has a tone value of .* at 50%, but of .* at 60%"),
        (sheet.take(sheet.tonals[:, 2] < 1), "linear", {}, "no ramp of yellow"),
        (sheet, sheet, {"grey": True}, "through a model"),
        (trained("CMYK"), "linear", {"grey": True}, "needs a reference"),
        (trained("CMYK"), printed(ramps(10)), {"grey": True}, "needs 3 greys"),
        (trained("RGB"), sheet, {}, "channels"),
        (sheet, trained("CMYKT"), {}, "channels"),
        (replace(sheet, condition="M0"), replace(sheet, condition="M1"), {}, "M0.*M1"),
        (trained("CMYK"), replace(sheet, viewing=Viewing("D50", 10)), {}, "D50/10°"),
    ]:
        with pytest.raises(InputError, match=message):
            calibrate(printer, aim, **options)
