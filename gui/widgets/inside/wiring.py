"""Where the neurons and the lines between them go, in a picture of the whole network."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from core.inside.look import Look
from gui.style import theme
from gui.widgets.inside import ink

HEADER, FOOTER = 40, 34
_MOST_NEURONS, _MOST_OUTPUTS = 12, 20
# Shared among the gaps between layers. A gap with more keeps its strongest.
_MOST_WIRES = 240
_WIRES_FROM_STRIP = 3


@dataclass(frozen=True)
class LayerColumn:
    depth: int
    header: QRectF
    # The units that there is room for.
    boxes: dict[int, QRectF]
    # A flattened picture is one tall strip instead.
    strip: QRectF | None = None


@dataclass(frozen=True)
class Wire:
    """From unit `start` of the layer before `depth`, to unit `end`."""

    depth: int
    start: int
    end: int
    line: QLineF
    # None where a value is only handed on.
    weight: float | None = None
    # Its size beside the largest in its layer.
    share: float = 0.0


def columns(look: Look, area: QRectF) -> list[LayerColumn]:
    pitch, found = area.width() / len(look.outputs), []
    is_flat = False
    for depth in range(len(look.outputs)):
        lane = QRectF(area.left() + depth * pitch, area.top(), pitch, area.height())
        header = QRectF(lane.left() + 3, lane.top() + 3, pitch - 6, theme.px(HEADER) - 6)
        body = lane.adjusted(0, theme.px(HEADER + 4), 0, -4)
        is_row = look.outputs[depth].ndim == 1
        flattens = is_row and look.arithmetic(depth) == "copy" and look.outputs[depth - 1].ndim > 1
        is_flat = flattens or (is_flat and is_row and look.kernel(depth) is None)
        if is_flat and look.units(depth) > _MOST_NEURONS:
            half = theme.px(6)
            strip = QRectF(body.center().x() - half, body.top(), 2 * half, body.height() - theme.px(FOOTER))
            found.append(LayerColumn(depth, header, {}, strip))
        else:
            found.append(LayerColumn(depth, header, _boxes(look, depth, body)))
    return found


def _boxes(look: Look, depth: int, body: QRectF) -> dict[int, QRectF]:
    is_picture, is_last = look.outputs[depth].ndim == 3, depth == look.last and look.outputs[depth].ndim == 1
    count = 1 if is_picture and not depth else look.units(depth)
    has_face = is_picture or look.maps is not None or look.weight_pictures(depth) is not None
    largest = min(
        theme.px(84 if count == 1 else 58 if has_face else 40), body.width() * (0.8 if count == 1 else 0.6)
    )
    largest = largest if has_face else min(largest, theme.px(44))
    most = _MOST_OUTPUTS if is_last else _MOST_NEURONS
    if is_picture or count > min(most, body.height() / theme.px(15)):
        comfortable = largest + theme.px(4) if is_picture else theme.px(42 if has_face else 33)
        if count > min(most, body.height() // comfortable):
            body = body.adjusted(0, 0, 0, -theme.px(FOOTER))
        count = int(max(1, min(count, most, body.height() // comfortable)))
    # Of many classes, the likeliest matter. Elsewhere the first ones stay in place while it learns.
    units = np.sort(np.argsort(-look.outputs[depth])[:count]).tolist() if is_last else range(count)
    pitch = min(body.height() / count, largest * 1.7)
    side, top = min(largest, pitch * 0.88), body.center().y() - pitch * count / 2
    left = body.center().x() - side / 2
    return {
        unit: QRectF(left, top + pitch * (i + 0.5) - side / 2, side, side) for i, unit in enumerate(units)
    }


def wires(look: Look, laid: list[LayerColumn]) -> list[Wire]:
    weighted = sum(look.kernel(column.depth) is not None for column in laid)
    found = []
    for before, after in pairwise(laid):
        if not look.arithmetic(after.depth):
            continue  # Nothing says which inputs reach which units, so any line would be a guess.
        if look.kernel(after.depth) is None:
            found += _handed_on(look, before, after)
        else:
            gap = sorted(_weighted(look, before, after), key=lambda wire: wire.share)
            found += gap[-max(24, _MOST_WIRES // weighted) :]
    return found


def _leaving(look: Look, column: LayerColumn, unit: int) -> QPointF:
    if strip := column.strip:
        return QPointF(strip.right(), strip.top() + strip.height() * (unit + 0.5) / look.units(column.depth))
    box = column.boxes[unit]
    return QPointF(box.right(), box.center().y())


def _entering(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _handed_on(look: Look, before: LayerColumn, after: LayerColumn) -> list[Wire]:
    found = []
    for unit, box in before.boxes.items():
        start = _leaving(look, before, unit)
        if after.strip:
            found.append(
                Wire(after.depth, unit, -1, QLineF(start, QPointF(after.strip.left(), box.center().y())))
            )
        else:
            # A colour picture is one tile, and each of its channels goes on to a map.
            is_photo = not before.depth and look.outputs[0].ndim == 3
            ends = [end for end in after.boxes if end == unit or is_photo]
            found += [
                Wire(after.depth, unit, end, QLineF(start, _entering(after.boxes[end]))) for end in ends
            ]
    if before.strip and after.strip:
        found.append(Wire(after.depth, -1, -1, QLineF(before.strip.center(), after.strip.center())))
    return found


def _weighted(look: Look, before: LayerColumn, after: LayerColumn) -> list[Wire]:
    kernel = look.checkpoint.variables[look.name(after.depth, "kernel")][..., list(after.boxes)]
    if kernel.ndim == 4:  # One line stands for a whole filter: the sum of its weights.
        kernel = kernel.sum(axis=(0, 1))
    if look.outputs[before.depth].ndim == 3 and not before.depth:
        kernel = kernel.sum(axis=0, keepdims=True)
    kernel = np.nan_to_num(kernel, posinf=0, neginf=0)
    limit, found = ink.reach(kernel if before.strip else kernel[list(before.boxes)]), []
    for weights, (end, box) in zip(kernel.T, after.boxes.items(), strict=True):
        strongest = (
            np.argsort(np.abs(weights))[-_WIRES_FROM_STRIP:].tolist() if before.strip else before.boxes
        )
        for start in strongest:
            line, weight = QLineF(_leaving(look, before, start), _entering(box)), float(weights[start])
            found.append(Wire(after.depth, start, end, line, weight, abs(weight) / limit))
    return found


def distance(line: QLineF, at: QPointF) -> float:
    along = QPointF.dotProduct(at - line.p1(), line.p2() - line.p1()) / (line.length() ** 2 or 1.0)
    return QLineF(line.pointAt(min(1, max(0, along))), at).length()
