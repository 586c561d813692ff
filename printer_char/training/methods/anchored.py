"""The default method: our own network, with Chen and Urban's losses and escalation."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from types import MappingProxyType

import numpy as np

from printer_char.arrays import Floats, Tensor
from printer_char.model.audit import with_grey_axis
from printer_char.model.ensemble import Ensemble
from printer_char.model.networks import anchored
from printer_char.model.networks.layers import Params
from printer_char.model.record import Audit
from printer_char.model.relations import band_lightness
from printer_char.training import distillation
from printer_char.training.descent.course import Seeds, descend, relation_ladders
from printer_char.training.descent.losses import data_loss, laplacian_loss, monotonicity_loss
from printer_char.training.descent.objective import Descent, Losses, Objective
from printer_char.training.descent.optimizer import Rule, State
from printer_char.training.descent.sampling import Draws
from printer_char.training.descent.settings import Settings
from printer_char.training.descent.trainer import Run, Trainer
from printer_char.training.detail import with_detail
from printer_char.training.escalation import (
    DECAY,
    LAPLACIAN,
    Ladder,
    Weights,
    fewest_violations,
    lightest_of_the_best,
    smoothest_of_the_best,
)
from printer_char.training.method import Fit, Job
from printer_char.training.screening.findings import Findings, Step
from printer_char.training.screening.screen import by_polynomial, screen
from printer_char.training.sheet.field import SheetField, find_field
from printer_char.training.targets import Targets

_SCREENING_STEPS = 300  # Too few to learn a wrong reading well.
_SCREENING_MEMBERS = 3  # At least.
_EVENINGS = 2
_EVENING_RATE = 0.7
_FIRST_GROWTH = 1.0
_FIRST_OPACITY = 0.2
_FIRST_FILLER_OPACITY = 5.0  # White scatters far more than any colorant.
_NARROWEST_STEP = 0.01
_DECAY_CEILING = 10  # Times the first weight decay.
_CRUSHING_DECAY = 0.7  # More switches the network off, but too slowly for a rung to show it.
_LAPLACIAN_CEILING = 0.3
_CURVE_WEIGHT = 0.01
_SLOPE_STEP = 0.01
_CURVATURE_STEP = 0.02
_MARGIN = 0.005  # The least fall per full channel, as a part of the quantity's range.
_RIDGE = 0.03
_DARKEST = 1e-3


def _corners(channels: int) -> Floats:
    return (np.arange(2**channels)[:, None] >> np.arange(channels) & 1).astype(float)


def _primaries(tonals: Floats, bands: Floats) -> Params:
    """A ridge fit of √R on the Demichel weights, around Beer's law for what was not printed."""
    bands = bands.clip(_DARKEST)
    mixed = anchored.MIXED_CHANNELS
    trust = np.sqrt(bands.mean(axis=1, keepdims=True))  # The logarithm of a dark reading is noisy.
    design = np.c_[np.ones(len(tonals)), tonals]
    beer = np.linalg.lstsq(design * trust, np.log(bands) * trust, rcond=1e-3)[0]
    substrate = beer[0]
    densities = beer[1 : mixed + 1]
    filters = beer[mixed + 1 :].clip(-4, 1)

    params = {}
    roots = np.sqrt(bands)
    if len(filters):
        params["log_filters"] = (_corners(len(filters)) @ filters).T
        passed = np.exp(params["log_filters"] / 2) @ anchored.demichel_weights(np, tonals.T[mixed:])
        roots = roots / passed.T
    low, high = 0.8 * roots.min(axis=0), 1.02 * roots.max(axis=0)
    guess = np.exp((substrate + _corners(len(densities)) @ densities) / 2).clip(low, high)
    areas = anchored.demichel_weights(np, tonals.T[:mixed])
    normal = areas @ areas.T + _RIDGE * np.eye(len(areas))
    fitted = guess + np.linalg.solve(normal, areas @ (roots - areas.T @ guess))
    return params | {"log_primaries": 2 * np.log(fitted.clip(low, high)).T}


def _materials(tonals: Floats, bands: Floats, count: int) -> Params:
    """A mixture's pure materials, by Beer's law, with most weight on the purest patches."""
    tonals = np.c_[tonals, (1 - tonals.sum(axis=1)).clip(0)][:, :count]
    shares = tonals / tonals.sum(axis=1, keepdims=True)
    purity = shares.max(axis=1, keepdims=True) ** 8
    logs = np.log(bands.clip(_DARKEST))
    pure = np.linalg.lstsq(shares * purity, logs * purity)[0].clip(logs.min(0), logs.max(0))
    return {"log_primaries": pure.T, "log_strengths": np.zeros((len(pure), 1))}


def with_steps(params: Params, steps: Sequence[Step]) -> Params:
    """An ensemble's weights, with those added that let it follow `steps`. They start slight.

    Nothing shows where between its two levels a jump lies, so each member puts it elsewhere.
    """
    if not steps or "step_edges" in params:  # An update keeps to its parent's.
        return params
    members, channels = params["curves"].shape[:2]
    most = np.bincount([step.channel for step in steps]).max()
    edges = np.ones((members, channels, 2 * most + 2), np.float32)
    edges[..., 0] = 0
    shifts = np.zeros_like(edges)
    filled = [1] * channels
    for channel, low, high in sorted(steps):
        width = max((high - low) / 2, _NARROWEST_STEP)
        middles = np.linspace(low + (high - low) / 4, high - (high - low) / 4, members)
        at = filled[channel]
        edges[:, channel, at : at + 2] = np.add.outer(middles, [-width / 2, width / 2]).clip(0, 1)
        shifts[:, channel, at : at + 2] = -width / 2, width / 2
        filled[channel] += 2
    return params | {"step_edges": edges, "step_shifts": shifts}


def _screen(trainer: Trainer, seed: int) -> Findings:
    settings = replace(trainer.settings, members=max(trainer.settings.members, _SCREENING_MEMBERS))
    run = Run("Screening", _SCREENING_STEPS, (1, 0), seed)

    def short_fit(targets: Targets, steps: Sequence[Step]) -> Ensemble:
        short = replace(trainer, targets=targets, settings=settings)
        start = short.start(with_steps(short.first_params(seed), steps))
        return short.ensemble(short.run(start, short.first_weights, run))

    targets = trainer.targets.regrouped(settings.members)
    return screen(targets, short_fit, by_polynomial(targets))


def _evened(
    trainer: Trainer, state: State, weights: Weights, seed: int
) -> tuple[Trainer, State, SheetField | None]:
    """Where the sheet is uneven, go on training on its readings with the unevenness taken out.

    A model that knows the average printer better shows the sheet better, so that is done twice.
    """
    as_read = trainer.targets
    sheet = None
    for attempt in range(_EVENINGS):
        if not (found := find_field(as_read, trainer.ensemble(state))):
            break
        sheet = found
        trainer = trainer.on(sheet.taken_from(as_read))
        run = Run("Evening out", trainer.settings.steps // 3, (_EVENING_RATE, 0), seed + attempt)
        state = trainer.run(state, weights, run)
    return trainer, state, sheet


def _refined(
    ensemble: Ensemble, audit: Audit, trainer: Trainer, samples: int
) -> tuple[Ensemble, Audit]:
    """With an RGB driver's fine structure, unless that makes its greys reverse."""
    detailed = with_detail(ensemble, trainer.targets)
    before, after = (with_grey_axis(audit, each, 1)["violations"] for each in (ensemble, detailed))
    if detailed is ensemble or after > before:
        return ensemble, audit
    return detailed, trainer.targets.audit(detailed, (), samples)


class Anchored(Descent):
    network = "anchored"
    draws_on_faces = True
    enough_members = 4
    rules = MappingProxyType(
        {
            "input": Rule(rate=0.5, decay=6, rotated=True),
            "hidden": Rule(rate=0.5, decay=2, rotated=True),
            "output": Rule(rate=0.5, decay=2, rotated=True),
            "primary_logits": Rule(rate=1.5, decay=1),
            "log_primaries": Rule(rate=1.5),
            "curves": Rule(rate=2),
            "log_exponent": Rule(rate=2),
            "voxel_input": Rule(rate=0.5, decay=2, rotated=True),
            "amount_curves": Rule(rate=2),
            "log_opacities": Rule(rate=3),
            "log_volumes": Rule(rate=0.2),
            "log_strengths": Rule(rate=2),
            "gate_width": Rule(rate=0),
            "step_edges": Rule(rate=0),
            "step_shifts": Rule(rate=0.25),
        }
    )

    def settings(self, job: Job) -> Settings:
        """More channels get more units, and more recipes get more steps and less weight decay."""
        recipes = job.targets.patches.recipe_count
        channels = job.targets.channels
        mixture = job.targets.mixture
        materials = 0
        if mixture and (mixture.exact or mixture.total == 1):
            materials = channels if mixture.exact else channels + 1
        # Without overprints to learn, a mixture's network has more to do, and needs more freedom.
        most_decay = 0.06 if materials else 0.3
        return Settings(
            steps=round(min(max(40 * (recipes * channels) ** 0.5, 2000), 6000)),
            rung_steps=100,
            batch=128,
            monotonicity_samples=16,
            laplacian_samples=16,
            learning_rate=0.012,
            weight_decay=min(most_decay, 0.12 * (150 / recipes) ** 0.7),
            hidden_units=8 * min(max(channels, 4), 6),
            has_filler=job.has_filler,
            materials=materials,
        ).overridden(job.overrides)

    def first_params(
        self, tonals: Floats, bands: Floats, settings: Settings, rng: np.random.Generator
    ) -> Params:
        channels = tonals.shape[1]
        units = settings.hidden_units
        inputs = 3 * channels
        # Members that start at different frequencies disagree where the chart says nothing.
        frequency = np.exp(rng.uniform(-0.6, 0.6))
        if settings.materials:
            params = _materials(tonals, bands, settings.materials)
        else:
            params = _primaries(tonals, bands)
        primaries = params["log_primaries"].shape[1]
        params |= {
            "input": rng.normal(0, 0.7 * frequency / np.sqrt(inputs), (units, inputs + 1)),
            "hidden": rng.normal(0, 0.7 / np.sqrt(units), (3, units, units + 1)),
            "output": np.zeros((channels + 3 + bands.shape[1], units + 1)),
            "curves": np.zeros((channels, anchored.CURVE_KNOTS)),
            "log_exponent": np.full((1, 1), np.log(2)),
            "primary_logits": np.zeros((1, primaries)),
        }
        if not settings.has_filler:
            return params
        # Tonals are spaced for the eye, so a material's amount grows ever faster with them.
        growth = np.linspace(-_FIRST_GROWTH, _FIRST_GROWTH, anchored.CURVE_KNOTS)
        return params | {
            "voxel_input": rng.normal(0, 0.7 / np.sqrt(inputs), (units, channels + 3)),
            "amount_curves": np.tile(growth, (channels, 1)),
            "log_opacities": np.log([[*[_FIRST_OPACITY] * channels, _FIRST_FILLER_OPACITY]]),
            "log_volumes": np.zeros((channels, 1)),
        }

    def losses(self, objective: Objective, params: Params, draws: Draws) -> Losses:
        """By finite differences, so that one pass through the network serves every loss."""
        xp = objective.engine.xp
        targets = objective.targets
        channels = targets.channels

        def stencil(tonals: Tensor, step: Tensor, offsets: Sequence[int]) -> list[Tensor]:
            reach = xp.abs(step)
            center = xp.minimum(xp.maximum(tonals, reach), 1 - reach)
            return [center + offset * step for offset in offsets]

        # Each sample bends along one channel, and the channel moves on from step to step.
        samples = np.arange(objective.settings.laplacian_samples, dtype=np.int32)
        turn = (samples + draws.seed[0] % channels) % channels
        bend = _CURVATURE_STEP * xp.take(np.eye(channels, dtype=np.float32), turn, axis=1)
        groups = [draws.tonals, *stencil(draws.laplacian, bend, (-1, 0, 1))]
        for index, relation in enumerate(objective.relations):
            step = _SLOPE_STEP * objective.direction(relation)
            groups += stencil(draws.monotonic[index], step, (-1, 1))
        edges = np.cumsum([group.shape[1] for group in groups[:-1]]).tolist()
        outputs = anchored.respond(xp, params, xp.concatenate(groups, axis=1))
        bands, alpha = (xp.split(output, edges, axis=-1) for output in outputs)

        priors = []
        for at, relation in zip(range(4, len(groups), 2), objective.relations, strict=True):
            before, after = (relation.falling(xp, bands[i], alpha[i]) for i in (at, at + 1))
            slopes = (after - before) / (2 * _SLOPE_STEP)
            priors.append(monotonicity_loss(xp, slopes + _MARGIN * relation.span))
        low, middle, high = (band_lightness(xp, targets.weights, b) for b in bands[1:4])
        priors.append(laplacian_loss(xp, (low + high - 2 * middle) / _CURVATURE_STEP**2))
        curves = xp.concatenate([params[k] for k in ("curves", "amount_curves") if k in params], 1)
        kinks = curves[..., 2:] - 2 * curves[..., 1:-1] + curves[..., :-2]
        loss = data_loss(objective, draws, bands[0], alpha[0])
        return loss + _CURVE_WEIGHT * xp.sum(kinks * kinks) / channels, priors

    def fit(self, job: Job) -> Fit:
        trainer = Trainer.of(self, job)
        settings = trainer.settings
        steps = settings.expected_steps(len(job.relations)) + job.distil * distillation.STEPS
        job.progress.start(str(trainer.engine), steps)
        seeds = Seeds.of(job.seed)
        findings = job.findings or _screen(trainer, seeds.screening)
        trainer = trainer.on(findings.mend(job.targets))

        def together(state: State) -> Floats:
            """A small fold would pick its luckiest moment, and flatter the validation."""
            return np.full(settings.members, trainer.validation_error(state))

        most_decay = min(_DECAY_CEILING * settings.weight_decay, _CRUSHING_DECAY)
        ladders = [
            Ladder(DECAY, most_decay, lightest_of_the_best),
            *relation_ladders(trainer, fewest_violations),
            Ladder(LAPLACIAN, _LAPLACIAN_CEILING, smoothest_of_the_best),
        ]
        start = trainer.start(with_steps(trainer.first_params(seeds.first_half), findings.steps))
        state, weights, rungs = descend(trainer, start, ladders, (None, together), seeds)
        trainer, state, sheet = _evened(trainer, state, weights, seeds.second_half)
        ensemble, audit, repairs = distillation.serve(trainer, state, weights, job, seeds.repairs)
        if job.targets.patches.device.additive and not job.relations:
            ensemble, audit = _refined(ensemble, audit, trainer, job.audit_samples)
        rungs += repairs
        return Fit(ensemble, rungs, audit, asdict(settings), trainer.engine, findings, sheet)
