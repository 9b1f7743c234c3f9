"""Weights that a project keeps: through transfer, locks, files, other splits and experiments."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.data.images.image_set import ImageSet
from core.files import project_file
from core.files.work import Work
from core.jobs import experiments, transfer
from core.jobs.replay import replay
from core.jobs.training import begin, dataset_of, scores, train
from core.problems import Problem
from core.project.checks import mistakes
from core.project.examples import example
from core.project.kept_weights import keeping, kept_stages, with_locked_weights
from core.project.layers import Conv2D, Dense, Dropout, GlobalAveragePooling2D
from core.project.provenance import Provenance
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.samples.dataset import load
from tests.own_data import own_project


def quiet(_share):
    pass


def trained(project):
    return train(Run(project=project.for_training), load(project), "CPU", quiet)


def as_if_trained(project):
    shapes = {name: shape for stage in stages(project) for name, shape in stage.variable_shapes.items()}
    dataset = load(project)
    checkpoint = Checkpoint(
        variables={name: np.ones(shape, np.float32) for name, shape in shapes.items()},
        optimizer="Adam",
        slots={},
        step=9,
        preparation=dataset.preparation,
        provenance=Provenance(seen=dataset.seen),
    )
    return Run(project=project, state="finished", checkpoint=checkpoint)


def locked(project, run, *places):
    edited = project
    for place in places:
        edited = edited.with_layer(place, trainable=False)
    return with_locked_weights(edited, project, run.checkpoint.as_trained(run.project))


def test_transfer_keeps_all_but_the_output_for_other_classes():
    source_run = as_if_trained(example("mnist-convnet").project)
    clothes = transfer.adopt(source_run, example("fashion").project)
    assert [stage.layer.kind for stage in kept_stages(clothes)] == ["Conv2D", "Conv2D"]
    with pytest.raises(Problem, match="another kind of input"):
        transfer.adopt(source_run, example("iris").project)


@pytest.mark.parametrize("change", [{"split_seed": 99}, {"test": 0.4}, {"validation": 0.3}])
def test_on_another_split_the_weights_are_scored_only_on_what_they_never_saw(change):
    run = as_if_trained(example("iris").project)
    split_anew = run.project.with_data(**change)
    assert run.can_continue(run.project.with_training(epochs=1)) and not run.can_continue(split_anew)
    dataset = dataset_of(split_anew, run.checkpoint)
    assert not {*dataset.validation, *dataset.test} & set(load(run.project).train)
    assert len(dataset.test) >= 45 and len({*dataset.train, *dataset.validation, *dataset.test}) == 150


@pytest.mark.parametrize("step", [1, 2], ids=["same size", "half the size"])
def test_photos_are_known_again_in_another_folder(step):
    coarse = np.random.default_rng(0).integers(0, 256, (90, 8, 8, 1), np.uint8)
    pixels, rows = coarse.repeat(8, axis=1).repeat(8, axis=2), np.arange(60)

    def project(own, classes):
        images = ImageSet(
            name="a", classes=classes, pixels=own, labels=rows % 2, original=rows, split=rows * 0
        )
        layers = (Conv2D(id=1), GlobalAveragePooling2D(id=2), Dense(id=3, units=1, activation="sigmoid"))
        return replace(own_project(images), layers=layers)

    run = as_if_trained(project(pixels[:60], ("kiwi", "lemon")))
    adopted = transfer.adopt(run, project(pixels[30:, ::step, ::step], ("apple", "pear")))
    dataset = dataset_of(adopted, run.checkpoint)
    assert not {*(30 + dataset.validation), *(30 + dataset.test)} & set(load(run.project).train)


@pytest.fixture(scope="module")
def spiral():
    return trained(example("spiral").project)


@pytest.mark.parametrize(
    "change",
    [
        lambda project: project,
        lambda project: project.with_seed(5),
        lambda project: project.insert(0, Dropout(rate=0)),
        lambda project: project.with_source("xor").back_to(project.source),
    ],
    ids=["as it is", "new split", "a layer above", "other data and back"],
)
def test_a_locked_layer_keeps_its_weights_wherever_the_project_goes(spiral, change, tmp_path):
    project = change(locked(spiral.project, spiral, 0, 1, 2)).with_training(epochs=1)
    project_file.save(tmp_path / "a.layerlab", Work(project))
    again = trained(project_file.load(tmp_path / "a.layerlab").project)
    for name in ("1/kernel", "2/bias", "3/kernel"):
        np.testing.assert_array_equal(again.checkpoint.variables[name], spiral.checkpoint.variables[name])


def test_a_lock_with_no_weights_to_keep_says_so(spiral):
    project = locked(spiral.project, spiral, 0)
    assert not mistakes(project)
    for unfit in (project.with_layer(0, units=7), replace(project, start=None)):
        assert [(mistake.name, mistake.index) for mistake in mistakes(unfit)] == [("locked-at-random", 0)]


def test_cross_validation_repeats_the_training_that_the_locked_layers_had(spiral):
    run = trained(locked(spiral.project, spiral, 0, 1, 2))
    assert scores(run, load(run.project), ["validation"])["validation"].accuracy > 0.95
    assert experiments.cross_validate(run, 10, "CPU", quiet).mean > 0.9


def test_a_replay_on_the_same_samples_makes_the_same_weights():
    """Through a change of rate, a stop inside an epoch, Continue, a lock and a new output layer."""
    project = example("moons").project.with_training(epochs=4, schedule="cosine")
    dataset = load(project)
    trainer = begin(project, dataset, "CPU", None)
    for steps, rate in ((5, 0.001), (9, 0.03), (17, 0.002)):
        trainer.rate = rate
        while trainer.step < steps:
            trainer.advance(steps - trainer.step)
    run = Run(project=project).child(project.with_training(learning_rate=0.01), 0, trainer.checkpoint())
    run = train(run, dataset, "CPU", quiet)
    run = trained(locked(run.project, run, 0))
    run = trained(keeping(run.project.with_layer(2, units=5), run.checkpoint.as_trained(run.project)))
    provenance = run.checkpoint.provenance
    assert [leg.kept for leg in provenance.legs] == [(), (1, 2, 3, 4), (1,), (1, 2)]
    for name, array in replay(run.project, provenance, dataset, "CPU", 0, quiet).variables.items():
        np.testing.assert_array_equal(array, run.checkpoint.variables[name])


def test_weights_from_other_data_are_taken_as_given_in_every_fold(spiral):
    run = trained(transfer.adopt(spiral, example("moons").project.with_training(epochs=1)))
    provenance = run.checkpoint.provenance
    assert (
        len(provenance.legs) == 1
        and provenance.origin.variables["1/kernel"] is spiral.checkpoint.variables["1/kernel"]
    )
    assert len(experiments.cross_validate(run, 3, "CPU", quiet).values) == 3


def test_weights_that_were_not_trained_here_are_not_replaced_by_random_ones():
    with pytest.raises(Problem, match="cannot be repeated"):
        experiments.cross_validate(as_if_trained(example("iris").project), 3, "CPU", quiet)


def test_a_lock_takes_the_weights_on_screen_where_those_to_start_from_do_not_fit(spiral):
    unfit = as_if_trained(example("iris").project).checkpoint.as_trained(example("iris").project)
    project = locked(keeping(spiral.project, unfit), spiral, 0)
    assert project.start.value.variables is spiral.checkpoint.variables and not project.keeps_weights


def test_a_cancelled_cross_validation_goes_on_to_the_same_result():
    project = example("iris").project.with_training(epochs=2)
    run, done = train(Run(project=project), load(project), "CPU", quiet), []

    def cancel_after_two(_share):
        if len(done) == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        experiments.cross_validate(run, 3, "CPU", cancel_after_two, done)
    spread = experiments.cross_validate(run, 3, "CPU", quiet, done)
    assert spread == experiments.cross_validate(run, 3, "CPU", quiet)
    sizes = [len(predictions.rows) for predictions, _score in done]
    assert spread.mean == pytest.approx(np.average(spread.values, weights=sizes))
    assert spread.pooled.count == 100 and not spread.leads
