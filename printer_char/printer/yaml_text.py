"""YAML as people type it."""

import re
from typing import Any, ClassVar

import yaml

from printer_char.errors import InputError

# The unit that may follow the number of each of these keys.
_UNITS = {
    "ink_limit": "%", "total": "%", "tvi": "%", "tvi_midtones": "%", "midtone_spread": "%",
    "set_aside": "%", "observer": "°",
}  # fmt: skip


class _TextLoader(yaml.SafeLoader):
    """Leaves values as text, so that the key decides their type: a name may be 2024 or `no`."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        **{
            start: [("tag:yaml.org,2002:null", re.compile("(~|null|)$"))]
            for start in ("~", "n", "")
        },
        "<": [("tag:yaml.org,2002:merge", re.compile("<<$"))],
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise InputError(f"line {key.start_mark.line + 1}: {key.value} is given twice")
        return {
            key: value.removesuffix(_UNITS[key]).strip()
            if key in _UNITS and isinstance(value, str)
            else value
            for key, value in super().construct_mapping(node, deep).items()
        }


def parse_yaml(data: bytes, source: str) -> Any:
    """Dictionaries, lists, text and None."""
    try:
        return yaml.load(data, _TextLoader)
    except InputError as error:
        raise InputError(f"{source}, {error}") from error
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"{source} is not YAML: {' '.join(str(error).split())}") from error
