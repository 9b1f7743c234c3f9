"""Teach it: the buttons that label a drawing, and the scores on the collection."""

from functools import partial

from PySide6.QtWidgets import QMenu

from core.data.sources import SOURCES
from core.i18n import _, ngettext, number, percent
from core.jobs.teaching import ReadingScores
from gui.files.files import Files
from gui.panels.try_it.number_reading import NumberReading
from gui.state.lab import Lab
from gui.widgets.basics import Line, MenuButton, button, column, describe, label, row
from gui.widgets.pad import Pad
from gui.widgets.view import View


class Teach(View):
    def __init__(self, lab: Lab, files: Files, pad: Pad, reading: NumberReading) -> None:
        super().__init__()
        self._reading = reading
        self._lab, self._document, self._teaching, self._pad = lab, lab.document, lab.teaching, pad
        self._prompt, keys = label(look="strong"), row(gap=3)
        self._keys = [
            button(str(digit), partial(self._add, digit), "key", name=f"that-was-{digit}")
            for digit in range(10)
        ]
        for digit, key in enumerate(self._keys):
            describe(key, _("That was a {digit}").format(digit=digit))
            keys.addWidget(key, 1)
        self._next = button(
            _("Next"), lambda: self._add(self._teaching.asked or 0), "primary", name="quick-next"
        )
        self._quick = button(_("Quick 0–9"), self._toggle_quick, name="quick")
        self._quick.setCheckable(True)
        self._count, self._scores = Line(look="muted"), label(wrap=True)
        self._scores.setObjectName("collection-scores")
        self._tune = button(_("Fine-tune"), lab.teaching.fine_tune, symbol="play", name="fine-tune")
        describe(
            self._tune,
            _("Fine-tune"),
            _("Trains on about two in three of your drawings, mixed with MNIST. The rest give the score."),
        )
        more, menu = MenuButton(_("Collection"), "down", "collection"), QMenu(self)
        menu.addAction(_("Add a strokes file…"), files.inputs.choose_strokes)
        self._needing_drawings = [
            menu.addAction(_("Save as a strokes file…"), files.exporter.export_drawings),
            menu.addAction(_("Use as the dataset"), self._use_as_dataset),
            menu.addAction(_("Remove all drawings"), lab.teaching.remove_all),
        ]
        more.setMenu(menu)
        self.setLayout(
            column(
                row(self._prompt, (keys, 100), None, self._next, self._quick),
                row((self._count, 1), more, self._tune),
                (self._scores, 1),
                gap=6,
            )
        )
        self.follow(self._redraw, lab.document.changed, pad.settled, reading.answered)
        self.follow(self._redraw, lab.worker.loaded, lab.reader.changed)
        for redraw in (lab.teaching.score, self._show_scores):
            self.follow(redraw, lab.document.changed, lab.document.runs.changed, lab.reader.changed)
        self.follow(self._show_scores, lab.teaching.scored)

    def _redraw(self) -> None:
        if self._pad.is_drawing:
            return
        count, quick = len(self._document.project.drawings), self._teaching.asked is not None
        is_number = self._reading.has_several_digits
        can_check = self._lab.worker.ready and self._lab.reader.shipped is not None
        drawn = bool(self._pad.strokes) and can_check and not is_number
        if is_number:
            self._prompt.setText(_("It learns one digit at a time. Draw just one."))
        elif quick:
            self._prompt.setText(_("Draw a {digit}, then press Next.").format(digit=self._teaching.asked))
        else:
            self._prompt.setText(_("That was a"))
        for key in self._keys:
            key.setVisible(not quick and not is_number)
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

    def _add(self, digit: int) -> None:
        def add() -> None:
            if self._teaching.add(digit, self._pad.strokes):
                self._pad.clear()

        self._reading.if_one_digit(add)

    def _toggle_quick(self) -> None:
        self._teaching.toggle_quick()
        self._pad.clear()
        self._redraw()

    def _use_as_dataset(self) -> None:
        self._document.edit(self._document.project.back_to(SOURCES["drawings"]), _("Dataset"))
        self._lab.page_wanted.emit("data")

    def _show_scores(self) -> None:
        teaching = self._teaching
        if self._lab.reader.is_own and not self._lab.reader.own_run:
            self._scores.setText(_("Press Train first."))
        elif not teaching.can_score:
            self._scores.setText(_("The scores appear when training ends."))
        elif teaching.scores and teaching.are_scores_current:
            self._scores.setText("\n".join([self._now(teaching.scores), *self._before(teaching.scores)]))
        else:
            self._scores.setText(_("Scoring…"))

    def _now(self, scores: ReadingScores) -> str:
        text = _("MNIST validation: {accuracy}") if scores.is_of_validation else _("MNIST test: {accuracy}")
        parts = [text.format(accuracy=percent(scores.mnist))]
        if scores.right:
            text = _("your drawings that it never trained on: {accuracy} ({right} of {count})")
            if scores.is_by_writer:
                text = _("writers that it never trained on: {accuracy} ({right} of {count})")
            right, count = sum(scores.right.values()), len(scores.right)
            parts.append(text.format(accuracy=percent(scores.own, 0), right=right, count=count))
        elif scores.is_by_writer:
            parts.append(_("it has trained on all these writers, so add another’s drawings to score it"))
        elif self._document.project.drawings:
            parts.append(_("it has trained on all your drawings, so add more to score it"))
        return " · ".join(parts)

    def _before(self, scores: ReadingScores) -> list[str]:
        """The scores before fine-tuning, if they cover the same drawings."""
        before, run = self._teaching.before_tuning, self._document.run
        is_tuned = run and run.project.source.uses_drawings and self._lab.reader.is_own
        if not (before and is_tuned and scores.right and scores.right.keys() <= before.right.keys()):
            return []
        own = sum(before.right[drawing] for drawing in scores.right) / len(scores.right)
        text = _("Before fine-tuning: {mnist} and {own}")
        return [text.format(mnist=percent(before.mnist), own=percent(own, 0))]
