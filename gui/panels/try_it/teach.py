"""Teach it: collecting labelled drawings, scoring a network on them, and fine-tuning it."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from core.data.handwriting.strokes import Drawing, merge
from core.i18n import _, ngettext, number, percent
from core.jobs import digit_reader, teaching
from core.jobs.teaching import ReadingScores
from core.problems import Problem
from core.runs.checkpoint import Checkpoint
from gui.files.files import Files
from gui.panels.try_it.readers import Readers
from gui.state.lab import Lab
from gui.widgets.basics import Line, button, column, describe, label, row
from gui.widgets.pad import Pad
from gui.widgets.view import View


class Teach(View):
    def __init__(self, lab: Lab, files: Files, pad: Pad, readers: Readers) -> None:
        super().__init__()
        self._lab, self._document, self._pad, self._readers = lab, lab.document, pad, readers
        # The digit that the quick mode is asking for.
        self._asked: int | None = None
        self._before: ReadingScores | None = None
        self._reading_scores: ReadingScores | None = None
        # The weights that `_reading_scores` are of, and the weights and drawings last sent to be scored.
        self._scored: Checkpoint | None = None
        self._marked: object = None
        self._prompt, keys = label(look="strong"), row(gap=3)
        self._keys = [
            button(str(digit), partial(self._add, digit), "key", name=f"that-was-{digit}")
            for digit in range(10)
        ]
        for digit, key in enumerate(self._keys):
            describe(key, _("That was a {digit}").format(digit=digit))
            keys.addWidget(key, 1)
        self._next = button(_("Next"), lambda: self._add(self._asked or 0), "primary", name="quick-next")
        self._quick = button(_("Quick 0–9"), self._toggle_quick, name="quick")
        self._quick.setCheckable(True)
        self._count, self._scores = Line(look="muted"), label(wrap=True)
        self._scores.setObjectName("collection-scores")
        self._tune = button(_("Fine-tune"), self._fine_tune, symbol="play", name="fine-tune")
        describe(
            self._tune,
            _("Fine-tune"),
            _("Trains on two in three of your drawings, mixed with MNIST. The rest give the score."),
        )
        more, menu = button(_("Collection"), symbol="down", name="collection"), QMenu(self)
        menu.addAction(_("Add a strokes file…"), files.inputs.choose_strokes)
        self._needing_drawings = [
            menu.addAction(_("Save as a strokes file…"), files.exporter.export_drawings),
            menu.addAction(_("Use as the dataset"), self._use_as_dataset),
            menu.addAction(
                _("Remove all drawings"), partial(self._set_drawings, (), _("Remove all drawings"))
            ),
        ]
        more.setMenu(menu)
        self.setLayout(
            column(
                row(self._prompt, (keys, 1), self._next, self._quick),
                row((self._count, 1), more, self._tune),
                (self._scores, 1),
                gap=6,
            )
        )
        self.follow(self._redraw, lab.document.changed, pad.settled)
        self.follow(self._mark, lab.document.changed, lab.document.runs_changed, readers.changed)

    def _redraw(self) -> None:
        count, quick, drawn = (
            len(self._document.project.drawings),
            self._asked is not None,
            bool(self._pad.strokes),
        )
        self._prompt.setText(
            _("Draw a {digit}, then press Next.").format(digit=self._asked) if quick else _("That was a")
        )
        for key in self._keys:
            key.setVisible(not quick)
            key.setEnabled(drawn)
        self._next.setVisible(quick)
        self._next.setEnabled(drawn)
        self._quick.setChecked(quick)
        self._count.setText(
            ngettext("{count} drawing collected", "{count} drawings collected", count).format(
                count=number(count)
            )
        )
        self._tune.setEnabled(count > 0)
        for action in self._needing_drawings:
            action.setEnabled(count > 0)

    def _set_drawings(self, drawings: tuple[Drawing, ...], name: str) -> None:
        self._document.edit(replace(self._document.project, drawings=drawings), name)

    def _add(self, digit: int) -> None:
        drawing = Drawing(label=digit, strokes=self._pad.strokes)
        if teaching.is_blank(drawing):
            return
        self._set_drawings(merge(self._document.project.drawings, [drawing]), _("Add a drawing"))
        if self._asked is not None:
            self._asked = self._asked + 1 if self._asked < 9 else None
        self._pad.clear()

    def _toggle_quick(self) -> None:
        self._asked = 0 if self._asked is None else None
        self._pad.clear()
        self._redraw()

    def _use_as_dataset(self) -> None:
        self._document.switch_data("drawings")
        self._lab.page_wanted.emit("data")

    def _fine_tune(self) -> None:
        weights = self._readers.weights
        if not (weights and weights.checkpoint):
            return
        document = self._document
        tuned = digit_reader.fine_tuning(weights.project, document.project.drawings)
        self._before = self._reading_scores
        replaces = tuned.layers != document.project.layers
        document.edit(document.with_own_data(tuned), _("Fine-tune"))
        self._lab.training.start_from(weights.checkpoint)
        if replaces:
            self._lab.notices.tell(
                _("The builder now shows the network being fine-tuned."),
                _("Undo brings back the layers that you had."),
            )

    def _mark(self) -> None:
        weights, drawings, worker = self._readers.weights, self._document.project.drawings, self._lab.worker
        if self._lab.training.active or not (weights and weights.checkpoint):
            self._scores.setText(_("The scores appear when training ends."))
            self._marked = None
            return
        if self._marked == (weights.checkpoint, drawings):
            return
        self._marked, checkpoint = (weights.checkpoint, drawings), weights.checkpoint
        known = self._reading_scores.mnist if self._reading_scores and self._scored is checkpoint else None
        job = partial(
            teaching.reading_scores, weights.project, checkpoint, drawings, worker.yield_to_requests, known
        )
        worker.submit(self, "marks", job, partial(self._show, checkpoint), self._retry, aside=True)

    def _retry(self, problem: Problem | None) -> None:
        self._marked = None
        self._lab.notices.report(problem)

    def _show(self, checkpoint: Checkpoint, reading_scores: ReadingScores) -> None:
        self._reading_scores, self._scored, before = reading_scores, checkpoint, self._before
        lines = [_("MNIST test set: {accuracy}").format(accuracy=percent(reading_scores.mnist))]
        if reading_scores.right:
            text = _("your drawings that it never trained on: {accuracy} ({right} of {count})")
            lines.append(
                text.format(
                    accuracy=percent(reading_scores.own, 0),
                    right=sum(reading_scores.right.values()),
                    count=len(reading_scores.right),
                )
            )
        elif self._document.project.drawings:
            lines.append(_("it has trained on all your drawings, so add more to score it"))
        text = " · ".join(lines)
        is_tuned = (
            self._document.run
            and self._document.run.project.source.uses_drawings
            and self._readers.currentData() == "own"
        )
        if (
            before
            and is_tuned
            and reading_scores.right
            and reading_scores.right.keys() <= before.right.keys()
        ):
            earlier = percent(
                sum(before.right[each] for each in reading_scores.right) / len(reading_scores.right), 0
            )
            text += "\n" + _("Before fine-tuning: {mnist} and {own}").format(
                mnist=percent(before.mnist), own=earlier
            )
        self._scores.setText(text)
