"""Step 1 in the sidebar: which data, and a glimpse of it."""

from core.data.sources import SOURCES, Source
from core.data.sources.drawn_classes import DrawnClasses
from core.data.sources.plane import PaintedPoints, painted_points
from core.data.sources.source import IMPORTED
from core.i18n import _, ngettext, number
from core.project.checks import mistakes
from core.project.data import Data
from core.project.project import Project
from core.samples.dataset import Dataset
from core.samples.input_kinds import suggested
from core.samples.wording import split_text
from gui.files.files import Files
from gui.state.lab import Lab
from gui.state.notices import Notice
from gui.style import theme
from gui.widgets.basics import Choice, Line, MenuButton, column, icon_button, row, step_heading
from gui.widgets.gallery import Gallery
from gui.widgets.kind_views import KIND_VIEWS, views_of
from gui.widgets.view import View


def _painting_title(source: Source) -> str:
    if isinstance(source, DrawnClasses):
        text = ngettext("{name}, with {count} drawing", "{name}, with {count} drawings", len(source.drawings))
        return text.format(name=source.title, count=number(len(source.drawings)))
    count = len(painted_points(source))
    text = ngettext("{name}, with {count} painted point", "{name}, with {count} painted points", count)
    return text.format(name=source.title, count=number(count))


def _summary(source: Source, dataset: Dataset) -> str:
    """Ten drawings must not look like ten thousand."""
    if not isinstance(source, DrawnClasses):
        return split_text(dataset)
    drawings = len(source.drawings)
    text = _("{drawings} drawings · {copies} distorted copies")
    return text.format(drawings=number(drawings), copies=number(len(dataset.inputs) - drawings))


class DatasetPicker(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self.setObjectName("data-step")
        self._lab = lab
        self._offered: dict[str, Source] = {}
        self._paintings: dict[str, Data] = {}
        self._listed: dict[str, list[tuple[object, str]]] = {}
        self._choice = Choice(_("Dataset"), help=_("What the network learns from."))
        self._choice.setObjectName("dataset")
        self._choice.activated.connect(self._choose)
        own = MenuButton(_("Use my own data"), "open", "own-data", "icon")
        own.setMenu(files.importer.menu(own))
        options = icon_button(
            "sliders", _("Look at the data and change its split"), lambda: lab.page_wanted.emit("data")
        )
        self._strip, self._summary = Gallery(_("Samples"), tile=26, choosable=False), Line(look="small")
        self._strip.setFixedHeight(theme.px(30))
        heading = row(step_heading(1, _("Data")), (self._strip, 100), None, row(own, options, gap=0))
        self.setLayout(column(heading, self._choice, self._summary, gap=4, margin=12))
        self.follow(self._redraw, lab.data.changed, lab.document.changed)

    def _redraw(self) -> None:
        project, dataset, problem = self._lab.document.project, self._lab.data.dataset, self._lab.data.problem
        offered: list[Source] = [
            source
            for source in SOURCES.values()
            if source.name != IMPORTED
            and (project.drawings or not source.uses_drawings or source.is_same(project.source))
        ]
        offered += sorted((data.source for data in project.own_data), key=lambda source: source.title)
        if not any(source.is_same(project.source) for source in offered):
            offered.append(project.source)
        # Restoring a run can bring back an earlier table beside the newest, so their names are numbered.
        self._offered = {}
        for source in offered:
            self._offered[
                source.name if source.name not in self._offered else f"{source.name}-{len(self._offered)}"
            ] = source
        self._paintings = {f"painting-{place}": data for place, data in enumerate(project.other_paintings)}
        if (groups := self._groups()) != self._listed:
            self._listed = groups
            self._choice.offer_groups(groups)
        self._choice.choose(
            next(key for key, source in self._offered.items() if source.is_same(project.source))
        )
        self._strip.setVisible(views_of(project.source).preview == "gallery")
        self._strip.show_pictures(
            [dataset.inputs[each] for each in dataset.train[:16]]
            if dataset and dataset.inputs.ndim == 4
            else ()
        )
        if dataset:
            self._summary.setText(_summary(project.source, dataset))
        else:
            self._summary.setText(problem.headline if problem else _("Loading…"))

    def _groups(self) -> dict[str, list[tuple[object, str]]]:
        """The built-in datasets by kind, as on the start page, and then the user's own."""
        groups: dict[str, list[tuple[object, str]]] = {_(views.heading): [] for views in KIND_VIEWS.values()}
        own = groups[_("My data")] = []
        for key, source in self._offered.items():
            is_built_in = key in SOURCES and key != IMPORTED
            group = groups[_(views_of(source).heading)] if is_built_in else own
            group.append((key, source.title))
        own += [(key, _painting_title(data.source)) for key, data in self._paintings.items()]
        return groups

    def _choose(self) -> None:
        document, key = self._lab.document, self._choice.currentData()
        if key is None:  # A heading.
            self._redraw()
            return
        if key in self._paintings:
            self._switch_to(document.project.switched_to(self._paintings[key]))
        elif not (source := self._offered[key]).is_same(document.project.source):
            self._lab.data.edit(
                "dataset", lambda project: project.back_to(source), self._switch_to, source.has_slow_meaning
            )

    def _switch_to(self, switched: Project) -> None:
        document = self._lab.document
        document.edit(switched, _("Dataset"))
        project = document.project
        if isinstance(project.source, PaintedPoints | DrawnClasses):
            self._lab.page_wanted.emit("try")
        if mistake := next((each for each in mistakes(project) if each.blocks), None):
            actions = (
                (mistake.fix_label, lambda: document.edit(mistake.fixed, mistake.fix_label)),
                (_("Suggest a network"), lambda: document.edit(suggested(project), _("Suggest a network"))),
            )
            self._lab.notices.show(
                Notice("warning", _("The network does not fit the new data."), mistake.cause, actions)
            )
