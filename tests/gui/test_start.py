"""The start page."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea

from core.data.sources import SOURCES
from core.i18n import LANGUAGES
from core.project.examples import example, examples, families
from gui.widgets.example_card import ExampleCard
from gui.widgets.thumbnail import Thumbnail
from tests.gui.clipping import lacks_room


def test_every_example_is_offered_once_on_cards_that_all_differ(app):
    start = app.find("start")
    names = [each.objectName() for each in start.findChildren(QAbstractButton)]
    offered = [name.removeprefix("example-") for name in names if name.startswith("example-")]
    assert sorted(offered) == sorted(["drawn-classes", *(each.name for each in examples())])
    cards = start.findChildren(ExampleCard)
    assert len({card.accessibleName() for card in cards}) == len(cards) == len(families()) + 1
    corners = [card.findChild(Thumbnail).grab().toImage() for card in cards]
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


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_whole_page_fits_a_laptop_and_the_sidebar_has_room_for_every_name(app, language):
    app.window.prefer("language", language)
    app.pause(0.05)
    assert app.find("start").findChild(QScrollArea).verticalScrollBar().maximum() == 0
    app.click("door-text")
    assert app.document.example.name == "towns-invent"
    choice = app.find("dataset")
    for place in range(choice.count()):
        choice.setCurrentIndex(place)
        assert not lacks_room(choice), choice.currentText()


def test_the_datasets_stand_under_headings_that_the_keys_skip(app, tmp_path):
    (tmp_path / "mine.csv").write_text("x,class\n" + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(40)))
    app.window.files.open(tmp_path / "mine.csv")
    app.settle()
    choice, under = app.find("dataset"), {}
    for place in range(choice.count()):
        if choice.itemData(place) is None:
            heading = choice.itemText(place)
        else:
            under[choice.itemData(place)] = heading
    headings = [under[name] for name in ("mnist", "xor", "iris", "co2", "imported")]
    assert headings == ["PICTURES", "POINTS ON A PLANE", "TABLES", "TEXT AND TIME", "MY DATA"]
    assert set(under) >= {name for name, source in SOURCES.items() if not source.uses_drawings}
    QTest.keyClick(choice, Qt.Key.Key_Up)
    assert under[app.document.project.source.name] == "TEXT AND TIME"
