"""One layer in the builder: a line that sums it up, which opens into its settings."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QLabel, QWidget

from core.i18n import _, ngettext, number
from core.project.activations import ACTIVATIONS
from core.project.checks import Mistake
from core.project.layers import Layer, shape_text
from core.project.layers.block import Block
from core.settings import settings_of
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Line, button, column, configured, describe, icon_button, label, restyle, row
from gui.widgets.diagram.nodes import Node
from gui.widgets.dragging import Draggable
from gui.widgets.fold import Fold, FoldView
from gui.widgets.form import Form
from gui.widgets.glyphs import ActivationPlot, TensorGlyph
from gui.widgets.legend import Legend, Stroke
from gui.widgets.message import Message
from gui.widgets.restraints import set_shown

_KEYS = {
    "Up": "previous",
    "Down": "next",
    "Left": "previous",
    "Right": "next",
    "Ctrl+Up": "up",
    "Ctrl+Down": "down",
    "Ctrl+D": "duplicate",
    "Del": "delete",
    "Backspace": "delete",
    "Return": "toggle",
    "Space": "toggle",
}


class Heading(QWidget):
    """A tensor's drawing, a name, a summary, a shape and a parameter count."""

    def __init__(self) -> None:
        super().__init__()
        self._glyph, self.title, self.summary = TensorGlyph(), Line(look="strong"), Line(look="small")
        self.shape, self.count = label(), label(look="small")
        # The parameters with their word, and without.
        self._counts = "", ""
        self.lock = configured(
            QLabel(), pixmap=icon("lock", theme.now.muted).pixmap(theme.px(14)), visible=False
        )
        for figure in (self.shape, self.count):
            figure.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        words = column(
            row((self.title, 1), self.lock, self.shape, gap=4),
            row((self.summary, 1), self.count),
            gap=0,
        )
        self.setLayout(row(self._glyph, (words, 1)))

    def show_node(self, node: Node) -> None:
        summary, shape, parameters = node.summary, node.shape, node.parameters
        self._glyph.show_output(node.layer, shape)
        self.title.setText(node.layer.kind if node.layer else node.title)
        self.summary.setText(summary)
        self.shape.setText(shape_text(shape) if shape else "–")
        counted = ngettext("{count} parameter", "{count} parameters", parameters).format(
            count=number(parameters)
        )
        self._counts = (counted, number(parameters)) if parameters else ("", "")
        self._show_count()
        self.summary.setVisible(bool(summary or parameters))
        self.count.setVisible(bool(summary or parameters))

    def _show_count(self) -> None:
        """The word “parameters” gives way before the summary does."""
        in_words, bare = self._counts
        for each in (self.summary, self.count):
            each.ensurePolished()
        room = (
            self.width() - self._glyph.sizeHint().expandedTo(self._glyph.minimumSize()).width() - theme.px(18)
        )
        fits = self.count.fontMetrics().horizontalAdvance(self.summary.text() + in_words) <= room
        self.count.setText(in_words if fits else bare)
        self.count.setToolTip("" if fits else in_words)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_count()


class _Details(QWidget):
    def __init__(self, layer: Layer, card: "LayerCard") -> None:
        super().__init__()
        declared = settings_of(type(layer))
        advanced = [name for name, setting in declared.items() if setting.advanced]
        basic = [name for name in declared if name not in advanced]
        # A checkbox has its words beside it, and so needs a line of its own.
        switches = [name for name in basic if isinstance(getattr(layer, name), bool)]
        fields = [name for name in basic if name not in switches]
        self._advanced, self._fold = Form(layer, advanced), FoldView()
        shown = [Form(layer, fields, columns=3 if len(fields) > 2 else 2), Form(layer, switches, columns=1)]
        self._forms = [*shown, self._advanced]
        self._plot, self._about, legend = ActivationPlot(), label(look="small", wrap=True), Legend()
        self._legend = legend
        self._plot.setFixedSize(self._plot.minimumSize())
        activation = QWidget()
        activation.setLayout(column(row(self._plot, (self._about, 1)), legend, gap=0))
        more = button(_("Advanced"), look="link", name="layer-advanced")
        more.setCheckable(True)
        more.toggled.connect(self._advanced.setVisible)
        more.toggled.connect(lambda: card.commanded.emit(layer.id, "reveal"))

        def tool(symbol: str, meaning: str, command: str) -> QAbstractButton:
            return icon_button(
                symbol, meaning, lambda: card.commanded.emit(layer.id, command), f"layer-{command}"
            )

        self._lock = tool("unlock", _("Lock: keep this layer’s weights as they are"), "lock")
        self._lock.setCheckable(True)
        tools = row(
            more,
            None,
            self._lock,
            tool("up", _("Move up (Ctrl+Up)"), "up"),
            tool("down", _("Move down (Ctrl+Down)"), "down"),
            tool("copy", _("Duplicate (Ctrl+D)"), "duplicate"),
            tool("trash", _("Delete (Del)"), "delete"),
            gap=0,
        )
        self.setLayout(
            column(
                label(_(layer.help), "small", True),
                *shown,
                self._fold,
                activation,
                tools,
                self._advanced,
                gap=6,
            )
        )
        for form in self._forms:
            form.edited.connect(lambda name, value: card.edited.emit(layer.id, name, value))
        for name, editor in shown[0].editors.items():
            # Three in a line is tight, so the one with the longest label takes from the others.
            words = QFontMetrics(theme.font(12)).horizontalAdvance(_(declared[name].label))
            editor.setMinimumWidth(max(words + 2, theme.px(64)))
        for form in shown:
            form.setVisible(bool(form.editors))
        self._advanced.hide()
        set_shown(more, bool(self._advanced.editors))
        activation.setVisible(hasattr(layer, "activation") and not isinstance(layer, Block))
        set_shown(self._lock, bool(layer.weight_shapes((1, 1, 1))))

    def show_layer(self, layer: Layer, fold: Fold | None) -> None:
        self._fold.show_fold(fold)
        for form in self._forms:
            form.show_values(layer)
        self._lock.setChecked(not layer.trainable)
        self._lock.setIcon(icon("unlock" if layer.trainable else "lock"))
        if name := getattr(layer, "activation", None):
            self._plot.show_activation(name)
            self._about.setText(_(ACTIVATIONS[name].help))
            lines: list[tuple[str, str, Stroke]] = [
                (_(ACTIVATIONS[name].label), theme.now.accent, "solid"),
                (_("derivative"), theme.now.marker, "dashed"),
            ]
            self._legend.show_lines(lines if ACTIVATIONS[name].derivative else lines[:1])


class LayerCard(QFrame):
    # (layer id, setting, value)
    edited = Signal(int, str, object)
    # (layer id, one of _KEYS' values, "lock" or "reveal")
    commanded = Signal(int, str)

    def __init__(self, layer: Layer, fix: Callable[[Mistake], object]) -> None:
        super().__init__()
        configured(self, objectName="layer-card", focusPolicy=Qt.FocusPolicy.StrongFocus)
        for name, value in (("look", "layer"), ("selected", False), ("current", False)):
            self.setProperty(name, value)
        self.layer, self._fix = layer, fix
        self.heading = Heading()
        self.heading.setCursor(Qt.CursorShape.PointingHandCursor)
        # Most cards never need these two, so each is built when it is first shown.
        self.mistake: Message | None = None
        self._details: _Details | None = None
        self._column = column(self.heading, gap=6)
        self._column.setContentsMargins(theme.px(6), theme.px(2), theme.px(8), theme.px(3))
        self.setLayout(self._column)
        Draggable(
            self,
            lambda at: (
                str(layer.id),
                QRect(0, 0, self.width(), self.heading.geometry().bottom() + theme.px(4)),
            ),
        )

    def show_layer(self, node: Node, selected: bool) -> None:
        """The layer may be of another kind than the last: making a card takes longer than changing one."""
        assert node.layer
        if self._details and node.layer.kind != self.layer.kind:
            self._details.hide()
            self._details.deleteLater()
            self._details = None
        self.layer = layer = node.layer
        self.heading.show_node(node)
        self.heading.lock.setVisible(not layer.trainable)
        describe(self, f"{layer.kind} {layer.summary()}", "" if selected else _(layer.help))
        restyle(self, "selected", selected)
        if node.mistake:
            self._point_out(node.mistake)
        elif self.mistake:
            self.mistake.hide()
        if selected and not self._details:
            self._details = _Details(layer, self)
            self._column.addWidget(self._details)
        if self._details:
            self._details.show_layer(layer, node.fold)
            self._details.setVisible(selected)

    def _point_out(self, mistake: Mistake) -> None:
        if not self.mistake:
            self.mistake = Message("mistake", narrow=True)
            self._column.insertWidget(1, self.mistake)
        actions = [(mistake.fix_label, lambda: self._fix(mistake))]
        self.mistake.say("bad" if mistake.blocks else "warning", mistake.headline, mistake.cause, actions)

    def mark(self, is_current: bool) -> None:
        """The layer that the diagram outlines, whether or not its card is open."""
        restyle(self, "current", is_current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if 0 <= event.position().y() <= self.heading.geometry().bottom() + theme.px(3):
            self.commanded.emit(self.layer.id, "toggle")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        command = _KEYS.get(QKeySequence(modifiers.value | event.key()).toString())
        # Keys that an editor inside the card passed on are not meant for the card.
        if command and self.window().focusWidget() is self:
            self.commanded.emit(self.layer.id, command)
        else:
            super().keyPressEvent(event)
