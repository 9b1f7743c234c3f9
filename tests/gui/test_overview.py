"""The whole network, drawn large while the user builds."""

import itertools
import random
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QPushButton

from core.project.checks import blocking
from core.project.layers import (
    KINDS,
    Activation,
    BatchNormalization,
    Conv2D,
    ConvBlock,
    Dense,
    Dropout,
    Flatten,
    MaxPooling2D,
    Residual,
)
from core.project.project import MOST_LAYERS, Project
from gui.lessons.controls import WindowControls
from gui.style import theme
from gui.widgets.diagram.layout import lay_out
from gui.widgets.diagram.nodes import nodes_of
from gui.widgets.dragging import LAYER_MIME
from gui.widgets.fold import folds_of
from tools.driver import LEFT

STEP = [Conv2D(padding="same", activation="linear"), BatchNormalization(), Activation(), MaxPooling2D()]
TWENTY = [*STEP * 4, Flatten(), Dense(), Dropout(), Dense(units=10, activation="softmax")]


def network(layers, project=None):
    project = project or Project().with_source("mnist")
    return replace(project, layers=tuple(replace(layer, id=id) for id, layer in enumerate(layers, 1)))


def kinds(app):
    return [layer.kind for layer in app.document.project.layers]


def box(app, node):
    app.pause(0.01)
    diagram = app.find("diagram")
    return diagram.box_of(diagram.drawn.cells[node])


def click_node(app, node):
    QTest.mouseClick(app.find("diagram"), LEFT, pos=box(app, node).center())


def drop(app, what, at):
    mime = QMimeData()
    mime.setData(LAYER_MIME, str(what).encode())
    event = QDropEvent(QPointF(at), Qt.DropAction.MoveAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    app.find("diagram").dropEvent(event)


def is_building(app):
    assert bool(app.all("diagram")) != bool(app.all(f"page-{app.window.workspace.page}"))
    return bool(app.all("diagram"))


def test_building_takes_the_room_and_a_tab_or_training_takes_it_back(app):
    app.open("xor", epochs=2)
    ways_in = ("layer-card", "add-layer", "show-network", "layer-card", "add-layer", "layer-card")
    ways_out = (
        lambda: app.tab("train"),
        lambda: app.click("done-building"),
        lambda: app.click("show-network"),
        lambda: app.train(),
        lambda: app.train("continue"),
        lambda: app.tab("data"),
    )
    for way_in, way_out in zip(ways_in, ways_out, strict=True):
        app.click(way_in)
        assert is_building(app)
        way_out()
        assert not is_building(app) and not app.find("add-layer").isChecked()
    app.tab("code")
    app.click("layer-card")
    assert not is_building(app)


def test_an_empty_or_faulty_network_keeps_the_room(app):
    app.window.files.opening.new()
    app.click("add-Flatten")
    app.click("train")
    assert is_building(app)
    click_node(app, -1)
    assert kinds(app) == ["Flatten", "Dense"] and not blocking(app.document.project)


def test_no_output_is_offered_where_there_is_no_room_for_one():
    assert nodes_of(network([Dropout()] * 3))[-1].is_offer
    assert not nodes_of(network([Dropout()] * MOST_LAYERS))[-1].is_offer


@pytest.mark.parametrize(
    ("presenting", "size", "least_type"), [(False, (1366, 768), 12), (True, (1024, 768), 9)]
)
def test_twenty_layers_are_seen_with_a_card_and_the_palette_open(app, presenting, size, least_type):
    app.open("mnist-flat")
    app.document.edit(network(TWENTY, app.document.project), "")
    app.click("add-layer")
    click_node(app, 13)
    # The window is built anew for this, and must come back as it was.
    app.window.presenting = presenting
    app.window.prefer("language", "pt_BR")
    app.pause(0.05)
    app.window.resize(*size)
    app.pause(0.1)
    app.wait(lambda: len(app.find("layers").cards) == 20)
    diagram, card = app.find("diagram"), app.find("layers").cards[12]
    app.wait(lambda: card.heading.visibleRegion().boundingRect() == card.heading.rect(), 10)
    assert app.window.size().toTuple() == size and app.all("add-Dense")
    assert all(diagram.visibleRegion().boundingRect().contains(box(app, node)) for node in range(21))
    assert theme.px(12) * diagram.drawn.zoom >= least_type
    assert app.all("setting-filters", card)


def test_the_diagram_and_the_cards_share_selection_and_mistakes(app):
    app.open("spiral")
    app.click("show-network")
    click_node(app, 2)
    app.set("setting-units", 7)
    assert [cell.node.shape for cell in app.find("diagram").drawn.cells] == [(2,), (100,), (7,), (100,), (1,)]

    def edge(node):
        return (
            app.find("diagram").grab().toImage().pixelColor(box(app, node).center().x(), box(app, node).top())
        )

    outlined, plain = edge(2), edge(3)
    app.find("layers").cards[1].setFocus()
    QTest.keyClick(app.find("layers").cards[1], Qt.Key.Key_Right)
    assert (edge(2), edge(3)) == (plain, outlined) and plain != outlined
    app.click("add-layer")
    app.click("add-Conv2D")
    marked = [bool(cell.node.mistake) for cell in app.find("diagram").drawn.cells[1:]]
    assert marked == [bool(app.all("mistake", card)) for card in app.find("layers").cards] and any(marked)
    inside = box(app, 4).bottomLeft() + QPoint(8, -8)
    assert app.find("diagram").grab().toImage().pixelColor(inside).name() == theme.now.bad_soft


def test_layers_are_dropped_between_the_nodes_of_any_line(app):
    app.open("mnist-flat")
    app.document.edit(network(TWENTY, app.document.project), "")
    app.click("show-network")
    for node in range(21):
        drop(app, "LeakyReLU", box(app, node).center() + QPoint(10, 0))
        assert kinds(app).index("LeakyReLU") == node
        app.document.undo()
    drop(app, 19, box(app, 1).center() - QPoint(10, 0))
    assert kinds(app)[:2] == ["Dropout", "Conv2D"]


def test_the_palette_offers_every_kind_and_first_what_suits_the_data(app):
    for example, first, last in (("mnist-flat", "Conv2D", "Positions"), ("iris", "Dense", "Positions")):
        app.open(example)
        app.click("add-layer")
        app.pause(0.01)
        chips = sorted(app.find("palette").findChildren(QPushButton), key=lambda chip: (chip.y(), chip.x()))
        assert sorted(chip.text() for chip in chips) == sorted(KINDS) and chips[0].text() == first
        assert app.find(f"add-{last}").y() == chips[-1].y()


def test_a_lesson_holds_the_palette_and_the_diagram_and_points_at_a_covered_tab(app):
    app.open("xor")
    controls, nothing = WindowControls(app.window), frozenset()
    app.click("add-layer")
    for hide, lock in (({"add-layer"}, nothing), (nothing, {"add-layer"}), (nothing, {"network-step"})):
        controls.restrain(frozenset(hide), frozenset(lock))
        assert not app.all("add-Dense") and app.find("diagram").isEnabled() == ("network-step" not in lock)
        controls.restrain(nothing, nothing)
        assert app.all("add-Dense") and app.find("diagram").isEnabled()
    controls.restrain(frozenset({"add-Dropout"}), frozenset({"add-Dense"}))
    app.window.resize(1100, 700)
    app.pause(0.01)
    assert not app.all("add-Dropout") and not app.find("add-Dense").isEnabled()
    controls.point_at([("page-train", None)])
    assert controls.tab == "" and app.all("lesson-ring", app.find("tabs").tabBar())


def test_any_network_fits_any_room_without_overlap_and_to_scale(qapp):
    rng = random.Random(0)
    for _case in range(25):
        layers = [rng.choice(list(KINDS.values()))() for _layer in range(rng.choice([0, 3, 20, MOST_LAYERS]))]
        layers.sort(key=lambda layer: not layer.needs_picture)
        room = QSizeF(rng.randint(150, 1800), rng.randint(120, 900))
        drawn = lay_out(nodes_of(network(layers)), room)
        page = QRectF(QPointF(), room / drawn.zoom)
        assert all(page.contains(cell.box) and cell.box.contains(cell.tensor) for cell in drawn.cells)
        boxes = [cell.box.adjusted(0, 0, -0.01, -0.01) for cell in drawn.cells]
        assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))
    drawn = lay_out(nodes_of(network([Conv2D(filters=1, padding="same"), MaxPooling2D()])), QSizeF(900, 500))
    assert drawn.cells[1].tensor.size() == 2 * drawn.cells[2].tensor.size()


@pytest.mark.parametrize(
    ("layers", "text"),
    [
        ([ConvBlock()], "Conv2D → BatchNorm → ReLU → MaxPool"),
        ([Flatten(), Residual()], "Dense → ReLU → Dense → + skip → ReLU"),
        (
            [Residual(units=8, depth=1, skip="projection", last_activation="before")],
            "Conv2D → ReLU → + skip · Conv2D",
        ),
        # Its shapes do not add up, and the skip is what the user needs to see.
        ([Residual(units=8, depth=1)], "Conv2D → + skip → ReLU"),
    ],
)
def test_a_block_shows_what_it_folds(layers, text):
    assert folds_of(network(layers))[-1].text == text


def test_a_block_is_drawn_alike_in_the_diagram_and_on_its_card(app):
    app.open("xor")
    app.click("add-layer")
    app.click("add-Residual")
    click_node(app, 2)
    app.set("setting-depth", 3)
    fold = app.find("diagram").drawn.cells[2].node.fold
    assert fold == app.find("folded-layers").fold and fold.text.count("Dense") == 3


def test_the_drawing_is_exported_in_place_of_the_page_that_it_covers(app, answer, tmp_path):
    app.open("xor")
    app.click("show-network")
    menu = next(menu for menu in app.window.findChildren(QMenu) if menu.title().replace("&", "") == "Export")
    menu.aboutToShow.emit()
    (action,) = [action for action in menu.actions() if "PNG" in action.text()]
    answer(file=tmp_path / "network.svg")
    action.trigger()
    app.settle()
    assert "Dense" in "".join(ElementTree.parse(tmp_path / "network.svg").getroot().itertext())
