"""The name and the face of a layer and of a neuron, the same in every view."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from core.arrays import Array
from core.i18n import _, number
from core.inside.look import Look
from core.project.layers import Layer
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink


def short_kind(layer: Layer | None) -> str:
    return (layer.short_name or layer.kind) if layer else _("Input")


def layer_title(depth: int, layer: Layer | None) -> str:
    return _("Layer {number}: {kind}").format(number=depth, kind=short_kind(layer)) if layer else _("Input")


def own_name(look: Look, depth: int, unit: int) -> str:
    """The column that an input stands for, or the class or target of an output. Empty for the others."""
    source = look.source
    if depth == 0 and look.outputs[0].ndim == 1 and unit < len(source.input_names):
        return source.input_names[unit]
    if depth < look.last or look.outputs[depth].ndim > 1:
        return ""
    if not source.classes:
        return source.target_name
    # A single output is the chance of the second class.
    return source.class_names[unit if look.units(depth) > 1 else 1]


def unit_title(look: Look, depth: int, unit: int) -> str:
    if name := own_name(look, depth, unit):
        return _("Output “{name}”").format(name=name) if depth else name
    title = _("Map {number}") if look.outputs[depth].ndim == 3 else _("Neuron {number}")
    return title.format(number=number(unit + 1))


def picture_of_weights(weights: Array) -> QImage:
    """Height × width × channels. Three channels look at red, green and blue, so they are shown so."""
    return ink.photo(weights) if weights.shape[-1] == 3 else ink.heat(weights.sum(axis=-1))


def face(look: Look, depth: int, unit: int) -> QImage | None:
    """Its feature map, its map of the plane or its weights as a picture, if it has one of those."""
    values, pictures = look.outputs[depth], look.weight_pictures(depth)
    if values.ndim == 3:
        is_photo = not depth and len(look.shape(0)) == 3
        return ink.photo(values) if is_photo else ink.heat(values[..., unit])
    if pictures is not None:
        return picture_of_weights(pictures[..., unit])
    if look.maps is None:
        return None
    plane = look.maps[depth][..., unit]
    if depth < look.last or not look.source.classes:
        return ink.heat(plane)
    if len(values) == 1:
        return ink.heat(plane - 0.5, 0.6, theme.class_colour(0).name(), theme.class_colour(1).name())
    return ink.heat(plane, 1.2, positive=theme.class_colour(unit).name())


def draw_unit(painter: QPainter, box: QRectF, look: Look, depth: int, unit: int, limit: float) -> None:
    """Its face, or else a disc with its output. `limit` is the layer's largest."""
    if (image := face(look, depth, unit)) is not None:
        ink.draw_tile(painter, box, image, smooth=look.maps is not None)
        return
    value = float(look.outputs[depth][unit])
    colour = ink.shade(value, limit)
    painter.setPen(paint.pen(theme.faded(theme.now.muted, 0.6)))
    painter.setBrush(colour)
    painter.drawEllipse(box)
    if box.width() >= theme.px(24):
        size = min(13, box.width() / theme.now.scale / 3.1)
        paint.write(
            painter, box.adjusted(-4, 0, 4, 0), ink.shorter(value), colour=ink.ink_on(colour), size=size
        )
