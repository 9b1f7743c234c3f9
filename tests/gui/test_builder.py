import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from core.project.checks import blocking
from gui.widgets.dragging import LAYER_MIME
from tools.driver import LEFT

CTRL = Qt.KeyboardModifier.ControlModifier


def kinds(app):
    return [layer.kind for layer in app.document.project.layers]


def cards(app):
    return app.find("layers").cards


def drop(app, what, above):
    mime, stack = QMimeData(), app.find("layers")
    mime.setData(LAYER_MIME, str(what).encode())
    app.pause(0.01)
    at = QPointF(50, cards(app)[above].y())
    stack.dropEvent(QDropEvent(at, Qt.DropAction.MoveAction, mime, LEFT, Qt.KeyboardModifier.NoModifier))


def test_cards_show_shapes_and_counts_and_are_edited_in_place(app):
    app.open("mnist-convnet")
    assert cards(app)[0].heading.shape.text() == "26×26×32"
    assert "34,826 in all, 34,826 trainable" in app.find("totals").text()
    app.click("layer-card")
    app.set("setting-filters", 8)
    assert (cards(app)[0].heading.shape.text(), cards(app)[0].heading.count.text()) == (
        "26×26×8",
        "80 parameters",
    )
    assert not app.all("setting-strides")
    app.click("layer-advanced")
    app.set("setting-padding", "same")
    assert cards(app)[0].heading.shape.text() == "28×28×8"
    app.click("layer-lock")
    assert "27,802 in all, 27,722 trainable" in app.find("totals").text()


def test_dragging_adds_and_reorders_and_all_of_it_can_be_undone(app):
    app.open("mnist-flat")
    before = app.document.project
    drop(app, "Conv2D", above=0)
    drop(app, "Dropout", above=3)
    drop(app, app.document.project.layers[3].id, above=1)
    assert kinds(app) == ["Conv2D", "Dropout", "Flatten", "Dense", "Dense"]
    after = app.document.project
    for _edit in range(3):
        app.click("undo")
    assert app.document.project == before and not app.find("undo").isEnabled()
    for _edit in range(3):
        app.click("redo")
    assert app.document.project == after


def test_the_keyboard_does_everything(app):
    app.open("iris")
    app.click("add-layer")
    QTest.keyClick(app.find("add-Dropout"), Qt.Key.Key_Space)
    assert kinds(app) == ["Dense", "Dropout", "Dense"]
    for key, modifier, expected in (
        (Qt.Key.Key_Up, CTRL, ["Dropout", "Dense", "Dense"]),
        (Qt.Key.Key_D, CTRL, ["Dropout", "Dropout", "Dense", "Dense"]),
        (Qt.Key.Key_Down, Qt.KeyboardModifier.NoModifier, ["Dropout", "Dropout", "Dense", "Dense"]),
        (Qt.Key.Key_Delete, Qt.KeyboardModifier.NoModifier, ["Dropout", "Dropout", "Dense"]),
    ):
        QTest.keyClick(app.window.focusWidget(), key, modifier)
        assert kinds(app) == expected


def test_a_mistake_shows_on_its_card_blocks_training_and_is_fixed_with_a_click(app):
    app.open("xor")
    app.click("add-layer")
    app.click("add-Conv2D")
    assert "needs a picture" in cards(app)[1].mistake.headline.text()
    app.click("train")
    assert app.state == "idle" and app.all("notice")
    app.click("fix", cards(app)[1])
    assert kinds(app) == ["Dense", "Dense"] and not app.all("mistake") and not app.all("notice")


def test_another_dataset_offers_to_refit_the_output(app):
    app.open("xor")
    app.set("dataset", "iris")
    app.click("fix", app.find("notice"))
    assert app.document.project.layers[-1].units == 3 and not blocking(app.document.project)


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("learning_rate", "0,05", 0.05),
        ("learning_rate", "1e-4", 0.0001),
        ("learning_rate", "abc", 0.001),
        ("epochs", "1.000", 1000),
        ("epochs", "0", 1),
    ],
)
def test_numbers_are_taken_as_people_type_them(app, name, typed, value):
    app.open("xor")
    app.set(f"setting-{name}", typed)
    assert getattr(app.document.project.training, name) == value


def test_a_number_still_being_typed_counts_when_train_is_pressed(app):
    app.open("xor")
    box = app.find("setting-epochs")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "3")
    app.train()
    assert len(app.document.run.history) == 3


def test_augmentation_has_a_live_preview(app):
    app.open("mnist-flat")
    app.click("advanced")
    before = app.find("advanced-settings").grab().toImage()
    app.set("setting-rotate", 40)
    assert app.document.project.training.augmentation.rotate == 40
    after = app.find("advanced-settings").grab().toImage()
    lowest = (0, before.height() - 80, before.width(), 80)
    assert before.copy(*lowest) != after.copy(*lowest)


@pytest.mark.parametrize("is_modified", [False, True])
def test_another_example_opens_with_its_cards_closed(app, is_modified):
    app.window.files.opening.open_example("xor")
    app.settle()
    app.click("layer-card")
    if is_modified:
        app.set("setting-units", 3)
    app.open("spiral")
    app.pause(0.01)
    assert len(cards(app)) == 4 and not app.all("setting-units")


def click_through_the_window(app, name):
    """As the system delivers it, so that a popup could take it first."""
    widget = app.find(name)
    QTest.mouseClick(app.window.windowHandle(), LEFT, pos=widget.mapTo(app.window, widget.rect().center()))


def test_the_click_that_closes_advanced_also_counts(app):
    app.open("xor", epochs=2)
    click_through_the_window(app, "advanced")
    click_through_the_window(app, "setting-seed")
    app.find("setting-seed").selectAll()
    QTest.keyClicks(app.find("setting-seed"), "7")
    click_through_the_window(app, "train")
    app.settle()
    assert app.document.run.project.training.seed == 7 and not app.all("advanced-settings")
    for close in (
        lambda: click_through_the_window(app, "advanced"),
        lambda: QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Escape),
        app.window.toggle_sidebar,
    ):
        click_through_the_window(app, "advanced")
        assert app.all("advanced-settings")
        close()
        assert not app.all("advanced-settings")
