import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from core import schedules
from core.data.album import Album
from core.data.augmentation import preview
from core.data.dataset import load
from core.data.points import FOURTEEN
from core.data.preparation import NO_CLASS, targets
from core.engine import loop, recipe, shortcuts
from core.engine.batches import Batches
from core.engine.build import build, read_variables
from core.engine.libraries import keras, tf
from core.engine.predictor import Predictor, initial_checkpoint
from core.engine.trainer import Trainer, prepare
from core.examples import example
from core.layers import (
    Activation,
    AveragePooling2D,
    BatchNormalization,
    Conv2D,
    Dense,
    Dropout,
    Flatten,
    GlobalAveragePooling2D,
    MaxPooling2D,
)
from core.network import loss_name
from core.problems import Problem
from core.project import Augmentation, Data, Project


def stacked(project, *layers, **training):
    for layer in layers:
        project = project.append(layer)
    return project.with_training(**{"epochs": 2, "batch_size": 16, "learning_rate": 0.01, **training})


def on(source, *layers, **training):
    return stacked(Project().with_source(source).with_data(limit=40), *layers, **training)


def on_pictures(*layers, channels=3, **training):
    pixels, rows = np.random.default_rng(0).integers(0, 256, (66, 11, 9, channels), np.uint8), np.arange(66)
    album = Album(name="", classes=tuple("abc"), pixels=pixels, labels=rows % 3, original=rows, part=rows * 0)
    return stacked(
        Project(data=Data(source="imported", scaling="standard"), imported=album), *layers, **training
    )


def finish(trainer, most=None):
    points = []
    while not trainer.done:
        points += trainer.advance(most).ended
    return points


def trained(project, start=None, most=None, dataset=None):
    trainer = Trainer(project, dataset or load(project), start=start)
    points = finish(trainer, most)
    return trainer.checkpoint(), points


def assert_same(first, second):
    assert first.keys() == second.keys()
    for name in first:
        np.testing.assert_array_equal(first[name], second[name], name)


THREE = Dense(units=3, activation="softmax")
TABLE = on("iris", Dense(units=6, l1=0.01, l2=0.02), Dropout(rate=0.3), THREE)
# Adam blows rounding noise up where the true gradient is 0, as for a bias under BatchNormalization.
PICTURES = on_pictures(
    Conv2D(filters=4, padding="same", l2=0.01),
    MaxPooling2D(),
    BatchNormalization(),
    Dropout(),
    Conv2D(filters=5, kernel_size=2, activation="tanh"),
    AveragePooling2D(padding="same"),
    Flatten(),
    THREE,
    optimizer="SGD",
    momentum=0.9,
)
SHARED = on_pictures(
    Conv2D(filters=4, l2=0.01), MaxPooling2D(), Dropout(), Flatten(), Dropout(), THREE, optimizer="RMSprop"
)
AGAINST_KERAS = {
    "Adam": TABLE,
    "AdamW": on(
        "moons",
        Dense(activation="tanh"),
        Dense(units=1, activation="sigmoid"),
        optimizer="AdamW",
        weight_decay=0.3,
    ),
    "RMSprop": on(
        "wave",
        Dense(activation="leaky_relu"),
        Dense(units=1, activation="linear"),
        optimizer="RMSprop",
        loss="mean_absolute_error",
    ),
    "SGD": on(
        "penguins",
        Dense(units=5, trainable=False, l2=0.1),
        Dense(units=4, activation="linear", use_bias=False),
        BatchNormalization(),
        Activation(activation="sigmoid"),
        Dense(units=3, activation="linear"),
        Activation(activation="softmax"),
        optimizer="SGD",
        schedule="cosine",
    ),
    "squared error": on("auto-mpg", Dense(units=1, activation="linear"), optimizer="SGD"),
    "pictures": PICTURES,
    "more pictures": on_pictures(
        Conv2D(filters=4, strides=2, activation="linear", use_bias=False, l1=0.01),
        BatchNormalization(trainable=False),
        Activation(activation="leaky_relu"),
        MaxPooling2D(pool_size=3, strides=1, padding="same"),
        Dense(units=4, activation="tanh"),
        Conv2D(filters=3, kernel_size=1, activation="softmax"),
        MaxPooling2D(),
        GlobalAveragePooling2D(),
        THREE,
    ),
    "grey pictures": on_pictures(
        Conv2D(filters=1, kernel_size=2, padding="same", activation="tanh"),
        Conv2D(filters=4, l2=0.01),
        Flatten(),
        THREE,
        channels=1,
    ),
    "channels that fill no block": on_pictures(
        Conv2D(filters=6), BatchNormalization(), GlobalAveragePooling2D(), THREE, optimizer="SGD"
    ),
    "flat pictures": on_pictures(Flatten(), Dense(units=3, activation="sigmoid"), optimizer="SGD"),
}


@pytest.mark.parametrize("name", AGAINST_KERAS)
def test_it_matches_train_on_batch(name):
    assert_matches_keras(AGAINST_KERAS[name])


@pytest.mark.parametrize(("shares", "rows"), [(2, 40), (3, 33)], ids=["halves", "more cores than rows"])
def test_a_batch_shared_among_cores_matches_train_on_batch(shares, rows, monkeypatch):
    monkeypatch.setattr(recipe, "_shares", lambda *_: shares)
    assert_matches_keras(SHARED.with_data(limit=rows))


def test_a_batch_is_shared_unless_that_would_cost_speed_or_truth(monkeypatch):
    def shares(project, cores):
        monkeypatch.setattr(recipe.psutil, "cpu_count", lambda logical: cores)
        return recipe.recipe_for(project, load(project), "CPU").shares

    assert [shares(SHARED, cores) for cores in (None, 1, 2, 4)] == [1, 1, 2, 1]
    assert [shares(SHARED.with_training(batch_size=32), cores) for cores in (4, 16)] == [4, 1]
    heavy = on_pictures(Conv2D(), Flatten(), Dense(units=256), THREE)
    assert [shares(project, 2) for project in (PICTURES, TABLE, heavy)] == [1, 1, 1]


def assert_matches_keras(project):
    dataset, training, model = load(project), project.training, build(project)
    options = {"SGD": {"momentum": training.momentum}, "AdamW": {"weight_decay": training.weight_decay}}
    optimizer = getattr(keras.optimizers, training.optimizer)(**options.get(training.optimizer, {}))
    model.compile(
        optimizer,
        loss_name(project),
        metrics=["mae" if dataset.is_regression else "accuracy"],
        run_eagerly=True,
    )
    x = dataset.preparation.apply(dataset.inputs)
    y = targets(dataset.labels, model.output_shape[1], dataset.preparation)
    unit = dataset.preparation.target_spread
    checkpoint, points = trained(project)
    assert 32 < len(dataset.train) < 48, "two whole batches and a partial one"
    rates = training.learning_rate * schedules.factors(training.schedule, np.arange(6), 6)
    for epoch, point in enumerate(points):
        order = np.random.default_rng([training.seed, 3 * epoch]).permutation(dataset.train)
        results = []
        for batch, rows in enumerate(np.split(order, [16, 32])):
            optimizer.learning_rate = rates[3 * epoch + batch]
            model.reset_metrics()
            results.append(np.array(model.train_on_batch(x[rows], y[rows])) * len(rows) / len(order))
        assert (point.train.loss, point.train.measure / unit) == pytest.approx(sum(results), rel=1e-4)
        model.reset_metrics()
        checked = model.test_on_batch(x[dataset.validation], y[dataset.validation])
        assert (point.validation.loss, point.validation.measure / unit) == pytest.approx(checked, rel=1e-4)
    wanted = read_variables(model)
    assert checkpoint.variables.keys() == wanted.keys()
    for variable, value in wanted.items():
        np.testing.assert_allclose(checkpoint.variables[variable], value, atol=2e-5, err_msg=variable)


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
        Predictor(PICTURES, checkpoint).score(dataset.inputs[rows], dataset.labels[rows])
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


def test_what_was_taught_adds_up():
    dataset = dataclasses.replace(load(TABLE), taught=frozenset("a"))
    start = replace(initial_checkpoint(TABLE, dataset), taught=frozenset("b"))
    assert Trainer(TABLE, dataset, start=start).checkpoint().taught == {"a", "b"}


def test_early_stopping_keeps_the_best_weights():
    project = TABLE.with_training(epochs=500, patience=3, learning_rate=0.2)
    trainer = Trainer(project, load(project))
    losses = [point.validation.loss for point in finish(trainer)]
    assert trainer.stopped_early
    assert np.argmin(losses) == len(losses) - 4
    assert trainer.score(load(project).validation).loss == pytest.approx(min(losses), rel=1e-5)


def test_a_diverging_loss_says_so_and_leaves_sound_weights():
    project = AGAINST_KERAS["squared error"].with_training(learning_rate=5.0, epochs=50)
    trainer = Trainer(project, load(project))
    with pytest.raises(Problem) as caught:
        finish(trainer)
    assert caught.value.remedy == "lower-rate"
    assert np.isfinite(trainer.checkpoint().variables["1/kernel"]).all()


def test_a_large_first_loss_is_not_divergence():
    project = AGAINST_KERAS["squared error"].with_training(optimizer="Adam").with_data(scaling="none")
    first, last = trained(project)[1]
    assert 1e4 < first.train.loss > last.train.loss


def test_running_out_of_gpu_memory_offers_the_cpu(monkeypatch):
    def exhausted(*_arguments):
        raise tf.errors.ResourceExhaustedError(None, None, "OOM")

    trainer = Trainer(TABLE, load(TABLE))
    trainer.device = "GPU:0"
    monkeypatch.setattr(loop.Loop, "run", exhausted)
    with pytest.raises(Problem) as caught:
        trainer.advance()
    assert caught.value.remedy == "use-cpu"


def test_samples_of_no_class_learn_an_even_spread():
    project = TABLE.with_training(epochs=100)
    dataset = load(project)
    dataset = dataclasses.replace(dataset, labels=np.full_like(dataset.labels, NO_CLASS))
    checkpoint, points = trained(project, dataset=dataset)
    np.testing.assert_allclose(Predictor(project, checkpoint).predict(dataset.inputs), 1 / 3, atol=0.02)
    assert points[-1].train.accuracy == 0


def test_the_perceptron_follows_the_rule_by_hand():
    # An eighth is exact in binary, so no tie at the threshold can round the other way.
    project = example("perceptron").project.with_training(learning_rate=0.125, batch_size=32)
    weights, bias, mistakes = np.zeros(2), -1.0, []
    while not mistakes or mistakes[-1]:
        mistakes.append(0)
        for *x, wanted in FOURTEEN:
            error = wanted - (weights @ x + bias >= 0)
            weights, bias = weights + 0.125 * error * np.array(x), bias + 0.125 * error
            mistakes[-1] += abs(error)
    checkpoint, points = trained(project)
    assert [round(14 * (1 - point.train.accuracy)) for point in points] == mistakes
    assert [*checkpoint.variables["1/kernel"][:, 0], *checkpoint.variables["1/bias"]] == [*weights, bias]


def test_augmented_pictures_look_like_their_preview():

    dataset = load(AUGMENTED)
    batches = Batches(dataset, AUGMENTED.training, recipe.recipe_for(AUGMENTED, dataset, "CPU"), 0)
    feed = batches.feed(0, batches.rows(0, 1), 0.1)
    moved = loop.transformed(tf.cast(feed.inputs[0], tf.float32), feed.transforms[0])
    np.testing.assert_allclose(preview(feed.inputs[0], AUGMENTED.training.augmentation, 0), moved, atol=0.51)


@pytest.mark.skipif(not recipe.has_native_bfloat16(), reason="this processor has no bfloat16")
def test_bfloat16_learns_as_float32_does_and_keeps_float32_weights():
    project = (
        example("mnist-convnet").project.with_data(limit=3000).with_training(epochs=1, learning_rate=0.005)
    )
    project = project.remove(5).insert(2, BatchNormalization(momentum=0.5))
    dataset = load(project)
    dataset = dataclasses.replace(dataset, validation=dataset.validation[:2000])
    pinned = project.with_training(precision="float32")
    assert [recipe.recipe_for(each, dataset, "CPU").bfloat16 for each in (project, pinned)] == [True, False]
    (checkpoint, (fast,)), (_exact, (exact,)) = (
        trained(project, dataset=dataset),
        trained(pinned, dataset=dataset),
    )
    assert fast.validation.accuracy == pytest.approx(exact.validation.accuracy, abs=0.01)
    assert fast.validation.accuracy > 0.9
    assert {value.dtype for value in checkpoint.variables.values()} == {np.dtype("float32")}


def test_dropout_in_bfloat16_keeps_its_rate_and_the_mean():
    layer, ones = keras.layers.Dropout(0.3, seed=1), tf.ones([333, 301], tf.bfloat16)
    share = shortcuts.Share(0, 333, 333, True)
    first, second = (shortcuts.drop(layer, ones, share).numpy().astype(float) for _step in range(2))
    assert (np.mean(first == 0), first.mean()) == pytest.approx((0.3, 1), abs=0.01)
    assert np.mean((first == 0) & (second == 0)) == pytest.approx(0.3**2, abs=0.01)


@pytest.mark.skipif(not recipe.has_native_bfloat16(), reason="this processor has no bfloat16")
@pytest.mark.parametrize(
    "name", ["pictures", "more pictures", "grey pictures", "channels that fill no block"]
)
def test_every_layer_kind_works_in_bfloat16(name, monkeypatch):
    project = AGAINST_KERAS[name]
    project = replace(project, layers=tuple(layer for layer in project.layers if layer.kind != "Dropout"))
    exact = trained(project)[1][-1]
    monkeypatch.setattr(recipe, "_WORTH_BFLOAT16", 0)
    coarse = trained(project)[1][-1]
    assert coarse.train.loss != exact.train.loss
    assert coarse.train.loss == pytest.approx(exact.train.loss, rel=0.02)
