"""docs/papers.md against the code that it points to."""

import dataclasses
import pkgutil
import re
from pathlib import Path

from printer_char.training.descent.settings import Settings

PAGE = (Path(__file__).parents[1] / "docs" / "papers.md").read_text(encoding="utf-8")


def test_every_function_and_constant_that_is_named_exists():
    names = set(re.findall(r"`([a-z]+(?:\.\w+){2,})`", PAGE))
    assert len(names) > 30
    for name in names:
        pkgutil.resolve_name(f"printer_char.{name}")


def test_every_setting_that_is_named_exists():
    named = set(re.findall(r"`([a-z_]+)`", PAGE))
    others = {"printer_char", "predict", "study", "rpdl", "pdl", "density", "material_curves"}
    assert named - others <= {field.name for field in dataclasses.fields(Settings)}


def test_every_equation_has_a_row():
    _, first, second = re.split(r"^## ", PAGE, flags=re.MULTILINE)
    for section, count in ((first, 10), (second, 6)):
        cells = re.findall(r"^\| Equations? ([^|]*)\|[^|\n]*\|[^|\n]*\|$", section, re.MULTILINE)
        assert set(map(int, re.findall(r"\d+", " ".join(cells)))) == set(range(1, count + 1))
