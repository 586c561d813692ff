import base64
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from printer_char.report.figures.printer import printable_gamut
from printer_char.report.plots.printer import plane_separations
from printer_char.report.qa import qa_report
from printer_char.report.qa_page import qa_page, series_page
from printer_char.report.series import qa_series
from printer_char.report.study_page import study_page
from tests.references.presses import STRIP, printed

MARKUP = '<img src="x" onerror="alert(1)">$\\frac$ 青'
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")


@pytest.fixture(scope="module", autouse=True)
def _small_planes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("printer_char.report.plots.printer._PLANE_PIXELS", 6)
        yield


@pytest.fixture(scope="module")
def pages(trained, simulated_patches):
    """Of every subject, with markup wherever a user's text can go."""
    model = trained("CMYKT")
    sheet = simulated_patches("CMYKT", 120, seed=1, drift=0.4)
    device = replace(
        model.device, channels=("C", "M", "Y", MARKUP, "T"), inks=model.profile.channels
    )
    model = replace(model, patches=replace(model.patches, device=device))
    sheet = replace(sheet, ids=(MARKUP,) * 120, names=(MARKUP + "!",) * 120, warnings=(MARKUP,))
    aim = printed(STRIP[:-1], name=MARKUP)
    strips = [replace(printed(STRIP, gain, name=MARKUP), ids=(MARKUP,) * 54) for gain in (0, 0.1)]
    return {
        "model": qa_page(qa_report(model, name=MARKUP)),
        "sheet": qa_page(qa_report(model, sheet, name=MARKUP)),
        "models": qa_page(qa_report(model, model, name=MARKUP)),
        "strip": qa_page(qa_report(aim, strips[1], tolerances="press")),
        "series": series_page(qa_series(aim, strips)),
    }


def sections(page):
    return re.findall(r'<section id="(\w+)">', page)


@pytest.mark.parametrize(
    ("subject", "expected", "titles"),
    [
        (
            "model",
            "accuracy errors plausibility escalation printer",
            ["Alpha along clear", "Gamut slices"],
        ),
        ("sheet", "tones solids accuracy shift errors gamuts", ["Shift in lightness"]),
        ("models", "models tones solids accuracy errors gamuts", ["L* along black"]),
        (
            "strip",
            "tones solids accuracy shift errors gamuts",
            ["Tone value increase", "Solids and overprints"],
        ),
        ("series", "trend sheets", ["Tone value at 50 %"]),
    ],
)
def test_each_page_opens_with_the_verdict(pages, subject, expected, titles):
    page = pages[subject]
    assert " ".join(sections(page)) == f"verdict {expected} provenance"
    assert ('<div class="verdict pass">' in page) == subject.startswith("model")
    assert set(titles) <= set(re.findall('alt="(.*?)"', page))
    assert not re.search(r">[^<]*\bnan\b", page)
    assert len(page.encode()) < 3e6


def test_users_text_stays_text(pages):
    for page in pages.values():
        assert '<img src="x"' not in page
        assert "&lt;img src=" in page
    drawings = re.findall(r"data:image/svg\+xml;base64,([^\"]+)", pages["model"])
    texts = ["".join(ElementTree.fromstring(base64.b64decode(svg)).itertext()) for svg in drawings]
    assert any(MARKUP in text for text in texts)


def open_in_chromium(page, folder):
    """What the page logged to the console, and the addresses that it asked for."""
    (folder / "page.html").write_text(page, encoding="utf-8")
    flags = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    flags += ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
    flags += [
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    flags += [f"--user-data-dir={folder / 'user'}", f"--log-net-log={folder / 'net.json'}"]
    command = ["chromium", *flags, "--enable-logging=stderr", "--dump-dom", folder / "page.html"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    assert "</main>" in done.stdout
    events = [e.get("params", {}) for e in json.loads((folder / "net.json").read_text())["events"]]
    # A page in a file has the origin "null"; the browser's own requests have none.
    asked = {event["url"] for event in events if event.get("initiator") == "null"}
    return re.findall(r":CONSOLE.*", done.stderr), asked


@needs_chromium
def test_a_browser_finds_no_errors_and_makes_no_requests(pages, tmp_path):
    others = [page.partition("<main>")[2].partition("</main>")[0] for page in pages.values()]
    every_section = pages["model"].replace("</main>", "".join(others[1:]) + "</main>")
    assert open_in_chromium(every_section, tmp_path) == ([], set())


@needs_chromium
def test_the_browser_would_notice_both(tmp_path):
    page = '<main><img src="http://localhost/a.png"><svg viewBox="wrong"></svg></main>'
    errors, asked = open_in_chromium(page, tmp_path)
    assert any("viewBox" in error for error in errors)
    assert asked == {"http://localhost/a.png"}


@pytest.mark.parametrize("channels", ["RGB", "CMYKOGV"])
def test_lab_only_models_without_a_ladder(trained, channels):
    model = trained(channels)
    chart = replace(model.patches, wavelengths=None, spectra=None)
    page = qa_page(
        qa_report(replace(model, patches=chart, record=model.record | {"escalation": []}))
    )
    assert "shift" not in sections(page)
    assert "No weights were escalated" in page
    assert "need spectra, which the data lacks" in page
    assert ("L* rises along R=G=B" in page) == (channels == "RGB")
    assert page.count("<image href=") == 1 + len(channels)
    assert not re.search(r">[^<]*\bnan\b", page)


def test_a_printer_that_cannot_reach_the_dark_plane_gets_a_lighter_one(trained):
    model = trained("CMYK")
    printer = qa_report(model).figures["printer"]
    planes = [
        plane_separations(
            model, printer | {"darkest": darkest}, printable_gamut(model)[1]
        ).lightness
        for darkest in (12, 31)
    ]
    assert planes == [20, 35]


def test_the_study_page():
    def errors(patches):
        return {"patches": patches, "mean": 9 / patches**0.5, "median": 0.4321, "p95": 2}

    study = {
        "sources": [MARKUP],
        "channels": ["C", "M", "Y"],
        "method": "density",
        "seed": 0,
        "patches": 400,
        "points": [
            errors(patches) | {"hidden_units": units, "chosen": units == 8, "judged": 50}
            for patches in (50, 100, 300)
            for units in (4, 8)
        ],
        "laws": {"median": {"floor": 0.25, "scale": 9, "exponent": 0.5}},
        "forecast": [errors(n) | {"low": 0.3, "high": 0.5} for n in np.geomspace(50, 1600, 6)],
        "target": {"de00": 0.5, "summary": "It takes <200 patches."},
    }
    page = study_page(study)
    assert re.findall('alt="(.*?)"', page) == [
        "Error against patch count",
        "Error against network size",
    ]
    assert "It takes &lt;200 patches." in page
    assert page.count("<td>0.43</td>") == 3
    assert '<img src="x"' not in page
