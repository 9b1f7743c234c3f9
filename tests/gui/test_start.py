"""The start page."""

from PySide6.QtWidgets import QAbstractButton, QLabel

from core.project.examples import example, examples, families
from gui.widgets.example_card import ExampleCard
from gui.widgets.thumbnail import Thumbnail


def test_every_example_is_offered_once_on_cards_that_all_differ(app):
    start = app.find("start")
    names = [each.objectName() for each in start.findChildren(QAbstractButton)]
    offered = [name.removeprefix("example-") for name in names if name.startswith("example-")]
    assert sorted(offered) == sorted(["drawn-classes", *(each.name for each in examples())])
    cards = start.findChildren(ExampleCard)
    assert len({card.accessibleName() for card in cards}) == len(cards) == len(families()) + 1
    corners = [card.findChild(Thumbnail).grab().toImage().copy(0, 0, 72, 72) for card in cards]
    assert all(corners.count(corner) == 1 for corner in corners)
    assert not {label.text() for label in start.findChildren(QLabel)} & set(offered)


def test_a_card_opens_its_example_and_lists_its_variants(app):
    app.click("variants-iris")
    app.click("example-iris-wider")
    assert app.document.project.layers == example("iris-wider").project.layers
    assert not app.all("variants") and app.all("workspace")
    app.click("home")
    app.click("example-digits")
    assert app.document.project.layers == example("digits").project.layers


def test_building_from_nothing_starts_with_no_layers(app):
    app.click("door-new")
    assert app.all("workspace") and not app.document.project.layers
