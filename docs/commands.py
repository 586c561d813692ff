"""Prints commands.md from each command's --help. `make docs` runs it."""

from typer.main import get_command
from typer.testing import CliRunner

from printer_char.cli.app import make_app

print("""# Commands

Generated from `--help`. Data goes to standard output, and everything else to standard error. An
output appears whole or not at all, and [replaces](bundle.md#what-an-output-may-replace) only what
can be made again.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | A check failed (`audit`, `report`) |
| 2 | Bad input or usage |
| 70 | A fault in printer-char, or training diverged |
| 130 | Interrupted |
| 141 | The pipe was closed |""")
app = make_app()
for name in get_command(app).commands:
    result = CliRunner().invoke(app, [name, "--help"], prog_name="printer-char", terminal_width=100)
    print(f"\n## {name}\n\n```text\n{result.stdout}```")
