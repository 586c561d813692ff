from dataclasses import replace

import pytest

from printer_char.separation.limits import default_ink_limit, kind_of_paper


@pytest.mark.parametrize(
    ("paper", "black", "kind"),
    [
        (95, 16, "coated paper"),  # The aims of ISO 12647-2 and -3.
        (87, 20, "coated paper"),
        (95, 33, "uncoated paper"),
        (85, 29, "heat-set newsprint"),
        (85, 37, "cold-set newsprint"),
    ],
)
def test_the_kind_of_paper_shows_in_its_white_and_its_black(paper, black, kind):
    assert kind_of_paper(paper, black) == kind


def test_the_default_limit_is_the_trades_but_never_above_the_charts(trained):
    model = trained("CMYK")
    light = model.patches.take(model.patches.tonals.sum(axis=1) <= 2)

    assert str(default_ink_limit(model)).startswith("300 % (usual for coated paper")
    limit = default_ink_limit(replace(model, patches=light))
    assert str(limit) == "200 % (the most that the chart printed)"


def test_a_profile_and_then_the_chart_come_before_that(trained):
    model = trained("CMYK")
    chart = replace(model.patches, device=replace(model.device, ink_limit=280))
    declared = replace(model, patches=chart)
    profiled = replace(declared, profile=replace(model.profile, ink_limit=240))

    assert str(default_ink_limit(declared)) == "280 % (declared by the measurement file)"
    assert str(default_ink_limit(profiled)) == "240 % (from the printer profile cmyk)"


@pytest.mark.parametrize("channels", ["RGB", "CMYKT"])
def test_rgb_and_3d_printers_have_no_limit(trained, channels):
    assert default_ink_limit(trained(channels)).percent is None
