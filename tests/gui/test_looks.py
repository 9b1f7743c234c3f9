"""Language, theme, presentation mode and access."""

import itertools

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QScrollBar,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import delete

from core.data.sources import SOURCES
from core.data.sources.generated import GENERATED
from core.i18n import LANGUAGES
from core.lessons.lesson import built_in
from core.lessons.section import say
from gui.shell.about import show_about
from gui.shell.window import Window
from gui.shell.workspace import PAGES
from gui.style import theme
from gui.widgets.basics import Line, button, label
from tests.gui.clipping import cut_off
from tools.driver import SEVEN

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider)
USUAL, PROJECTOR = QSize(1366, 768), QSize(1024, 768)


def test_switching_language_and_theme_keeps_the_work_and_is_remembered(launch):
    app = launch()
    app.open("mnist-flat", epochs=1)
    app.tab("try")
    app.draw(SEVEN)
    app.window.preferences.set("theme", "dark")
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    app.settle()
    assert app.find("train").text() == "Treinar" and app.find("digit-guess").text() == "7"
    app.click("show-own-network")
    assert app.find("setting-learning_rate").text() == "0,001" and "25.450" in app.find("totals").text()
    assert "Flatten" in [each.text() for each in app.window.findChildren(QLabel)]
    assert app.window.grab().toImage().pixelColor(4, 400).lightness() < 60
    app.window.close()
    again = launch()
    assert theme.now.dark and again.find("lessons").text() != "Lessons"


@pytest.mark.parametrize("presenting", [False, True])
def test_the_next_window_has_the_size_that_the_last_was_left_with(app, presenting):
    app.window.resize(700, 580)
    app.pause(0.01)
    if presenting:
        app.window.toggle_presentation()
        app.pause(0.05)
    app.window.close()
    # Not from `launch`, which sets a size of its own.
    window = Window()
    window.show()
    size, is_full_screen = window.size(), window.isFullScreen()
    window.end()
    delete(window)
    assert size == QSize(700, 580) and not is_full_screen


@pytest.mark.parametrize("example", ["digits", "spiral", "penguins"])
def test_every_control_has_a_name_and_can_be_reached_by_tab(app, example):
    app.open(example)
    app.click("layer-card")
    app.click("add-layer")
    for page in PAGES:
        app.tab(page)
        for control in app.window.findChildren(QWidget):
            is_part = isinstance(control, QScrollBar) or isinstance(control.parent(), QTabBar)
            if isinstance(control, CONTROLS) and control.isVisible() and not is_part:
                name = control.accessibleName() or QAccessible.queryAccessibleInterface(control).text(
                    QAccessible.Text.Name
                )
                grouped = isinstance(control, QAbstractButton) and control.group()
                assert name and (grouped or control.focusPolicy() & Qt.FocusPolicy.TabFocus), (page, control)


def show_at(app, language, size):
    """Every size but the usual one is a projector's, in presentation mode."""
    app.window.presenting = size != USUAL
    app.window.prefer("language", language)
    app.pause(0.01)
    app.window.resize(size)
    app.settle()


def screens(app):
    """Turns to each tab, and to each tab inside it, and names it while it is showing."""
    for page in PAGES:
        app.tab(page)
        app.settle()
        yield page
        for bar in filter(QWidget.isVisible, app.find(f"page-{page}").findChildren(QTabBar)):
            first = bar.currentIndex()
            for index in range(bar.count()):
                if index != first and bar.isTabVisible(index):
                    bar.setCurrentIndex(index)
                    yield f"{page} {index}"
            bar.setCurrentIndex(first)
    app.window.workspace.folder.setChecked(True)
    app.click("add-layer")
    yield "palette"
    app.tab("train")
    app.lab.page_wanted.emit("start")
    yield "start"
    app.lab.page_wanted.emit("")


def drawing_screens(app):
    app.window.files.opening.draw_a_digit()
    yield "the reader in the sidebar"
    app.window.files.opening.draw_own_classes()
    yield "drawn classes"
    app.window.files.opening.draw_a_digit()
    app.click("digit-clear")
    sevens = [[(x / 4 + place / 8, y / 3 + 0.3) for x, y in SEVEN[0]] for place in range(7)]
    app.draw([*sevens, [(0.95, 0.02)]])
    for place in (1, 3, 0):
        app.find("digit-tabs").setCurrentIndex(place)
        yield f"a number, tab {place}"
    for example in ("fashion", "digit-map", "denoiser"):
        app.window.files.opening.open_example(example, "try")
        yield example
    app.window.files.opening.teach_with_camera()
    yield "photo classes"
    app.tab("try")
    yield "live answers"


def test_no_text_is_clipped_beside_the_pad(app):
    assert not clipped(app, drawing_screens)


def clipped(app, visit):
    """`visit` names each screen of a tour, which is taken in both languages and at every size."""
    found = {}
    for language, size in itertools.product(LANGUAGES, (USUAL, PROJECTOR)):
        show_at(app, language, size)
        for screen in visit(app):
            app.settle()
            assert app.window.size() == size, screen
            for fault in cut_off(app.window):
                found.setdefault(f"{language} {size.width()}: {fault}", screen)
    return "\n".join(f"{fault} ({screen})" for fault, screen in found.items())


@pytest.mark.parametrize("example", ["mnist-flat", "spiral", "penguins"])
def test_no_text_is_clipped(app, example):
    # Results and Runs are empty until there are runs.
    app.open(example, epochs=1)
    app.train()
    app.train()
    found = clipped(app, screens)
    assert not found, found


@pytest.mark.parametrize("example", ["co2", "towns-country"])
def test_no_text_is_clipped_beside_a_series_or_texts_to_classify(app, example):
    def pages(app):
        for page in ("data", "train", "try", "results", "inside"):
            app.tab(page)
            app.settle()
            app.pause(0.05)  # A label that wraps takes a few rounds of layout.
            yield page

    app.open(example, epochs=1)
    app.document.edit(app.document.project.with_data(limit=2100), "limit")
    app.settle()
    app.train()
    found = clipped(app, pages)
    assert not found, found


def test_no_text_is_clipped_in_a_lesson_and_its_plot_keeps_room(app):
    def steps(app):
        app.lab.page_wanted.emit("lessons")
        app.window.tutor.leave()
        yield "list"
        app.window.tutor.start(built_in()[2])
        app.wait(lambda: not app.window.tutor.performer.busy)
        yield "question"
        app.click("lesson-choice")
        yield "task"
        app.window.workspace.folder.setChecked(True)
        yield "beside the sidebar"
        assert app.find("tabs").width() > 560
        if app.window.presenting:
            assert say(app.window.tutor.attempt.step.task) == app.find("lesson-band").findChild(QLabel).text()
            app.click("lesson-unfold")
        assert app.find("lesson-task") and not app.all("lesson-band")

    found = clipped(app, steps)
    assert not found, found


def test_presentation_mode_is_larger_and_fits_a_wide_projector(app):
    app.open("spiral", epochs=1)
    app.train()
    before = app.find("train").height()
    app.window.toggle_presentation()
    assert app.window.isFullScreen()
    app.pause(0.05)
    assert app.find("train").height() > 1.2 * before
    app.window.showNormal()
    show_at(app, "pt_BR", QSize(1280, 720))
    for page in PAGES:
        app.tab(page)
        app.settle()
        assert app.window.size() == QSize(1280, 720) and not cut_off(app.window), page


def test_clipped_text_is_noticed(qtbot):
    holder = QWidget()
    qtbot.addWidget(holder)
    holder.resize(200, 200)
    for place, made in enumerate(
        [Line("shortened"), label("far too many words", wrap=True), button("narrow")]
    ):
        made.setParent(holder)
        made.setGeometry(0, 30 * place, 40, 20)
    QLabel("outside", holder).move(190, 100)
    QLabel("whole", holder).move(0, 150)
    holder.show()
    assert cut_off(holder) == [
        f"“{text}” is cut" for text in ("shortened", "far too many words", "narrow", "outside")
    ]


def contrast(first, second):
    def light(name):
        channels = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()[:3]
        ]
        return 0.05 + 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2]

    return max(light(first), light(second)) / min(light(first), light(second))


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks(look):
    for ink in (look.text, look.muted, look.accent, look.good, look.bad):
        assert min(contrast(ink, paper) for paper in (look.window, look.surface, look.raised)) >= 4.5
    assert contrast(look.on_accent, look.accent) >= 4.5


def test_about_names_versions_the_device_and_credits(app):
    app.wait(lambda: app.lab.worker.ready)
    show_about(app.window, app.lab)
    text = " ".join(each.text() for each in app.find("about").findChildren(QLabel))
    assert all(words in text for words in ("TensorFlow 2.", "GPU", "Alpaydin", "LGPL", "FFmpeg", "timm"))
    credits = {source.description.credit for source in SOURCES.values() if not source.uses_drawings}
    assert not {credit for credit in credits - {GENERATED} if credit not in text}


def test_tab_goes_through_the_steps_in_reading_order(app):
    app.open("xor")
    app.find("dataset").setFocus()
    visited = []
    for _press in range(12):
        QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Tab)
        visited.append(app.window.focusWidget().objectName())
    wanted = ["add-layer", "layer-card", "layer-card", "advanced", "setting-optimizer"]
    assert [name for name in visited if name in wanted] == wanted


def test_the_first_window_fits_on_the_screen_with_its_title_bar(qapp):
    window = Window()
    window.show()
    room, size = window.screen().availableSize(), window.frameSize()
    window.end()
    delete(window)
    assert size.width() <= room.width() and size.height() + 30 <= room.height()


def test_every_tab_has_room_beside_the_sidebar_in_the_first_window_of_a_small_screen(app):
    app.open("penguins")
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    app.window.resize(QSize(1008, 720))  # What its frame leaves of 1024×768.
    for page in PAGES:
        app.tab(page)
        app.settle()
        assert app.find("sidebar") and not cut_off(app.window), page
    app.window.files.opening.teach_with_camera()
    app.settle()
    assert app.find("setting-split_seed") and not cut_off(app.window)
