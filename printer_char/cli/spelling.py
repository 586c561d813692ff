"""The library's messages name parameters in backticks; a command spells them as its options."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

_PARAMETER = r"(?<![^\s(])`(?P<name>[a-z][a-z_]*)(?:=(?P<value>[^`]*))?`(?=[,.:;)]*(?:\s|$))"
# Messages quote cells, IDs and names from users' files.
_QUOTED = (r"(?<!\w)'[^'\n]*'(?!\w)", r'"[^"\n]*"', r"“[^”\n]*”")

_spellings: dict[str, str] = {}  # Of the running command's parameters.
_typed: list[str] = []  # What was typed with a backtick in it, such as a file's name.


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar or parameter.name.upper()).strip("[].|-")
    return "-o" if "-o" in parameter.opts else str(parameter.opts[0])


@contextmanager
def spelled_for(parameters: Iterable[Any], words: Iterable[str]) -> Iterator[None]:
    """While a command runs with these Typer parameters, given these words on the command line."""
    for parameter in parameters:
        names = [parameter.name, *(option.lstrip("-") for option in parameter.opts)]
        _spellings.update({name.replace("-", "_"): _spelling(parameter) for name in names})
    _typed.extend(part for word in words for part in re.split(r"[/\\=,]", word) if "`" in part)
    try:
        yield
    finally:
        _spellings.clear()
        _typed.clear()


def _spelled(match: re.Match[str]) -> str:
    if match["name"] not in _spellings:
        return match[0]
    option = _spellings[match["name"]]
    if match["value"] in (None, "True"):
        return option
    return f"{option} " + re.sub(r"^(['\"])(\S+)\1$", r"\2", match["value"])


def with_options(message: str) -> str:
    """`ink_limit` becomes --ink-limit, `scale=255` --scale 255, and `force=True` --force.

    A name that the running command has no option for stays as it is, and so does users' text.
    """
    return re.sub("|".join([*map(re.escape, _typed), *_QUOTED, _PARAMETER]), _spelled, message)
