"""A lesson's score, handing it in, and its maths."""

from PySide6.QtTest import QTest

from core.files import project_file
from core.lessons.lesson import built_in
from tests.gui.test_lessons import OWN, begin, calm, choose, open_own, panel_text

ASKING = OWN.replace("task =", 'question = "Which?"\nchoices = ["a", "b"]\nanswer = 1\ntask =')


def recorded(hand_in):
    return {
        each.name: [(answer.step, answer.is_right) for answer in each.answers] for each in hand_in.lessons
    }


def test_first_answers_outlast_steps_redoing_saving_languages_and_the_next_lesson(app, answer, tmp_path):
    tutor = begin(app, 0)
    choose(app, 0)
    app.click("lesson-skip")
    calm(app)
    choose(app, 1)
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    begin(app, 0)
    choose(app, 2)
    app.window.prefer("language", "en")
    app.pause(0.01)
    tutor.move(9)
    assert app.find("lesson-score").text() == "1 of 4"
    QTest.keyClicks(app.find("lesson-student"), "Ana Souza")
    answer(file=tmp_path / "ana.layerlab")
    app.click("lesson-hand-in")
    app.settle()
    assert "Saved as “ana.layerlab”" in panel_text(app)
    saved = project_file.load(tmp_path / "ana.layerlab").hand_in
    assert saved.student == "Ana Souza" and saved.lessons[0].answers[0].answer == "After every point"
    assert recorded(saved) == {"01-neuron": [(1, False), (2, True)]} and saved.lessons[0].questions == 4

    app.click("lesson-following")
    calm(app)
    choose(app, built_in()[1].steps[0].answer)
    assert app.document.path is None and app.document.hand_in.student == "Ana Souza"
    assert recorded(app.document.hand_in) == recorded(saved) | {"02-regression": [(1, True)]}

    # The next learner at this computer begins with nothing.
    app.click("lesson-close")
    answer(button="Don’t save")
    app.window.files.opening.new()
    assert not app.document.hand_in.lessons and not app.document.hand_in.student


def test_two_lessons_of_one_file_name_and_a_rewritten_question_are_kept_apart(app, tmp_path):
    for text, choice in (
        (ASKING, 1),
        (ASKING.replace("Which?", "And now?"), 0),
        (ASKING.replace("Mine", "B"), 1),
    ):
        open_own(app, tmp_path, text)
        choose(app, choice)
    given = [
        (each.title, [a.question for a in each.answers], each.right) for each in app.document.hand_in.lessons
    ]
    assert given == [("<b>Mine</b>", ["And now?"], 1), ("<b>B</b>", ["Which?"], 0)]


def test_the_learner_steps_through_the_perceptron_rule_and_the_banner_follows(app):
    tutor = begin(app, 0)
    assert app.find("coach").cause.text() == "Make your prediction in the lesson first."
    choose(app, 2)
    assert "Next point" in app.find("coach").cause.text()
    app.tab("inside")
    app.settle()
    weights = []
    for point in range(1, 8):
        assert not tutor.attempt.passed_with and app.all("lesson-ring", app.find("perceptron-next"))
        app.click("perceptron-next")
        app.wait(lambda point=point: app.find("inside-part-perceptron").turn.index == point)
        weights.append(app.find("inside-part-perceptron").turn.update.weights.round(4).tolist())
    app.wait(lambda: tutor.attempt.passed_with)
    assert app.find("inside-part-perceptron").turn.wrong
    changed = [point for point in range(2, 8) if weights[point - 1] != weights[point - 2]]
    assert weights[0] == [0, 0] and changed == [4, 6]
    app.click("lesson-close")
    app.tab("train")
    assert "lesson" not in app.find("coach").cause.text()


def test_results_follow_a_run_that_was_off_screen_for_a_moment(app):
    """As between two steps. Its weights set off for the disk meanwhile."""
    app.open("iris", epochs=1)
    app.train()
    app.tab("results")
    app.settle()
    app.document.edit(app.document.project.with_training(epochs=20, learning_rate=0.02), "")
    app.train()
    run = app.document.run
    app.document.runs.show(None)
    app.document.runs.show(run)
    app.tab("results")
    app.settle()
    assert app.document.run.checkpoint is run.checkpoint
    assert f"{run.validation.loss:.4f}" in app.find("score-facts").text()


def test_formulas_get_no_numbers_from_a_network_that_they_were_not_written_for(app):
    tutor = begin(app, 2, 1)
    choose(app, 0)
    app.document.edit(app.document.project.with_layer(0, activation="relu", units=12), "")
    app.train()
    app.click("lesson-maths")
    app.settle()
    assert tutor.attempt.passed_with and len(app.all("formula")) == 3
