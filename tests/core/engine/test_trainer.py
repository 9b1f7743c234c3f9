"""The course of a run: seeds, slices, continuing, stopping and failing."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from core.data.identity import Seen
from core.engine import loop, recipe
from core.engine.batches import Batches
from core.engine.libraries import tf
from core.engine.predictor import Predictor, initial_checkpoint
from core.engine.trainer import Trainer, prepare
from core.project.examples import example
from core.project.provenance import Provenance
from core.project.tasks.classification import NO_CLASS
from core.project.training import Augmentation
from core.samples.augmentation import preview
from core.samples.dataset import load
from tests.core.engine.projects import (
    AGAINST_KERAS,
    PICTURES,
    SHARED,
    TABLE,
    finish,
    trained,
)


def assert_same(first, second):
    assert first.keys() == second.keys()
    for name in first:
        np.testing.assert_array_equal(first[name], second[name], name)


AUGMENTED = PICTURES.with_training(augmentation=Augmentation(shift=0.2, rotate=20, flip=True))
EACH_PATH = pytest.mark.parametrize(
    "project", [TABLE, PICTURES, AUGMENTED, SHARED], ids=["xla", "graph", "augmented", "shared"]
)


@EACH_PATH
def test_the_seed_decides_the_result_and_the_slices_do_not(project):
    project = project.with_training(schedule="warm-up", epochs=3)
    whole, points = trained(project)
    for most in (1, 2):
        sliced, sliced_points = trained(project, most=most)
        assert_same(whole.variables, sliced.variables)
        assert points == sliced_points
    assert trained(project.with_training(seed=1))[1] != points


@EACH_PATH
def test_two_epochs_and_two_more_equal_four(project):
    four, points = trained(project.with_training(epochs=4))
    continued, later = trained(project, start=trained(project)[0])
    assert_same(four.variables | four.slots, continued.variables | continued.slots)
    assert continued.step == four.step == 12
    assert [(p.epoch, p.train) for p in later] == [(1, points[2].train), (2, points[3].train)]


def test_augmentation_changes_what_is_learned_and_not_what_is_validated():
    checkpoint, points = trained(AUGMENTED)
    dataset = load(AUGMENTED)
    assert points != trained(PICTURES)[1]
    rows = dataset.validation
    assert (
        Predictor(PICTURES, checkpoint).evaluate(dataset.inputs[rows], dataset.labels[rows])[1]
        == points[-1].validation
    )


def test_a_reused_loop_equals_a_fresh_one_even_when_runs_take_turns():
    dataset = load(TABLE)
    loop.loop_for.clear()
    fresh = trained(TABLE)[0]
    first, other = Trainer(TABLE, dataset), Trainer(TABLE.with_training(seed=5, learning_rate=0.1), dataset)
    while not first.done:
        other.advance(2)
        first.advance(1)
        Predictor(TABLE, other.checkpoint()).predict(dataset.inputs)
    assert_same(fresh.variables | fresh.slots, first.checkpoint().variables | first.checkpoint().slots)


def test_new_ids_a_new_rate_and_a_few_painted_points_need_no_new_loop():
    project = example("moons").project
    changed = project.with_data(painted=((0.0, 0.0, 1),) * 9).with_training(
        learning_rate=0.5, seed=3, epochs=7
    )
    changed = changed.with_layer(0, id=50)
    assert recipe.recipe_for(project, load(project), "CPU") == recipe.recipe_for(
        changed, load(changed), "CPU"
    )


def test_preparing_leaves_no_trace_in_the_result():
    before = trained(TABLE)[1]
    prepare(TABLE, load(TABLE), "auto")
    assert trained(TABLE)[1] == before


def test_a_slice_reports_its_own_steps():
    trainer = Trainer(TABLE, load(TABLE))
    first, second, third = (trainer.advance(1) for _step in range(3))
    assert (first.epoch, first.ended, third.epoch, trainer.step, trainer.total_steps) == (1 / 3, (), 1, 3, 6)
    mean = np.average([piece.train.loss for piece in (first, second, third)], weights=[16, 16, 8])
    assert third.ended[0].train.loss == pytest.approx(mean)


def test_the_rate_can_change_mid_run():
    trainer = Trainer(TABLE, load(TABLE))
    trainer.advance(1)
    before, trainer.rate = trainer.checkpoint(), 0
    trainer.advance(1)
    np.testing.assert_array_equal(before.variables["1/kernel"], trainer.checkpoint().variables["1/kernel"])
    kept, trainer.rate = before.variables["1/kernel"].copy(), 0.1
    trainer.advance(1)
    assert not np.array_equal(kept, trainer.checkpoint().variables["1/kernel"])
    np.testing.assert_array_equal(kept, before.variables["1/kernel"])


def test_frozen_layers_keep_their_weights_and_the_others_start_afresh():
    learned = trained(PICTURES)[0]
    kept = {name: value for name, value in learned.variables.items() if name[0] in "13"}
    project = PICTURES.with_layer(0, trainable=False).with_layer(2, trainable=False)
    trainer = Trainer(project, load(project), start=replace(learned, variables=kept, slots={}))
    fresh = initial_checkpoint(project, load(project)).variables
    assert_same(trainer.checkpoint().variables, fresh | kept)
    finish(trainer)
    after = trainer.checkpoint().variables
    assert_same({name: after[name] for name in kept}, kept)
    assert not np.array_equal(after["5/kernel"], fresh["5/kernel"])


def test_slots_that_do_not_fit_start_afresh():
    start = trained(TABLE)[0]
    afresh = trained(TABLE, start=replace(start, slots={}))[1]
    assert trained(TABLE, start=start)[1] != afresh
    assert trained(TABLE, start=replace(start, optimizer="AdamW"))[1] == afresh
    assert (
        trained(TABLE, start=replace(start, slots=start.slots | {"1/kernel/momentum": np.ones(2)}))[1]
        == afresh
    )


def test_what_the_weights_saw_adds_up():
    dataset, earlier = load(TABLE), Seen(fingerprints=np.uint64([7]))
    start = replace(initial_checkpoint(TABLE, dataset), provenance=Provenance(seen=earlier))
    trainer = Trainer(TABLE, dataset, start=start)
    assert trainer.checkpoint().provenance.seen is earlier
    trainer.advance(1)
    assert set(trainer.checkpoint().provenance.seen.fingerprints) == {7, *dataset.seen.fingerprints}


def test_early_stopping_keeps_the_best_weights():
    project = TABLE.with_training(epochs=500, patience=3, learning_rate=0.2)
    trainer = Trainer(project, load(project))
    losses = [point.validation.loss for point in finish(trainer)]
    assert trainer.stopped_early
    assert np.argmin(losses) == len(losses) - 4
    assert trainer.score(load(project).validation).loss == pytest.approx(min(losses), rel=1e-5)


def test_a_large_first_loss_is_not_divergence():
    project = AGAINST_KERAS["squared error"].with_training(optimizer="Adam").with_data(scaling="none")
    first, last = trained(project)[1]
    assert 1e4 < first.train.loss > last.train.loss


def test_samples_of_no_class_learn_an_even_spread():
    project = TABLE.with_training(epochs=100)
    dataset = load(project)
    samples = dataclasses.replace(dataset.samples, labels=np.full_like(dataset.labels, NO_CLASS))
    dataset = dataclasses.replace(dataset, samples=samples)
    checkpoint, points = trained(project, dataset=dataset)
    np.testing.assert_allclose(Predictor(project, checkpoint).predict(dataset.inputs), 1 / 3, atol=0.02)
    assert points[-1].train.accuracy == 0


def test_augmented_pictures_look_like_their_preview():

    dataset = load(AUGMENTED)
    batches = Batches(dataset, AUGMENTED.training, recipe.recipe_for(AUGMENTED, dataset, "CPU"), 0)
    feed = batches.feed(0, batches.rows(0, 1), 0.1)
    moved = loop.transformed(tf.cast(feed.inputs[0], tf.float32), feed.transforms[0])
    np.testing.assert_allclose(preview(feed.inputs[0], AUGMENTED.training.augmentation, 0), moved, atol=0.51)
