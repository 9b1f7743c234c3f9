"""The card beside the network: which input is going through it, and what it answers."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QStackedWidget, QWidget

from core.arrays import Array
from core.i18n import _, percent, value_text
from core.inside.sequence import is_sequence
from core.jobs.weights import Model
from core.project.tasks.reconstruction import as_bytes
from core.samples.input_kinds import drawn_kind
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.bars import Bars
from gui.widgets.basics import button, column, frame, label, row
from gui.widgets.boundary import Bounds
from gui.widgets.gallery import Picture
from gui.widgets.inside.window_line import WindowLine
from gui.widgets.kind_views import views_of
from gui.widgets.pad import CANVAS, Pad
from gui.widgets.painting import image_of
from gui.widgets.plane import Plane
from gui.widgets.scatter import Answers, answers_over, can_plot, show_dataset
from gui.widgets.view import View

_MOST_COLUMNS = 6


class Chooser(View):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.setObjectName("inside-input")
        self._subject, self._lab = subject, subject.lab
        self._pad, self._picture = Pad("inside-pad"), Picture(_("The picture as the network gets it"))
        self._pad.hint = _("Draw here")
        self._plane = Plane(_("The plane. Arrow keys move the mark, and Space clicks."))
        self._plane.setObjectName("inside-plane")
        self._plane.make_interactive()
        self._columns = label(look="small", wrap=True)
        self._lines: list[str] = []
        self._columns.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._window, self._inputs = WindowLine(), QStackedWidget()
        for page in (self._pad, self._picture, self._plane, self._columns, self._window):
            page.setMinimumSize(1, 1)
            self._inputs.addWidget(page)
        self._about, self._answer = label(look="small", wrap=True), label(look="strong", wrap=True)
        self._answer.setObjectName("inside-answer")
        self._bars = Bars(_("The chance of each class"))
        self._bars.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._clear = button(_("Draw"), self._wipe, symbol="pen", name="inside-clear")
        self._clear.setToolTip(_("Clear the pad, and draw on it"))
        self._another = button(_("Another"), subject.choose_another, symbol="shuffle", name="inside-another")
        self._another.setToolTip(_("Another sample of the data"))
        tools = row(self._another, self._clear, None, gap=4)
        words = column(self._about, tools, self._answer, gap=6)
        self._drawing = Picture(_("Output"), least=1)
        self._drawing.hide()
        self._box = column(self._inputs, words, (self._bars, 1), (self._drawing, 1), margin=12)
        self.setLayout(column(frame(self._box, "card")))
        self._arranged = (True, theme.px(200))
        # With one input, the height of a click only places the mark.
        self._height = 0.0
        self._drawn: Array | None = None
        self._pad.changed.connect(self._read_pad)
        self._plane.pointed.connect(self._point)
        self.follow(self._show_data, self._lab.data.changed)
        self.follow(self._show_input, self._lab.focus.changed)
        self.follow(self._ask, subject.changed)

    @property
    def bounds(self) -> Bounds | None:
        """The part of the plane on show, if the data lies in one."""
        source = self._lab.document.project.source
        return self._plane.bounds if source.shape == (2,) and can_plot(source) else None

    def arrange(self, beside: bool, size: int) -> None:
        """A column `size` wide beside the view, or a strip `size` high above it."""
        self._box.setDirection(
            QBoxLayout.Direction.TopToBottom if beside else QBoxLayout.Direction.LeftToRight
        )
        self._box.setStretch(1, int(not beside))
        self.setMinimumSize(*((size, 0) if beside else (0, size)))
        self.setMaximumSize(*((size, 2**20) if beside else (2**20, size)))
        side = size - 2 * theme.px(12) - 2
        is_table = self._inputs.currentWidget() is self._columns
        width = 3 * side if self._inputs.currentWidget() is self._window and not beside else side
        self._inputs.setFixedSize(self._fit_columns(beside, side) if is_table else QSize(width, side))
        self._arranged = beside, size
        # Two buttons with words need more room than a narrow column has.
        crowded = beside and side < theme.px(190) and not self._clear.isHidden()
        self._another.setText("" if crowded else _("Another"))
        self._clear.setIcon(QIcon() if crowded else icon("pen"))

    def _fit_columns(self, beside: bool, side: int) -> QSize:
        """Write a table's row in as many lines as there is room for, and give the size that they take."""
        letters = self._columns.fontMetrics()
        most = _MOST_COLUMNS if beside else min(_MOST_COLUMNS, side // letters.lineSpacing() - 1)
        shown = self._lines[:most] + (["…"] if len(self._lines) > most else [])
        self._columns.setText("\n".join(shown))
        if beside:
            return QSize(side, max(0, self._columns.heightForWidth(side)))
        widest = max(map(letters.horizontalAdvance, shown), default=0)
        return QSize(min(widest + 2, 3 * side), side)

    def _turn_to_data(self) -> QWidget:
        """The page that suits the project's data. A new input can be announced before its data is."""
        source = self._lab.document.project.source
        pages: dict[str, QWidget] = {"pad": self._pad, "photo": self._picture}
        page = pages.get(views_of(source).try_page, self._plane if can_plot(source) else self._columns)
        if is_sequence(self._lab.document.project):
            page = self._window
        self._inputs.setCurrentWidget(page)
        self._clear.setVisible(page is self._pad)
        draws = self._lab.document.project.task.answers_with_picture
        self._drawing.setVisible(draws)
        self._bars.setVisible(not draws)
        return page

    def _show_data(self) -> None:
        if self._turn_to_data() is self._plane and (dataset := self._lab.data.dataset):
            show_dataset(self._plane, self._lab.document.project, dataset)
            self._plane.show_axes(self._plane.bounds, "", "", True)
            self._plane.show_answers()

    def _show_input(self) -> None:
        project, current = self._lab.document.project, self._lab.focus.current
        if current is None or project.source.vocabulary:
            return
        (sample, truth), page = current, self._turn_to_data()
        about = _("Your input") if self._lab.focus.labels is None else _("A sample of the data")
        if page is self._pad:
            about = _("One digit of your number") if self._lab.focus.is_part_of_number else _("Your drawing")
            self._show_on_pad(sample, truth)
        elif page is self._picture:
            self._picture.show_picture(sample)
        elif page is self._window:
            self._window.show_window(sample[:, 0])
        elif page is self._plane:
            about = _("Your point: {place}").format(
                place="; ".join(value_text(round(x, 2)) for x in sample.tolist())
            )
            self._plane.show_mark(
                (float(sample[0]), float(sample[1]) if len(sample) > 1 else truth or self._height)
            )
        else:
            pairs = list(zip(project.source.feature_names, sample.ravel().tolist(), strict=False))
            self._lines = [
                f"{name}: {'?' if np.isnan(value) else value_text(value)}"
                for name, value in pairs[: _MOST_COLUMNS + 1]
            ]
        if truth is not None:
            about = _("Right answer: {name}").format(name=project.task.label_text(truth))
        self._about.setText(about)
        self.arrange(*self._arranged)
        self._ask(urgent=True)

    def _show_on_pad(self, sample: Array, truth: float | None) -> None:
        """The strokes if `sample` came from them, or else the sample itself, to be drawn over."""
        strokes = self._lab.focus.strokes
        if sample is not self._drawn and not self._pad.is_drawing:
            with QSignalBlocker(self._pad):
                if truth is None and strokes and not self._lab.focus.is_part_of_number:
                    self._pad.show_drawing(strokes)
                else:
                    self._pad.show_drawing(picture=image_of(sample))

    def _read_pad(self) -> None:
        pad, focus = self._pad, self._lab.focus
        kind = drawn_kind(self._lab.document.project)
        prepared = kind.from_strokes(pad.strokes, canvas=CANVAS, pen=pad.pen_width)
        self._drawn = (
            prepared.picture if prepared else np.zeros(self._lab.document.project.source.shape, np.uint8)
        )
        focus.strokes, focus.is_part_of_number = pad.strokes, False
        focus.choose(self._drawn)

    def _wipe(self) -> None:
        self._pad.show_drawing()

    def _point(self, x: float, y: float) -> None:
        self._height = y
        self._lab.focus.choose(np.array([x, y][: self._lab.document.project.source.shape[0]], np.float32))

    def _ask(self, urgent: bool = False) -> None:
        current, bounds = self._lab.focus.current, self._plane.bounds
        plots = self._inputs.currentWidget() is self._plane

        def question(model: Model) -> tuple[Array, Answers | None]:
            assert current
            return model.answers(current[0][None])[0], answers_over(model, bounds) if plots else None

        if current and not self._lab.document.project.source.vocabulary:
            self._subject.ask(self, question, self._show_answer, urgent)

    def _show_answer(self, found: tuple[Array, Answers | None]) -> None:
        (answer, over), source = found, self._lab.document.project.source
        if over:
            self._plane.show_answers(*over)
        if self._lab.document.project.task.answers_with_picture:
            self._answer.setText(_("It draws this:"))
            self._drawing.show_picture(as_bytes(answer))
        elif not source.classes:
            self._bars.show_probabilities((), None)
            self._answer.setText(_("It says {value}").format(value=value_text(float(answer))))
        else:
            self._bars.show_probabilities(source.class_names, answer)
            name, probability = source.class_names[int(answer.argmax())], percent(float(answer.max()), 0)
            self._answer.setText(_("It says {name} ({chance})").format(name=name, chance=probability))
