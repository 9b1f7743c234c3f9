"""How much work the window does when other data opens. It is counted, and never timed."""

from collections import Counter

import pyqtgraph as pg
import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QLabel

from core.project.examples import example
from core.project.layers import Dense
from core.samples import collecting
from gui.panels.data.class_card import PhotoClassCard
from gui.panels.try_it.writing import WritingPage
from gui.widgets import painting, view
from gui.widgets.layer_card import LayerCard
from gui.widgets.message import Message
from gui.widgets.one_change import after_the_change, one_change
from tools.bench_window_kinds import EXAMPLES


def adopt(app, project, page="train"):
    app.window.files.opening.adopt(project, None, "open", page)


def calls(monkeypatch, owner, name):
    """The first argument of each call from now on."""
    seen, real = [], getattr(owner, name)
    monkeypatch.setattr(
        owner, name, lambda first, *rest, **named: seen.append(first) or real(first, *rest, **named)
    )
    return seen


def words_on_cards(app):
    cards = app.find("layers").cards
    return [[each.text() for each in card.findChildren(QLabel) if each.isVisible()] for card in cards]


def test_redraws_wait_for_the_outermost_change_even_if_it_fails():
    drawn = []

    def redraw():
        drawn.append("drawn")

    with pytest.raises(ZeroDivisionError), one_change():
        with one_change():
            after_the_change(redraw)
        after_the_change(redraw)
        drawn.append("changed")
        drawn.append(1 / 0)
    after_the_change(redraw)
    assert drawn == ["changed", "drawn", "drawn"]


def test_each_view_redraws_once_for_an_example_and_try_it_is_left_unbuilt(app, monkeypatch):
    app.open("xor")
    redraws = calls(monkeypatch, view, "_guarded")
    for name in EXAMPLES:
        redraws.clear()
        adopt(app, example(name).project)
        counts = Counter(each for each in redraws if each.__name__ != "came_into_view")
        assert max(counts.values()) == 1, (name, counts.most_common(1))
        assert [card.layer for card in app.find("layers").cards] == list(example(name).project.layers)
    adopt(app, example("towns-invent").project)
    assert not app.window.findChildren(WritingPage)
    app.window.show_page("try")
    assert app.window.findChild(WritingPage).isVisible()


def test_the_cards_serve_the_next_network_and_look_like_new_ones(app, monkeypatch):
    app.open("xor")
    app.click("layer-card")
    before, made = len(app.find("layers").cards), calls(monkeypatch, LayerCard, "__init__")
    project = example("digits").project
    app.document.edit(project, "another network, with the first card still open")
    assert len(made) == len(project.layers) - before
    assert not [card for card in made if card.findChildren(Message)]
    app.pause(0)
    app.set("setting-filters", 5)
    assert app.document.project.layers[0].filters == 5
    reused, stack = words_on_cards(app), app.find("layers")
    app.window.prefer("theme", "dark")
    app.wait(lambda: app.find("layers") is not stack)
    app.pause(0)
    assert words_on_cards(app) == reused


def test_a_long_network_gets_its_cards_a_few_at_a_time(app):
    app.open("xor")
    stack, project = app.find("layers"), app.document.project
    long = replace(project, layers=tuple(Dense(id=100 + place, units=1 + place) for place in range(30)))
    app.document.edit(long, "")
    assert [card.layer for card in stack.cards] == list(long.layers[:8])
    app.wait(lambda: len(stack.cards) == 30)
    app.pause(0)
    assert [card.layer for card in sorted(app.all("layer-card"), key=lambda card: card.y())] == list(
        long.layers
    )


def test_many_classes_get_their_cards_a_few_at_a_time(app):
    adopt(app, collecting.empty_project(), "data")
    app.find("class-0")
    before = len(app.window.findChildren(PhotoClassCard))
    with one_change():
        for _each in range(10 - before):
            app.lab.photos.add_class()
    assert len(app.window.findChildren(PhotoClassCard)) == before + 4
    app.wait(lambda: app.all("class-9"))
    assert not app.all("more-classes")


def test_pictures_are_copied_only_to_be_painted(app, monkeypatch):
    app.open("mnist-flat")
    copied = calls(monkeypatch, painting, "image_of")
    app.lab.data.changed.emit()
    assert not copied
    app.window.grab()
    assert copied


def test_the_charts_leave_no_work_for_the_painting_and_keep_their_dots(app, monkeypatch):
    app.open("xor", epochs=3)
    app.train()
    chart, dots_set = app.find("curves").loss, calls(monkeypatch, pg.ScatterPlotItem, "setData")
    app.document.runs.announce()
    assert not dots_set and chart.dots.isVisible() and not chart.rate_marks.isVisible()
    # A scale that changes during a painting asks for another.
    rescaled = []
    chart.show_axes((0, 77), (0, 5), is_log=False)
    chart.getViewBox().sigTransformChanged.connect(rescaled.append)
    chart.grab()
    assert not rescaled
