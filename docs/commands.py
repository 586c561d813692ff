"""Prints commands.md from each command's --help. `make docs` runs it."""

import inspect
from collections import Counter
from dataclasses import fields

from typer.main import get_command

from printer_char.cli.app import COMMANDS, make_app
from printer_char.cli.reading_options import Reading
from printer_char.cli.separation_options import InkOptions

OPENING = """# Commands

Generated from `--help`, which adds examples. Data goes to standard output, and everything else to
standard error. The exit status is 0 when done, 1 for a failed check, 2 for bad input, 70 for a
fault of ours or a training that diverged, 130 when interrupted and 141 for a closed pipe."""
GROUPS = {"reading": Reading, "ink": InkOptions}
commands = get_command(make_app()).commands


def options_of(command):
    """Each option's line, by its long name."""
    lines = {}
    for option in (each for each in command.params if each.param_type_name == "option"):
        names = "/".join([*sorted(option.opts, key=len), *option.secondary_opts])
        value = "" if option.is_flag else f" {option.metavar}"
        default = "" if option.is_flag or option.default is None else f" [{option.default}]"
        lines[max(option.opts, key=len)] = f"{names}{value}  {option.help}{default}"
    return lines


def block(lines):
    rows = [line.split("  ", 1) for line in lines]
    return "".join(f"\n    {name:26}  {text}" for name, text in rows) + "\n" * bool(rows)


options = {name: options_of(command) for name, command in commands.items()}
uses = Counter(item for own in options.values() for item in own.items())
shared = {name: line for (name, line), count in uses.most_common()[::-1] if count > 1}
grouped = {
    title: ["--" + field.name.replace("_", "-") for field in fields(group)]
    for title, group in GROUPS.items()
}

print(OPENING)
for job, functions in COMMANDS.items():
    print(f"\n## {job}")
    for function in functions:
        command, own = commands[function.__name__], options[function.__name__]
        arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
        print(f"\n### `{' '.join([command.name, *arguments])}`\n")
        print(inspect.getdoc(function).partition("\n")[0])
        also = [name for name, line in own.items() if shared.get(name) == line]
        said = []
        for title, names in grouped.items():
            if set(names) <= set(also):
                said.append(f"the [{title} options](#{title}-options)")
                also = [name for name in also if name not in names]
        print(f"Takes {', '.join([*(f'`{name}`' for name in also), *said])}." if also else "")
        print(block(line for name, line in own.items() if shared.get(name) != line), end="")

in_groups = {name for names in grouped.values() for name in names}
print("\n## Shared options")
print(block(shared[name] for name in sorted(shared.keys() - in_groups)), end="")
for title, names in grouped.items():
    print(f"\n### {title.capitalize()} options")
    print(block(shared[name] for name in names), end="")
