"""The methods that `train` offers. To add one, write its file and give it a line in the table."""

from printer_char.errors import InputError
from printer_char.training.method import Method
from printer_char.training.methods import anchored, density, published

METHODS: dict[str, Method] = {
    "rpdl": anchored.Anchored(),
    "rpdl-2022": published.Published(plausible=True),
    "pdl": published.Published(plausible=False),
    "density": density.Density(),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"`method={name}` is not one of {', '.join(METHODS)}")
    return METHODS[name]
