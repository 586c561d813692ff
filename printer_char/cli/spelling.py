"""The library's messages name parameters in backticks; a command spells them as its options."""

import re

_PARAMETER = re.compile(r"`([a-z][a-z_]*)(?:=([^`]*))?`")


def _option(match: re.Match[str]) -> str:
    name, value = match.groups()
    option = "--" + name.replace("_", "-")
    return option if value in (None, "True") else f"{option} {value}"


def with_options(message: str) -> str:
    """`ink_limit` becomes --ink-limit, `scale=255` --scale 255, and `force=True` --force."""
    return _PARAMETER.sub(_option, message)
