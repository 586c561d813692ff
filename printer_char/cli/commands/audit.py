"""`printer-char audit`."""

import io
from collections.abc import Sequence
from json import dumps
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from printer_char.cli import options
from printer_char.cli.console import print_facts, print_json
from printer_char.cli.summaries import Facts

if TYPE_CHECKING:
    from printer_char.model.record import Audit, Search

Samples = Annotated[int, Option(metavar="N", help="Uniform tonals to try.")]
OtherProfile = Annotated[
    str | None,
    Option(metavar="NAME|FILE.yaml", help="Check this printer profile's relations instead."),
]
Store = Annotated[bool, Option("--store", help="Keep the result in the bundle, for report.")]


def _search(search: "Search") -> str:
    where = " ".join(f"{value:g}" for value in search["worst_at"])
    return (
        f"{search['violations']:,} of {search['samples']:,}; "
        f"worst slope {search['worst_slope']:+.4g} at {where}"
    )


def _among_members(values: Sequence[float], form: str) -> str:
    return f"mean {fmean(values):,.1f}, from {min(values):{form}} to {max(values):{form}}"


def _facts(audit: "Audit") -> Facts:
    members = audit["members"]
    unchecked = "not checked: the printer profile has no relation"
    yield "Violations", f"{audit['violations']:,}" if audit["checked"] else unchecked
    for index, relation in enumerate(audit["relations"]):
        yield relation["relation"], ""
        yield "  uniform", _search(relation["uniform"])
        yield "  faces and edges", _search(relation["faces"])
        yield "  near the worst", _search(relation["climb"])
        counts = [member["violations"][index] for member in members]
        tried = f"{members[0]['samples']:,} uniform tonals"
        yield "  single members", f"{_among_members(counts, ',')}, of {tried}"
    if "grey_axis" in audit:
        yield "L* rises along the grey axis", _search(audit["grey_axis"])
    yield "Mean Laplacian", f"{audit['mean_laplacian']:.1f}"
    yield "  single members", _among_members([m["mean_laplacian"] for m in members], ",.1f")


def audit(
    model: options.ModelFile,
    samples: Samples = 1_000_000,
    profile: OtherProfile = None,
    seed: options.Seed = 0,
    json: options.Json = False,
    store: Store = False,
    force: options.Force = False,
) -> None:
    """Hunt for reversals and measure smoothness. The exit status is 1 if there is a reversal.

    Each relation is tried at uniform tonals, on the cube's faces and edges, and uphill from the
    worst of both. An RGB printer's greys must grow lighter. The figures of single members are
    for comparison, and fail nothing.

    \b
    Example:
      printer-char audit press.h5 --seed 7
    """
    from printer_char.model.audit import audit_model
    from printer_char.model.bundle import check_storable, load_model, store_result
    from printer_char.model.bundle.results import AUDIT

    loaded = load_model(model)
    if store:
        check_storable(model, AUDIT, force=force)
    report = audit_model(loaded, samples, seed, profile)
    if store:
        text = io.BytesIO(f"{dumps(report, indent=2)}\n".encode())
        store_result(model, AUDIT, text, loaded, force=force)
    if json:
        print_json(report)
    else:
        print_facts(_facts(report))
    raise Exit(1 if report["violations"] else 0)
