"""Drawings as pen strokes, and the files that hold them."""

import hashlib
from typing import Annotated

import msgspec

Point = tuple[float, float]
Stroke = tuple[Point, ...]


class Drawing(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    """One digit at any scale, with y pointing down."""

    label: Annotated[int, msgspec.Meta(ge=0, le=9)] | None = None
    writer: str = ""
    strokes: tuple[Stroke, ...]

    @property
    def fingerprint(self) -> str:
        """The same for the same strokes, whatever they are labelled."""
        points = [[(float(x), float(y)) for x, y in stroke] for stroke in self.strokes]
        return hashlib.blake2b(msgspec.json.encode(points), digest_size=8).hexdigest()
