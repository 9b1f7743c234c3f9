"""Why did it say that? Answers found by changing the picture and asking the network again."""

from collections.abc import Callable

import numpy as np

from core.arrays import Array

# From a batch of byte pictures to one row of probabilities for each.
Predict = Callable[[Array], Array]

# The places tried by `position_map`, in pixels from the centre, across and down.
SHIFTS = tuple(range(-10, 11, 2))
_PATCH = 6
_STRIDE = 2


def importance(predict: Predict, picture: Array) -> Array:
    """For each pixel, from 0 to 1, how much the best guess suffers when the ink there is rubbed out."""
    height, width = picture.shape[:2]
    inked = picture.max(axis=2) / 255
    rows, columns = (
        np.abs(np.arange(side) - np.arange(0.5, side, _STRIDE)[:, None]) < _PATCH / 2
        for side in (height, width)
    )
    patches = (rows[:, None, :, None] & columns[None, :, None, :]).reshape(-1, height, width)
    patches = patches[(patches * inked).any(axis=(1, 2))]
    probabilities = predict(np.concatenate([picture[None], picture * ~patches[..., None]]))
    odds = log_odds(probabilities, int(probabilities[0].argmax()))
    harm = np.tensordot(np.maximum(odds[0] - odds[1:], 0), patches, 1) / np.maximum(patches.sum(axis=0), 1)
    mattered: Array = harm * inked
    return mattered / (mattered.max() or 1)


def log_odds(probabilities: Array, guess: int) -> Array:
    """A probability that has rounded to 1 shows no change, but the tiny ones of the other classes do."""
    probabilities = probabilities.astype(float) + np.finfo(np.float32).tiny
    odds: Array = np.log(probabilities[:, guess]) - np.log(
        np.delete(probabilities, guess, axis=1).sum(axis=1)
    )
    return odds


def position_map(predict: Predict, picture: Array) -> Array:
    """The chance of the centred guess with the digit moved by each of `SHIFTS`: rows down, columns across."""
    height, width = picture.shape[:2]
    far = max(SHIFTS)
    padded = np.pad(picture, ((far, far), (far, far), (0, 0)))
    moved = [padded[far - down :, far - across :][:height, :width] for down in SHIFTS for across in SHIFTS]
    probabilities = predict(np.array(moved))
    return probabilities[:, probabilities[len(moved) // 2].argmax()].reshape(len(SHIFTS), len(SHIFTS))
