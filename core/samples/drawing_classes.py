"""Putting drawn classes into a project, with a network that follows them."""

from core.data.handwriting.strokes import Drawing
from core.data.sources.drawn_classes import DrawnClasses
from core.project.checks import OUTPUT_MISTAKES, blocking
from core.project.project import Project
from core.samples.input_kinds import suggested


def drawn_classes(project: Project) -> DrawnClasses | None:
    return project.source if isinstance(project.source, DrawnClasses) else None


def on_drawn_classes(project: Project) -> Project:
    """With the classes as they were left, and a network for them."""
    return project if drawn_classes(project) else suggested(project.back_to(DrawnClasses()))


def with_classes(project: Project, classes: DrawnClasses) -> Project:
    """The output layer gets one unit for each class. The rest of the network stays as it is."""
    edited = project.with_data(source=classes)
    if project == suggested(project):
        return suggested(edited)
    if not blocking(project):
        while (mistake := blocking(edited)) and mistake.name in OUTPUT_MISTAKES:
            edited = mistake.fixed
    return edited


def has_named_labels(drawings: tuple[Drawing, ...]) -> bool:
    """Whether they are something other than a collection of digits."""
    return any(isinstance(drawing.label, str) for drawing in drawings)


def with_drawings(project: Project, drawings: tuple[Drawing, ...]) -> Project:
    project = on_drawn_classes(project)
    classes = drawn_classes(project)
    assert classes is not None
    return with_classes(project, classes.adding(drawings))
