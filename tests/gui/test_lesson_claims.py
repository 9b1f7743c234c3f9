"""The later lessons, played through, with a check of what their texts say about the learner’s run."""

import numpy as np
import pytest
from scipy.ndimage import median_filter
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from core.engine.inside import flow
from core.lessons import quantities
from core.lessons.lesson import built_in
from tests.gui.test_lessons import begin, calm, choose, play

slow = pytest.mark.slow


def steps_of(app, name):
    """After each `next`, that step is done, and its run is given."""
    lesson = next(each for each in built_in() if each.name.endswith(name))
    return (app.document.run for _step in play(app, lesson))


def finish(steps):
    assert not list(steps)


def validation_of(app):
    dataset = app.lab.data.dataset
    return dataset.inputs[dataset.validation], dataset.labels[dataset.validation]


def test_every_lesson_after_the_tenth_is_played_here():
    for lesson in built_in()[10:]:
        assert any(name.startswith(f"test_{lesson.name[3:].replace('-', '_')}") for name in globals())


@slow
def test_camera_can_be_finished_without_the_model_or_a_camera(app):
    steps = steps_of(app, "camera")
    assert next(steps).final.train.accuracy == 1
    assert [app.window.tutor.attempt.is_waived for _run in steps] == [True, True, False]


@slow
def test_camera_with_the_model(pretrained, app):
    steps = steps_of(app, "camera")
    assert next(steps).validation.accuracy + 0.3 < next(steps).validation.accuracy
    assert [app.window.tutor.attempt.is_waived for _run in steps] == [False, False]


def test_camera_step_goes_on_when_the_learner_turns_to_the_camera(app):
    tutor = begin(app, 10, 3)
    choose(app, 2)
    app.lab.page_wanted.emit("start")
    app.window.files.opening.teach_with_camera()
    calm(app)
    assert app.find("lesson-task") and not tutor.attempt.passed_with and tutor.answers[3].is_right


def test_gradient_descent(app):
    steps = steps_of(app, "gradient-descent")
    next(steps)
    run, dataset = next(steps), app.lab.data.dataset
    r = np.corrcoef(dataset.inputs[dataset.train, 0], dataset.labels[dataset.train])[0, 1]
    above = np.array([point.train.loss for point in run.history[:8]]) - (1 - r**2)
    assert np.sqrt(above[1:] / above[:-1]) == pytest.approx(0.8, abs=1e-3)
    losses = [point.train.loss for point in next(steps).history]
    assert losses == pytest.approx([losses[0]] * 20, rel=1e-3)
    next(steps)
    app.wait(lambda: app.lab.inside.surface.race)
    plain, *others = app.lab.inside.surface.race.losses[:, -1]
    assert plain > max(others) + 0.05
    next(steps)
    finish(steps)


def test_backpropagation(app):
    steps = steps_of(app, "backpropagation")
    for moment in (("loss", 2), ("backward", 2), ("backward", 1), ("update", 2)):
        next(steps)
        assert app.lab.inside.step.moment == moment
    step = app.find("inside-part-step").step
    assert step.loss_after < step.gradients.loss
    variables = next(steps).checkpoint.variables
    assert [name for name, values in variables.items() if values.any()] == ["2/bias"]
    assert list(app.document.runs)[-2].validation.accuracy > 0.98
    finish(steps)


@slow
def test_features(app):
    steps = steps_of(app, "features")
    weights = np.abs(next(steps).checkpoint.variables["1/kernel"][:, 0])
    assert weights[2:].min() > 5 * weights[:2].max()
    assert len([next(steps) for _step in range(3)]) == 3
    run, (inputs, labels) = next(steps), validation_of(app)
    codes = flow(run.project, run.checkpoint, inputs)[1][4]
    assert LogisticRegression().fit(codes, labels).score(codes, labels) > 0.95
    finish(steps)


@slow
def test_honest_scores(app):
    steps = steps_of(app, "honest-scores")
    assert next(steps).validation.accuracy >= 0.9
    score = next(steps).validation
    assert score.accuracy == pytest.approx(0.5, abs=0.08) and score.groups == 40
    score, dataset = next(steps).validation, app.lab.data.dataset
    assert score.count == 140 and score.accuracy == pytest.approx(0.96, abs=0.015)
    assert score.interval[1] - score.interval[0] > 0.1
    n, p, z = quantities.of_run(app.document.run, None, ())["effective"], score.accuracy, 1.96
    wilson = (n * p + z**2 / 2 - z * np.sqrt(n * p * (1 - p) + z**2 / 4)) / (n + z**2)
    assert score.interval[0] == pytest.approx(wilson, abs=1e-3)
    inputs, labels = dataset.preparation.apply(dataset.inputs), dataset.labels
    linear = LogisticRegression().fit(inputs[dataset.train], labels[dataset.train])
    reference = linear.score(inputs[dataset.validation], labels[dataset.validation])
    assert reference == pytest.approx(score.accuracy, abs=0.02) and score.baseline == pytest.approx(
        2 / 3, abs=0.02
    )
    assert len(list(steps)) == 2 and not app.document.hand_in.looks


@slow
def test_deep_networks(app):
    def fall(run):
        found = quantities.of_run(run, None, {"first_gradient"})
        return found["last_gradient"] / found["first_gradient"]

    plain, _same, residual, _again = steps_of(app, "deep-networks")
    assert plain.validation.loss == pytest.approx(0.69, abs=0.01)
    assert fall(plain) > 1e9 and 0.01 < fall(residual) < 300


@slow
def test_autoencoders(app):
    steps = steps_of(app, "autoencoders")
    narrow, dataset = next(steps), app.lab.data.dataset
    rows = dataset.validation[:2000]
    codes, digits = (
        flow(narrow.project, narrow.checkpoint, dataset.inputs[rows])[1][4],
        dataset.samples.hidden_classes[rows],
    )
    guesses = KNeighborsClassifier(15).fit(codes[:1000], digits[:1000]).predict(codes[1000:])
    assert 0.4 < np.mean(guesses == digits[1000:]) < 0.85
    next(steps)
    assert 0 < next(steps).validation.mse <= narrow.validation.mse / 2
    run, (noisy, clean) = next(steps), validation_of(app)
    filtered = median_filter(noisy[:500], size=(1, 3, 3, 1)) / 255
    assert run.validation.mse < np.square(filtered - clean[:500] / 255).mean()
    finish(steps)


@slow
def test_sequences(app):
    steps = list(steps_of(app, "sequences"))
    one, two, _gru, values, changes = (app.document.runs.numbered(run.number).validation for run in steps)
    assert 0.85 < one.mae / one.baseline < 1 and 0.55 < two.mae / one.mae < 0.75
    assert values.mae > 2 * values.baseline and 0.7 < changes.mae / changes.baseline < 1


@slow
def test_attention(app):
    steps = steps_of(app, "attention")
    assert next(steps).validation.loss == pytest.approx(2.3, abs=0.05)
    assert 1.8 < next(steps).validation.loss < 2
    next(steps)
    assert "None may look ahead" in app.find("inside-caption").text()
    next(steps)
    assert app.find("temperature").value() == 0
    finish(steps)
