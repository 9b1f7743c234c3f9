"""The Inside tab: the parts that suit the network on show, beside the input that is going through it."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QSizePolicy, QStackedWidget, QWidget

from core.i18n import _, number
from gui.panels.inside.attention import AttentionPart
from gui.panels.inside.chooser import Chooser
from gui.panels.inside.convolution import ConvolutionPart
from gui.panels.inside.embeddings import EmbeddingPart
from gui.panels.inside.gradients import GradientPart
from gui.panels.inside.matrices import MatrixPart
from gui.panels.inside.network import NetworkPart
from gui.panels.inside.part import Part
from gui.panels.inside.perceptron import PerceptronPart
from gui.panels.inside.pretrained import PretrainedPart
from gui.panels.inside.recurrence import RecurrencePart
from gui.panels.inside.representation import RepresentationPart
from gui.panels.inside.step import StepPart
from gui.panels.inside.subject import Subject
from gui.panels.inside.surface import SurfacePart
from gui.panels.inside.text_bar import TextBar
from gui.panels.inside.tokens import TokenPart
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Choice, Line, button, column, frame, row
from gui.widgets.message import Empty, Message
from gui.widgets.painting import RIGHT
from gui.widgets.view import View

# A page that is less wide than this, for its height, has its input above the picture and not beside it.
_WIDE = 1.35


class InsidePage(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._subject = subject = Subject(lab, self)
        self._chooser, self._text_bar = Chooser(subject), TextBar(subject)
        self._parts: list[Part] = [
            PerceptronPart(subject),
            PretrainedPart(subject),
            NetworkPart(subject, self._chooser),
            TokenPart(subject),
            EmbeddingPart(subject),
            RecurrencePart(subject),
            AttentionPart(subject),
            MatrixPart(subject),
            RepresentationPart(subject),
            StepPart(subject),
            SurfacePart(subject),
            GradientPart(subject),
            ConvolutionPart(subject),
        ]
        self._offered: list[Part] = []
        self._choices = lab.inside
        self._empty = Empty("info")
        self._empty.setObjectName("inside-empty")
        self._nothing = frame(column(self._empty), "card")
        self._pages, self._buttons = QStackedWidget(), QButtonGroup(self)
        self._pages.addWidget(self._nothing)
        for index, part in enumerate(self._parts):
            self._pages.addWidget(part)
            part.part_wanted.connect(
                lambda name: self._choose([each.name for each in self._parts].index(name))
            )
            self._buttons.addButton(button(part.title, look="flat", name=f"inside-{part.name}"), index)
            self._buttons.button(index).setCheckable(True)
        self._switch = frame(row(*self._buttons.buttons(), gap=2, margin=2), "card")
        self._list = Choice(_("What to look at")).fitted()
        self._list.setObjectName("inside-parts")
        self._buttons.idClicked.connect(self._choose)
        self._list.activated.connect(lambda: self._choose(self._list.currentData()))
        self._status, self._warning = Line(look="small"), Message("inside-warning")
        self._status.setObjectName("inside-status")
        self._status.setAlignment(RIGHT)
        header = QWidget()
        header.setLayout(row(self._switch, self._list, (self._status, 1)))
        header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        # The pictures fit themselves to the room there is, so they must not ask for more.
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.setMinimumSize(theme.px(300), theme.px(280))
        self._body = row(self._chooser, (self._pages, 1), gap=10)
        self.setLayout(column(header, self._warning, self._text_bar, (self._body, 1), gap=6))
        subject.changed.connect(self._redraw)
        document = lab.document
        self.follow(
            subject.refresh,
            document.timeline.weights_changed,
            document.changed,
            lab.data.changed,
            lab.training.changed,
            lab.reader.shown_changed,
        )

    def _choose(self, index: int) -> None:
        self._choices.part = self._parts[index].name
        self._redraw()

    def _redraw(self) -> None:
        weights = self._subject.weights
        offered = [part for part in self._parts if part.suits(self._subject.project)]
        # Other data, or a perceptron, starts again from the first part.
        situation = self._document.project.source.name, offered[0].name
        if situation != self._choices.chosen_for:
            self._choices.chosen_for, self._choices.part = situation, ""
        if self._choices.wanted:
            self._choices.part, self._choices.wanted = self._choices.wanted, ""
        if offered != self._offered:
            self._offered = offered
            self._list.offer((self._parts.index(part), part.title) for part in offered)
            for index, part in enumerate(self._parts):
                self._buttons.button(index).setVisible(part in offered)
            self._arrange()
        part = next((each for each in offered if each.name == self._choices.part), offered[0])
        self._buttons.button(self._parts.index(part)).setChecked(True)
        self._list.choose(self._parts.index(part))
        takes_input = weights is not None and part.takes_input
        reads_text = bool(self._subject.project.source.vocabulary)
        self._chooser.setVisible(takes_input and not reads_text)
        self._text_bar.setVisible(takes_input and reads_text)
        if weights is None:
            self._empty.text.setText(self._subject.excuse)
        self._pages.setCurrentWidget(part if weights else self._nothing)
        self._show_status()

    def _show_status(self) -> None:
        document, run = self._document, self._document.run
        is_reader = self._lab.reader.is_shipped_on_show
        shorter = []
        if is_reader:
            status = _("LayerLab’s reader")
        elif document.weights is None or run is None:
            status = _("Not trained yet")
            if run and run.state == "failed":
                status = _("The run failed: starting weights")
        elif self._subject.lab.hand_edits.are_shown:
            status = _("Run {number}, changed by hand").format(number=run.number)
        else:
            epoch = number(round(document.timeline.epoch, 1), ",g")
            status = _("Run {number}, epoch {epoch}").format(number=run.number, epoch=epoch)
            shorter = [_("Run {number}").format(number=run.number)]
        self._status.set_wordings(status if self._subject.weights else "", *shorter)
        if is_reader or not (run and document.weights and not run.can_continue(document.project)):
            self._warning.hide()
        elif self._warning.isHidden():
            said = _("This is the network as it was trained, before your last change.")
            self._warning.say("warning", "", said, [(_("Show the new one"), self._lab.training.reset)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        beside = self.width() > _WIDE * self.height()
        self._body.setDirection(
            QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom
        )
        width = min(max(theme.px(160), round(self.width() * 0.22)), theme.px(340))
        self._chooser.arrange(beside, width if beside else max(theme.px(104), round(self.height() * 0.2)))
        needed = sum(
            self._buttons.button(self._parts.index(part)).sizeHint().width() for part in self._offered
        )
        fits = needed + theme.px(120) < self.width()
        self._switch.setVisible(fits)
        self._list.setVisible(not fits)
