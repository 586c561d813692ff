import pytest

import printer_char as pc
from tests.measurements.charts import simulated_chart


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pc.read_measurements(3), "`paths` takes a path, not int"),
        (lambda: pc.read_measurements("a.csv", scale="255"), "`scale` takes a number, not str"),
        (lambda: pc.read_measurements("a.csv", condition=1), "`condition` takes text"),
        (lambda: pc.read_measurements("a.csv", like="press.h5"), "`like` takes Patches"),
        (lambda: pc.split_patches(simulated_chart(), test=0.2), "`test` takes a whole number"),
        (lambda: pc.summarize("a.csv"), "`patches` takes Patches, not str"),
        (lambda: pc.write_patches("a.csv", "b.csv"), "`patches` takes Patches"),
        (lambda: pc.resolve_profile(simulated_chart(), 4), "`profile` takes a path"),
        (lambda: pc.predict_list("press.h5", "a.csv"), "`model` takes Model"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(pc.InputError, match=message):
        call()
