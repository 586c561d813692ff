from dataclasses import replace

from printer_char.model.bundle import save_model
from tests.cli.shell import run


def test_icc_writes_a_profile_and_says_what_it_is(bundle, tmp_path):
    output = tmp_path / "press.icc"
    words = "--small", "--ink-limit", 280, "--icc-version", 4, "--copyright", "© Acme"
    result = run("icc", bundle("CMYK"), "-o", output, *words)

    assert result.stderr.splitlines() == [
        "ink limit: 280 % (as asked)",
        f"Wrote {output}: version 4, CMYK (cyan, magenta, yellow, black)",
    ]
    assert output.read_bytes()[8:24] == b"\x04\x30\0\0prtrCMYKLab "
    assert "© Acme".encode("utf-16-be") in output.read_bytes()
    assert output.stat().st_size < 600_000


def test_icc_says_when_its_limit_is_beyond_the_chart(trained, tmp_path):
    model = trained("CMYK")
    light = model.patches.tonals.sum(axis=1) <= 2
    model = replace(model, patches=model.patches.take(light), folds=model.folds[light])
    save_model(model, path := tmp_path / "light.h5")
    result = run("icc", path, "-o", tmp_path / "press.icc", "--small", "--ink-limit", 300)
    assert "beyond the chart's 200 %" in result.stderr
