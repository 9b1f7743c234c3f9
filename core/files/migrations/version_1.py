"""From format version 1 to version 2. It works on plain JSON, and must never use the current classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

Fields = dict[str, Any]
ReadArray = Callable[[str], np.ndarray]
# Keeps a new array, and gives the name to refer to it by.
AddArray = Callable[[np.ndarray], str]

# For each dataset's name: its type in version 2, and the settings that became its own.
_SOURCES = {
    **dict.fromkeys(("mnist", "fashion-mnist"), ("PictureSet", ())),
    **dict.fromkeys(("iris", "penguins", "breast-cancer", "auto-mpg"), ("BuiltInTable", ("columns",))),
    **dict.fromkeys(
        ("blobs", "xor", "circles", "moons", "spiral"), ("PatternPoints", ("count", "noise", "painted"))
    ),
    **dict.fromkeys(("line", "wave", "steps"), ("CurvePoints", ("count", "noise"))),
    "fourteen": ("FourteenPoints", ("painted",)),
    "painted": ("PaintedPoints", ("painted",)),
    "drawings": ("DrawnDigits", ()),
    "mnist-and-drawings": ("MnistAndDrawings", ()),
    "imported": ("AwaitedData", ("columns",)),
}
_DATA_SETTINGS = ("validation", "test", "limit", "scaling", "split_seed")
# Version 2 splits these as version 1 did, whatever the choice of split.
_ONE_WAY_TO_SPLIT = ("PictureSet", "CurvePoints")


def upgraded_project(old: Fields, read: ReadArray, add: AddArray) -> Fields:
    kinds = [contents["type"] for contents in old["data"]]
    runs = [_run(each["run"], each["imported"], kinds, add) for each in old["runs"]]
    project = _project(old["project"], old["imported"], kinds)
    if not any(run["checkpoint"] and run["project"]["data"] == project["data"] for run in runs):
        # No weights depend on its split.
        project["data"]["split"] = "auto"
    if old["imported"] is not None and old["project"]["data"]["source"] != "imported":
        left: Fields = {"source": "imported", "scaling": "standard"}
        if kinds[old["imported"]] == "Album":
            left |= {"validation": 0.15, "test": 0.15}
        project["left"] = [_data(left, old["imported"], kinds) | {"split": "auto"}]
    shared = [_contents(contents, read, add) for contents in old["data"]]
    return {"version": 2, "shared": shared, "project": project, "runs": runs, "current": old["current"]}


def upgraded_note(old: Fields, add: AddArray) -> Fields:
    """The note in an exported model."""
    data = _data(old["data"], None, [])
    if old["data"]["source"] == "imported":
        data["source"]["file_name"] = old["imported"]
    return {
        "version": 1,
        "data": data,
        "training": old["training"],
        "meaning": {name: old[name] for name in ("shape", "features", "classes", "target")},
        "preparation": old["preparation"],
        "provenance": _provenance(old["taught"], add),
    }


def _renamed(fields: Fields, **names: str) -> Fields:
    return {names.get(name, name): value for name, value in fields.items()}


def _data(old: Fields, imported: int | None, kinds: list[str]) -> Fields:
    """Version 1 split at random, and weights that trained on such a split must keep it."""
    kind, own = _SOURCES[old["source"]]
    source = {"type": kind, "name": old["source"]} | {name: old[name] for name in own if name in old}
    if "columns" in source:
        source["columns"] = [_renamed(use, gap="missing_code") for use in source["columns"]]
    if kind == "AwaitedData" and imported is not None:
        if kinds[imported] == "Album":
            source = {"type": "OwnPhotos", "contents": imported}
        else:
            source |= {"type": "OwnTable", "contents": imported}
    is_unaffected = kind in _ONE_WAY_TO_SPLIT or source.get("painted") == []
    settings = {name: old[name] for name in _DATA_SETTINGS if name in old}
    return {"source": source, "split": "auto" if is_unaffected else "random", **settings}


def _project(old: Fields, imported: int | None, kinds: list[str]) -> Fields:
    if imported is None and old["data"]["source"] == "imported":
        raise ValueError("imported")
    kept = {name: old[name] for name in ("layers", "training", "drawings")}
    return {"data": _data(old["data"], imported, kinds), **kept}


def _run(old: Fields, imported: int | None, kinds: list[str], add: AddArray) -> Fields:
    run = old | {"project": _project(old["project"], imported, kinds)}
    if checkpoint := old["checkpoint"]:
        checkpoint["provenance"] = _provenance(checkpoint.pop("taught"), add)
    return run


def _provenance(taught: list[str], add: AddArray) -> Fields:
    """Of all that the weights saw, version 1 listed only the user's drawings."""
    fingerprints = np.frombuffer(bytes.fromhex("".join(taught)), ">u8").astype(np.uint64)
    return {"seen": {"fingerprints": add(np.unique(fingerprints))}}


def _contents(old: Fields, read: ReadArray, add: AddArray) -> Fields:
    fields = {name: value for name, value in old.items() if name != "type"}
    if old["type"] == "Album":
        return _renamed(fields, part="split")
    return fields | {"columns": [_column(column, read, add) for column in old["columns"]]}


def _column(old: Fields, read: ReadArray, add: AddArray) -> Fields:
    column = _renamed(old, words="categories", likely_gap="likely_missing_code")
    return column | {"values": add(_widened(read(old["values"])))}


def _widened(values: np.ndarray) -> np.ndarray:
    """As float64, each the shortest decimal that rounds to it: 5.1, and not 5.099999904632568."""
    wide = values.astype(np.float64).ravel()
    todo = np.flatnonzero(np.isfinite(wide) & ((wide != np.round(wide)) | (np.abs(wide) > 2**24)))
    for digits in range(6, 10):
        exact = wide[todo]
        decimals = digits - 1 - np.floor(np.log10(np.abs(exact)))
        up, down = 10 ** np.maximum(decimals, 0), 10 ** np.maximum(-decimals, 0)
        short = np.round(exact * up / down) * down / up
        # Powers of ten are exact up to the 22nd.
        fits = (short.astype(np.float32) == exact) & (np.abs(decimals) <= 22)
        wide[todo[fits]] = short[fits]
        todo = todo[~fits]
    wide[todo] = wide[todo].astype(np.float32).astype(str).astype(np.float64)
    return wide.reshape(values.shape)
