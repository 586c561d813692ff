import io
import json
import signal
import subprocess
import time
from importlib.resources import files

import numpy as np
import pytest
import tifffile

from printer_char.errors import InputError
from printer_char.files import atomic_output
from printer_char.formats.hdf5 import Data, write_archive
from printer_char.measurements.writing import write_patches
from printer_char.model.bundle import save_model
from printer_char.outputs import check_output
from tests.cli.shell import COMMAND, run
from tests.model.bundles import VERSION_1, new_bundle, old_bundle, old_model

MODEL = VERSION_1 / "rpdl.h5"
PAGE = files("printer_char.report") / "templates/base.html"
TONALS = "SAMPLE_ID,C,K\n1,10,20\n2,33.33333,0\n"
KINDS = [
    *("measurements", "model", "lut", "icc", "image", "report"),
    *("curves", "errors", "chart", "predictions", "separations"),
]
OUR_CGATS = 'CGATS.17\nORIGINATOR "printer-char"\n'
CGATS_TABLE = (
    "BEGIN_DATA_FORMAT\nSAMPLE_ID C K%s\nEND_DATA_FORMAT\nBEGIN_DATA\n1 10 20%s\nEND_DATA\n"
)


def replacing(path, model=None):
    """The kinds of output that may replace the file without force."""
    kinds = []
    for kind in KINDS:
        check_output(path, kind, force=True)
        try:
            check_output(path, kind, model=model or old_model())
            kinds.append(kind)
        except InputError as refusal:
            assert str(refusal).endswith("`force=True` replaces it")  # noqa: PT017
    return kinds


def icc(creator, rest=b""):
    return bytes(36) + b"acsp" + bytes(40) + creator + bytes(44) + rest


def tiff(software):
    tifffile.imwrite(stream := io.BytesIO(), np.zeros((2, 2), np.uint16), software=software)
    return stream.getvalue()


FILES = {
    "nothing yet": ("", KINDS),
    "a chart": (TONALS, ["chart"]),
    "a chart with readings beside it": ("SAMPLE_ID,C,K,L,a,b\n1,10,20,70,-5,-9\n", []),
    "a chart with densities beside it": ("SAMPLE_ID,C,K,density\n1,10,20,0.3\n", []),
    "a chart with readings under no header": ("SAMPLE_ID,C,K\n1,10,20,70,-5,-9\n", []),
    "a chart with readings below it": (TONALS + "ID,L,a\n1,70,-5\n", []),
    "a typed list": ("C,K\n10,20\n", []),
    "our CGATS chart": (OUR_CGATS + CGATS_TABLE % ("", ""), ["chart"]),
    "with readings": (OUR_CGATS + CGATS_TABLE % (" LAB_L LAB_A LAB_B", " 70 -5 -9"), []),
    "another's CGATS chart": ("CGATS.17\n" + CGATS_TABLE % ("", ""), []),
    "colors from a camera": ("C,K,SRGB_R,SRGB_G,SRGB_B\n10,20,170,180,190\n", []),
    "a comparison": ("C,K,LAB_L,LAB_A,LAB_B,DE00\n10,20,70,-5,-9,0.4\n", []),
    "notes": ("Call the supplier.\n", []),
    "noise": (np.random.default_rng(0).bytes(500), []),
    "a cut-off bundle": (MODEL.read_bytes()[:9000], []),
    "a cut-off TIFF": (tiff("printer-char")[:20], []),
    "a bundle with results": (MODEL.read_bytes(), []),
    "measurements in HDF5": ((VERSION_1 / "measurements.h5").read_bytes(), []),
    "our profile": (icc(b"pchr"), ["icc"]),
    "our profile from 0.1.0": (icc(bytes(4), b"No copyright is claimed"), ["icc"]),
    "a vendor's profile": (icc(b"XRCM"), []),
    "an unsigned profile": (icc(bytes(4), b"Copyright Acme"), []),
    "our image": (tiff("printer-char"), ["image"]),
    "a photograph": (tiff("Darkroom"), []),
    "our report": (json.dumps({"verdict": {}, "checks": []}), ["report"]),
    "other JSON": (json.dumps({"checks": []}), []),
    "our page": (PAGE.read_text(), ["report"]),
    "another page": ("<!DOCTYPE html>\n<p>Ours</p>", []),
    "our curves": ("INPUT,C,K\n0,0,0\n100,100,100\n", ["curves"]),
    "a measured ramp": ("INPUT,LAB_L,LAB_A,LAB_B\n0,95,0,-2\n", []),
    "another's curves": ('CAL\nORIGINATOR "Argyll printcal"\n', []),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_replaced_only_by_its_own_kind(tmp_path, name):
    content, kinds = FILES[name]
    (path := tmp_path / "file").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    assert replacing(path) == kinds


def test_our_hdf5_files_are_replaced_by_their_own_kind(tmp_path):
    write_archive(lut := tmp_path / "lut.h5", "lut", {"tonals": Data([0])})
    assert (replacing(new_bundle(tmp_path)), replacing(lut)) == (["model"], ["lut"])


@pytest.mark.parametrize(
    ("command", "output", "kind"),
    [
        *((["chart", "--patches", 30], f"chart.{end}", "chart") for end in ("csv", "txt", "ti1")),
        *(
            (["predict", MODEL], f"p.{end}", "predictions")
            for end in ("csv", "tsv", "jsonl", "txt", "ti3", "h5")
        ),
        (["predict", MODEL, "--illuminant", "A", "--fields", "xyz,srgb"], "p.csv", "predictions"),
        (["separate", MODEL, "--ink-limit", 200], "s.csv", "separations"),
        (["evaluate", MODEL, VERSION_1 / "measurements.h5"], "e.csv", "errors"),
        (["report", MODEL], "qa.json", "report"),
        (["calibrate", MODEL, "--aim", "linear"], "k.csv", "curves"),
        (["calibrate", MODEL, "--aim", "linear"], "k.cal", "curves"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else value,
)
def test_a_command_runs_again_over_its_own_output(tmp_path, command, output, kind):
    stdin = "60 -5 -10" if kind == "separations" else TONALS
    for _ in range(2):
        done = run(*command, "-o", tmp_path / output, stdin=stdin)
        assert done.exit_code < 2, done.stderr
    assert replacing(tmp_path / output) == [kind]


def test_predictions_that_the_model_does_not_bear_out_may_be_readings(tmp_path):
    run("predict", MODEL, "--fields", "lab", "-o", path := tmp_path / "p.csv", stdin=TONALS)
    assert replacing(path, old_model("density")) == []
    predicted = path.read_text()
    path.write_text(predicted + "3,50,50,40.1,-9.2,-14.3\n")
    assert replacing(path) == []
    path.write_text(predicted.replace("\n", ",70\n").replace(",70", ",measured", 1))
    assert replacing(path) == []


@pytest.mark.parametrize(
    "command",
    [
        ["chart"],
        ["ingest", MODEL],
        ["train", MODEL],
        ["update", MODEL, MODEL],
        ["predict", MODEL],
        ["separate", MODEL],
        ["icc", MODEL],
        ["evaluate", MODEL, MODEL],
        ["report", MODEL],
        ["study", MODEL],
        ["calibrate", MODEL, "--aim", "linear"],
    ],
    ids=lambda command: command[0],
)
def test_no_command_writes_over_readings(tmp_path, command):
    write_patches(old_model().patches, sheet := tmp_path / "sheet.csv")
    before = sheet.read_bytes()
    done = run(*command, "-o", sheet, stdin=TONALS)
    assert (done.exit_code, sheet.read_bytes()) == (2, before)
    assert done.stderr.endswith("--force replaces it\n")


def test_a_split_and_the_api_need_force_too(tmp_path):
    words = ["split", MODEL, "-o", tmp_path / "new/parts"]
    assert [run(*words).exit_code, run(*words).exit_code, run(*words, "--force").exit_code] == [
        0,
        2,
        0,
    ]
    sheet = tmp_path / "new/parts/train.csv"
    for write, what in ((write_patches, old_model().patches), (save_model, old_model())):
        with pytest.raises(InputError, match="`force=True` replaces it"):
            write(what, sheet)


def test_not_even_force_replaces_an_input(tmp_path):
    (link := tmp_path / "link.h5").symlink_to(path := old_bundle(tmp_path))
    with pytest.raises(InputError, match="is also an input"):
        check_output(link, "model", [None, "cmyk", path], force=True)


@pytest.mark.parametrize("kind", ["model", "split", "saved model"])
@pytest.mark.parametrize("name", ["/proc/press", "file/press", "x" * 300, "loop"])
def test_an_unwritable_output_is_noticed_at_once(tmp_path, kind, name):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("nowhere/loop")
    with pytest.raises(InputError, match="cannot write"):
        check_output(tmp_path / name, kind)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "loop"]


def test_a_name_may_be_as_long_as_the_system_allows(tmp_path):
    with atomic_output(path := tmp_path / ("ü" * 125)) as scratch:
        scratch.write_text("whole")
    assert path.read_text() == "whole"
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_terminated_run_leaves_nothing(tmp_path, stop):
    words = [*COMMAND, "predict", MODEL, "-o", tmp_path / "out.csv"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(TONALS.encode())
        while process.poll() is None and not any(
            p.stat().st_size > 1 for p in tmp_path.glob(".*.part")
        ):
            time.sleep(0.05)
        process.send_signal(stop)
        assert process.wait() == -stop
    assert not list(tmp_path.iterdir())
