"""The top of the Results tab: one figure, its doubt, and what the reader must know to trust it."""

from PySide6.QtWidgets import QLayout, QWidget

from core.i18n import _, ngettext, number
from core.project.project import Project
from core.runs import headline
from core.runs.checkpoint import Checkpoint
from core.runs.metrics import SPLIT_NAMES
from gui.panels.results.evaluation import Evaluation
from gui.panels.results.linear_line import LinearLine
from gui.state.class_weights import class_weights_offer
from gui.state.lab import Lab
from gui.widgets.basics import card, column, label, row
from gui.widgets.message import Message


def has_likely_seen_validation(project: Project, checkpoint: Checkpoint) -> bool:
    return headline.may_have_seen_anything(checkpoint) and project.source.validates_on_published_training_set


class ScoreSummary(QWidget):
    def __init__(self, lab: Lab, splits: QLayout) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._evaluation: Evaluation | None = None
        self._figure, self._facts, self._doubt = (
            label(look="hero"),
            label(wrap=True),
            label(look="muted", wrap=True),
        )
        self._figure.setObjectName("score")
        self._facts.setObjectName("score-facts")
        self._doubt.setObjectName("score-doubt")
        self._notes = Message("score-notes")
        self._linear = LinearLine(lab)
        top = row(self._figure, (self._facts, 1), splits, gap=16)
        self.setLayout(column(card(column(top, self._doubt, self._linear, gap=0), self._notes)))
        for signal in (lab.document.runs.changed, lab.document.changed, lab.automatic_folds.changed):
            signal.connect(self._redraw)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._redraw()

    def show_waiting(self, text: str) -> None:
        self._figure.setText("…")
        self._facts.setText(text)
        self._doubt.clear()
        self._linear.forget()

    def forget(self) -> None:
        self._evaluation = None
        self.show_waiting(_("Scoring…"))

    def _redraw(self) -> None:
        shown, run = self._evaluation, self._document.run
        weights = self._document.timeline.weights
        if not (shown and weights and weights.checkpoint is shown.checkpoint):
            return
        task, part, score = shown.dataset.task, shown.other_data or _(SPLIT_NAMES[shown.split]), shown.score
        is_of_the_run = shown.split == "validation" and not self._document.timeline.moment
        awaited = self._lab.automatic_folds.progress_text(run) if run and is_of_the_run else ""
        pooled = headline.cross_validated(run) if run and is_of_the_run else None
        if pooled:
            part, score = _("Cross-validation"), pooled
        if awaited:
            self.show_waiting(awaited)
        else:
            self._figure.setText(task.lead_metric(score).text(score.lead))
            self._facts.setText(headline.facts_text(part, score, task))
            doubts = headline.full_interval_text(score, task), headline.baseline_text(score, task)
            self._doubt.setText(" · ".join(filter(None, doubts)))
            if shown.split == "train":
                self._doubt.setText(_("It learned from these samples, so this says little about new ones."))
            self._linear.show_beside(shown, run if pooled else None)
        self._show_notes(shown, bool(awaited or pooled))

    def _show_notes(self, shown: Evaluation, is_of_folds: bool) -> None:
        is_unknown = headline.may_have_seen_anything(shown.checkpoint)
        imbalance = shown.dataset.task.imbalance_text
        notes = [past_text(shown)] if is_unknown and shown.split != "train" else []
        if is_of_folds:
            notes.append(f"{headline.little_data_text()} {_('Below is the validation part alone.')}")
        notes += shown.notes
        if shown.moved:
            notes.append(moved_text(shown))
        if imbalance:
            notes.append(imbalance)
        if notes:
            is_current = shown.project.data_only == self._document.project.data_only
            offer = class_weights_offer(self._document) if imbalance and is_current else ()
            self._notes.say("warning" if is_unknown else "info", "", "\n".join(notes), offer)
        else:
            self._notes.hide()


def moved_text(shown: Evaluation) -> str:
    if not shown.moved:
        return ""
    text = ngettext(
        "{count} sample was moved out of this part, because the weights had trained on it.",
        "{count} samples were moved out of this part, because the weights had trained on them.",
        shown.moved,
    )
    if shown.other_data:
        text = _(
            "Left out, as the weights trained on them, near copies, or their subject or writer: {count}."
        )
    return text.format(count=number(shown.moved))


def past_text(shown: Evaluation) -> str:
    if not has_likely_seen_validation(shown.project, shown.checkpoint):
        return headline.trained_elsewhere_text()
    if shown.split == "validation":
        return _(
            "These weights were trained outside LayerLab, most likely on these very samples: "
            "the validation part is cut from the publishers’ training set. Judge them by the test part."
        )
    why = _("The test part comes first, because they most likely saw the validation part.")
    return f"{headline.trained_elsewhere_text()} {why}"
