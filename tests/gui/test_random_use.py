import pytest

from tools.monkey import Monkey


@pytest.mark.parametrize("count", [80, pytest.param(250, marks=pytest.mark.slow)])
def test_random_actions_leave_a_window_that_still_trains(app, tmp_path, answer, count):
    """The `launch` fixture also fails it on any logged error."""
    Monkey(app, seed=1, folder=tmp_path).play(count)
    answer(button="Don’t save")
    app.window.prefer("language", "en")
    app.pause(0.1)
    app.lab.training.set_pace(0.0)  # It may have been left at two minutes a run.
    app.open("xor", epochs=2)
    app.train()
    assert app.state == "finished"
