"""The live picture of a text classifier: some texts, with its guesses."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem

from core.arrays import Array, Rows
from core.i18n import _, number
from core.jobs.weights import Model
from core.samples.dataset import Dataset
from core.samples.held_out import leaked_samples
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import column, configured, label, tooltip
from gui.widgets.sheet import one_line
from gui.widgets.view import View

_MOST = 40
_TEXT, _TRUTH, _GUESS = range(3)


class LiveGuesses(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._about, self._legend = (
            lab,
            label(look="small", wrap=True),
            label(look="small", wrap=True),
        )
        self._list = configured(
            QTreeWidget(),
            objectName="text-guesses",
            accessibleName=_("Samples with their guesses"),
            rootIsDecorated=False,
        )
        self._list.setUniformRowHeights(True)
        self._list.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self._list.setHeaderLabels([_("Text"), _("True"), _("Guess")])
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(_TEXT, QHeaderView.ResizeMode.Stretch)
        self._list.currentItemChanged.connect(self._look_at)
        heading = column(label(_("Guesses"), "title"), self._about, gap=0)
        self.setLayout(column(heading, (self._list, 1), self._legend, gap=6))
        self.follow(self._show_texts, lab.data.changed)
        self.follow(self._ask, lab.data.changed, lab.document.timeline.weights_changed)

    def _show_texts(self) -> None:
        dataset, problem = self._lab.data.dataset, self._lab.data.problem
        self._list.clear()
        if not (dataset and dataset.samples.texts):
            self._about.setText(str(problem) if problem else _("Loading…"))
            return
        names = dataset.task.source.class_names
        for row in dataset.previewed[:_MOST].tolist():
            text = one_line(dataset.samples.texts[row])
            QTreeWidgetItem(self._list, [text, names[dataset.labels[row]], "?"]).setToolTip(
                _TEXT, tooltip(text)
            )
        widest = min(
            theme.px(110),
            max(map(self._list.fontMetrics().horizontalAdvance, [*names, _("Guess"), _("True")])),
        )
        self._list.setColumnWidth(_TRUTH, widest + theme.px(20))
        self._list.setColumnWidth(_GUESS, widest + theme.px(34))
        if len(dataset.validation):
            self._about.setText(_("Validation texts, never trained on here."))
        else:
            self._about.setText(_("Training texts, because there is no validation part."))

    def _ask(self) -> None:
        dataset, document = self._lab.data.dataset, self._lab.document
        weights, trained = document.weights, document.trained_weights
        if not (dataset and dataset.samples.texts and weights):
            self._show_guesses(dataset, None)
            return
        rows = dataset.previewed[:_MOST]

        def guesses(model: Model) -> tuple[Rows, Array]:
            # The weights on screen may have trained on another split.
            is_fair = ~leaked_samples(dataset, trained.provenance.seen)[rows] if trained else rows >= 0
            return is_fair.nonzero()[0], model.answers(dataset.inputs[rows]).argmax(axis=1)

        self._lab.worker.ask(
            self, "picture", weights, guesses, lambda found: self._show_guesses(dataset, found)
        )

    def _show_guesses(self, dataset: Dataset | None, found: tuple[Rows, Array] | None) -> None:
        if dataset is None or dataset is not self._lab.data.dataset:
            self._legend.clear()
            return
        places, guesses = found if found and self._lab.document.weights else ((), dataset.labels)
        names, right = dataset.task.source.class_names, 0
        for place in range(self._list.topLevelItemCount()):
            text, colour = "?", theme.now.muted
            if place in places:
                is_right = guesses[place] == dataset.labels[dataset.previewed[place]]
                text = f"{'✓' if is_right else '✗'} {names[guesses[place]]}"
                colour, right = theme.now.good if is_right else theme.now.bad, right + int(is_right)
            if item := self._list.topLevelItem(place):
                item.setText(_GUESS, text)
                item.setForeground(_GUESS, QColor(colour))
        legend = _("✓ right, ✗ wrong. Of these {count}, it has {right} right.")
        self._legend.setText(
            legend.format(count=number(len(places)), right=number(right)) if len(places) else " "
        )

    def _look_at(self) -> None:
        place, dataset = self._list.currentIndex().row(), self._lab.data.dataset
        if dataset and place >= 0 and self._list.hasFocus():
            self._lab.focus.choose_row(dataset.previewed[place])
