import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from gui.widgets.curve_axes import linear_span, log_span, log_ticks, values_to_show, zoomed

EPOCHS = np.arange(1.0, 31)


@pytest.mark.parametrize("seed", range(30))
def test_the_axes_hold_everything_after_the_first_drop(seed):
    rng = np.random.default_rng(seed)
    is_share = seed % 2 == 0
    values = rng.uniform(size=30) ** rng.uniform(0, 4) * (1 if is_share else 10 ** rng.uniform(-9, 9))
    values[rng.integers(30)] = rng.choice([0, np.nan, values[0]])
    shown = values_to_show([np.column_stack([EPOCHS, values])], (0, 30), True, None)
    low, high = linear_span(shown, is_share)
    assert low <= np.nanmin(values[2:]) <= np.nanmax(values[2:]) <= high and (high <= 1 or not is_share)
    low, high = log_span(shown)
    assert 10**low <= shown[shown > 0].min() and shown.max() <= 10**high * (1 + 1e-9)
    assert 2 <= len(log_ticks((low, high), 4)) <= 4


def test_a_late_rise_fills_the_chart_unless_the_drop_is_asked_for_or_was_kept():
    loss = [np.column_stack([EPOCHS, 0.08 + 0.002 * EPOCHS + 40 * np.exp(-3 * EPOCHS)])]
    low, high = linear_span(values_to_show(loss, (0, 30), True, None), False)
    assert (loss[0][-1, 1] - loss[0][:, 1].min()) / (high - low) > 0.5
    assert values_to_show(loss, (0, 30), False, None).max() > 2
    assert values_to_show(loss, (0, 30), True, 1).max() > 2


def test_zooming_holds_the_pointer_in_place_and_stays_within_the_run():
    assert zoomed((0, 100), 4, 40, 100) == (30, 55)
    assert zoomed((90, 100), 0.5, 90, 100) == (80, 100)
    assert zoomed((30, 55), 0.1, 40, 100) is None


def test_the_log_scale_and_the_wheel_change_the_picture_and_not_the_numbers(app):
    app.open("circles-features", epochs=20)
    app.train()
    curves, losses = app.find("curves"), [point.validation.loss for point in app.document.run.history]
    chart, readout = curves.loss, curves.readouts[0].text()
    curves.log_scale.trigger()
    np.testing.assert_allclose(10 ** chart.validation.getData()[1], losses, rtol=1e-4)
    ticks = chart.up.tickValues(*chart.viewRange()[1], 200)[0][1]
    np.testing.assert_allclose(
        [float(text) for text in chart.up.tickStrings(ticks, 1, 1)], np.power(10, ticks)
    )
    at, plain = QPointF(chart.rect().center()), Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        at, at, QPoint(), QPoint(0, 480), Qt.MouseButton.NoButton, plain, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(chart.viewport(), wheel)
    first, last = chart.viewRange()[0]
    assert 0 < first < last < 20 and curves.metric_chart.viewRange()[0] == [first, last]
    app.window.prefer("theme", "dark")
    app.wait(lambda: not isValid(curves))
    curves = app.find("curves")
    chart = curves.loss
    assert chart.viewRange()[0] == [first, last] and curves.log_scale.isChecked()
    app.find("curve-axes").menu().actions()[-1].trigger()
    assert chart.viewRange()[0] == [0, 20] and curves.readouts[0].text() == readout
    assert curves.metric_chart.up.tickStrings([0.975, 1.0], 1, 0.025) == ["97.5%", "100%"]
