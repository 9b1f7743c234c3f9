"""What `predict` prints for a picture or a strokes file that is given to a digit network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.data.handwriting.digits import PAGE_DETAIL, Writing, on_pad, on_page
from core.data.handwriting.strokes import read_strokes
from core.data.handwriting.whole_numbers import Classifier, read_numbers
from core.samples.number_answers import number_fields, number_line
from core.samples.suffixes import STROKES_SUFFIXES

# This many drawings share each call of the network.
_AT_ONCE = 256


@dataclass(frozen=True)
class Printed:
    fields: dict[str, Any]
    line: str


def numbers_in(path: Path, classify: Classifier) -> list[Printed | None]:
    """None for a blank page or an empty drawing."""
    from core.data.images.pictures import open_picture

    if path.suffix.lower() not in (*STROKES_SUFFIXES, ".json"):
        return _printed([on_page(open_picture(path, PAGE_DETAIL))], classify)
    drawings, printed = read_strokes(path), []
    for first in range(0, len(drawings), _AT_ONCE):
        printed += _printed([on_pad(each.strokes) for each in drawings[first : first + _AT_ONCE]], classify)
    return printed


def _printed(writings: list[Writing | None], classify: Classifier) -> list[Printed | None]:
    numbers = read_numbers([writing for writing in writings if writing], classify)
    printed = (Printed(number_fields(number), number_line(number)) for number in numbers)
    return [next(printed) if writing else None for writing in writings]
