"""The options that every command shares that turns colors into tonals."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from printer_char.cli.console import note
from printer_char.errors import InputError

if TYPE_CHECKING:
    from printer_char.model.model import Model
    from printer_char.separation import limits
    from printer_char.separation.separate import Inking

InkLimit = Annotated[
    float | None,
    Option(
        metavar="PERCENT",
        help="The highest total of inks. By default the printer profile's, the chart's, or the "
        "trade's for the kind of paper.",
    ),
]
Black = Annotated[
    float | None, Option(metavar="0..1", help="From the least black to the most; 0.5 by default.")
]
BlackStart = Annotated[
    float | None,
    Option(
        metavar="PERCENT",
        help="How far from the substrate's L* toward the darkest black sets in. By default 15 for "
        "moderate black, and earlier for more.",
    ),
]
Fix = Annotated[
    list[str] | None,
    Option(metavar="CHANNEL=VALUE", help="Hold a channel at a device value, such as T=0."),
]
MaxInk = Annotated[
    list[str] | None,
    Option(metavar="CHANNEL=VALUE", help="A channel's highest device value, such as K=95."),
]
Extrapolate = Annotated[
    bool, Option("--extrapolate", help="Also mix inks that the chart never printed together.")
]
AlphaWeight = Annotated[
    float | None,
    Option(
        metavar="N",
        help="What an error of 1 in alpha counts, in L*: 40 for a list, 20 for pictures.",
    ),
]
Intent = Annotated[
    str, Option(metavar="NAME", help="perceptual, relative, relative+bpc, saturation or absolute.")
]
MaxInks = Annotated[int | None, Option(metavar="N", help="The most inks in one recipe.")]
MinDot = Annotated[
    float | None, Option(metavar="VALUE", help="Each ink is absent, or at least this device value.")
]
Version = Annotated[
    int,
    Option("--icc-version", "--version", metavar="2|4", help="Most programs read version 2."),
]
Description = Annotated[
    str | None, Option(metavar="TEXT", help="The name in menus; by default the file's.")
]
Copyright = Annotated[str | None, Option(metavar="TEXT", help="The profile's copyright notice.")]


def _assignments(option: str, given: list[str] | None) -> dict[str, float]:
    values: dict[str, float] = {}
    for assignment in (part for listed in given or () for part in listed.split(",")):
        name, _, value = (part.strip() for part in assignment.partition("="))
        if name in values:
            raise InputError(f"{option} names {name} twice")
        try:
            values[name] = float(value)
        except ValueError:
            raise InputError(f"{option} {assignment}: give CHANNEL=VALUE, such as K=0") from None
    return values


@dataclass(frozen=True)
class InkOptions:
    ink_limit: InkLimit = None
    black: Black = None
    black_start: BlackStart = None
    fix: Fix = None
    max_ink: MaxInk = None
    extrapolate: Extrapolate = False

    def inking(self) -> "Inking":
        return {
            "ink_limit": self.ink_limit,
            "black": self.black,
            "black_start": self.black_start,
            "fix": _assignments("--fix", self.fix),
            "max_ink": _assignments("--max-ink", self.max_ink),
            "extrapolate": self.extrapolate,
        }


@dataclass(frozen=True)
class SpotOptions:
    """The options that only a list of colors takes."""

    max_inks: MaxInks = None
    min_dot: MinDot = None
    alpha_weight: AlphaWeight = None

    def inking(self) -> "Inking":
        return {
            "max_inks": self.max_inks,
            "min_dot": self.min_dot,
            "alpha_weight": self.alpha_weight,
        }


@dataclass(frozen=True)
class ProfileOptions:
    """The options of every command that writes an ICC file."""

    version: Version = 2
    description: Description = None
    copyright: Copyright = None


def note_ink_limit(model: "Model", ink_limit: "limits.InkLimit") -> None:
    note(f"ink limit: {ink_limit}")
    printed = model.total_ink
    if printed and printed < min(ink_limit.percent or 0, 100 * model.ensemble.channels):
        note(f"warning: that is beyond the chart's {printed:g} %, where the model guesses")
