"""Losses share a chart only when they measure the same thing."""

import pytest
from msgspec.structs import replace

from core.project.layers import Dense
from gui.widgets.curves import Curves


def of_values(project):
    return project.with_data(source=replace(project.source, learns="values"))


def with_two_outputs(project):
    return replace(project, layers=(*project.layers[:-1], Dense(id=99, units=2, activation="softmax")))


def overlaid_points(chart):
    return [0 if curve.xData is None else len(curve.xData) for curve in chart._others]


@pytest.mark.parametrize(
    ("example", "change", "is_same_loss"),
    [
        ("co2", of_values, False),
        ("co2", lambda project: project.with_training(loss="mean_absolute_error"), False),
        ("iris", lambda project: project.with_training(class_weights=True), False),
        ("iris", lambda project: project.with_training(loss="mean_squared_error"), False),
        ("iris", lambda project: project.with_training(loss="categorical_crossentropy", seed=5), True),
        ("xor", with_two_outputs, True),
    ],
)
def test_a_run_with_another_kind_of_loss_is_overlaid_on_the_score_alone(app, example, change, is_same_loss):
    app.open(example, epochs=3, patience=0)
    app.train()
    app.document.runs.overlay([app.document.run])
    app.document.edit(change(app.document.project), "change")
    app.train()
    assert [run.state for run in app.document.runs] == ["finished", "finished"]
    curves = app.find("curves")
    (scores,) = overlaid_points(curves.metric_chart)
    assert scores >= 3 and overlaid_points(curves.loss) == [scores if is_same_loss else 0]

    app.tab("runs")
    app.settle()
    assert ("different things" in app.find("differences").text()) != is_same_loss
    for compared in filter(Curves.isVisible, app.window.findChildren(Curves)):
        assert [count > 0 for count in overlaid_points(compared.loss)] == [is_same_loss, True]
