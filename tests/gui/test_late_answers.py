"""The worker's answers take time, and the user may have moved on. A test fails on any logged error."""

from contextlib import contextmanager

import pytest

from gui.lessons import attempt
from gui.threads.worker import Worker
from tests.gui.test_changing_data import choose_data
from tests.gui.test_lessons import OWN, calm, open_own
from tools.driver import SEVEN

GUESS_A_SEVEN = (
    OWN.partition("setup =")[0]
    + """
setup = { example = "mnist-flat", training.epochs = 1, train = true }
action.tab = "try"
action.draw = [[[25, 20], [75, 20], [45, 85]]]
goal.guess = "7"
"""
)


@contextmanager
def answers_held_back(app, monkeypatch, only=None):
    """Gives the answers so far, which all arrive at the end."""
    held, ask = [], Worker.ask

    def ask_and_hold(worker, owner, slot, weights, question, then, urgent=False):
        def hold(answer):
            held.append(lambda: worker.post(owner, lambda: then(answer)))

        ask(worker, owner, slot, weights, question, hold if only in (None, slot) else then, urgent)

    with monkeypatch.context() as patch:
        patch.setattr(Worker, "ask", ask_and_hold)
        yield held
    for deliver in held:
        deliver()
    app.settle()


@pytest.mark.parametrize("is_left", [False, True])
@pytest.mark.parametrize(
    ("example", "other"),
    [
        ("mnist-flat", "xor"),
        ("spiral", "iris"),
        ("penguins", "breast-cancer"),
        ("linear-regression", "mnist"),
        ("digit-map", "iris"),
        ("towns-invent", "xor"),
        ("towns-country", "xor"),
        ("sunspots", "iris"),
    ],
)
def test_no_page_trips_over_an_answer_about_other_data(app, monkeypatch, example, other, is_left):
    app.open(example, epochs=1)
    trained = app.document.project.with_data(limit=200)
    for page in ("train", "try", "inside"):
        app.document.edit(trained, "back")
        app.tab("code")
        app.settle()
        app.train()
        app.tab("code")
        with answers_held_back(app, monkeypatch) as held:
            app.tab(page)
            if page == "try" and app.all("digit-pad"):
                app.draw(SEVEN)
            app.document.timeline.weights_changed.emit()
            app.settle()
            assert held, page
            if is_left:
                app.tab("code")
            choose_data(app, other)
            app.settle()
        assert app.document.weights is None and not app.lab.notices.current


@pytest.mark.parametrize(
    "move_on", [lambda app: choose_data(app, "xor"), lambda app: app.click("digit-clear")]
)
def test_a_lesson_does_not_judge_an_answer_to_what_is_gone(app, monkeypatch, tmp_path, move_on):
    monkeypatch.setattr(attempt, "_PEN_REST_MS", 0)
    open_own(app, tmp_path, GUESS_A_SEVEN)
    app.tab("try")
    step = app.window.tutor.attempt
    with answers_held_back(app, monkeypatch, only="lesson") as held:
        app.draw(SEVEN)
        app.wait(lambda: held, 10)
        move_on(app)
    calm(app)
    assert not step.evidence().probabilities and not step.passed_with
    assert not step.shortfalls
