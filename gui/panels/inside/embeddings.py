"""The Embedding's table as a map."""

from core.i18n import _, number, percent
from core.inside.embeddings import EmbeddingMap, commonest_characters, embedding_map, telling_tokens
from core.jobs.weights import Model
from core.project.project import Project
from core.samples.dataset import Dataset
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Line, row
from gui.widgets.inside.token_map import NEIGHBOURS, Badge, TokenMap
from gui.widgets.legend import Legend, line_mark

_ROWS_COUNTED = 4000


class EmbeddingPart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "embeddings", _("Embeddings"))
        self._choices, self._picture, self._legend = self.lab.inside.sequence, TokenMap(), Legend()
        self._picture.pointed.connect(self._point)
        # The tokens on the map, and the data that they were counted in.
        self._grouped: dict[int, int] = {}
        self._counted: Dataset | None = None
        self._classes: list[str] = []
        heading = row((Line(_("Tokens that are used alike move together"), "title"), 1))
        self.fill(heading, (self._picture, 1), self._legend, self.working)
        self.follow(self._ask, subject.changed)

    def suits(self, project: Project) -> bool:
        return bool(project.source.vocabulary)

    def _ask(self) -> None:
        if not (dataset := self.subject.dataset):
            return
        if dataset is not self._counted:
            self._counted, self._grouped = dataset, _mapped_tokens(dataset)
        grouped = self._grouped

        def question(model: Model) -> EmbeddingMap:
            return embedding_map(model.project, model.checkpoint(), grouped)

        if grouped:
            self.subject.ask(self, question, lambda found: self._show(found, dataset.task.source.class_names))
        else:
            self._picture.hide()
            self.say(_("No token comes often enough to have a vector of its own. Add more texts."))

    def _point(self) -> None:
        found, spot = self._picture.map, self._picture.current
        if found and spot:
            self._choices.token_name = found.names[found.tokens.index(spot[0])]
            self._show(found, self._classes)

    def _show(self, found: EmbeddingMap, classes: list[str]) -> None:
        name, self._classes = self._choices.token_name, classes
        index, badges = found.names.index(name) if name in found.names else 0, _badges(classes)
        self._picture.show_map(found, index, badges)
        self._picture.show()
        marks = [(badges[group].name, badges[group].draw_small) for group in sorted(set(found.groups))]
        self._legend.show_marks([(_("most alike"), line_mark(theme.now.accent)), *marks])
        neighbours = "   ".join(
            f"“{found.names[other]}” {number(found.similarities[index, other], '.2f')}"
            for other in found.nearest(index, NEIGHBOURS)
        )
        working = _("Most like “{token}”, by cosine:   {neighbours}")
        which = _("Point at one of the commonest characters. Nobody tells the network what a vowel is.")
        if classes:
            which = _("Point at a token. Each has the colour of the class that it is commonest in.")
        kept = _("The map keeps {share} of the differences between vectors of {width} numbers.")
        self.say(
            f"{which} {kept.format(share=percent(found.kept, 0), width=number(found.width))}",
            working.format(token=found.names[index], neighbours=neighbours),
        )


def _mapped_tokens(dataset: Dataset) -> dict[int, int]:
    rows, source = dataset.train[:: 1 + len(dataset.train) // _ROWS_COUNTED], dataset.task.source
    if source.classes:
        return telling_tokens(dataset.inputs[rows], dataset.labels[rows])
    return commonest_characters(dataset.inputs[rows], source.vocabulary)


def _badges(classes: list[str]) -> list[Badge]:
    """One for each group of `EmbeddingMap.groups`."""
    return [Badge(name, theme.class_colour(index).name()) for index, name in enumerate(classes)] or [
        Badge(_("vowel"), theme.now.marker),
        Badge(_("other letter"), theme.now.muted, is_filled=False),
        Badge(_("digit or sign"), theme.now.muted, is_filled=False, is_round=False),
    ]
