"""What limits a model's accuracy, and what to do next."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from printer_char.model.record import Record

_NOISE_SHARE = 0.7  # Of the dE00 between two repeats, that which one reading has: 1 / √2.
_NEAR_THE_NOISE = 1.4  # Times it.
_AVERAGED = 0.005  # Repeats that agree this well are copies of one mean.
_MOSTLY_EVEN = 0.85  # With this share of its error left on an even sheet, the sheet is no limit.


def _limit(record: "Record") -> tuple[str, str]:
    """The limit, and its remedy."""
    validation = record["cross_validation"]
    error = validation["de00"]["mean"]
    repeats = validation["repeatability"] or 0
    sheet = record.get("unevenness")
    if sheet and sheet["remaining"] < _MOSTLY_EVEN * error:
        return (
            f"the sheet's unevenness: on an even one the error would be {sheet['remaining']:.2f}",
            "even out the printer; report maps where each ink ran heavy",
        )
    if repeats < _AVERAGED:
        return (
            "unknown, since the chart has no repeats that show its noise",
            "use the model; study tells whether more patches would improve it",
        )
    noise = _NOISE_SHARE * repeats
    if error < _NEAR_THE_NOISE * noise:
        return (
            f"noise: repeats differ by {repeats:.2f}, so one reading errs by {noise:.2f}",
            "use the model; more patches would gain little",
        )
    return (
        f"the number of patches: noise accounts for only {noise:.2f}",
        "use the model, or improve it with the patches that chart --model chooses",
    )


def advice_facts(record: "Record") -> Iterator[tuple[str, str]]:
    limit, remedy = _limit(record)
    yield "Limited by", limit
    steps = []
    if record["suspects"]:
        steps.append("measure the suspected misreads again and use --replace, or --exclude them")
    if record["audit"]["violations"]:
        steps.append("look into the reversals below before you separate with this model")
    for index, step in enumerate(steps or [remedy]):
        yield "" if index else "Next", step
