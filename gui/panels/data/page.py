"""The Data tab: a preview, the classes, the split, and one sample as the network gets it."""

import numpy as np
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from core.i18n import _, ngettext, number
from core.project.project import Data, Project
from core.project.suggestions import suggested
from core.runs.differences import data_name
from core.samples.dataset import Dataset
from core.samples.wording import cell_text, label_text, split_text
from core.settings import settings_of
from gui.panels.data.columns import ColumnList
from gui.panels.data.sample import SampleView
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.bars import Bars
from gui.widgets.basics import (
    Line,
    button,
    card,
    column,
    configured,
    figure,
    frame,
    label,
    row,
    rule,
    scrolling,
)
from gui.widgets.form import Form
from gui.widgets.gallery import MOST, Caption, Gallery
from gui.widgets.legend import Legend
from gui.widgets.message import Message
from gui.widgets.plane import Plane
from gui.widgets.scatter import show_dataset
from gui.widgets.sheet import Sheet
from gui.widgets.view import View

_SETTINGS = ("count", "noise", "validation", "test", "limit", "scaling", "split_seed")


class DataPage(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._gallery, self._plane = Gallery(_("Samples"), tile=56), Plane(_("Scatter plot"))
        self._columns, self._rows, self._skipped = (
            ColumnList(lab.document),
            Sheet(_("Rows")),
            Sheet(_("Skipped files")),
        )
        self._sample, self._legend = SampleView(lab), Legend()
        self._pages, self._tabs = (
            QStackedWidget(),
            configured(
                QTabBar(), accessibleName=_("Views of the data"), expanding=False, usesScrollButtons=False
            ),
        )
        for page in (self._gallery, self._plane, self._columns, self._rows, self._skipped, self._sample):
            self._pages.addWidget(page)
        self._offered: list[tuple[str, int]] = []
        self._tabs.currentChanged.connect(self._turn_page)
        self._gallery.chosen.connect(self._look_at)
        self._message = Message("data-message")
        preview = card(self._tabs, self._message, (self._pages, 1), self._legend, gap=4)
        self.setLayout(row((figure(preview, _("Data")), 1), (self._side(), 1), gap=12))
        self.follow(self._redraw, lab.data.changed)

    def _side(self) -> QFrame:
        self._title, self._about = Line(look="title"), label(look="muted", wrap=True)
        self._credit, self._split = label(look="small", wrap=True), label(look="small", wrap=True)
        self._form, self._counts = (
            Form(self._document.project.data, _SETTINGS),
            Bars(_("Samples in each class")),
        )
        self._form.edited.connect(self._set)
        suggest = button(_("Suggest a network"), self._suggest, name="suggest")
        side = frame(
            column(
                scrolling(
                    column(
                        self._title,
                        self._about,
                        self._form,
                        self._split,
                        rule(),
                        (self._counts, 1),
                        suggest,
                        self._credit,
                        margin=14,
                    )
                )
            ),
            "card",
        )
        side.setMinimumWidth(theme.px(240))
        side.setMaximumWidth(theme.px(290))
        return side

    def _redraw(self) -> None:
        project, dataset, problem = self._document.project, self._lab.data.dataset, self._lab.data.problem
        source = project.source
        self._title.setText(data_name(project))
        for text, value in ((self._about, source.about), (self._credit, source.credit)):
            text.setText(_(value))
            text.setVisible(bool(value))
        self._form.show_values(project.data, without=self._unused(project))
        self._offer_pages(project)
        notes = " ".join(self._notes(project))
        if problem:
            self._message.say("bad", problem.headline, problem.cause)
        elif notes:
            self._message.say("info", "", notes)
        elif dataset:
            self._message.hide()
        if problem or dataset:
            self._split.setText(split_text(dataset) if dataset else "")
            counted = dataset.labels if dataset and source.classes else np.zeros(0, int)
            self._counts.show_counts(source.class_names, np.bincount(counted, minlength=len(source.classes)))
        self._show_preview(project, dataset)

    def _unused(self, project: Project) -> list[str]:
        source = project.source
        drawn = "count" in source.defaults
        fixed_test = source.has_official_test or (
            project.image_set is not None and (project.image_set.split == 2).any()
        )
        fixed_split = source.uses_drawings or (source.has_official_test and not project.data.limit)
        unused = {
            "count": not drawn,
            "noise": not drawn,
            "limit": drawn,
            "test": fixed_test,
            "split_seed": fixed_split,
        }
        return [name for name, is_unused in unused.items() if is_unused]

    def _notes(self, project: Project) -> list[str]:
        notes = list(project.table.notes) if project.table else []
        target = project.layout.target if project.layout else None
        if dropped := int(np.isnan(target.values).sum()) if target else 0:
            text = ngettext(
                "{count} row has no target and is left out.",
                "{count} rows have no target and are left out.",
                dropped,
            )
            notes.append(text.format(count=number(dropped)))
        return notes

    def _offer_pages(self, project: Project) -> None:
        if project.table:
            pages = [(_("Columns"), self._columns), (_("Rows"), self._rows)]
        else:
            pages = [(_("Samples"), self._gallery if project.source.kind == "pictures" else self._plane)]
        pages.append((_("As the network gets it"), self._sample))
        if project.image_set and project.image_set.skipped:
            pages.append(
                (_("Skipped ({count})").format(count=number(len(project.image_set.skipped))), self._skipped)
            )
        offered = [(title, self._pages.indexOf(page)) for title, page in pages]
        if offered != self._offered:
            self._offered = offered
            while self._tabs.count():
                self._tabs.removeTab(0)
            for title, _index in offered:
                self._tabs.addTab(title)

    def _turn_page(self, tab: int) -> None:
        if 0 <= tab < len(self._offered):
            self._pages.setCurrentIndex(self._offered[tab][1])
            self._legend.setVisible(self._pages.currentWidget() is self._plane)

    def _show_preview(self, project: Project, dataset: Dataset | None) -> None:
        if used := project.layout:
            names = [each.name for each in used.columns]
            rows = len(used.columns[0].values)
            self._rows.show_cells(names, rows, lambda r, c: cell_text(used.columns[c].cell(r)))
        elif project.source.kind == "pictures":
            shown = dataset.train[:MOST] if dataset else np.zeros(0, int)
            captions = (
                [Caption(label_text(project, each)) for each in dataset.labels[shown]] if dataset else []
            )
            self._gallery.show_pictures(dataset.inputs[shown] if dataset else (), captions)
        elif dataset or self._lab.data.problem:
            show_dataset(self._plane, project, dataset)
            self._legend.show_classes(project.source.class_names)
        if project.image_set:
            self._skipped.show_rows(
                [_("File"), _("Why")], [(each.path, each.reason) for each in project.image_set.skipped]
            )

    def _look_at(self, index: int) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(dataset.train[index])

    def _set(self, name: str, value: object) -> None:
        edited = self._document.project.with_data(**{name: value})
        self._document.edit(edited, _(settings_of(Data)[name].label), merge=name)

    def _suggest(self) -> None:
        self._document.edit(suggested(self._document.project), _("Suggest a network"))
