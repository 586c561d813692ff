"""Errors, ladders and audits in a few lines each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from printer_char.cli.advice import advice_facts

if TYPE_CHECKING:
    from printer_char.measurements.comparison import Accuracy, Statistics
    from printer_char.model.record import (
        Audit,
        CrossValidation,
        MisreadRun,
        Record,
        Rung,
        Unevenness,
    )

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


def _violations(audit: "Audit") -> str:
    if not audit["checked"]:
        return "not checked: the printer profile has no relation"
    counts = {relation["relation"]: relation["violations"] for relation in audit["relations"]}
    if "grey_axis" in audit:
        counts["L* rises along the grey axis"] = audit["grey_axis"]["violations"]
    return "; ".join(f"{count:,} of “{name}”" for name, count in counts.items())


def _run(run: "MisreadRun") -> str:
    patches = f"the {run['patches']} patches from {run['first']} to {run['last']}"
    if run["fault"] == "misread":
        return f"a run: {patches} were misread together"
    if run["fault"] == "reversed":
        return f"a reversed strip: {patches} were read backward"
    way = "later" if run["shift"] > 0 else "earlier"
    return f"a slipped run: {patches} each hold the reading due {abs(run['shift'])} {way}"


def _suspect_facts(record: "Record") -> Facts:
    if not record["suspects"]:
        return
    yield "Suspected misreads", f"{len(record['suspects']):,}, which are not in the error above"
    for run in record.get("misread_runs", []):
        yield "", _run(run)
    yield "  their IDs", _named(record["suspects"])


def _ladder_facts(escalation: Sequence["Rung"]) -> Facts:
    if escalation:
        yield "Escalation", "the weight kept for each loss"
    ladders = defaultdict(list)
    for rung in escalation:
        ladders[rung["loss"], rung["relation"], rung["repair"]].append(rung)
    for rungs in ladders.values():
        kept = [f"{rung['weight']:.3g}" for rung in rungs if rung["kept"]] or ["none"]
        tried = f"{len(rungs)} tried, up to {rungs[-1]['weight']:.3g}"
        stop = rungs[-1]["stop"] or "out of rounds"
        yield f"  {rungs[0]['ladder']}", f"{kept[-1]} ({tried}; stop: {stop})"


def _validation_facts(validation: "CrossValidation") -> Facts:
    yield from accuracy_facts("Cross-validated", validation)
    for tone in validation.get("by_lightness", []):
        errors = f"mean {tone['mean']:.3f}  p95 {tone['p95']:.3f}  on {tone['patches']} patches"
        yield f"  dE00 at L* {tone['low']:g}-{tone['high']:g}", errors


def _unevenness(sheet: "Unevenness") -> str:
    return (
        f"{sheet['mean']:.2f} dE00, taken out before training; "
        f"{sheet['remaining']:.2f} of the error is not the sheet's"
    )


def record_facts(record: "Record", *, advise: bool = True) -> Facts:
    """What an engineer needs first, and then the details."""
    validation = record["cross_validation"]
    errors = validation["de00"]
    yield "Error", f"{errors['mean']:.2f} dE00 on a new patch; 95 % are within {errors['p95']:.2f}"
    if not validation["reliable"]:
        yield "", f"only {validation['recipes']} recipes were validated, so this is a rough figure"
    if advise:
        yield from advice_facts(record)
    yield "", ""
    yield from _suspect_facts(record)
    yield "Reversals", _violations(record["audit"])
    for relation, ids in record["contradictions"].items():
        yield "", f"the patches that contradict “{relation}” are among {_named(ids)}"
    if sheet := record.get("unevenness"):
        yield "Sheet's unevenness", _unevenness(sheet)
    for step in record.get("tone_steps", []):
        yield "Tone step", f"{step['channel']} jumps between {step['low']:g} and {step['high']:g}"
    yield from _validation_facts(validation)
    if record["test"]:
        yield from accuracy_facts("Test set", record["test"])
    yield from _ladder_facts(record["escalation"])
    if departure := record.get("distilled_de00"):
        yield "Distilled", f"one network answers for the ensemble, within {departure:.3f} dE00"
    yield "Time", f"{record['seconds']:.1f} s on {record['device']}"


def record_line(record: "Record") -> str:
    error = record["cross_validation"]["de00"]["mean"]
    suspects = len(record["suspects"])
    reversals = record["audit"]["violations"]
    return f"{error:.2f} dE00, {suspects:,} suspected misreads, {reversals:,} reversals"
