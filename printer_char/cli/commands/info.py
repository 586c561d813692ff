"""`printer-char info`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from printer_char.cli import options
from printer_char.cli.console import print_facts, print_json, print_table
from printer_char.cli.summaries import Facts, record_facts
from printer_char.errors import InputError

if TYPE_CHECKING:
    from printer_char.model.model import Model

Bundles = Annotated[list[Path], Argument(metavar="MODEL...", help="Bundles written by train.")]
Export = Annotated[str | None, Option(metavar="NAME", help="Print a stored result.")]


class _Bundle(NamedTuple):
    path: Path
    model: "Model"
    version: int
    stored: list[str]


def _read(path: Path) -> _Bundle:
    from printer_char.model.bundle import format_version, load_model, stored_results

    return _Bundle(path, load_model(path), format_version(path), stored_results(path))


def _model_facts(model: "Model") -> Facts:
    record = model.record
    device = model.device
    nm = model.wavelengths
    spectra = "" if nm is None else f", spectra at {nm[0]:g}-{nm[-1]:g} nm"
    yield "Model", f"{record['method']}, {model.ensemble.members} members, seed {record['seed']}"
    yield "Channels", f"{' '.join(device.channels)} on 0-{device.scale:g}"
    yield "Predicts", f"Lab for {model.profile.viewing}{spectra}{', alpha' * model.has_alpha}"
    yield "Printer profile", f"{model.profile.name} ({', '.join(model.profile.channels)})"
    yield "Patches", f"{len(model.patches)}, condition {model.patches.condition or 'not declared'}"
    for source in model.patches.sources:
        yield "  from", f"{source.name} (SHA-256 {source.sha256[:12]})"
    if parent := record.get("parent"):
        yield "Updated from", f"{parent['name']} (SHA-256 {parent['sha256'][:12]})"
    yield "Made", f"{record['created']} with {', '.join(map(' '.join, record['versions'].items()))}"
    yield from record_facts(record, advise=not parent)


def _facts(bundle: _Bundle) -> Facts:
    yield from _model_facts(bundle.model)
    yield "Stored results", ", ".join(bundle.stored) or "none"
    if audit := bundle.model.stored_audit:
        yield "  audit", f"{audit['violations']:,} violations"
    yield "Format version", str(bundle.version)


def _row(bundle: _Bundle) -> dict[str, str]:
    """Errors are dE00, cross-validated but for the test set's mean."""
    model = bundle.model
    record = model.record
    errors = record["cross_validation"]["de00"]
    audits = [audit for audit in (record["audit"], model.stored_audit) if audit]
    violations = [audit["violations"] for audit in audits if audit["checked"]]
    return {
        "Bundle": str(bundle.path),
        "Profile": model.profile.name,
        "Method": record["method"] + ", updated" * ("parent" in record),
        "Made": record["created"][:10],
        "Patches": f"{len(model.patches):,}",
        "Mean dE00": f"{errors['mean']:.3f}",
        "p95": f"{errors['p95']:.3f}",
        "Test": f"{record['test']['de00']['mean']:.3f}" if record["test"] else "-",
        "Suspects": str(len(record["suspects"])),
        "Violations": f"{max(violations):,}" if violations else "-",
        "Stored": ", ".join(bundle.stored) or "-",
    }


def _as_json(bundle: _Bundle) -> dict[str, Any]:
    model = bundle.model
    return {
        "bundle": str(bundle.path),
        "format_version": bundle.version,
        "channels": model.device.channels,
        "device_scale": model.device.scale,
        "wavelengths": model.wavelengths,
        "has_alpha": model.has_alpha,
        "members": model.ensemble.members,
        "patches": len(model.patches),
        "condition": model.patches.condition,
        "sources": model.patches.sources,
        "profile": model.profile,
        "stored": bundle.stored,
        "unevenness": None,
        **model.record,
    }


def info(models: Bundles, json: options.Json = False, export: Export = None) -> None:
    """Say what a bundle holds and how it was made, or compare several.

    Several bundles get a row each, with their cross-validated errors, or a list in JSON.

    \b
    Examples:
      printer-char info press.h5
      printer-char info press.h5 press-june.h5
    """
    from printer_char.model.bundle import export_result

    if export is not None:
        if len(models) > 1:
            raise InputError("--export prints a result of one bundle; name only that")
        sys.stdout.buffer.writelines(export_result(models[0], export))
        return
    bundles = [_read(path) for path in models]
    if len(bundles) > 1 and json:
        print_json([_as_json(bundle) for bundle in bundles])
    elif len(bundles) > 1:
        print_table([_row(bundle) for bundle in bundles])
    elif json:
        print_json(_as_json(bundles[0]))
    else:
        print_facts(_facts(bundles[0]))
