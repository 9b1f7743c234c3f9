"""The headings of the palette. Each kind of layer names the one that it goes under."""

from dataclasses import dataclass

from core.i18n import N_


@dataclass(frozen=True)
class Group:
    title: str
    # How many axes a sample has in the data that the group is made for, or None if it serves any data.
    axes: int | None = None

    def suits(self, shape: tuple[int, ...]) -> bool:
        return self.axes in (None, len(shape))


BASICS = Group(N_("Basics"))
PICTURES = Group(N_("For pictures"), axes=3)
TRAINING_AIDS = Group(N_("Training aids"))
SEQUENCES = Group(N_("For sequences"), axes=2)
TRANSFORMERS = Group(N_("Attention"), axes=2)
