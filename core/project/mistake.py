"""Something wrong with a network, and the project with it put right."""

from dataclasses import dataclass

from core.project.project import Project


@dataclass(frozen=True)
class Mistake:
    name: str
    # The layer whose card shows it, or None when it is about the network as a whole.
    index: int | None
    headline: str
    cause: str
    fix_label: str
    fixed: Project
    # One that does not block is legal in Keras, but rarely what was meant.
    blocks: bool = True
