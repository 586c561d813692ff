import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.model.materials import material_ratios
from printer_char.printer.profile import PrinterProfile


def printer(**curves):
    return PrinterProfile("test", ("cyan", "black", "clear"), kind="3d", material_curves=curves)


@pytest.mark.parametrize(
    ("tonals", "ratios"),
    [
        ([0, 0, 0], [0, 0, 0, 1]),
        ([0.2, 0.3, 0], [0.2, 0.3, 0, 0.5]),
        ([0, 1, 0], [0, 1, 0, 0]),
        ([1, 0.5, 0.5], [0.5, 0.25, 0.25, 0]),
    ],
)
def test_white_fills_the_rest_and_an_excess_is_shared_out(tonals, ratios):
    assert material_ratios(printer(), np.array([tonals]))[0] == pytest.approx(ratios)


def test_curves_come_before_the_projection():
    ratios = material_ratios(printer(black=(0, 0.1, 1)), np.array([[0.8, 0.5, 0], [0.95, 0.75, 0]]))
    assert ratios[0] == pytest.approx([0.8, 0.1, 0, 0.1])
    assert ratios[1] == pytest.approx([0.95 / 1.5, 0.55 / 1.5, 0, 0])


def test_any_tonals_give_ratios_that_sum_to_one():
    tonals = np.random.default_rng(0).uniform(-0.5, 1.5, (5000, 3)).clip(0, 1)
    ratios = material_ratios(printer(cyan=(0, 0.2, 0.5, 1)), tonals)
    assert ratios.min() >= 0
    assert ratios.sum(axis=1) == pytest.approx(1)


def test_a_printer_of_inks_has_no_materials():
    with pytest.raises(InputError, match="kind 3d, not inks"):
        material_ratios(PrinterProfile("test", ("cyan",)), np.zeros((1, 1)))
