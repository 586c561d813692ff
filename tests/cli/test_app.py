import re

import pytest

from printer_char.cli.app import COMMANDS
from printer_char.errors import InputError, TrainingError
from printer_char.measurements import reading
from printer_char.model import bundle
from tests.cli.shell import run


def test_version():
    assert re.fullmatch(r"printer-char \d+\.\d+\.\d+\n", run("--version").stdout)


def test_bad_usage_is_status_2():
    assert run("ingest", "--no-such-option").exit_code == 2


@pytest.mark.parametrize(
    ("error", "status", "last_words"),
    [
        (InputError("a \x1b[31m[red] cell"), 2, "error: a  [31m[red] cell\n"),
        (TrainingError("it diverged"), 70, "error: it diverged\n"),
        (KeyError("ours"), 70, "please report it\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_each_kind_of_error_has_its_status(monkeypatch, error, status, last_words):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(reading, "read_measurements", fail)
    result = run("ingest", "chart.txt")
    assert (result.exit_code, result.stdout) == (status, "")
    assert result.stderr.endswith(last_words)
    assert ("Traceback" in result.stderr) == isinstance(error, KeyError)


def test_help_lists_each_command_under_its_job():
    sections = dict(re.findall(r"^(\w.*):\n((?:  .*\n)+)", run("--help").stdout, re.M))
    for job, commands in COMMANDS.items():
        assert re.findall(r"^  (\w+)", sections[job], re.M) == [c.__name__ for c in commands]


@pytest.mark.parametrize(
    ("words", "message", "spelled"),
    [
        (
            ["icc", "m", "-o", "p"],
            "give `version=4` (`ink_limit`).",
            "give --icc-version 4 (--ink-limit).",
        ),
        (["icc", "m", "-o", "p"], "`force=True`, or `output`", "--force, or -o"),
        (
            ["train", "m", "-o", "p"],
            "`method='pdl'` can't; `files` won't",
            "--method pdl can't; FILE won't",
        ),
        (["audit", "m"], "`ink_limit` is no option here", None),
        (["audit", "m"], "line 3: 'my `seed` patch' and a/`seed`.csv", None),
        (
            ["audit", "jobs/my `seed` 2.h5"],
            "jobs/my `seed` 2.h5 has `seed`",
            "jobs/my `seed` 2.h5 has --seed",
        ),
    ],
)
def test_parameters_are_spelled_as_the_running_command_spells_them(
    monkeypatch, tmp_path, words, message, spelled
):
    def fail(*_, **__):
        raise InputError(message)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bundle, "load_model", fail)
    monkeypatch.setattr(reading, "read_measurements", fail)
    assert run(*words).stderr == f"error: {spelled or message}\n"
