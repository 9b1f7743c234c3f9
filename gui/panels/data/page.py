"""The Data tab: a preview, the classes, the split, and one sample as the network gets it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QTabBar, QWidget

from core.arrays import Rows
from core.data.sources import SOURCES
from core.data.sources.redrawn import RedrawnPictures
from core.i18n import _, number
from core.project.data import Data
from core.project.project import Project
from core.project.tasks.next_character import NextCharacter
from core.samples.dataset import Dataset
from core.samples.input_kinds import suggested
from core.samples.wording import cell_text, split_method_text, split_text
from core.settings import settings_of
from gui.files.files import Files
from gui.panels.data.columns import ColumnList
from gui.panels.data.job import JobChoice
from gui.panels.data.messages import MessagePreview, MessageSample
from gui.panels.data.other_networks import OtherNetworks
from gui.panels.data.own_settings import OwnSettings
from gui.panels.data.photos import PhotoEditor
from gui.panels.data.sample import SampleView
from gui.panels.data.series import SeriesPreview
from gui.panels.data.text import TextPreview, TextSample
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.bars import Bars
from gui.widgets.basics import (
    Choice,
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
from gui.widgets.kind_views import views_of
from gui.widgets.legend import Legend
from gui.widgets.message import Message
from gui.widgets.own_views import Owner, OwnViews
from gui.widgets.plane import Plane
from gui.widgets.scatter import can_plot, show_dataset
from gui.widgets.sheet import Sheet
from gui.widgets.view import View

_SOURCE_SETTINGS = ("count", "noise")
_SETTINGS = ("validation", "test", "split", "split_seed", "limit", "scaling")
# Each follows the lab by itself: the preview, and “As the network gets it”.
_OWN_PREVIEWS: dict[Owner, Callable[[Lab], QWidget]] = {
    NextCharacter: TextPreview,
    "messages": MessagePreview,
    "series": SeriesPreview,
}
_OWN_SAMPLES: dict[Owner, Callable[[Lab], QWidget]] = {
    NextCharacter: TextSample,
    "messages": MessageSample,
}


def _first_samples(dataset: Dataset, project: Project) -> Rows:
    """The copies of one drawing come in a long row, so the drawings are followed by a pick of them all."""
    if not project.source.trains_on_copies:
        return dataset.train[:MOST]
    drawn = dataset.samples.real(dataset.train)
    copies = np.random.default_rng(0).permutation(np.setdiff1d(dataset.train, drawn))
    return np.append(drawn, copies)[:MOST]


class DataPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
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
        self._own_preview, self._own_sample = OwnViews(_OWN_PREVIEWS, lab), OwnViews(_OWN_SAMPLES, lab)
        self._photos = PhotoEditor(lab, files)
        self._pages.addWidget(self._photos)
        self._pages.addWidget(self._own_preview)
        self._pages.addWidget(self._own_sample)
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
            Form(self._document.project.data, _SETTINGS, least_column=122),
            Bars(_("Samples in each class")),
        )
        self._source_form = Form(SOURCES["blobs"], _SOURCE_SETTINGS)
        self._split.setObjectName("split-method")
        self._noise_form = Form(SOURCES["mnist-noisy"], ["noise"])
        self._job, self._own_settings = JobChoice(self._lab), OwnSettings()
        self._own_settings.edited.connect(self._set)
        for form in (self._source_form, self._noise_form, self._form):
            form.edited.connect(self._set)
        suggest = button(_("Suggest a network"), self._suggest, name="suggest")
        self._other_networks = OtherNetworks(self._lab)
        side = frame(
            column(
                scrolling(
                    column(
                        self._title,
                        self._about,
                        self._job,
                        self._own_settings,
                        self._source_form,
                        self._noise_form,
                        self._form,
                        self._split,
                        rule(),
                        (self._counts, 1),
                        suggest,
                        self._other_networks,
                        self._credit,
                        margin=14,
                    )
                )
            ),
            "card",
        )
        side.setMinimumWidth(theme.px(226))
        side.setMaximumWidth(theme.px(304))
        return side

    def _redraw(self) -> None:
        project, dataset, problem = self._document.project, self._lab.data.dataset, self._lab.data.problem
        source = project.source
        self._title.setText(source.title)
        for text, value in (
            (self._about, source.description.about),
            (self._credit, source.description.credit),
        ):
            text.setText(_(value))
            text.setVisible(bool(value))
        self._show_settings(project.data)
        self._offer_pages(project)
        notes = " ".join(source.notes)
        if source.collection and not all(each.size for each in source.collection.classes):
            self._message.say("info", "", _("Name the classes, and give each some photos. Then press Train."))
        elif problem:
            self._message.say("bad", problem.headline, problem.cause)
        elif source.why_no_score:
            self._message.say("info", _("It can train already."), source.why_no_score)
        elif notes:
            self._message.say("info", "", notes)
        elif dataset or source.collection:
            self._message.hide()
        if problem or dataset or source.collection:
            self._split.setText(f"{split_text(dataset)}\n{split_method_text(dataset)}" if dataset else "")
            counted = np.zeros(0, int)
            if source.collection:
                counted = source.collection.labels
            elif dataset and source.classes:
                counted = dataset.labels[dataset.task.is_counted(dataset.labels)]
            self._counts.show_counts(source.class_names, np.bincount(counted, minlength=len(source.classes)))
        self._show_preview(project, dataset)

    def _show_settings(self, data: Data) -> None:
        source = data.source
        self._job.show_choices()
        self._other_networks.show_choices()
        self._own_settings.show_source(source)
        is_generated = set(_SOURCE_SETTINGS) <= settings_of(type(source)).keys()
        self._source_form.setVisible(is_generated)
        if is_generated:
            self._source_form.show_values(source)
        self._noise_form.setVisible(isinstance(source, RedrawnPictures))
        if isinstance(source, RedrawnPictures):
            self._noise_form.show_values(source)
        choice, texts = self._form.editors["split"], settings_of(Data)["split"].choices
        assert isinstance(choice, Choice)
        choice.offer((name, _(texts[name])) for name in source.split_choices)
        own_scaling = ["scaling"] if self._document.project.has_encoder else []
        self._form.show_values(data, without=[*data.unused_settings, *own_scaling])

    def _offer_pages(self, project: Project) -> None:
        previews: dict[str, list[tuple[str, QWidget]]] = {
            "gallery": [(_("Samples"), self._gallery)],
            "plane": [(_("Samples"), self._plane)],
            "columns": [(_("Columns"), self._columns), (_("Rows"), self._rows)],
            "own": [(_("Samples"), self._own_preview)],
        }
        pages = previews["own" if self._own_preview.turn_to(project) else views_of(project.source).preview]
        if project.source.collection:
            pages = [(_("Classes"), self._photos)]
        sample = self._own_sample if self._own_sample.turn_to(project) else self._sample
        pages.append((_("As the network gets it"), sample))
        if project.source.skipped:
            pages.append(
                (_("Skipped ({count})").format(count=number(len(project.source.skipped))), self._skipped)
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
            # The pages behind it must not keep their height, or the tab would scroll for them.
            for place in range(self._pages.count()):
                is_in_front = place == self._pages.currentIndex()
                height = QSizePolicy.Policy.Preferred if is_in_front else QSizePolicy.Policy.Ignored
                if page := self._pages.widget(place):
                    page.setSizePolicy(page.sizePolicy().horizontalPolicy(), height)
            self._legend.setVisible(self._pages.currentWidget() is self._plane)

    def _show_preview(self, project: Project, dataset: Dataset | None) -> None:
        if used := project.layout:
            shown_as = project.source.shown
            names = [shown_as(each.name) for each in used.columns]
            rows = len(used.columns[0].values)
            self._rows.show_cells(names, rows, lambda r, c: shown_as(cell_text(used.columns[c].cell(r))))
        elif views_of(project.source).preview == "gallery" and not project.source.collection:
            shown = _first_samples(dataset, project) if dataset else np.zeros(0, int)
            captions = (
                [Caption(project.task.label_text(each)) for each in dataset.labels[shown]]
                if dataset and dataset.labels.ndim == 1
                else []
            )
            self._gallery.show_pictures(dataset.inputs[shown] if dataset else (), captions)
        elif can_plot(project.source) and (dataset or self._lab.data.problem):
            show_dataset(self._plane, project, dataset)
            self._legend.show_classes(project.source.class_names, project.data.has_validation)
        if project.source.skipped:
            self._skipped.show_rows(
                [_("File"), _("Why")], [(each.path, each.reason) for each in project.source.skipped]
            )

    def _look_at(self, index: int) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(_first_samples(dataset, self._document.project)[index])

    def _set(self, name: str, value: object) -> None:
        source = self._document.project.source
        declared = settings_of(Data) | settings_of(type(source))
        self._lab.data.edit(
            name,
            lambda project: project.with_data(**{name: value}),
            lambda edited: self._document.edit(edited, _(declared[name].label), merge=name),
            source.has_slow_meaning,
        )

    def _suggest(self) -> None:
        self._document.edit(suggested(self._document.project), _("Suggest a network"))
