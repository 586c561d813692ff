from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.splits import assign_folds
from printer_char.model.relations import monotonics
from printer_char.printer.profile import TrainingSettings
from printer_char.printer.resolving import resolve_profile
from printer_char.training.descent.repair import audit_and_repair, audit_state
from printer_char.training.descent.trainer import Run, Trainer
from printer_char.training.method import Job
from printer_char.training.methods import METHODS
from printer_char.training.progress import Progress
from printer_char.training.targets import Targets
from tests.training.faults import printed_as, with_spectra

RELATION = "L* falls with black"


def with_bronzing(patches, strength):
    """Heavy black over heavy cyan turns lighter again."""
    cyan, black = patches.tonals[:, :1], patches.tonals[:, 3:]
    return with_spectra(patches, patches.spectra + strength * cyan**4 * black**8)


def with_a_spent_black(patches):
    """Over much colored ink, black adds nothing, and then lightens by about half an L*."""
    tonals = patches.tonals
    bare = printed_as(patches, tonals * [1, 1, 1, 0]).spectra
    spent = (2 * tonals[:, :3].sum(axis=1, keepdims=True) - 3.4).clip(0, 1)
    lightened = bare * (1 + 0.04 * tonals[:, 3:])
    return with_spectra(patches, patches.spectra + spent * (lightened - patches.spectra))


def fit(patches, weight, steps):
    """A trainer, and its state after one run at that weight for the relation."""
    targets = Targets.of(patches, assign_folds(patches))
    relations = monotonics(resolve_profile(patches), targets.weights, patches.wavelengths)
    job = Job(targets, relations, TrainingSettings(members=3), 0, "auto", 1, Progress())
    trainer = Trainer.of(METHODS["rpdl"], job)
    weights = trainer.first_weights | {trainer.relation_losses[0]: weight}
    start = trainer.start(trainer.first_params(0))
    return trainer, trainer.run(start, weights, Run("", steps, (1, 0), 0))


@pytest.mark.parametrize(("weight", "stays"), [(0.0, True), (6.0, False)])
def test_the_loss_removes_a_planted_reversal_that_stays_without_it(
    simulated_patches, weight, stays
):
    trainer, state = fit(with_bronzing(simulated_patches("CMYK", 600), 0.02), weight, 1000)
    violations = audit_state(trainer, state, 20_000)["violations"]
    assert violations > 200 if stays else violations == 0


def test_a_slight_reversal_is_repaired(simulated_patches):
    trainer, state = fit(with_bronzing(simulated_patches("CMYK", 600), 0.007), 0.0, 600)
    assert audit_state(trainer, state, 20_000)["violations"] > 20
    repaired, report, rungs = audit_and_repair(trainer, state, trainer.first_weights, 0, 20_000)
    assert report == audit_state(trainer, repaired, 20_000)
    assert report["violations"] == 0
    assert (rungs[-1]["repair"], rungs[-1]["kept"], rungs[-1]["relation"]) == (True, True, 0)


def test_data_that_contradict_a_relation_end_the_climb_and_are_named(
    simulated_patches, quick_train
):
    patches = with_bronzing(simulated_patches("CMYK", 600), 0.1)
    record = quick_train(patches).record
    assert record["audit"]["violations"] > 0
    assert [r["stop"] for r in record["escalation"] if r["ladder"] == RELATION][-1] == "5 % rule"
    named = patches.take(np.isin(patches.ids, record["contradictions"][RELATION]))
    assert len(named) > 0
    assert (named.tonals[:, [0, 3]] > 0.6).all()


def test_a_distilled_network_is_repaired_only_where_it_reverses(simulated_patches, quick_train):
    patches = with_a_spent_black(simulated_patches("CMYK", 600))
    model = quick_train(patches, settings={"members": 6})
    assert replace(model, ensemble=model.ensemble.members_only).audit(20_000)["violations"] > 0
    assert model.audit(20_000)["violations"] == 0
    tonals = np.random.default_rng(0).random((2000, 4)) * [
        0.55,
        0.55,
        0.55,
        1,
    ]  # Black is not spent.
    served, members = (each.lab(tonals) for each in (model.ensemble, model.ensemble.members_only))
    assert delta_e00(served, members).mean() < 0.04
