from dataclasses import replace

import numpy as np
import pytest

from examples.simulator import SimulatedPrinter
from printer_char.errors import InputError
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.patches import Device, Patches
from printer_char.measurements.reading import read_measurements
from printer_char.printer.profile import PrinterProfile, Relation, TrainingSettings
from printer_char.printer.profile_file import load_profile, load_tolerances
from printer_char.printer.resolving import resolve_profile
from tests.measurements.charts import save, simulated_chart

SOLIDS = {
    "C": (55, -37, -50), "M": (48, 74, -3), "Y": (89, -5, 93), "K": (16, 0, 0),
    "O": (65, 58, 88), "G": (60, -75, 0), "V": (22, 47, -56), "R": (47, 68, 48),
}  # fmt: skip
DARKENS = Relation("lightness", "black")


def numbered(inks):
    device = Device(tuple(f"{len(inks)}CLR_{n + 1}" for n in range(len(inks))), 100)
    return Patches(device, tuple(inks), np.eye(len(inks)), np.array([SOLIDS[i] for i in inks]))


def test_a_shipped_profile_is_chosen_by_the_names_of_the_channels():
    assert resolve_profile(simulated_chart(), None).name == "cmyk"
    rgb = replace(simulated_chart("RGB"), device=Device(tuple("RGB"), 255, additive=True))
    assert (resolve_profile(rgb, None).kind, resolve_profile(rgb, "rgb").relations) == ("rgb", ())


def test_a_shipped_relation_on_alpha_needs_alpha():
    chart = simulated_chart("CMYKT", levels=2)
    assert resolve_profile(chart, None).relations == (DARKENS,)
    profile = resolve_profile(replace(chart, alpha=np.ones(32)), None)
    assert (profile.kind, profile.relations) == ("3d", (DARKENS, Relation("alpha", "clear")))


def test_numbered_inks_are_known_by_their_solids_not_their_count():
    assert resolve_profile(numbered("CMYKOGV"), None).name == "cmykogv"
    assert resolve_profile(numbered("KCMY"), None).channels[:2] == ("black", "cyan")
    other = resolve_profile(numbered("CMYKRGV"), None)
    assert (other.name, other.relations) == ("generic", (DARKENS,))
    assert resolve_profile(numbered("CMYO"), None).relations == ()


def test_a_named_profile_is_refused_if_the_chart_contradicts_it():
    assert resolve_profile(numbered("CMYKOGV"), "cmykogv").channels[4] == "orange"
    with pytest.raises(InputError, match="takes 7CLR_5 for orange, but its solid is not"):
        resolve_profile(numbered("CMYKGOV"), "cmykogv")
    with pytest.raises(InputError, match="but the chart has cyan, magenta, yellow, black"):
        resolve_profile(simulated_chart(), "cmykt")


def test_a_users_profile_lines_up_with_named_channels(tmp_path):
    text = "name: mine\nchannels: [K, Y, M, C]\nink_limit: 280\nrelations:\n"
    text += "  - {quantity: reflectance, channel: C, bands: [600, 700]}\n"
    profile = resolve_profile(simulated_chart(), save(tmp_path, text))
    assert (profile.channels, profile.ink_limit) == (load_profile("cmyk").channels, 280)
    assert profile.relations == (Relation("reflectance", "cyan", bands=(600, 700)),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("inklimit: 300", "unknown key inklimit"),
        ("training: {member: 3}", "unknown key training.member"),
        ("ink_limit: -3", "ink_limit: Input should be greater than 0"),
        ("viewing: {illuminant: D51}", "viewing: .*D51"),
        ("relations: [{quantity: lightness, channel: gold}]", "'gold' is not one of its channels"),
        ("relations: [{quantity: alpha, channel: black}]", "the chart has no alpha"),
        ("relations: [{quantity: reflectance, channel: black}]", "bands go with reflectance"),
        ("relations: [{quantity: reflectance, channel: K, bands: [800, 900]}]", "in that range"),
        ("material_curves: {cyan: [0, 0.7, 0.5, 1]}", "material_curves.cyan"),
        ("relations: [", "is not YAML"),
        ("ink_limit: 300\nink_limit: 260", "line 4: ink_limit is given twice"),
        ("tolerances: {mean: 1, mean: 2}", "line 3: mean is given twice"),
        ("tolerances: {alpha_p95: 5%}", "tolerances.alpha_p95"),
        ("ink_limit: 3", "ink_limit is 3 %; give it in percent"),
        ("mixture: {total: 1}", "mixture.total is 1 %"),
        ("mixture: {sum: 100}", "unknown key mixture.sum"),
    ],
)
def test_a_wrong_profile_gets_an_error_that_names_the_fault(tmp_path, text, message):
    path = save(tmp_path, f"name: mine\nchannels: [cyan, magenta, yellow, black]\n{text}\n")
    with pytest.raises(InputError, match=message):
        resolve_profile(simulated_chart(), path)


def test_an_unknown_name_lists_the_shipped_profiles():
    with pytest.raises(InputError, match="cmyk cmykt cmykogv rgb"):
        load_profile("cmky")


@pytest.mark.parametrize("mistaken_for", [0, 3], ids=["substrate", "cyan"])
@pytest.mark.parametrize("name", [None, "cmyk"])
def test_a_misread_black_solid_does_not_change_the_inks(tmp_path, mistaken_for, name):
    printer = SimulatedPrinter("CMYK")
    ramps = [[0, 0, 0, 0], *(level * solid for solid in np.eye(4) for level in (0.8, 0.9, 1))]
    chart = read_measurements(printer.measure(np.array(ramps), tmp_path / "ramps.csv"))
    chart.lab[[mistaken_for, -1]] = chart.lab[[-1, mistaken_for]]
    assert resolve_profile(chart, name).channels == ("cyan", "magenta", "yellow", "black")


@pytest.mark.parametrize("name", ["2024", "no", "1.10", "2024-05-01", "0300"])
def test_values_are_read_as_people_type_them(tmp_path, name):
    text = f"name: {name}\nchannels: [C, 185]\nink_limit: 300 %\nmixture: {{total: 80%}}\n"
    text += "training: {learning_rate: 1e-3}\ntolerances: {mean: null}\nviewing: {observer: 10°}"
    profile = load_profile(save(tmp_path, text))
    assert (profile.name, profile.channels, profile.ink_limit) == (name, ("cyan", "185"), 300)
    assert (profile.training.learning_rate, profile.tolerances.mean) == (0.001, None)
    assert (profile.mixture, profile.viewing.observer) == (Mixture(0.8), 10)


@pytest.mark.parametrize(
    "text", ["max: 4", "tolerances: {max: 4}", "name: a\ntolerances: {max: 4}"]
)
def test_tolerances_stand_alone_or_in_a_profile(tmp_path, text):
    assert load_tolerances(save(tmp_path, text)).max == 4
    with pytest.raises(InputError, match="unknown key maximum"):
        load_tolerances(save(tmp_path, text + "\nmaximum: 3"))


def test_a_profile_in_another_order_keeps_its_relation_on_black():
    kcmy = PrinterProfile("kcmy", tuple("KCMY"), (Relation("lightness", "K"),))
    profile = resolve_profile(simulated_chart(), kcmy)
    assert (profile.channels.index("black"), profile.relations) == (3, (DARKENS,))


def test_a_profile_resolved_for_another_chart_is_lined_up_afresh():
    other = numbered("KCMY")
    resolved = resolve_profile(replace(other, device=replace(other.device, ink_limit=400)))
    assert resolve_profile(other, resolved) == resolved
    again = resolve_profile(simulated_chart(), resolved)
    assert (again.channels.index("black"), again.ink_limit) == (3, None)
    with pytest.raises(InputError, match="takes 4CLR_1 for black"):
        resolve_profile(numbered("CMYK"), resolved)


def test_only_a_users_profile_and_the_solids_together_overrule_the_columns_names():
    chart = replace(numbered("KMYO"), device=Device(tuple("CMYK"), 100))
    inks = ("black", "magenta", "yellow", "orange")
    assert resolve_profile(chart, PrinterProfile("mine", inks)).channels == inks
    for wrong in ("cmyk", PrinterProfile("mine", inks[::-1])):
        with pytest.raises(InputError, match="the profile"):
            resolve_profile(chart, wrong)


def test_a_profile_built_in_python_is_checked_like_a_file():
    profile = replace(load_profile("cmyk"), training=TrainingSettings(members=0))
    with pytest.raises(InputError, match=r"training\.members"):
        resolve_profile(simulated_chart(), profile)


@pytest.mark.parametrize(("name", "direction"), [("C", "falls"), ("W", "rises")])
def test_one_ink_alone_moves_lightness_one_way(name, direction):
    chart = simulated_chart(name)
    chart = chart if direction == "falls" else replace(chart, lab=chart.lab[::-1])
    (relation,) = resolve_profile(chart).relations
    assert (relation.quantity, relation.direction) == ("lightness", direction)
