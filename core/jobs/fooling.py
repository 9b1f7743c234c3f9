"""An adversarial example: a faint change that makes a network read a picture as another class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.jobs.weights import Model

# The most that any pixel may change, in grey levels of 255. All of these are tried at once.
LIMITS = (4, 8, 16, 24, 32, 40, 48, 64)
# The network counts as fooled once it gives the chosen class this probability.
CONVINCED = 0.8
# In grey levels too. Larger ones leave mere noise, which a careful network answers with doubt.
_STEP_SIZES = np.geomspace(6, 1.5, 40)
_MOMENTUM = 0.7


@dataclass(frozen=True, eq=False)
class Fooling:
    picture: Array
    target: int
    # The faintest picture that fools it or, if none does, the one that came closest. Bytes, like `picture`.
    changed: Array
    # The network's probabilities for `picture` and for `changed`.
    before: Array
    after: Array

    @property
    def is_fooled(self) -> bool:
        return bool(self.after[self.target] >= CONVINCED)

    @property
    def change(self) -> Array:
        return np.asarray(self.changed.astype(int) - self.picture)

    @property
    def largest_change(self) -> int:
        return int(np.abs(self.change).max())


def fool(model: Model, picture: Array, target: int, between: Callable[[], None]) -> Fooling:
    """By projected gradient descent: training, but of the pixels. For the thread that owns Keras."""
    from core.engine.inside import input_gradient

    checkpoint, before = model.checkpoint(), model.answers(picture[None])[0]
    if before[target] >= CONVINCED:
        return Fooling(picture, target, picture, before, before)
    limits = np.array(LIMITS, float).reshape(-1, 1, 1, 1)
    lowest, highest = np.maximum(picture - limits, 0), np.minimum(picture + limits, 255)
    # On plain black many ReLUs are off and give no gradient, so the search starts from slight noise.
    tried = (picture + np.random.default_rng(0).uniform(-1, 1, picture.shape)).clip(lowest, highest)
    direction = np.zeros_like(tried)
    for step_size in _STEP_SIZES:
        between()
        gradient = np.nan_to_num(input_gradient(model.project, checkpoint, tried, target))
        typical = np.abs(gradient).mean(axis=(1, 2, 3), keepdims=True, dtype=float)
        direction = _MOMENTUM * direction + gradient / (typical + 1e-30)
        tried = (tried + step_size * np.sign(direction)).clip(lowest, highest)
    # Only whole grey levels make a real picture, so those are what the network is asked about.
    pictures = tried.round().astype(np.uint8)
    answers = model.answers(pictures)
    best = int(np.minimum(answers[:, target], CONVINCED).argmax())
    return Fooling(picture, target, pictures[best], before, answers[best])
