"""How each kind of input is shown in the window. An “own” view is in its panel’s table."""

from dataclasses import dataclass
from typing import Literal

from core.data.sources import Source
from core.data.sources.source import InputKindName
from core.i18n import N_


@dataclass(frozen=True)
class KindViews:
    # Its examples stand under this heading on the start page.
    heading: str
    # On the Data tab, and small in the sidebar and on the start page.
    preview: Literal["gallery", "plane", "columns", "own"]
    # On the Train tab and among the results: the samples themselves, or a chart of the answers.
    live_picture: Literal["gallery", "chart", "own"]
    # The page of “Try it”. Inside takes its input in the same way.
    try_page: Literal["pad", "photo", "plane", "row", "own"]


KIND_VIEWS: dict[InputKindName, KindViews] = {
    "digits": KindViews(N_("Pictures"), "gallery", "gallery", "pad"),
    "symbols": KindViews(N_("Pictures"), "gallery", "gallery", "pad"),
    "clothes": KindViews(N_("Pictures"), "gallery", "gallery", "pad"),
    "redrawn": KindViews(N_("Pictures"), "gallery", "own", "photo"),
    "greys": KindViews(N_("Pictures"), "gallery", "gallery", "photo"),
    "photos": KindViews(N_("Pictures"), "gallery", "gallery", "photo"),
    "points": KindViews(N_("Points on a plane"), "plane", "chart", "plane"),
    "curve": KindViews(N_("Points on a plane"), "plane", "chart", "plane"),
    "table": KindViews(N_("Tables"), "columns", "chart", "row"),
    "book": KindViews(N_("Text and time"), "own", "own", "own"),
    "names": KindViews(N_("Text and time"), "own", "own", "own"),
    "messages": KindViews(N_("Text and time"), "own", "own", "own"),
    "series": KindViews(N_("Text and time"), "own", "own", "own"),
}


def views_of(source: Source) -> KindViews:
    return KIND_VIEWS[source.kind]
