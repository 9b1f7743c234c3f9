import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from core.lessons.controls import BUTTONS, CONTROLS, SWITCHES, TABS
from core.lessons.goals import Evidence
from core.lessons.lesson import built_in
from core.lessons.section import say
from core.project.layers import KINDS
from gui.lessons import attempt
from gui.shell.workspace import PAGES
from tests.arithmetic import equal_sides

OWN = """
title = "<b>Mine</b>"
hide = ["setting-batch_size", "page-code", "layer-delete", "setting-limit"]
lock = ["setting-units", "continue", "page-runs", "setting-scaling"]

[[steps]]
title = "One"
text = "<img src='x'> {not a field}"
task = "Untick Centre."
explanation = "Because."
setup = { example = "blobs", training.epochs = 1 }
action.switches.step-centre = false
goal.switches.step-centre = false
"""


def calm(app):
    app.wait(lambda: not app.window.tutor.performer.busy)
    # A run that is taken a step at a time never ends.
    for _round in range(3):
        app.wait(lambda: app.lab.idle or app.state == "paused")
        app.pause(0.005)


def begin(app, lesson, place=0):
    app.lab.page_wanted.emit("lessons")
    app.window.tutor.start(built_in()[lesson], place)
    calm(app)
    return app.window.tutor


def open_own(app, tmp_path, text=OWN):
    path = tmp_path / "own.toml"
    path.write_text(text, "utf-8")
    app.window.files.open(path)
    app.settle()
    calm(app)


def panel_text(app):
    return " ".join(each.text() for each in app.find("lesson-panel").findChildren(QLabel) if each.isVisible())


def ringed(app):
    return {ring.parent().objectName() for ring in app.all("lesson-ring")}


def choose(app, choice):
    QTest.mouseClick(app.all("lesson-choice")[choice], Qt.MouseButton.LeftButton)
    calm(app)


def check_the_maths(app, step):
    """Every line is shown, and every sum in it is right."""
    assert bool(app.all("lesson-maths")) == bool(step.maths.lines)
    if step.maths.lines:
        app.click("lesson-maths")
        app.wait(lambda: len(app.window.tutor.attempt.maths.lines) == len(step.maths.lines), 30)
    for formula in app.all("formula"):
        for left, right in equal_sides(formula.accessibleName()):
            assert left == pytest.approx(right, rel=0.005, abs=0.002), formula.accessibleName()


def play(app, lesson, train_unchanged=False):
    """Yields each step once it is done."""
    tutor = app.window.tutor
    app.click("lessons")
    app.click(f"track-{lesson.track}")
    app.click(f"lesson-{lesson.name}")
    for step in lesson.steps:
        calm(app)
        title, explanation = say(step.title), say(step.explanation).split("\n")[0]
        assert tutor.attempt.step is step and not app.all("lesson-do") and not app.all("lesson-maths")
        choose(app, step.answer)
        assert not tutor.attempt.passed_with, title
        if step.trained and step.action.train:
            assert not step.goal.is_met(Evidence(app.document.project, app.document.run)), title
        is_just_train = step.action.scene.project == step.setup.project and step.action.train
        if train_unchanged and "train" not in step.lock and (step.action.keep_weights or not is_just_train):
            app.train()
            assert not tutor.attempt.passed_with, title
        assert explanation not in panel_text(app) and not app.all("lesson-next")
        if tutor.attempt.lacks_pretrained:
            app.click("lesson-waive")
            calm(app)
            assert "This step was not run" in panel_text(app)
        else:
            app.click("lesson-do")
            calm(app)
            assert tutor.attempt.passed_with, (title, tutor.attempt.shortfalls, app.lab.notices.current)
            check_the_maths(app, step)
        assert not step.action.cross_validate or app.find("cross-validate-outcome").text()
        assert explanation in panel_text(app) and "You were right" in panel_text(app)
        yield step
        app.click("lesson-next")
    calm(app)
    assert "Lesson finished" in panel_text(app)
    assert app.find("lesson-score").text() == f"{len(lesson.steps)} of {len(lesson.steps)}"
    assert tutor.finished == [lesson.name]


@pytest.mark.parametrize("train_unchanged", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("lesson", built_in()[:10], ids=lambda lesson: lesson.name)
def test_each_goal_fails_before_its_action_and_passes_after(app, lesson, train_unchanged, monkeypatch):
    monkeypatch.setattr(attempt, "_PEN_REST_MS", 0)
    assert tuple(play(app, lesson, train_unchanged)) == lesson.steps


def test_a_learner_misses_is_told_why_and_follows_the_rings(app):
    tutor = begin(app, 2, 1)
    assert not ringed(app)
    QTest.keyClick(app.all("lesson-choice")[2], Qt.Key.Key_Return)
    app.train()
    assert not tutor.attempt.passed_with and "should be at least 95.0%" in panel_text(app)
    assert ringed(app) == {"layer-card"}
    for rings in ({"fold"}, {"layer-card"}):
        app.window.toggle_sidebar()
        app.settle()
        assert ringed(app) == rings
        assert ("First press Network" in panel_text(app)) == (rings == {"fold"})
    app.click("layer-card")
    app.settle()
    assert ringed(app) == {"setting-activation"}
    app.set("setting-activation", "relu")
    app.settle()
    assert ringed(app) == {"train"}
    app.train()
    assert "You predicted: No, it needs more layers too The answer: Yes" in panel_text(app)
    assert not ringed(app) and tutor.finished == []


def test_a_step_that_cross_validates_points_to_the_results_tab(app):
    begin(app, 6, 4)
    choose(app, 0)
    assert app.all("lesson-ring", app.find("tabs").tabBar())


@pytest.mark.parametrize(
    ("lesson", "place", "pages"), [(14, 3, ("results", "inside", "code")), (13, 0, ("train",))]
)
def test_tabs_and_scores_are_whole_beside_a_lesson_on_a_small_screen(app, lesson, place, pages):
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    app.window.resize(1008, 720)
    begin(app, lesson, place)
    for page in pages:
        app.tab(page)
        app.settle()
        bar = app.find("tabs").tabBar()
        assert bar.width() >= bar.sizeHint().width()
        assert not app.find(f"page-{page}").horizontalScrollBar().maximum()
        readouts = [readout for curves in app.all("curves") for readout in curves.readouts]
        assert not any(line.shown_text().endswith("…") for line in (*readouts, *app.all("inside-status")))


def test_controls_are_held_even_if_built_later_and_all_given_back(app, tmp_path):
    open_own(app, tmp_path)
    tabs = app.find("tabs")
    assert not tabs.isTabVisible(PAGES.index("code")) and not tabs.isTabEnabled(PAGES.index("runs"))
    app.click("layer-card")
    app.tab("data")
    app.train()
    app.tab("data")
    app.settle()
    assert app.lab.training.can_continue
    locked = [app.find(name) for name in ("setting-units", "continue", "setting-scaling")]
    assert not any(widget.isEnabled() for widget in locked)
    assert not app.all("setting-batch_size") and not app.all("layer-delete")
    app.window.findChild(QWidget, "step-centre").click()
    app.find("lesson-next")
    app.click("lesson-close")
    assert all(widget.isEnabled() for widget in locked) and not app.all("lesson-panel")
    assert app.all("setting-batch_size") and app.all("layer-delete")
    assert all(tabs.isTabVisible(index) and tabs.isTabEnabled(index) for index in range(len(PAGES)))
    assert app.window.findChild(QWidget, "step-centre").isChecked()
    # The Data tab itself hides this one for generated points.
    assert not app.all("setting-limit")


def test_a_control_that_its_panel_disabled_meanwhile_stays_disabled(app, tmp_path):
    open_own(app, tmp_path)
    app.train()
    app.click("reset")
    app.click("lesson-close")
    assert not app.find("continue").isEnabled()


@pytest.mark.parametrize("restraint", ["hide", "lock"])
def test_no_panel_gives_back_a_control_that_a_lesson_holds(app, tmp_path, restraint):
    names = [name for name in CONTROLS if not name.startswith("page-") and not name.endswith("-step")]
    open_own(app, tmp_path, f'title = "All"\n{restraint} = {names}\n' + OWN[OWN.index("[[steps]]") :])
    training, document = app.lab.training, app.document
    for change in (
        lambda: app.window.findChild(QWidget, "layer-card").commanded.emit(
            document.project.layers[0].id, "toggle"
        ),
        lambda: app.tab("data"),
        training.start,
        lambda: app.tab("results"),
        lambda: app.lab.experiments.cross_validate(document.run),
        lambda: document.edit(document.project.with_training(optimizer="AdamW"), "optimizer"),
        lambda: document.edit(document.project.with_source("xor"), ""),
        lambda: document.edit(document.project.with_source("mnist"), ""),
        app.window.toggle_presentation,
    ):
        change()
        app.settle()
        for name in names:
            for control in app.window.findChildren(QWidget, name):
                held = control.parentWidget() if name.startswith("setting-") else control
                assert held.isHidden() if restraint == "hide" else not held.isEnabled(), name


def test_every_name_that_a_lesson_may_use_is_in_the_window(app):
    assert TABS == PAGES
    app.open("blobs")
    for page in ("data", "results", "inside"):
        app.tab(page)
    for kind in KINDS:
        app.window.findChild(QWidget, f"add-{kind}").click()
    missing = {*CONTROLS, *SWITCHES, *BUTTONS}
    for card in app.window.findChildren(QWidget, "layer-card"):
        card.commanded.emit(card.layer.id, "toggle")
        missing -= {widget.objectName() for widget in app.window.findChildren(QWidget)}
    for other in ("towns-invent", "towns-country", "sunspots", "denoiser"):
        app.open(other)
        for page in ("try", "data"):
            app.tab(page)
        missing -= {widget.objectName() for widget in app.window.findChildren(QWidget)}
    assert not missing


def test_a_teachers_text_is_plain_and_a_mistake_leaves_the_lesson_open(app, tmp_path):
    open_own(app, tmp_path)
    assert "<img src='x'> {not a field}" in panel_text(app)
    labels = [each for each in app.find("lesson-panel").findChildren(QLabel) if each.text()]
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    open_own(app, tmp_path, OWN.replace("epochs", "epocs"))
    assert "Step 1, “setup.training.epocs”" in app.lab.notices.current.cause
    assert "Untick Centre." in panel_text(app)


def test_starting_a_lesson_loses_no_work(app, tmp_path, monkeypatch):
    app.open("moons", epochs=7)
    mine = app.document.project
    tutor = begin(app, 0)
    app.click("lesson-list")
    app.document.undo()
    assert app.document.project == mine
    app.window.files.saving.save_to(tmp_path / "mine.layerlab")
    app.settle()
    app.document.edit(mine.with_training(epochs=8), "epochs")
    monkeypatch.setattr(app.window.files.dialogs, "ask", lambda *_question: None)
    begin(app, 0)
    assert tutor.lesson is None and app.document.project.training.epochs == 8
    monkeypatch.setattr(app.window.files.dialogs, "ask", lambda *_question: 0)
    begin(app, 0)
    assert tutor.lesson is built_in()[0] and app.document.path is None
    app.window.files.open(tmp_path / "mine.layerlab")
    app.settle()
    assert app.document.project.training.epochs == 8


def test_a_lesson_outlasts_a_change_of_theme(app):
    begin(app, 0)
    app.click("lesson-choice")
    app.window.prefer("theme", "dark")
    app.pause(0.01)
    app.settle()
    assert "You predicted: After every point" in panel_text(app)
    assert not app.find("dataset").isEnabled() and app.all("lesson-ring", app.find("tabs").tabBar())


def test_the_keyboard_alone_plays_a_step(app):
    app.click("lessons")
    for name in ("lesson-01-neuron", "lesson-choice", "lesson-do", "lesson-next"):
        calm(app)
        for _press in range(5):
            if QApplication.focusWidget().objectName() != name:
                QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert QApplication.focusWidget().objectName() == name
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    calm(app)
    assert app.window.tutor.place == 1


def test_the_first_step_neither_invites_nor_lets_train_spoil_its_walk_through(app):
    begin(app, 0)
    assert app.find("run-status").text() == "Ready." and not app.find("train").isEnabled()
    begin(app, 0, 1)
    assert app.find("train").isEnabled()
    app.window.tutor.leave()
    app.wait(lambda: app.find("run-status").text() == "Ready. Press Train.")
