"""One check against its limit, and the verdict of them all."""

from collections.abc import Sequence
from typing import Literal, TypedDict

import numpy as np

from printer_char.arrays import Floats

NEEDS_SHEET = "Judged on a new sheet only"

_TITLES = {
    "mean": "Mean ΔE00",
    "p95": "95th percentile ΔE00",
    "max": "Worst patch (ΔE00)",
    "drift": "Drift (mean ΔE00)",
    "substrate": "Substrate (ΔE00)",
    "solids": "Solids (largest ΔE00)",
    "black_solid": "Black solid (ΔE00)",
    "solids_dh": "Solids' hue (largest ΔH*)",
    "grey_mean_dch": "Greys (mean ΔCh)",
    "grey_max_dch": "Greys (largest ΔCh)",
    "tvi_midtones": "Tone value (30 to 60 %)",
    "tvi": "Tone value (other tints)",
    "midtone_spread": "Mid-tone spread",
    "alpha_p95": "Alpha (95th percentile)",
    "alpha_max": "Alpha (worst patch)",
    "violations": "Reversals",
    "set_aside": "Patches set aside",
}
_DECIMALS = {
    "violations": 0, "set_aside": 0, "alpha_p95": 3, "alpha_max": 3,
    "tvi_midtones": 1, "tvi": 1, "midtone_spread": 1,
}  # fmt: skip
_NAMED_PATCHES = 8


class Check(TypedDict):
    name: str  # The key of its limit among the tolerances.
    title: str
    status: Literal["pass", "fail", "not applicable"]
    value: float | None
    limit: float | None
    note: str  # What was judged, or why nothing was.
    patches: list[str]  # If it fails, the sample IDs of those over the limit, worst first.


class Verdict(TypedDict):
    passed: bool
    failed: list[str]  # Names of checks.
    unchecked: list[str]


def counted(count: int, kind: str = "") -> str:
    """Such as "1 grey patch" or "1,617 patches"."""
    return f"{count:,} {kind}{'patch' if count == 1 else 'patches'}"


def some_of(ids: Sequence[str], most: int = _NAMED_PATCHES) -> str:
    """Such as "7, 12, 31 and 40 more"."""
    return ", ".join(ids[:most]) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")


def blamed(check: Check) -> str:
    """Such as "patch 7" or "patches 7, 12"."""
    ids = check["patches"]
    return f"{'patch' if len(ids) == 1 else 'patches'} {some_of(ids)}"


def shown_checks(checks: list[Check]) -> list[Check]:
    """A model alone is not told about each check that waits for a sheet."""
    return [check for check in checks if check["note"] != NEEDS_SHEET]


def not_applicable(name: str, limit: float | None, reason: str) -> Check:
    return Check(
        name=name,
        title=_TITLES[name],
        status="not applicable",
        value=None,
        limit=limit,
        note=reason,
        patches=[],
    )


def judged(name: str, value: float, limit: float, note: str, ids: Sequence[str] = ()) -> Check:
    """`ids` are the patches to blame if it fails."""
    check = not_applicable(name, limit, note)
    check["value"] = value
    check["status"] = "pass" if value <= limit else "fail"
    check["patches"] = [] if value <= limit else list(ids)
    return check


def over(limit: float, errors: Floats, ids: Sequence[str]) -> list[str]:
    """The IDs of the errors above the limit, worst first."""
    rows = np.flatnonzero(errors > limit)
    return [ids[row] for row in rows[np.argsort(-errors[rows], kind="stable")]]


def verdict_of(checks: list[Check]) -> Verdict:
    failed = [check["name"] for check in checks if check["status"] == "fail"]
    unchecked = [check["name"] for check in checks if check["status"] == "not applicable"]
    return Verdict(passed=not failed, failed=failed, unchecked=unchecked)


def value_and_limit(check: Check) -> tuple[str, str]:
    """As text, with enough decimals that a failure does not look like a tie."""
    value = check["value"]
    limit = check["limit"]
    decimals = _DECIMALS.get(check["name"], 2)
    while value and limit and value > limit and round(value, decimals) == round(limit, decimals):
        decimals += 1
    shown, allowed = ("–" if x is None else f"{x:,.{decimals}f}" for x in (value, limit))
    return shown, allowed
