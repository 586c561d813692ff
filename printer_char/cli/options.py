"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A bundle written by train.")]
MeasurementFiles = Annotated[
    list[Path],
    Argument(metavar="FILE...", help="Measurements: CGATS, .ti3, CSV, .xlsx, CxF or ICC."),
]
ListFile = Annotated[
    Path, Argument(metavar="[FILE|-]", help="The list to read; standard input by default.")
]
STANDARD_INPUT = Path("-")

Scale = Annotated[
    float | None, Option("--scale", metavar="N", help="The device value of a full channel.")
]
Output = Annotated[Path, Option("--output", "-o", metavar="OUT", help="The file to write.")]
TableOutput = Annotated[
    Path | None, Option("--output", "-o", metavar="OUT", help="A file instead of standard output.")
]
TableFormat = Annotated[
    str | None,
    Option(
        "--format",
        metavar="csv|tsv|cgats|ti3|jsonl|hdf5",
        help="By default CSV, or what the ending of -o says.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON on standard output.")]
Seed = Annotated[int, Option("--seed", min=0, metavar="N", help="Decides every random choice.")]
Force = Annotated[
    bool, Option("--force", help="Also replace what cannot be made again, such as readings.")
]
Profile = Annotated[
    str | None,
    Option(
        "--profile",
        metavar="NAME|FILE.yaml",
        help="The printer profile: cmyk, cmykt, cmykogv, rgb or your own.",
    ),
]
Method = Annotated[
    str, Option("--method", metavar="rpdl|rpdl-2022|pdl|density", help="The model to fit.")
]
Device = Annotated[str, Option("--device", metavar="auto|cpu|gpu", help="Where to train.")]
