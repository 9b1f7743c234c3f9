"""Drawings as pen strokes, and the files that hold them."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from core.atomic_write import replacing
from core.data.text import decode
from core.i18n import _, number
from core.problems import reading, unreadable

SUFFIX = ".jsonl"
MOST_BYTES = 64 * 2**20
MOST_DRAWINGS = 100_000
MOST_STROKES = 1_000
MOST_POINTS = 100_000
LARGEST_COORDINATE = 1e12
LONGEST_NAME = 80

Position = tuple[float, float]
Stroke = tuple[Position, ...]
_Coordinate = Annotated[float, msgspec.Meta(ge=-LARGEST_COORDINATE, le=LARGEST_COORDINATE)]
_Digit = Annotated[int, msgspec.Meta(ge=0, le=9)]
_Name = Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_NAME)]


class Drawing(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    """One digit or symbol at any scale, with y pointing down."""

    # As `label_of` gives it.
    label: _Digit | _Name | None = None
    writer: str = ""
    strokes: tuple[tuple[tuple[_Coordinate, _Coordinate], ...], ...]

    @property
    def class_name(self) -> str:
        return "" if self.label is None else str(self.label)

    @property
    def fingerprint(self) -> str:
        """The same for the same strokes, whatever they are labelled."""
        return _fingerprint(self)


def tidy_name(text: str) -> str:
    """The same for names that look the same. Capitals count, since “a” and “A” may be two classes."""
    visible = re.sub(r"[\x00-\x1f\x7f\u200b\ufeff]", " ", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def label_of(text: str) -> int | str | None:
    """A digit is its number, any other class is its name, and no text is no label."""
    name = tidy_name(text)
    return int(name[0]) if re.fullmatch(r"[0-9](\.0+)?", name) else name or None


@lru_cache(maxsize=MOST_DRAWINGS)
def _fingerprint(drawing: Drawing) -> str:
    """Remembered, because the window merges the whole collection each time a drawing is added."""
    points = [[(float(x), float(y)) for x, y in stroke] for stroke in drawing.strokes]
    return hashlib.blake2b(msgspec.json.encode(points), digest_size=8).hexdigest()


class _Sample(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A point as tablets save it. A longer list is more likely a whole stroke's x values, and is refused."""

    x: _Coordinate
    y: _Coordinate
    time: object = None
    pressure: object = None
    tilt: object = None


class _BadLine(Exception):
    """What is wrong with one line, as a sentence."""


def read_strokes(path: Path) -> tuple[Drawing, ...]:
    with reading(path), path.open("rb") as file:
        stored = file.read(MOST_BYTES + 1)
    if len(stored) > MOST_BYTES:
        cause = _("A strokes file can hold up to {size} MB. Split it into smaller files.")
        raise unreadable(path, cause.format(size=number(MOST_BYTES // 2**20)))
    try:
        lines = decode(stored).split("\n")
    except UnicodeError as error:
        raise unreadable(path, _("It is not text. Save it as UTF-8.")) from error
    drawings = []
    for place, line in enumerate(lines, 1):
        # Files joined end to end keep their byte order marks.
        if text := line.strip().strip("\ufeff\x1a"):
            try:
                drawings.append(_drawing(text))
            except _BadLine as mistake:
                cause = _("Line {line} is damaged. {mistake}").format(line=place, mistake=mistake)
                raise unreadable(path, cause) from mistake
        if len(drawings) > MOST_DRAWINGS:
            cause = _("A strokes file can hold up to {count} drawings. Split it into smaller files.")
            raise unreadable(path, cause.format(count=number(MOST_DRAWINGS)))
    if not drawings:
        raise unreadable(path, _("There are no drawings in it."))
    return tuple(drawings)


def _drawing(line: str) -> Drawing:
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        cause = _("Each line must be one whole drawing in JSON, such as {example}.")
        raise _BadLine(cause.format(example='{"label": 1, "strokes": [[[5, 0], [5, 20]]]}')) from error
    mistake = _("Its “label” must be a whole number, or a name of up to {count} letters.")
    mistake = mistake.format(count=LONGEST_NAME)
    given = _convert(fields.get("label"), str | int | None, mistake)
    label = _convert(label_of("" if given is None else str(given)), _Digit | _Name | None, mistake)
    writer = _convert(fields.get("writer"), str | int | None, _("Its “writer” must be a name or a number."))
    strokes = _convert(
        fields.get("strokes"),
        list[list[_Sample]],
        _("Its “strokes” must be lists of [x, y] points, with no number beyond ±{largest}.").format(
            largest=number(LARGEST_COORDINATE, ",.0f")
        ),
    )
    if len(strokes) > MOST_STROKES or sum(map(len, strokes)) > MOST_POINTS:
        cause = _("A drawing can have up to {strokes} strokes and {points} points.")
        raise _BadLine(cause.format(strokes=number(MOST_STROKES), points=number(MOST_POINTS)))
    points = tuple(tuple((sample.x, sample.y) for sample in stroke) for stroke in strokes if stroke)
    return Drawing(label=label, writer="" if writer is None else str(writer), strokes=points)


def _convert(value: object, kind: object, mistake: str) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, OverflowError) as error:
        raise _BadLine(mistake) from error


def write_strokes(path: Path, drawings: Iterable[Drawing]) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.Encoder().encode_lines(drawings))


def merge(existing: Iterable[Drawing], more: Iterable[Drawing]) -> tuple[Drawing, ...]:
    """The labelled drawings of both, in order. Of two with the same strokes, the first is kept."""
    kept: dict[str, Drawing] = {}
    for drawing in (*existing, *more):
        if drawing.label is not None:
            kept.setdefault(drawing.fingerprint, drawing)
    return tuple(kept.values())
