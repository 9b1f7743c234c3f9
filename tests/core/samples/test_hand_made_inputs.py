import runpy

import keras
import msgspec
import numpy as np
import pytest

from core.data.hand_made import HAND_MADE
from core.data.sources.plane import PatternPoints
from core.engine.predictor import Predictor
from core.export.exporting import export
from core.files.keras.model_import import import_model
from core.inside.look import look_at
from core.jobs.transfer import adopt, starting_checkpoint
from core.project.examples import example
from core.project.project import Project
from core.runs.differences import differences
from core.samples.dataset import load
from core.samples.input_kinds import input_kind
from tests.core.export.test_exporting import finished

CIRCLES = example("circles").project.with_training(epochs=2)
EVERY = CIRCLES.with_data(inputs=tuple(HAND_MADE), scaling="standard")
SQUARES = CIRCLES.with_data(inputs=("x1^2", "x2^2"), scaling="min-max")


def by_hand(points):
    a, b = points.astype(float).T
    return np.column_stack([a, b, a * a, b * b, a * b, np.sin(a), np.sin(b)])


@pytest.mark.parametrize("seed", range(8))
def test_any_choice_keeps_the_samples_and_is_scaled_on_the_training_part(seed):
    rng = np.random.default_rng(seed)
    chosen = rng.permutation(7)[: rng.integers(1, 8)]
    names = tuple(list(HAND_MADE)[place] for place in chosen)
    painted = CIRCLES.with_data(painted=((0.1, 0.2, 1), (1.0, -1.0, 0)), scaling="standard")
    plain, made = load(painted), load(painted.with_data(inputs=names))
    for split in ("train", "validation", "test"):
        np.testing.assert_array_equal(plain.inputs[plain.rows(split)], made.inputs[made.rows(split)])
    np.testing.assert_array_equal(made.identity.is_seen(plain.seen), plain.identity.is_seen(plain.seen))
    wanted = by_hand(plain.inputs)[:, np.sort(chosen)]
    wanted = (wanted - wanted[plain.train].mean(axis=0)) / wanted[plain.train].std(axis=0)
    np.testing.assert_allclose(made.preparation.apply(made.inputs), wanted, atol=1e-4)


@pytest.mark.parametrize("inputs", [[], ["x3"]])
def test_a_file_cannot_choose_no_input_or_an_unknown_one(inputs):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"name": "xor", "inputs": inputs}, PatternPoints)


def test_inside_and_a_file_of_points_take_x1_and_x2(tmp_path):
    run = finished(EVERY.with_data(scaling="none"))
    (tmp_path / "points.csv").write_text("x1,x2\n0.5,-2\n")
    (point,), _notes = input_kind(EVERY).read(run.project, tmp_path / "points.csv")
    look = look_at(run.project, run.checkpoint, point)
    np.testing.assert_allclose(look.outputs[0], by_hand(np.array([[0.5, -2]]))[0], atol=1e-6)
    assert look.shape(0) == (7,) and look.source.input_names[2] == "x₁²"


@pytest.mark.parametrize("project", [EVERY, SQUARES], ids=["every", "squares"])
def test_exports_answer_for_x1_and_x2_and_come_back_whole(project, tmp_path):
    run, point = finished(project), np.array([[0.3, -0.8]], np.float32)
    wanted = Predictor(run.project, run.checkpoint).predict(point)
    for to, name in (("keras", "a.keras"), ("h5", "b.h5"), ("weights", "c.weights.h5")):
        files = export(project, run, to, tmp_path / name)
        back, imported = import_model(files[0], Project())
        assert back.source == project.source
        np.testing.assert_allclose(Predictor(back, imported.checkpoint).predict(point), wanted, atol=1e-6)
        if to != "weights":
            answer = runpy.run_path(str(files[1]))["predict"]({"x1": 0.3, "x2": -0.8})
            assert answer["B"] == pytest.approx(wanted[0, 0], abs=1e-5)
    assert (
        import_model(export(project, None, "json", tmp_path / "d.json")[0], Project())[0].source
        == back.source
    )


@pytest.mark.parametrize("keeps_weights", [False, True])
def test_the_script_makes_the_same_inputs(keeps_weights, tmp_path):
    project = adopt(finished(EVERY), EVERY.with_data(noise=0.2)) if keeps_weights else EVERY
    path = export(project, None, "python", tmp_path / "lesson.py")[0]
    variables = {"__file__": str(path)}
    exec(path.read_text("utf-8").partition("history = ")[0], variables)
    data = load(project)
    preparation = (starting_checkpoint(project, data) or data).preparation
    np.testing.assert_allclose(variables["x_test"], preparation.apply(data.inputs[data.test]), atol=1e-4)
    assert isinstance(variables["model"], keras.Sequential) and variables["model"].input_shape == (None, 7)


def test_kept_weights_never_bring_their_own_choice_of_inputs():
    run = finished(CIRCLES)
    assert not run.can_continue(SQUARES)
    start = starting_checkpoint(adopt(run, SQUARES), load(SQUARES))
    assert start.preparation == load(SQUARES).preparation and not start.provenance.legs
    assert "x₁, x₂ → x₁², x₂²" in differences(CIRCLES, SQUARES)
