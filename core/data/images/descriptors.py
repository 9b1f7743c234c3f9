"""A short vector for each picture, which changes little in a near copy, and so says where to look for one."""

import numpy as np

from core.arrays import Array, Floats
from core.data.images.thumbnails import SIDE, batches

_PLACES = (np.arange(SIDE) + 0.5) / SIDE
_COSINES = np.cos(np.pi * np.arange(6)[:, None] * _PLACES).astype(np.float32)
_CYCLES = np.arange(-6, 7)
# Faded towards the frame, where a shift brings in new things.
_WAVES = (np.exp(2j * np.pi * _CYCLES[:, None] * _PLACES) * np.sin(np.pi * _PLACES)).astype(np.complex64)
# Grey, red less green, and blue less green. Grey counts for little, since a copy may be brighter.
_OPPONENTS = np.array([[0.299, 0.587, 0.114], [4, -4, 0], [0, -4, 4]], np.float32) / 250


def descriptors(small: Array, colour: Floats) -> Floats:
    """The same for a picture and its mirror image."""
    parts = []
    for batch in batches(len(small), SIDE * SIDE):
        grey = small[batch].astype(np.float32)
        grey -= grey.mean(axis=(1, 2), keepdims=True)
        parts.append(np.hstack([0.6 * _layout(grey), 1.2 * _spectrum(grey), colour[batch]]))
    return np.vstack(parts)


def _unit_rows(values: Array) -> Floats:
    rows = values.reshape(len(values), -1)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1), np.float32)


def _layout(grey: Floats) -> Floats:
    """Where the picture is light and dark: the lowest terms of its cosine transform."""
    terms = _COSINES @ grey @ _COSINES.T
    terms[:, :, 1::2] = abs(terms[:, :, 1::2])
    return _unit_rows(terms * np.sqrt(np.hypot(*np.indices(terms.shape[1:]))))


def _spectrum(grey: Floats) -> Floats:
    """How strong each wave is in the picture, which a shift leaves alone."""
    strength = abs(_WAVES[6:] @ grey @ _WAVES.T) * np.hypot(_CYCLES[6:, None], _CYCLES)
    right, left = strength[:, :, 6:], strength[:, :, 6::-1]
    return _unit_rows(np.hstack([right + left, abs(right - left)]))


def colours(pixels: Array) -> Floats:
    """Each picture's mean colour, and how its colour changes from its dark parts to its light ones."""
    step = max(1, min(pixels.shape[1:3]) // SIDE)
    sampled = pixels[:, ::step, ::step]
    to_opponents = _OPPONENTS if pixels.shape[3] == 3 else _OPPONENTS[:1].sum(keepdims=True)
    parts = []
    for batch in batches(len(sampled), sampled[0].size):
        channels = sampled[batch].astype(np.float32)
        values = to_opponents @ channels.reshape(len(channels), -1, pixels.shape[3]).mT
        mean = values.mean(axis=2)
        lightness = values[:, :1] - mean[:, :1, None]
        lightness /= lightness.std(axis=2, keepdims=True) + 0.004
        parts.append(np.hstack([mean, np.vecdot(values, lightness) / values.shape[2]]))
    return np.vstack(parts)
