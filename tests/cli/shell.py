"""Running the command, in this process or in its own."""

import sys

from typer.testing import CliRunner

from printer_char.cli.app import make_app

COMMAND = [sys.executable, "-m", "printer_char"]


def run(*words, stdin=None):
    return CliRunner().invoke(make_app(), list(map(str, words)), input=stdin)
