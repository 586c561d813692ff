"""The violation report (Chen and Urban, section 6.6), and a search that goes beyond sampling."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.weights import tristimulus_weights
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.mixtures import Mixture
from printer_char.model.ensemble import Ensemble, for_each_block
from printer_char.model.record import Audit, MemberAudit, RelationAudit, Search
from printer_char.model.relations import Monotonic, band_lightness, monotonics
from printer_char.printer.profile import PrinterProfile

if TYPE_CHECKING:
    from printer_char.model.model import Model

SAMPLES = 1_000_000
MOST_SAMPLES = 100_000_000  # Minutes of work. The climb finds what is rarer than one in so many.
STEP = 0.01
# A rise of a millionth of a quantity's range over one step is single precision's rounding.
_TOLERANCE = 1e-6 / STEP
_LAPLACIAN_STEP = 0.02
_LAPLACIAN_SAMPLES = 10_000
_GREYS = 1024
_CHUNK_ROWS = 100_000  # Single members take ten times as long, and are tried on the first only.
_CLIMBERS = 128
_TRIES = 8  # Of each climber in a round.
_ROUNDS = 16
_REACHES = (0.3, 0.005)  # The spread of a climber's moves in the first round, and in the last.


class Slopes(NamedTuple):
    """The steepest of some samples, steepest first."""

    tonals: Floats
    slopes: Floats
    samples: int
    violations: int
    member_violations: Sequence[int] = ()  # Of each member alone, if they were counted.


def draw_tonals(
    rng: np.random.Generator, shape: tuple[int, ...], *, faces: bool, mixture: Mixture | None = None
) -> Floats:
    """Uniform tonals or, with `faces`, tonals of which each is as often 0 or 1 as in between."""
    if mixture:
        return mixture.draw(rng, shape, faces=faces)
    uniform = rng.random(shape, np.float32)
    return (2 * uniform - 0.5).clip(0, 1) if faces else uniform


def _step(monotonic: Monotonic, tonals: Floats) -> tuple[Floats, Floats]:
    """Two printable tonals beside each, of which the second has one step more of the channel."""
    if monotonic.mixture:
        return monotonic.mixture.step(tonals, monotonic.channel, STEP)
    start = tonals.copy()
    start[:, monotonic.channel] *= 1 - STEP
    end = start.copy()
    end[:, monotonic.channel] += STEP
    return start, end


def _falling(ensemble: Ensemble, monotonic: Monotonic, tonals: Floats, members: bool) -> Floats:
    """The relation's quantity: a row for the ensemble and, with `members`, one for each."""
    if not members:
        bands, alpha = ensemble.respond_block(tonals)
        return np.atleast_2d(monotonic.falling(np, bands.T, alpha))
    bands, alpha = ensemble.each_member(np, np.ascontiguousarray(tonals.T, ensemble.precision))
    together = bands.mean(axis=0), alpha.mean(axis=0)  # One pass through the networks serves both.
    if ensemble.distilled:
        answer = ensemble.respond_block(tonals)
        together = answer.bands.T, answer.alpha
    together = ensemble.within_limits(np, *together)
    alone = ensemble.within_limits(np, bands, alpha)
    return np.vstack([monotonic.falling(np, *together), monotonic.falling(np, *alone)])


def _slopes(
    ensemble: Ensemble, monotonic: Monotonic, tonals: Floats, members: bool = False
) -> Floats:
    """Over one step, in the rows of `_falling`; positive where the relation is violated."""
    slopes = np.empty((1 + members * ensemble.members, len(tonals)), np.float32)

    def fill(rows: slice) -> None:
        ends = _step(monotonic, tonals[rows])
        before, after = (_falling(ensemble, monotonic, end, members) for end in ends)
        slopes[:, rows] = (after - before) / STEP

    for_each_block(len(tonals), fill, (ensemble.members_only if members else ensemble).block_rows)
    return slopes


def _top(tonals: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    best = np.flatnonzero(slopes >= np.sort(slopes)[-_CLIMBERS:][0])
    best = best[np.unique(tonals[best], axis=0, return_index=True)[1]]
    best = best[np.argsort(-slopes[best])[:_CLIMBERS]]
    return tonals[best], slopes[best]


def _violating(slopes: Floats, span: float) -> int:
    return int((slopes > _TOLERANCE * span).sum())


def steepest(
    ensemble: Ensemble, monotonic: Monotonic, tonals: Floats, *, members: bool = False
) -> Slopes:
    slopes = _slopes(ensemble, monotonic, tonals, members)
    together, *alone = (_violating(row, monotonic.span) for row in slopes)
    return Slopes(*_top(tonals, slopes[0]), len(tonals), together, alone)


def sample_slopes(
    ensemble: Ensemble,
    monotonic: Monotonic,
    samples: int,
    rng: np.random.Generator,
    *,
    faces: bool,
    members: bool = False,
) -> Slopes:
    chunks: list[Slopes] = []
    for start in range(0, samples, _CHUNK_ROWS):
        shape = (min(_CHUNK_ROWS, samples - start), ensemble.channels)
        drawn = draw_tonals(rng, shape, faces=faces, mixture=monotonic.mixture)
        chunks.append(steepest(ensemble, monotonic, drawn, members=members and not chunks))
    violations = sum(chunk.violations for chunk in chunks)
    return Slopes(*_top(*_joined(chunks)), samples, violations, chunks[0].member_violations)


def _joined(found: Sequence[Slopes]) -> tuple[Floats, Floats]:
    tonals = np.concatenate([each.tonals for each in found])
    return tonals, np.concatenate([each.slopes for each in found])


def climb(
    ensemble: Ensemble, monotonic: Monotonic, starts: Sequence[Slopes], rng: np.random.Generator
) -> Slopes:
    """Move each start uphill by ever shorter random steps, which may end on a face or an edge."""
    tonals, slopes = _joined(starts)
    climbers = np.arange(len(tonals))
    mixture = monotonic.mixture
    for reach in np.geomspace(*_REACHES, _ROUNDS):
        shape = (_TRIES, *tonals.shape)
        moved = tonals + rng.normal(0, reach, shape) * (rng.random(shape) < 0.5)
        tried = (mixture.project(moved) if mixture else moved.clip(0, 1)).astype(np.float32)
        found = _slopes(ensemble, monotonic, tried.reshape(-1, shape[2])).reshape(shape[:2])
        best = np.r_[slopes[None], found].argmax(axis=0)
        tonals = np.r_[tonals[None], tried][best, climbers]
        slopes = np.r_[slopes[None], found][best, climbers]
    order = np.argsort(-slopes)
    return Slopes(tonals[order], slopes[order], len(slopes), _violating(slopes, monotonic.span))


def _stencil(
    channels: int, samples: int, rng: np.random.Generator, mixture: Mixture | None
) -> Floats:
    """(1 + 2 channels, samples, channels): centers, and a step to either side along each axis."""
    steps = _LAPLACIAN_STEP * np.eye(channels)
    if mixture:
        even = mixture.total / (channels if mixture.exact else channels + 1)
        inward = _LAPLACIAN_STEP / min(even, 1 - even)  # Leaves room for a step at every face.
        centers = (1 - inward) * mixture.draw(rng, (samples, channels)) + inward * even
        if mixture.exact:
            steps -= steps.mean(axis=1, keepdims=True)  # Along the plane of constant sum.
    else:
        centers = rng.uniform(_LAPLACIAN_STEP, 1 - _LAPLACIAN_STEP, (samples, channels))
    stencil: Floats = centers + np.r_[0 * steps[:1], steps, -steps][:, None]
    return stencil


def _lightness(ensemble: Ensemble, tonals: Floats) -> Floats:
    """L* of tonals (..., channels)."""
    bands = ensemble.respond(tonals.reshape(-1, ensemble.channels)).bands
    light: Floats = band_lightness(np, ensemble.weights, bands.T)
    return light.reshape(tonals.shape[:-1]).astype(float)


def _laplacian_on(ensemble: Ensemble, stencil: Floats) -> float:
    light = _lightness(ensemble, stencil)
    return float(np.abs((light[1:] - light[0]).sum(axis=0)).mean() / _LAPLACIAN_STEP**2)


def mean_laplacian(
    ensemble: Ensemble, samples: int, rng: np.random.Generator, mixture: Mixture | None = None
) -> float:
    """The mean magnitude of the sum of L*'s second derivatives, by finite differences."""
    return _laplacian_on(ensemble, _stencil(ensemble.channels, samples, rng, mixture))


def _search(found: Slopes, scale: float) -> Search:
    return Search(
        samples=found.samples,
        violations=found.violations,
        worst_slope=float(found.slopes[0]),
        worst_at=(found.tonals[0].astype(float) * scale).round(2).tolist(),
    )


def audit_ensemble(
    ensemble: Ensemble,
    relations: Sequence[Monotonic],
    scale: float,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    mixture: Mixture | None = None,
    members: bool = False,
) -> Audit:
    """Try each relation at `samples` uniform tonals and a quarter as many on faces, then climb.

    With `members`, each of them is also tried alone at the first of the uniform tonals.
    """
    if not (isinstance(samples, int | np.integer) and 1 <= samples <= MOST_SAMPLES):
        raise InputError(f"`samples={samples}` is not a count from 1 to {MOST_SAMPLES:,}")
    if seed < 0:
        raise InputError(f"`seed={seed}` is negative")
    rng = np.random.default_rng(seed)
    audits = []
    alone = []
    for monotonic in relations:
        uniform = sample_slopes(ensemble, monotonic, samples, rng, faces=False, members=members)
        faces = sample_slopes(ensemble, monotonic, -(-samples // 4), rng, faces=True)
        climbed = climb(ensemble, monotonic, [uniform, faces], rng)
        alone.append(uniform.member_violations)
        audits.append(
            RelationAudit(
                relation=str(monotonic.relation),
                violations=uniform.violations + faces.violations + climbed.violations,
                uniform=_search(uniform, scale),
                faces=_search(faces, scale),
                climb=_search(climbed, scale),
            )
        )
    laplacian_samples = min(samples, _LAPLACIAN_SAMPLES)
    stencil = _stencil(ensemble.channels, laplacian_samples, rng, mixture)
    audit = Audit(
        checked=bool(audits),
        violations=sum(each["violations"] for each in audits),
        relations=audits,
        mean_laplacian=_laplacian_on(ensemble, stencil),
        laplacian_samples=laplacian_samples,
    )
    if members:
        audit["members"] = [
            MemberAudit(
                samples=min(samples, _CHUNK_ROWS),
                violations=[counts[index] for counts in alone],
                mean_laplacian=_laplacian_on(ensemble.member(index), stencil),
            )
            for index in range(ensemble.members)
        ]
    return audit


def with_grey_axis(audit: Audit, ensemble: Ensemble, scale: float) -> Audit:
    """For an RGB printer: whatever inks its driver mixes, L* must rise along R = G = B."""
    greys = np.linspace(0, 1 - STEP, _GREYS)[:, None].repeat(ensemble.channels, axis=1)
    slopes = (_lightness(ensemble, greys) - _lightness(ensemble, greys + STEP)) / STEP
    found = Slopes(*_top(greys, slopes), _GREYS, _violating(slopes, span=100))
    violations = audit["violations"] + found.violations
    return audit | {"checked": True, "violations": violations, "grey_axis": _search(found, scale)}


def _relations_of(model: "Model", profile: PrinterProfile | PathLike | None) -> list[Monotonic]:
    resolved = model.profile
    weights = model.ensemble.weights
    if profile is not None:
        from printer_char.printer.resolving import resolve_profile

        resolved = resolve_profile(model.patches, profile)
    if resolved.viewing != model.profile.viewing and model.wavelengths is not None:
        weights = tristimulus_weights(model.wavelengths, resolved.viewing)
    return monotonics(resolved, weights, model.wavelengths, model.mixture)


def audit_model(
    model: "Model", samples: int, seed: int, profile: PrinterProfile | PathLike | None = None
) -> Audit:
    """The ensemble and its members, against the relations of `profile` or else of its own."""
    ensemble = model.ensemble
    scale = model.device.scale
    relations = _relations_of(model, profile)
    audit = audit_ensemble(
        ensemble, relations, scale, samples, seed, mixture=model.mixture, members=True
    )
    return with_grey_axis(audit, ensemble, scale) if model.device.additive else audit
