"""The commands and programs that the docs show."""

import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np

import printer_char
from examples.simulator import SimulatedPrinter
from printer_char.icc import link, output_profile
from printer_char.printer import resolving
from printer_char.streaming import convert
from tests.cli.shell import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMAND = re.compile(
    r"^ *(?:\$ )?((?:echo .* \| )?printer-char \w+ \S*[-.].*|python examples/.*)$", re.M
)


def follow(line):
    """Our own command runs in this process, which has its programs compiled already."""
    source, _, command = line.rpartition(" | ")
    program, *words = shlex.split(command.partition(" > ")[0], comments=True)
    if program == "python":
        subprocess.run([sys.executable, *words], check=True)
        return
    words += ["--nodes", "5"] * (words[0] == "lut")
    piped = subprocess.check_output(source, shell=True) if source else None
    result = run(*words, stdin=piped)
    assert result.exit_code == 0, f"{line}\n{result.stderr}"


def test_what_the_docs_show_runs(tmp_path, monkeypatch):
    quick = printer_char.TrainingSettings(members=3, steps=600, rung_steps=50)
    shipped = resolving.load_profile
    monkeypatch.setattr(resolving, "load_profile", lambda n: replace(shipped(n), training=quick))
    for job in (printer_char.train, printer_char.update):
        monkeypatch.setitem(job.__wrapped__.__kwdefaults__, "audit_samples", 10_000)
    monkeypatch.setattr(output_profile, "_USUAL", output_profile._SMALL)
    monkeypatch.setattr(link, "_NODES", {"CMYK": 5})
    monkeypatch.setattr(convert, "_TRANSLUCENT_NODES", (5, 3))
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    imagecodecs.imwrite("texture.png", np.arange(240, dtype=np.uint8).reshape(6, 10, 4))
    printer = SimulatedPrinter("CMYK")
    for name in ("spots.csv", "spots.txt", "small.ti3", "IT8.7-4.txt"):
        printer.measure(printer.random_chart(250 if "IT8" in name else 60), Path(name))

    walk, commands = ROOT / "docs/walkthrough.md", ROOT / "docs/commands.md"
    pages = [page.read_text() for page in [PAGES[0], walk, *PAGES] if page != commands]
    lines = dict.fromkeys(
        " ".join(line.split()) for page in pages for line in COMMAND.findall(page)
    )
    assert len(lines) > 20
    for line in lines:
        follow(line)
    for program in {
        code for page in pages for code in re.findall("```python\n(.*?)```", page, re.S)
    }:
        exec(program, {})


def test_the_command_reference_is_current():
    printed = subprocess.check_output([sys.executable, ROOT / "docs/commands.py"], text=True)
    assert printed == (ROOT / "docs/commands.md").read_text(), "run `make docs`"


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs/python.md").read_text()
    for name in printer_char.__all__:
        assert getattr(printer_char, name).__name__ == name
        assert re.search(rf"\b{name}\b", page), name


def test_links_lead_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
