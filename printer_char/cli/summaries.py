"""Errors, ladders and audits in a few lines each."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from printer_char.measurements.comparison import Accuracy, Statistics
    from printer_char.model.record import Audit, Record, Rung, Search

Facts = Iterator[tuple[str, str]]
_MOST_NAMED = 40


def _statistics(statistics: "Statistics", decimals: int) -> str:
    return "  ".join(f"{name} {value:.{decimals}f}" for name, value in statistics.items())


def _named(ids: Sequence[str]) -> str:
    more = len(ids) - _MOST_NAMED
    return ",".join(ids[:_MOST_NAMED]) + (f" and {more} more (see info --json)" if more > 0 else "")


def accuracy_facts(label: str, accuracy: "Accuracy") -> Facts:
    yield label, f"{accuracy['patches']} patches"
    yield "  dE00", _statistics(accuracy["de00"], 3)
    if accuracy["spectral_rmse"]:
        yield "  spectral RMSE", _statistics(accuracy["spectral_rmse"], 4)
    if accuracy["alpha"]:
        yield "  alpha error", _statistics(accuracy["alpha"], 4)


def _search(search: "Search") -> str:
    where = " ".join(f"{value:g}" for value in search["worst_at"])
    return (
        f"{search['violations']:,} of {search['samples']:,}; "
        f"worst slope {search['worst_slope']:+.4g} at {where}"
    )


def _violations(audit: "Audit") -> str:
    if not audit["checked"]:
        return "not checked: the printer profile has no relation"
    return "; ".join(f"{r['violations']:,} of “{r['relation']}”" for r in audit["relations"])


def audit_facts(audit: "Audit") -> Facts:
    yield "Violations", _violations(audit)
    for relation in audit["relations"]:
        yield relation["relation"], ""
        yield "  uniform", _search(relation["uniform"])
        yield "  faces and edges", _search(relation["faces"])
        yield "  climbed", _search(relation["climb"])
    yield "Mean Laplacian", f"{audit['mean_laplacian']:.1f}"


def _ladder_facts(escalation: Sequence["Rung"]) -> Facts:
    if escalation:
        yield "Escalation", "weight: validation dE00, with the rung kept in brackets"
    ordered = sorted(escalation, key=lambda r: [x["ladder"] for x in escalation].index(r["ladder"]))
    for name, group in itertools.groupby(ordered, lambda rung: rung["ladder"]):
        rungs = list(group)
        texts = [
            ("[{:.3g}: {:.3f}]" if rung["kept"] else "{:.3g}: {:.3f}").format(
                rung["weight"], rung["validation_de00"]
            )
            for rung in rungs
        ]
        yield f"  {name}", f"{'  '.join(texts)}  (stop: {rungs[-1]['stop'] or 'out of rounds'})"


def record_facts(record: "Record") -> Facts:
    validation = record["cross_validation"]
    yield from accuracy_facts("Cross-validated", validation)
    for tone in validation.get("by_lightness", []):
        errors = f"mean {tone['mean']:.3f}  p95 {tone['p95']:.3f}  on {tone['patches']} patches"
        yield f"  dE00 at L* {tone['low']:g}-{tone['high']:g}", errors
    if not validation["reliable"]:
        yield "", f"only {validation['recipes']} recipes were validated, so this is a rough figure"
    if validation["repeatability"] is not None:
        yield "  repeatability", f"{validation['repeatability']:.3f} dE00 between repeats"
    if record["test"]:
        yield from accuracy_facts("Test set", record["test"])
    if record["suspects"]:
        yield "Suspected misreads", _named(record["suspects"])
        yield "", "not in the error above; measure them again and use --replace, or --exclude them"
    yield from _ladder_facts(record["escalation"])
    yield "Violations", _violations(record["audit"])
    for relation, ids in record["contradictions"].items():
        yield "", f"the patches that contradict “{relation}” are among {_named(ids)}"
    yield "Time", f"{record['seconds']:.1f} s on {record['device']}"
