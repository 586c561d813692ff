"""Errors, ladders and audits in a few lines each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from printer_char.measurements.comparison import Accuracy, Statistics
    from printer_char.model.record import Audit, MisreadRun, Record, Rung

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
    yield "", "measure them again and use --replace, or --exclude them"


def _ladder_facts(escalation: Sequence["Rung"]) -> Facts:
    if escalation:
        yield "Escalation", "weight: validation dE00, with the rung kept in brackets"
    ladders = defaultdict(list)
    for rung in escalation:
        ladders[rung["loss"], rung["relation"], rung["repair"]].append(rung)
    for rungs in ladders.values():
        name = rungs[0]["ladder"]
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
    yield from _suspect_facts(record)
    for step in record.get("tone_steps", []):
        yield "Tone step", f"{step['channel']} jumps between {step['low']:g} and {step['high']:g}"
    yield from _ladder_facts(record["escalation"])
    yield "Violations", _violations(record["audit"])
    for relation, ids in record["contradictions"].items():
        yield "", f"the patches that contradict “{relation}” are among {_named(ids)}"
    yield "Time", f"{record['seconds']:.1f} s on {record['device']}"
